"""One snapshot of the graph, read in the ways that the pages need."""
