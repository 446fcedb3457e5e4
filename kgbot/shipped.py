"""What comes with kgbot: where its data lies, and which code this is."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent


def shipped(folder: Literal["gazetteers", "models", "ontology", "queries"]) -> Path:
    """The wheel holds these folders inside the package; a checkout has them beside it."""
    in_wheel = _PACKAGE / "data" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / folder


def libraries() -> Path:
    """The folder of Ace and Leaflet. A checkout has none, so an editable install has it apart."""
    from importlib.metadata import distribution

    return Path(str(distribution("kgbot").locate_file("kgbot/data/libraries")))


@cache
def source_digest(*packages: str) -> str:
    """Changes with any rule or word list of these subpackages, even under one version number."""
    digest = hashlib.sha256()
    for package in packages:
        for path in sorted((_PACKAGE / package).rglob("*"), key=str):
            if path.suffix in (".py", ".toml", ".tsv", ".txt"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@cache
def file_fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
