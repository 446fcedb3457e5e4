"""Model-written training sentences, for what the corpora hardly hold."""
