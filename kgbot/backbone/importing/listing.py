"""A checklist's rows as every format comes down to them, before they are judged."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from kgbot.names.parser import parse_name
from kgbot.names.ranks import infraspecific_marker
from kgbot.names.scientific import standard_name, well_formed
from kgbot.read.fields import language_code
from kgbot.records import Source
from kgbot.text.folding import clean
from kgbot.text.wordlists import data_table

CLASSIFICATION = ("kingdom", "phylum", "class", "order", "family")
# A binomial and authors, with no further epithet. Most names are so, and the grammar is slower.
_PLAIN_CITATION = re.compile(
    r"([A-Z][a-z]+ [a-z][a-z-]{2,}) "
    r"(\(?[A-Z][\w.'-]*[.)](?>(?:[ ,&()]+(?:ex |[A-Z][\w.'-]*+))*)\)?)"
)
_ILLEGITIMATE = re.compile(
    r"illeg|inval|unacceptable|not[ _]established|rejected|later[ _]homonym|nom\. ?(nud|rej)",
    re.IGNORECASE,
)
# The Catalogue's releases have had these titles. "Catalogue of Life China" is another work.
_CATALOGUE_TITLE = re.compile(r"catalogue of life(?: checklist)?(?: - [\d-]+)?(?: xr)?")
CATALOGUE = "col"


class Listed(Struct, array_like=True, gc=False):
    """`refers_to` is the parent of an accepted name, and else the accepted taxon.

    `classification` has the ranks of CLASSIFICATION, or is empty.
    """

    id: str
    refers_to: str
    status: str
    name: str
    authorship: str
    rank: str
    code: str = ""
    classification: tuple[str, ...] = ()
    ids: tuple[tuple[str, str], ...] = ()
    illegitimate: bool = False


class Listing(NamedTuple):
    """`vernaculars` are taxon id, name and language. `id_scheme` is set if row ids are public."""

    source: Source
    names: Iterable[Listed]
    vernaculars: Iterable[Iterable[str]] = ()
    id_scheme: str | None = None
    kingdom: str | None = None
    notes: tuple[str, ...] = ()


@cache
def status_of(stated: str, points_elsewhere: bool) -> str:
    """ "accepted", "synonym", "misapplied", or what was stated if it is none of them."""
    status = " ".join(re.findall("[a-z]+", stated.lower()))
    if "misapplied" in status:
        return "misapplied"
    if "synonym" in status or points_elsewhere:
        return "synonym"
    return "accepted" if status in data_table("kgbot.backbone", "importing")["accepted"] else status


def is_illegitimate(remark: str) -> bool:
    """Whether a name's status or authorship says that it breaks the rules of nomenclature."""
    return bool(remark and _ILLEGITIMATE.search(remark))


def bare_name(
    name: str, authorship: str, rank: str, cultivars: bool = False
) -> tuple[str, str] | None:
    """The standard name and its authorship, whether or not `name` includes that.

    With `cultivars`, a cultivar is taken for the taxon that it belongs to.
    """
    if not authorship.isascii():
        authorship = clean(authorship)
    bare = standard_name(clean(name.removesuffix(authorship)))
    if (marker := infraspecific_marker(rank)) and bare.count(" ") == 2 and "×" not in bare:
        bare = f" {marker} ".join(bare.rsplit(" ", 1))
    if well_formed(bare):
        return bare, authorship
    if cited := _PLAIN_CITATION.fullmatch(clean(name)):
        return cited[1], authorship or cited[2]
    parsed = parse_name(name)
    if parsed and (cultivars or not parsed.cultivar):
        bare = standard_name(parsed.name)
        return (bare, authorship or parsed.authorship or "") if well_formed(bare) else None
    return None


@cache
def language_tag(stated: str) -> str | None:
    """Two letters where the language has such a code, as RDF wants it."""
    codes = data_table("kgbot.backbone", "importing")["languages"].split()
    code = language_code(stated)
    return dict(zip(codes[::2], codes[1::2], strict=True)).get(code, code)


def catalogue_source(
    title: str, licence: str | None = None, version: str | None = None, url: str | None = None
) -> Source:
    """The Catalogue of Life is known by its title, so that its ids become links."""
    if _CATALOGUE_TITLE.fullmatch(title.lower().strip()):
        url = url or "https://www.catalogueoflife.org/"
        credit = "The Catalogue of Life and its contributors"
        return Source(CATALOGUE, title, "CC-BY-4.0", version, url, credit)
    return Source("", title, licence or "not stated", version, url)
