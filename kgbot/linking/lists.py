"""Link the names of a list, each by itself. This needs no model, so it starts quickly."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from kgbot.backbone.installed import ChosenDocuments, installed_checklists
from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import load_precedence
from kgbot.linking.bare import BareNames, parse
from kgbot.linking.lineage import Lineages
from kgbot.linking.scientific import ScientificNames
from kgbot.linking.vernacular import VernacularNames
from kgbot.records import Link

if TYPE_CHECKING:
    from kgbot.linking.online import OnlineCatalogue


class ListLinker:
    """With `online`, the Catalogue of Life is asked about every scientific name and taxon."""

    def __init__(self, backbone: Backbone, online: bool = False) -> None:
        self._backbone = backbone
        self._lineages = lineages = Lineages(backbone)
        self._names = ScientificNames(backbone, lineages)
        self._vernacular = VernacularNames(backbone, self._names, lineages)
        self._bare = BareNames(backbone, self._names, self._vernacular.senses, lineages)
        self._online = _catalogue(backbone) if online else None

    @property
    def offline_fallback(self) -> bool:
        """Whether the service has failed, so that links since then were made without it."""
        return bool(self._online and self._online.service.down)

    def link_offline(self, name: str, language: str | None = None) -> Link:
        return self._bare.link(name, language)

    def link_names(self, names: Iterable[str], language: str | None = None) -> list[Link]:
        """Bare names, scientific (with or without author) or vernacular, each by itself."""
        given = list(names)
        # Neighbours in the alphabet share their genus, and their path through the tables.
        different = sorted(set(given))
        links = [self._bare.link(name, language) for name in different]
        if self._online:
            citations = {
                at: (parsed.name, parsed.authorship)
                for at, name in enumerate(different)
                if (" " in name or not name.islower()) and (parsed := parse(name))
            }
            self._online.fill_in(links, citations)
            links = self._online.add_ids(links)
        by_name = dict(zip(different, links, strict=True))
        return [by_name[name] for name in given]


def load_list_linker(workspace: Path | None, online: bool) -> ListLinker:
    """The process's linker for a workspace, loaded anew once its checklists have changed."""
    workspace = workspace and workspace.absolute()
    checklists = installed_checklists(workspace) if workspace else ()
    return _load(workspace, online, tuple(each.folder for each in checklists))


@lru_cache(maxsize=4)
def _load(workspace: Path | None, online: bool, _checklists: tuple[Path, ...]) -> ListLinker:
    without = ChosenDocuments(workspace).left_out(None)
    return ListLinker(Backbone(load_precedence(workspace, without=without)), online)


def _catalogue(backbone: Backbone) -> "OnlineCatalogue":
    # Importing the HTTP client would slow every offline start.
    from kgbot.linking.online import OnlineCatalogue

    return OnlineCatalogue(backbone)
