"""The records that pass between the stages.

Offsets count code points in `Document.text`, end exclusive. Records refer to each other by span,
never by list position, so that filtering or joining lists breaks nothing.
"""

import os
from bisect import bisect_right
from collections.abc import Container
from operator import attrgetter
from typing import Literal

from msgspec import Struct

StrPath = str | os.PathLike[str]
Status = Literal["accepted", "synonym", "misapplied", "vernacular"]
SectionKind = Literal["body", "index", "contents", "bibliography", "front", "back"]
RangeStatus = Literal["native", "cultivated", "introduced", "collected"]
Match = Literal[
    "exact",
    "synonym",
    "abbreviation",
    "fuzzy",
    "vernacular",
    "pair",
    "context",
    "online",
    "curated",
]
CATEGORIES = ("medicine", "food", "fodder", "material", "poison", "ritual", "environment")
# A folk name is cited for its taxon alone, so its link must be surer than others need be.
FOLK_NAME_SCORE = 0.9


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """Records hold no cycles, so the garbage collector need not visit millions of them."""


class Span(Record, frozen=True):
    start: int
    end: int


class Page(Record, frozen=True):
    """A page runs from `start` to the next one. `index` counts from 1; `label` is as printed."""

    start: int
    index: int
    label: str | None = None


class Section(Span, frozen=True):
    """A part of a book. `front` and `back` are the front and back matter of no more exact kind."""

    kind: SectionKind


class Document(Record, frozen=True):
    """One text with what is known about it.

    `language` is set only where the user stated it for the whole text; `declared_language` is what
    the file or a metadata table claims, and its sentences may still be in others. `ignored` spans,
    such as running heads and page marks, stay in the text, and the taggers read past them.
    `sections` are the parts that the file's markup sets apart from the body, such as an index. They
    are in text order and do not overlap; `find_sections` adds those that the layout shows.
    `region` is the country or area of which the text speaks, in the user's words.
    """

    key: str
    text: str
    title: str | None = None
    authors: tuple[str, ...] = ()
    date: str | None = None
    identifier: str | None = None
    language: str | None = None
    declared_language: str | None = None
    pages: tuple[Page, ...] = ()
    ignored: tuple[Span, ...] = ()
    sections: tuple[Section, ...] = ()
    region: str | None = None

    def page_at(self, offset: int) -> Page | None:
        following = bisect_right(self.pages, offset, key=attrgetter("start"))
        return self.pages[following - 1] if following else None


class Source(Record, frozen=True):
    """A checklist or name table that the backbone draws on."""

    key: str
    title: str
    licence: str
    version: str | None = None
    url: str | None = None
    credit: str | None = None
    copyleft: bool = False


class Taxon(Record, frozen=True):
    """An accepted taxon.

    `key` is kingdom, rank and name ("Plantae/species/Bellis_perennis"), plus the author for what
    homonyms remain. `ids` holds (scheme, id) pairs such as ("ncbi", "41492"); `source` is the key
    of the checklist that defines the taxon.
    """

    key: str
    name: str
    rank: str
    kingdom: str
    authorship: str | None = None
    parent: str | None = None
    ids: tuple[tuple[str, str], ...] = ()
    source: str | None = None


class Usage(Record, frozen=True):
    """One source's use of a name for a taxon. `language` is None for a scientific name.

    An `illegitimate` name breaks the rules of nomenclature, as a later homonym does.
    """

    name: str
    taxon: Taxon
    status: Status
    source: str
    authorship: str | None = None
    language: str | None = None
    illegitimate: bool = False


class Link(Record, frozen=True):
    """What a name was taken to mean, and why. Without a taxon, the name stays unlinked.

    `matched_name` is the listed name that was hit, where that is not the accepted one: a synonym,
    or the base form of a vernacular name.
    """

    taxon: Taxon | None = None
    match: Match | None = None
    score: float = 0.0
    matched_name: str | None = None
    candidates: tuple[Taxon, ...] = ()
    reasons: tuple[str, ...] = ()

    @property
    def accepted_name(self) -> str | None:
        return self.taxon.name if self.taxon else None


class Mention(Span, frozen=True):
    """A plant name in a text.

    `text` is the span as it stands; `name` is the same without line breaks, markup, stress accents
    and inner authors. `language` is that of the sentence. `qualifier` is "cf.", "aff.", "agg.",
    "spp." and the like; `act` is a nomenclatural act such as "sp. nov.". `section` is the part of
    the book in which it stands; only those in the body count as what the book says.
    `foreign` is the language of a vernacular name that is not in its sentence's; "und" if unknown.
    `spelt_out` is the name with its abbreviated genus in full, where that is sure.
    """

    text: str
    name: str
    label: str
    confidence: float
    language: str
    sentence: Span
    authorship: str | None = None
    cultivar: str | None = None
    qualifier: str | None = None
    act: str | None = None
    link: Link = Link()
    section: SectionKind = "body"
    foreign: str | None = None
    spelt_out: str | None = None

    @property
    def full_name(self) -> str:
        return self.spelt_out or self.name

    @property
    def name_language(self) -> str:
        """The language of a vernacular name."""
        return self.foreign or self.label.partition("_")[0]

    @property
    def scientific(self) -> bool:
        return self.label.startswith("lat_")

    @property
    def accepted_name(self) -> str | None:
        return self.link.accepted_name


class NamePair(Record, frozen=True):
    """Two mentions that the text itself equates, as in "yarrow (Achillea millefolium)"."""

    name: Span
    other: Span
    kind: str
    evidence: Span


class FolkName(Span, frozen=True):
    """The words in which a text gives the mention at `subject` as a name of its plant.

    `region` is the region or the people that uses the name, as printed. `authority` is the mention
    of the person on whose word the text gives it.
    """

    subject: Span
    region: str | None = None
    authority: Span | None = None


class BookEntry(Span, frozen=True):
    """The part of a book that treats one plant or group, from its heading on.

    `name` is the mention in the heading that gives the plant, and `taxon` that plant if it is
    known. Entries nest: a genus's takes in those of its species, whose `parent` it is.
    """

    heading: Span
    name: Span
    taxon: Taxon | None = None
    parent: Span | None = None


class PersonMention(Span, frozen=True):
    """A person in a text. `name` is the document's fullest form, which all variants share.

    A `well_known` person, such as Dioscorides, has the same `name` in every document.
    """

    text: str
    name: str
    confidence: float
    language: str
    sentence: Span
    title: str | None = None
    well_known: bool = False


class Place(Record, frozen=True):
    """A place, grounded where it has a `source`: the list that gives its position.

    An area or a river has a point in its middle. `elevation` is in metres.
    """

    name: str
    kind: str | None = None
    geonames_id: int | None = None
    latitude: float | None = None
    longitude: float | None = None
    country: str | None = None
    elevation: float | None = None
    source: str | None = None


class PlaceMention(Span, frozen=True):
    text: str
    place: Place
    confidence: float
    language: str
    sentence: Span
    candidates: tuple[Place, ...] = ()


class Relation(Record, frozen=True):
    """What the text states of a plant or place mention and one or more place mentions.

    The kind "reported_from" gives a plant's range, and `status` says how the plant is there.
    """

    subject: Span
    kind: str
    places: tuple[Span, ...]
    sentence: Span
    status: RangeStatus | None = None


class Elevation(Span, frozen=True):
    """A stated height, or range of heights, of the plant or place mention at `subject`."""

    subject: Span
    metres: float
    sentence: Span
    upper_metres: float | None = None


class Trait(Span, frozen=True):
    """One statement in the description of the taxon mentioned at `subject`.

    The span is the clause. A measure has `minimum` and `maximum`; lengths are in millimetres.
    """

    subject: Span
    structure: str
    character: str
    value: str
    modifier: str | None = None
    negated: bool = False
    minimum: float | None = None
    maximum: float | None = None
    unit: str | None = None
    part_of: str | None = None


class Use(Span, frozen=True):
    """That the plant mentioned at `subject` is used for one purpose. The span is the clause.

    `number` tells the uses of one clause apart, and `category` is one of `CATEGORIES`. `purpose`,
    `part`, `preparation` and `users` are the printed words, and the terms their normal forms.
    `authority` is the mention of the person on whose word it stands. `taxon` is set only where
    a curator gave the use to another plant.
    """

    subject: Span
    category: str
    confidence: float
    number: int = 1
    purpose: str | None = None
    purpose_term: str | None = None
    part: str | None = None
    part_term: str | None = None
    preparation: str | None = None
    users: str | None = None
    authority: Span | None = None
    denied: bool = False
    hearsay: bool = False
    corrected: bool = False
    taxon: Taxon | None = None


class Analysis(Record, frozen=True):
    """All that the pipeline found in one document, each kind in text order."""

    mentions: tuple[Mention, ...] = ()
    pairs: tuple[NamePair, ...] = ()
    people: tuple[PersonMention, ...] = ()
    places: tuple[PlaceMention, ...] = ()
    relations: tuple[Relation, ...] = ()
    elevations: tuple[Elevation, ...] = ()
    traits: tuple[Trait, ...] = ()
    entries: tuple[BookEntry, ...] = ()
    folk_names: tuple[FolkName, ...] = ()
    uses: tuple[Use, ...] = ()

    def uses_with_taxa(self) -> list[tuple[Use, Taxon | None]]:
        """Each use with its plant, or with None where the plant's name is unlinked."""
        taxa = {m.start: m.link.taxon for m in self.mentions} if self.uses else {}
        return [(use, use.taxon or taxa[use.subject.start]) for use in self.uses]

    def linked_folk_names(self, decided: Container[int] = ()) -> list[tuple[FolkName, Mention]]:
        """The folk names whose taxon is sure enough to cite, each with its mention.

        `decided` has the starts of the mentions for which a curator vouches, whatever their score.
        """
        mentions = {m.start: m for m in self.mentions} if self.folk_names else {}
        found = ((each, mentions.get(each.subject.start)) for each in self.folk_names)
        return [
            (each, m)
            for each, m in found
            if m and m.link.taxon and not m.scientific
            if m.link.score >= FOLK_NAME_SCORE or m.start in decided
        ]
