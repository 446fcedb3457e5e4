"""How SQLite is told of a file."""

from pathlib import PurePath


def sqlite_uri(path: PurePath) -> str:
    r"""SQLite refuses a host in a URI, so that of \\server\share must be part of the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file:", "file://", 1)
