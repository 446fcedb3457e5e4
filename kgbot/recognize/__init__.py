"""Find plant names in tokens: the network, the grammar of scientific names, the name tables."""
