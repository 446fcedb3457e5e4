"""Places: their names and kinds, their GeoNames entries, and what a text states of them."""
