"""From names to taxa, settled over the whole document."""
