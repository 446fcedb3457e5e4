"""Wikidata: names to propose to it, and names and ids to take from it."""
