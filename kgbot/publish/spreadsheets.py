"""The graph's mentions, taxa and uses as rows of a table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial

from kgbot.extract.uses.concepts import NO_ADVICE
from kgbot.graph.result import python_value
from kgbot.graph.vocabulary import ID_ADDRESSES
from kgbot.memory import collector_paused
from kgbot.publish.columns import Columns, text_of, value_of
from kgbot.publish.profiles import View
from kgbot.publish.resources import Resource, Term, describe
from kgbot.records import CATEGORIES
from kgbot.workspace.ledger import Ledger

Row = Sequence[object]

_MENTION_FIELDS = {
    "start": "kg:start",
    "end": "kg:end",
    "page_index": "kg:pageIndex",
    "page_label": "kg:pageLabel",
    "label": "kg:label",
    "confidence": "kg:confidence",
    "match": "kg:match",
    "score": "kg:score",
    "matched_name": "kg:matchedName",
    "qualifier": "kg:qualifier",
    "review_status": "kg:reviewStatus",
}
_USE_WORDS = {
    "purpose_as_printed": "kg:purposeText",
    "part_as_printed": "kg:partText",
    "preparation": "kg:preparation",
    "users": "kg:usedBy",
    "quotation": "kg:text",
}
_ID_SCHEMES = ("col", "gbif", "ipni", "ncbi", "wikidata")


def mention_table(view: View) -> Iterator[Row]:
    """One row a plant mention, in the order of the documents and of their text."""
    yield (
        *("document", "title", "year", "name", "accepted_name", "rank", *_MENTION_FIELDS),
        *(["sentence"] if view.quotes else []),
        *("taxon", "mention", "section"),
    )
    ledger = Ledger(view.graph.workspace)
    taxon = lru_cache(1 << 14)(partial(_taxon_cells, view))
    with ledger.workspace.database.reading():
        versions = {view.iris.document(version.key): version.id for version in ledger.current()}
        documents = view.of_class("kg:Document")
        for document in sorted(documents, key=lambda each: each.text("kg:key") or ""):
            about = tuple(map(document.text, ("kg:key", "dcterms:title", "kg:year")))
            for lines in ledger.own_triples(versions[document.node.value]):
                with collector_paused():
                    rows = _mention_rows(view, Columns(lines), taxon)
                yield from ((*about, *row) for row in rows)


def _mention_rows(view: View, block: Columns, taxon: Callable[[bytes | None], Row]) -> list[Row]:
    """The cells after those of the document. They are made a column at a time, for speed."""
    starts, texts = block.named("kg:start").one, block.named("kg:text").one
    mentions = [each for each in block.of_class("kg:Mention") if view.selects(text_of(each))]
    mentions.sort(key=lambda mention: value_of(starts[mention]))

    def terms(name: str) -> list[bytes | None]:
        return list(map(block.named(name).one.get, mentions))

    def values(name: str) -> list[object]:
        return [term and value_of(term) for term in terms(name)]

    names = texts | block.named("kg:name").one
    sentences = block.named("kg:sentence")
    quoted = {each: " ".join(text_of(texts[each]).split()) for each in sentences.objects}
    columns: list[Iterable[object]] = [
        [value_of(names[mention]) for mention in mentions],
        *zip(*map(taxon, terms("kg:taxon")), strict=True),
        *map(values, _MENTION_FIELDS.values()),
        *([[quoted[sentences.one[mention]] for mention in mentions]] if view.quotes else []),
        values("kg:taxon"),
        map(text_of, mentions),
        [section or "body" for section in values("kg:section")],
    ]
    return list(zip(*columns, strict=True))


def _taxon_cells(view: View, term: bytes | None) -> Row:
    taxon = view.graph.workspace.taxon(view.iris.key(text_of(term))) if term else None
    return (taxon.name, taxon.rank) if taxon else (None, None)


def taxon_table(view: View) -> Iterator[Row]:
    """One row a taxon, by name; ancestors that no document mentions count 0."""
    cited = lru_cache(1 << 14)(partial(_cited, view))
    yield (
        *("name", "authorship", "rank", "family", "parent", "mentions", "documents"),
        *("vernacular_names", "synonyms", *_ID_SCHEMES, "source", "licence", "taxon"),
    )
    rows = (_taxon_row(taxon, cited) for taxon in view.of_class("dwc:Taxon"))
    yield from sorted(rows, key=lambda row: (row[0], row[-1]))


def use_table(view: View) -> Iterator[Row]:
    """One row a use report, in the order of the documents and of their text."""
    cited = lru_cache(1 << 14)(partial(_cited, view))
    words = _USE_WORDS if view.quotes else {}
    yield (
        *("document", "title", "year", "page_index", "page_label", "start", "end", "name"),
        *("accepted_name", "category", "purpose", "part", "icpc_2", "tdwg", *words, "authority"),
        *("denied", "hearsay", "corrected", "confidence", "taxon", "use", "notice"),
    )
    for document, use in _uses(view):
        mention, purpose = cited(use.first("kg:mention")), cited(use.first("kg:purpose"))
        matches = list(map(cited, purpose.all("skos:broadMatch")))
        yield (
            *map(document.text, ("kg:key", "dcterms:title", "kg:year")),
            *map(use.text, ("kg:pageIndex", "kg:pageLabel", "kg:start", "kg:end")),
            mention.text("kg:name") or mention.text("kg:text"),
            cited(use.first("kg:about")).text("skos:prefLabel"),
            *(
                cited(use.first(name)).text("rdfs:label")
                for name in ("kg:category", "kg:purpose", "kg:plantPart")
            ),
            next(filter(None, (match.text("skos:notation") for match in matches)), None),
            next((m.text("skos:prefLabel") for m in matches if not m.all("skos:notation")), None),
            *(" ".join((use.text(name) or "").split()) for name in words.values()),
            cited(cited(use.first("kg:authority")).first("kg:person")).text("rdfs:label"),
            *(bool(use.all(name)) for name in ("kg:denied", "kg:hearsay", "kg:corrected")),
            python_value(use.first("kg:confidence")),
            *(use.text("kg:about"), use.node.value, NO_ADVICE),
        )


def ethnobotanyr_table(view: View) -> Iterator[Row]:
    """For the R package ethnobotanyR, with each document as an informant: 1 for a use, or 0."""
    cited = lru_cache(1 << 14)(partial(_cited, view))
    used: dict[tuple[str | None, str], set[str | None]] = {}
    for document, use in _uses(view):
        plant = cited(use.first("kg:about")).text("skos:prefLabel")
        if plant and not use.all("kg:denied"):
            category = cited(use.first("kg:category")).text("rdfs:label")
            used.setdefault((document.text("kg:key"), plant), set()).add(category)
    yield ("informant", "sp_name", *CATEGORIES)
    for names, categories in sorted(used.items()):
        yield (*names, *(int(category in categories) for category in CATEGORIES))


def _uses(view: View) -> Iterator[tuple[Resource, Resource]]:
    for document in sorted(view.of_class("kg:Document"), key=lambda d: d.text("kg:key") or ""):
        uses = view.citing("kg:Use", "kg:document", document.node)
        for use in sorted(uses, key=lambda u: (int(u.text("kg:start") or 0), u.node.value)):
            yield document, use


def _taxon_row(taxon: Resource, cited: Callable[[Term], Resource]) -> Row:
    line = [taxon, *map(cited, taxon.all("skos:broaderTransitive"))]
    family = next((t for t in line if t.text("dwc:taxonRank") == "family"), cited(None))
    labels = taxon.all("skos:altLabel")
    matches = [term.value for term in taxon.all("skos:exactMatch") + taxon.all("skos:closeMatch")]
    return (
        *map(taxon.text, ("skos:prefLabel", "dwc:scientificNameAuthorship", "dwc:taxonRank")),
        family.text("skos:prefLabel"),
        cited(taxon.first("skos:broader")).text("skos:prefLabel"),
        *(int(taxon.text(name) or 0) for name in ("kg:mentionCount", "kg:documentCount")),
        "; ".join(
            sorted(f"{label.value} ({label.language})" for label in labels if label.language)
        ),
        "; ".join(sorted(label.value for label in labels if not label.language)),
        *(_identifiers(matches, ID_ADDRESSES[scheme]) for scheme in _ID_SCHEMES),
        *map(cited(taxon.first("dcterms:source")).text, ("dcterms:title", "dcterms:license")),
        taxon.node.value,
    )


def _identifiers(addresses: list[str], stem: str) -> str:
    return "; ".join(sorted({a.removeprefix(stem) for a in addresses if a.startswith(stem)}))


def _cited(view: View, node: Term | None) -> Resource:
    return Resource(None, {}) if node is None else describe(view.store, node)


TABLES = {
    "mentions": mention_table,
    "taxa": taxon_table,
    "uses": use_table,
    "ethnobotanyr": ethnobotanyr_table,
}
