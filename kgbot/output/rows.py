"""Mentions and links as the plain rows of JSON Lines, CSV and the JSON API."""

from collections.abc import Iterator
from heapq import merge
from operator import attrgetter, itemgetter
from typing import Any

from msgspec.structs import asdict

from kgbot.records import (
    Analysis,
    Document,
    Link,
    Mention,
    PersonMention,
    PlaceMention,
    Span,
    Trait,
)

Row = dict[str, Any]

_FURTHER_FIELDS = ("authorship", "cultivar", "qualifier", "act")
_further_values = attrgetter(*_FURTHER_FIELDS)
_USE_FIELDS = (
    *("category", "purpose", "purpose_term", "part", "part_term"),
    *("preparation", "users", "denied", "hearsay"),
)

ID_SCHEMES = ("col", "ncbi", "wikidata")
LINK_COLUMNS = ("accepted_name", "rank", "match", "score", *ID_SCHEMES, "candidates")
MENTION_COLUMNS = (
    *("document", "start", "end", "text", "label", "confidence"),
    *LINK_COLUMNS,
    *_FURTHER_FIELDS,
    *("page", "page_label", "section"),
)
STAGE_COLUMNS = {
    "people": ("name", "title"),
    "places": ("name", "kind", "geonames_id", "latitude", "longitude", "country"),
    "traits": (
        "structure",
        "character",
        "value",
        "modifier",
        "negated",
        "minimum",
        "maximum",
        "unit",
    ),
    "uses": (*_USE_FIELDS, "plant", "authority"),
}


def link_fields(link: Link) -> Row:
    taxon = link.taxon
    return {
        "accepted_name": taxon.name if taxon else None,
        "rank": taxon.rank if taxon else None,
        "match": link.match,
        "score": round(link.score, 3) if taxon else None,
        "ids": dict(taxon.ids) if taxon else {},
        "candidates": [candidate.name for candidate in link.candidates],
    }


_NO_LINK = link_fields(Link())


def link_row(name: str, link: Link, explain: bool = False) -> Row:
    row = {"text": name, **link_fields(link)}
    if explain:
        row["reasons"] = list(link.reasons)
    return row


def mention_rows(document: Document, analysis: Analysis, explain: bool = False) -> Iterator[Row]:
    """Plants, people, places, traits and uses in text order, each with the fields that apply."""
    key, rows = document.key, _plant_rows(document, analysis, explain)
    if analysis.people or analysis.places or analysis.traits or analysis.uses:
        plants = {m.start: m for m in analysis.mentions}
        rows = iter(
            merge(
                rows,
                (_person_row(key, mention) for mention in analysis.people),
                (_place_row(key, mention) for mention in analysis.places),
                (
                    _trait_row(document, trait, plants[trait.subject.start])
                    for trait in analysis.traits
                ),
                _use_rows(document, analysis, plants),
                key=itemgetter("start"),
            )
        )
    for row in rows:
        if document.pages and (page := document.page_at(row["start"])):
            row["page"], row["page_label"] = page.index, page.label
        yield row


def flatten(row: Row, columns: tuple[str, ...]) -> list[object]:
    """A row's values in the given columns, with ids spread out and lists joined."""
    values = map((row | row["ids"]).get, columns)
    return ["; ".join(value) if type(value) is list else value for value in values]


def _row(key: str, span: Span, text: str, label: str, confidence: float | None, link: Row) -> Row:
    return {
        "document": key,
        "start": span.start,
        "end": span.end,
        "text": text,
        "label": label,
        "confidence": confidence,
        **link,
    }


def _plant_rows(document: Document, analysis: Analysis, explain: bool) -> Iterator[Row]:
    key, given = document.key, {m.start: each for each, m in analysis.linked_folk_names()}
    people = {person.start: person.name for person in analysis.people}
    # A name's mentions mostly share one record, and comparing records by value is slow.
    links: dict[int, Row] = {}
    for mention in analysis.mentions:
        if not (link := links.get(id(mention.link))):
            link = links[id(mention.link)] = link_fields(mention.link)
        row = _row(key, mention, mention.text, mention.label, mention.confidence, link)
        row["section"] = mention.section
        if any(values := _further_values(mention)):
            row.update(pair for pair in zip(_FURTHER_FIELDS, values, strict=True) if pair[1])
        if explain:
            row["reasons"] = list(mention.link.reasons)
        if mention.foreign:
            row["foreign"] = mention.foreign
        if folk_name := given.get(mention.start):
            row["folk_name"] = {
                "language": mention.name_language,
                "region": folk_name.region,
                "quotation": document.text[folk_name.start : folk_name.end],
            }
            if folk_name.authority:
                row["folk_name"]["authority"] = people[folk_name.authority.start]
        yield row


def _person_row(key: str, mention: PersonMention) -> Row:
    row = _row(key, mention, mention.text, "person", round(mention.confidence, 3), _NO_LINK)
    return row | {"name": mention.name, "title": mention.title}


def _place_row(key: str, mention: PlaceMention) -> Row:
    row = _row(key, mention, mention.text, "place", round(mention.confidence, 3), _NO_LINK)
    return row | asdict(mention.place) | {"candidates": [p.name for p in mention.candidates]}


def _trait_row(document: Document, trait: Trait, subject: Mention) -> Row:
    clause = document.text[trait.start : trait.end]
    row = _row(document.key, trait, clause, "trait", None, link_fields(subject.link))
    return row | {field: getattr(trait, field) for field in STAGE_COLUMNS["traits"]}


def _use_rows(document: Document, analysis: Analysis, plants: dict[int, Mention]) -> Iterator[Row]:
    people = {person.start: person.name for person in analysis.people}
    for use in analysis.uses:
        plant, clause = plants[use.subject.start], document.text[use.start : use.end]
        row = _row(document.key, use, clause, "use", use.confidence, link_fields(plant.link))
        row |= {field: getattr(use, field) for field in _USE_FIELDS}
        yield row | {
            "plant": plant.name,
            "authority": use.authority and people[use.authority.start],
        }
