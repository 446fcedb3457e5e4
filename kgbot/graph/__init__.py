"""The RDF graph.

- `documents`, `stages`, `taxa`, `description`: records as triples, in the terms of `vocabulary`
- `snapshots`: the Oxigraph stores on disk
- `knowledge.KnowledgeGraph` and `saved`: queries, and those that come with kgbot
"""
