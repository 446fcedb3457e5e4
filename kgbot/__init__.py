"""Find the plant names in documents, link them to taxa, and query them as a graph."""

__version__ = "0.1.0"
