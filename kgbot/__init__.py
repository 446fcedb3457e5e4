"""Find the plant names in documents, link them to taxa, and query them as a graph."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kgbot.api import analyse, link, link_all, open, tag, tag_all
    from kgbot.building.build import build
    from kgbot.errors import KgbotError

__version__ = "0.1.0"
__all__ = ["KgbotError", "analyse", "build", "link", "link_all", "open", "tag", "tag_all"]

_HOMES = {"KgbotError": "kgbot.errors", "build": "kgbot.building.build"}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:
    # Loaded on first use: every command imports this package, and most need little of it.
    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in __all__:
            raise AttributeError(f"module 'kgbot' has no attribute {name!r}")
        return getattr(import_module(_HOMES.get(name, "kgbot.api")), name)
