"""Silver labels from gazetteers: name lists, their variants, and patterns that correct them."""
