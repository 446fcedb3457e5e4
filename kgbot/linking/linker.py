"""The linker: every name's meaning by itself, then what its document says of it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.linking.abbreviations import ABBREVIATED, NO_GENUS, Abbreviations
from kgbot.linking.bare import BareNames, parse
from kgbot.linking.context import Context
from kgbot.linking.lineage import Lineages
from kgbot.linking.links import qualified
from kgbot.linking.scientific import ScientificNames
from kgbot.linking.vernacular import Senses, VernacularNames
from kgbot.records import Link, Mention, NamePair
from kgbot.shipped import source_digest

if TYPE_CHECKING:
    from kgbot.linking.online import OnlineCatalogue

_CACHED_NAMES = 1 << 17


class Linker:
    """Links names to the backbone's taxa, or leaves them unlinked with their candidates.

    It knows no geography: a vernacular name has one usual sense for its whole language. With
    `online`, the Catalogue of Life is asked about every distinct scientific name and taxon.
    """

    def __init__(self, backbone: Backbone, online: bool = False) -> None:
        self._lineages = Lineages(backbone)
        self._names = ScientificNames(backbone, self._lineages)
        self._scientific = lru_cache(_CACHED_NAMES)(self._by_itself)
        vernacular = VernacularNames(backbone, self._names, self._lineages)
        self._senses = lru_cache(_CACHED_NAMES)(vernacular.senses)
        self._abbreviations = Abbreviations(backbone, self._names)
        self._bare = BareNames(backbone, self._names, self._senses, self._lineages)
        self._online = _catalogue(backbone) if online else None

    @property
    def fingerprint(self) -> str:
        return f"{source_digest('linking')} {'online' if self._online else 'offline'}"

    @property
    def offline_fallback(self) -> bool:
        """Whether the service has failed, so that links since then were made without it."""
        return bool(self._online and self._online.service.down)

    def link_mentions(
        self, text: str, mentions: Sequence[Mention], pairs: Sequence[NamePair]
    ) -> list[Mention]:
        """The same mentions, which must be in text order, each with its link."""
        links: list[Link] = []
        senses: dict[int, Senses] = {}
        citations: dict[int, tuple[str, str | None]] = {}
        for at, mention in enumerate(mentions):
            if mention.scientific:
                citations[at] = mention.name, mention.authorship
                links.append(self._scientific(mention.name, mention.authorship, bool(mention.act)))
            else:
                senses[at] = found = self._senses(mention.name, mention.label.partition("_")[0])
                links.append(found.link)
        if any(links[at] is NO_GENUS for at in citations):
            for at, name, link in self._abbreviations.link(text, mentions):
                citations[at], links[at] = (name, mentions[at].authorship), link
        if self._online:
            self._online.fill_in(links, citations)
        Context(self._lineages, mentions, senses, links).settle(pairs)
        if self._online:
            links = self._online.add_ids(links)
        return [
            replace(mention, link=qualified(link, mention.qualifier) if mention.qualifier else link)
            for mention, link in zip(mentions, links, strict=True)
        ]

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

    def _by_itself(self, name: str, authorship: str | None, new: bool) -> Link:
        return NO_GENUS if ABBREVIATED(name) else self._names.link(name, authorship, new)


def _catalogue(backbone: Backbone) -> "OnlineCatalogue":
    # Importing the HTTP client would slow every offline start.
    from kgbot.linking.online import OnlineCatalogue

    return OnlineCatalogue(backbone)
