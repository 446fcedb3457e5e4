"""The sentences of a workspace, with what they mention, in an SQLite index for the server.

`index` keeps and reads it, `words` turns what is typed into a search of it, and `quoting` makes
clean quotations.
"""
