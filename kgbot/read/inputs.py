"""Find the files under the paths that a user gave, and give each its key."""

import filecmp
import hashlib
import os
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path

from kgbot.read.vocabulary import words
from kgbot.records import Record

WORKSPACE_MARKER = "kgbot.sqlite"
_OLD_DIGEST_LENGTH, _OLD_DIGESTED_BYTES = 32, 1 << 20


class Input(Record, frozen=True):
    """A file to read. `path` has no symbolic links in it; `modified` is in nanoseconds.

    A path that is missing or cannot be listed has size -1, and reading it names the cause.
    """

    key: str
    path: str
    size: int
    modified: int


def find_inputs(
    paths: Iterable[str | os.PathLike[str]],
    *,
    known: Mapping[str, str] | None = None,
    sizes: Mapping[str, int] | None = None,
    digest_of: Callable[[str], str | None] = lambda key: None,
    exclude: Iterable[str | os.PathLike[str]] = (),
) -> Iterator[Input]:
    """Each file once, under a key that no other file has.

    The key is the name of the folder given and the path below it, or the name of a file given
    alone. Where that is taken by a different file, parent folders are added until it is free.
    `known` maps the paths of files read earlier to their keys: these keep their keys, and
    so do their folders. `sizes` and `digest_of` give their size and `file_digest` by key, which
    tell a file that has moved from a namesake of one that is gone. `exclude` names files and
    folders to leave out.
    """
    known = known or {}
    given = [os.path.realpath(path) for path in paths]
    folders = {path for path in given if Path(path).is_dir()}
    collections = folders | _collections(known)
    seen = {os.path.realpath(path) for path in exclude}.difference(given)
    found: dict[str, str] = {}
    for path in given:
        key = _key_in(path, collections)
        if path in folders:
            found.update(_walk(path, key, seen))
        else:
            seen.add(path)
            found[path] = key
    for path, key in _unique_keys(found, known, sizes or {}, digest_of).items():
        yield _input(key, path)


def file_digest(path: str) -> str:
    try:
        digest = hashlib.sha256()
        # `hashlib.file_digest` takes four times as long for a short file.
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            while piece := file.read(1 << 16):
                digest.update(piece)
        return digest.hexdigest()
    except OSError:
        return ""


def has_digest(path: str, digest: str | None) -> bool:
    """Whether a file has this `file_digest`, or the shorter one that kgbot 0.1 stored."""
    if not digest or len(digest) != _OLD_DIGEST_LENGTH:
        return bool(digest) and file_digest(path) == digest
    try:
        with Path(path).open("rb") as file:
            return hashlib.sha256(file.read(_OLD_DIGESTED_BYTES)).hexdigest().startswith(digest)
    except OSError:
        return False


def is_clutter(name: str) -> bool:
    """Whether a file or folder is hidden, a lock, a backup or a style sheet."""
    files, name = words("files"), name.lower()
    return (
        name.startswith(files["skipped_prefixes"])
        or name.endswith(files["skipped_suffixes"])
        or name in files["skipped_names"]
    )


def printable(name: str) -> str:
    """The same name on every system: composed, and with undecodable bytes spelled out."""
    if name.isascii():
        return name
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "backslashreplace"))


def _collections(known: Mapping[str, str]) -> set[str]:
    """The folders that the known keys start from."""
    places = {
        (path.rpartition(os.sep)[0], key.rpartition("/")[0])
        for path, key in known.items()
        if "/" in key
    }
    return {
        folder.rsplit(os.sep, key.count("/"))[0]
        for folder, key in places
        if _tail(folder, key.count("/") + 1) == key
    }


def _tail(path: str, parts: int) -> str:
    return printable("/".join(path.split(os.sep)[-parts:]).lstrip("/"))  # noqa: PTH206


def _key_in(path: str, collections: Collection[str]) -> str:
    """The key of a path under the outermost collection that holds it."""
    key, parent, parts = _tail(path, 1), path, 1
    while parent := parent.rpartition(os.sep)[0]:
        parts += 1
        if parent in collections:
            key = _tail(path, parts)
    return key


def _walk(folder: str, key: str, seen: set[str]) -> Iterator[tuple[str, str]]:
    """The paths and keys under a folder. Links come last, so that a file keeps its own name."""
    pending, links = [(folder, key, True)], list[tuple[str, str, bool]]()
    while pending or links:
        path, key, is_folder = (pending or links).pop()
        if path in seen:
            continue
        seen.add(path)
        entries = _entries(path) if is_folder else None
        if entries is None:
            yield path, key
            continue
        for entry in entries:
            below = f"{key}/{printable(entry.name)}"
            if entry.is_symlink():
                target = os.path.realpath(entry.path)
                if not folder.startswith(target.rstrip(os.sep) + os.sep):
                    links.append((target, below, Path(target).is_dir()))
            elif entry.is_file() or entry.is_dir():
                pending.append((entry.path, below, entry.is_dir()))


def _entries(folder: str) -> list[os.DirEntry[str]] | None:
    """What is worth reading in a folder, last name first; None if it cannot be listed."""
    try:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing}
    except OSError:
        return None
    if WORKSPACE_MARKER in entries:
        return []
    return [entries[name] for name in sorted(entries, reverse=True) if not is_clutter(name)]


def _unique_keys(
    found: Mapping[str, str],
    known: Mapping[str, str],
    sizes: Mapping[str, int],
    digest_of: Callable[[str], str | None],
) -> dict[str, str]:
    def is_unchanged(key: str, path: str) -> bool:
        return _size(path) == sizes[key] and has_digest(path, digest_of(key))

    earlier = {key: path for path, key in known.items()}
    holders = {known[path]: path for path in found if path in known}

    def is_free(key: str, path: str) -> bool:
        """A file takes over the key of its former self, or of a file that it is a copy of."""
        if key not in earlier:
            return True
        if Path(earlier[key]).exists():
            return _same_content(path, earlier[key])
        return key not in sizes or is_unchanged(key, path)

    keys = {}
    for path, key in found.items():
        if path in known:
            keys[path] = known[path]
            continue
        for candidate in _longer_keys(path, key):
            holder = holders.get(candidate)
            if holder is not None and _same_content(path, holder):
                break
            if holder is None and is_free(candidate, path):
                holders[candidate], keys[path] = path, candidate
                break
    return keys


def _size(path: str) -> int:
    return _input("", path).size


def _input(key: str, path: str) -> Input:
    try:
        status = os.stat(path)  # noqa: PTH116 (twice as fast as Path.stat)
    except OSError:
        return Input(key, path, -1, 0)
    return Input(key, path, status.st_size, status.st_mtime_ns)


def _longer_keys(path: str, key: str) -> Iterator[str]:
    yield key
    for parts in range(key.count("/") + 2, path.count(os.sep)):
        yield _tail(path, parts)
    # Left are files near the root, and names that differ only in their Unicode form.
    for number in range(2, 1 << 30):
        yield f"{key} ({number})"


def _same_content(path: str, other: str) -> bool:
    try:
        return filecmp.cmp(path, other, shallow=False)
    except OSError:
        return False
