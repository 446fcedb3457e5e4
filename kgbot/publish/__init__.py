"""Give the knowledge back: dumps, other stores, Wikidata and checklist archives."""
