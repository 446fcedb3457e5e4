"""How a book is put together, which the linker and the extractors build on.

sections  `find_sections`: the indexes, contents, bibliographies, front and back matter
indexes   what shows lines with page numbers to be an index or a table of contents
lines     a text's lines, which of them end in a page number, and which may head a section
"""
