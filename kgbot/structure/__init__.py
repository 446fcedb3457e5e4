"""How a book is put together, which the linker and the extractors build on.

sections  `find_sections`: the indexes, contents, bibliographies, front and back matter
indexes   what shows lines with page numbers to be an index or a table of contents
lines     a text's lines, which of them end in a page number, and which may head a section
entries   `find_entries`: the headings of a herbal or flora, and the text that belongs to each
headings  what shows a line to be a heading
treatments  the formal headings of floras and taxonomic papers, which a grammar finds
pairs     `find_pairs`: the names that the wording equates, as in "yarrow (Achillea millefolium)"
wording   the kind of each word, and how many of a kind stand between two names
"""
