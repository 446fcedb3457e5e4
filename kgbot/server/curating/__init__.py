"""What curators are shown before they decide, and what became of their decisions."""
