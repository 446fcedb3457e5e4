"""What a plant's name is, with no checklist to look it up in.

parser      `parse_name` reads a lone scientific name, and `read_name` one in running text
shapes      the part that each word can play in a scientific name
authors     where an authorship ends, and whether two can be the same
ranks       ranks, their markers ("subsp.") and their endings ("-aceae")
scientific  the standard form of a scientific name, and the key that its spellings share
vernacular  the inflection and old spellings of vernacular names, and the key that they share
"""
