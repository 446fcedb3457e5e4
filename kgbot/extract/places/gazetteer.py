"""All the places that a workspace knows: the default list and its dumps."""

from pathlib import Path

from kgbot.extract.places.defaults import default_identity, default_index
from kgbot.extract.places.dumps import dump_index, list_dumps
from kgbot.extract.places.index import Entry


class Gazetteer:
    def __init__(self, workspace: Path | None = None) -> None:
        dumps = list_dumps(workspace)
        self.fingerprint = " ".join([default_identity(), *(dump.digest for dump in dumps)])
        self._indexes = [default_index()]
        if workspace:
            self._indexes += [dump_index(dump, workspace) for dump in dumps]

    def find(self, *keys: str) -> list[tuple[Entry, int]]:
        """The entries with any of these keys, each with its closest `Naming`.

        A dump's entry adds the elevation and the exact position to the default one.
        """
        found: dict[int, tuple[Entry, int]] = {}
        for index in self._indexes:
            for key in keys:
                for entry, naming in index.find(key):
                    if earlier := found.get(entry.id):
                        entry, naming = entry.known_as(earlier[0]), min(naming, earlier[1])
                    found[entry.id] = entry, naming
        return list(found.values())
