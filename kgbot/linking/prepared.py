"""The links of listed vernacular names, as `kgbot.building.everyday` has worked them out ahead.

A link joins rows of several tables, whose licences differ. So it is kept in pieces, each in the
file of the table that it is taken from, and the pieces refer to each other by number.
"""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.records import Link, Taxon

# In a `Form`, these stand for the accepted name and for the listed one.
ACCEPTED, LISTED = "\1", "\2"


class Form(Struct, array_like=True, gc=False):
    """A link without its names and taxa, and the stated languages that do not change it."""

    link: Link
    languages: list[str]


class Pieces(Struct, array_like=True, omit_defaults=True, gc=False):
    """The numbers of a link's pieces. `listed` is needed only if it is not the name asked for."""

    form: str
    taxon: str | None
    candidates: tuple[str, ...] = ()
    listed: str | None = None


class PreparedLinks:
    def __init__(self, backbone: Backbone) -> None:
        self._links = backbone.prepared("links", Pieces)
        self._forms = lru_cache(None)(backbone.prepared("forms", Form))
        self._names = backbone.prepared("names", str)
        self._taxa = backbone.prepared("taxa", Taxon)
        self._authors = backbone.prepared("authors", str)

    def link(self, name: str, language: str | None) -> Link | None:
        """None unless the name is spelt just as a table lists it."""
        pieces = self._links(name) if name.isprintable() else None
        form = pieces and self._forms(pieces.form)
        if not (pieces and form) or (language and language not in form.languages):
            return None
        link, taxon = form.link, self._taxon(pieces.taxon) if pieces.taxon else None
        listed = (pieces.listed and self._names(pieces.listed)) or name
        accepted = taxon.name if taxon else ""
        return Link(
            taxon,
            link.match,
            link.score,
            link.matched_name and listed,
            tuple(map(self._taxon, pieces.candidates)),
            tuple([r.replace(ACCEPTED, accepted).replace(LISTED, listed) for r in link.reasons]),
        )

    def _taxon(self, number: str) -> Taxon:
        taxon = self._taxa(number)
        assert taxon is not None
        lent = None if taxon.authorship else self._authors(number)
        return replace(taxon, authorship=lent) if lent else taxon
