"""People, as a text introduces them."""
