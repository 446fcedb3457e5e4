"""Traits: the descriptions in English floras, read as structure, character and value."""
