"""The name tables that hold only for some documents."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from unicodedata import normalize

from kgbot.backbone.installed import installed_checklists
from kgbot.errors import UsageError


def document_patterns(given: Sequence[str]) -> tuple[str, ...]:
    """Patterns as users type them, in the form of documents' keys."""
    patterns = [normalize("NFC", each).removeprefix("./").rstrip("/") for each in given]
    if not all(map(str.strip, patterns)):
        raise UsageError("--documents needs a document's key or a pattern, such as 'herbals/*'.")
    return tuple(dict.fromkeys(patterns))


def is_chosen(key: str, pattern: str) -> bool:
    """Whether the pattern fits a key, its file's name, or the file or folder that holds it."""
    file = key.partition("#")[0]
    if key.startswith(f"{pattern}/"):
        return True
    names = (key, file, file.rpartition("/")[2])
    return pattern in names or any(fnmatchcase(name, pattern) for name in names)


class ChosenDocuments:
    """Tells which of a workspace's tables do not hold for a document."""

    def __init__(self, workspace: Path | None) -> None:
        manifests = [each.manifest for each in installed_checklists(workspace)] if workspace else []
        self._patterns = {m.source.key: m.documents for m in manifests if m.documents}

    def left_out(self, key: str | None) -> frozenset[str]:
        """The keys of those tables. For a name outside any document, it is all that are limited."""
        return frozenset(
            table
            for table, patterns in self._patterns.items()
            if key is None or not any(is_chosen(key, pattern) for pattern in patterns)
        )
