"""Where the data that comes with kgbot lies."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent


def shipped(folder: Literal["gazetteers", "models", "ontology", "queries"]) -> Path:
    """The wheel holds these folders inside the package; a checkout has them beside it."""
    in_wheel = _PACKAGE / "data" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / folder
