"""The RDF graph: its vocabulary, the emitters, the store and the saved queries."""
