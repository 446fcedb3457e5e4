"""Triples of taxa: SKOS concepts with their names, ancestors and ids."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import RECALLED, RECALLED_FURTHER, UNVETTED
from kgbot.graph.iris import Iris
from kgbot.graph.ntriples import Statements, literal, lookup_form, node, optional, term
from kgbot.graph.vocabulary import id_addresses
from kgbot.linking.lists import ListLinker
from kgbot.records import Taxon

Pair = tuple[str, str]
# A name, its language, and whether a search for it is to find the taxon.
Label = tuple[str, str | None, bool]
# A taxon, and the keys of its ancestors.
Lineage = tuple[Taxon, tuple[str, ...]]

_LITERAL = rb'> "(.*)"[^"]* \.\n'
_LABELS = [re.compile(end + _LITERAL) for end in (b"#altLabel", b"/scientificNameAuthorship")]


class TaxonEmitter:
    """Copyleft, unvetted and recalled names enter a graph only where a text attests them."""

    def __init__(self, backbone: Backbone, iris: Iris, linker: ListLinker | None = None) -> None:
        self._backbone = backbone
        self._iris = iris
        self._linker = linker or ListLinker(backbone)
        copyleft = (source.key for source in backbone.sources if source.copyleft)
        self._left_out = {UNVETTED, RECALLED, RECALLED_FURTHER, *copyleft}
        self._prepared = backbone.prepared_list("labels")

    def describe(self, taxon: Taxon, ancestors: Sequence[str]) -> Statements:
        """`ancestors` are keys, the parent's first."""
        iris, out, name = self._iris, Statements(), literal(taxon.name)
        broader = [node(iris.taxon(key)) for key in ancestors]
        labels = self._prepared(taxon.key) or self.labels(taxon, ancestors)
        out.say(
            node(iris.taxon(taxon.key)),
            ("a", term("skos:Concept")),
            ("a", term("dwc:Taxon")),
            ("skos:inScheme", node(iris.scheme)),
            ("skos:prefLabel", name),
            ("kg:hasScientificName", name),
            ("dwc:scientificName", name),
            ("kg:lookupName", literal(lookup_form(taxon.name))),
            ("dwc:taxonRank", literal(taxon.rank)),
            ("dwc:scientificNameAuthorship", optional(taxon.authorship)),
            ("dcterms:source", node(iris.source(taxon.source)) if taxon.source else None),
            ("skos:broader", broader[0]) if broader else ("skos:topConceptOf", node(iris.scheme)),
            *(("skos:broaderTransitive", ancestor) for ancestor in broader),
            *outside_matches(taxon),
            *dict.fromkeys(pair for label in labels for pair in alternative_name(taxon, *label)),
        )
        return out

    def labels(self, taxon: Taxon, ancestors: Sequence[str]) -> dict[Label, str]:
        """Each with the key of its first source.

        A table may list "arrowroot" for the yarrow, but a search for it must not lead there.
        """
        sources: dict[tuple[str, str | None], str] = {}
        for usage in self._backbone.names(taxon, but=self._left_out):
            if usage.status != "misapplied":
                sources.setdefault((usage.name, usage.language), usage.source)
        found, labels = set(), {}
        for (name, language), source in sources.items():
            form = lookup_form(name)
            if finds := form not in found and self._finds(name, language, taxon, ancestors):
                found.add(form)
            labels[name, language, finds] = source
        return labels

    def _finds(self, name: str, language: str | None, taxon: Taxon, above: Sequence[str]) -> bool:
        meant = self._linker.link_offline(name, language).taxon if language else taxon
        return meant is not None and (meant.key == taxon.key or meant.key in above)


def with_ancestors(taxa: Iterable[Taxon], backbone: Backbone) -> list[Lineage]:
    """Each of the taxa and of their ancestors once."""
    lineages: dict[str, Lineage] = {}
    for taxon in taxa:
        line = list(backbone.line(taxon))
        keys = tuple(member.key for member in line)
        for depth, member in enumerate(line, 1):
            lineages.setdefault(member.key, (member, keys[depth:]))
    return list(lineages.values())


def alternative_name(
    taxon: Taxon, name: str, language: str | None, finds_it: bool = True
) -> Iterator[Pair]:
    if name != taxon.name:
        label = literal(name, language)
        yield from (("kg:hasAlternativeName", label), ("skos:altLabel", label))
        if finds_it:
            yield "kg:lookupName", literal(lookup_form(name))


def labels_in(descriptions: bytes) -> list[str]:
    """The alternative names and authorships in the N-Triples of taxa."""
    quoted = b'","'.join(text for pattern in _LABELS for text in pattern.findall(descriptions))
    labels: list[str] = json.loads(b'["' + quoted + b'"]')
    return labels


def without_labels(description: bytes, labels: Collection[str], taxon: Taxon) -> bytes:
    """A taxon's N-Triples without those of `labels_in` that are among `labels`."""
    own = [label for label in labels_in(description) if label in labels]
    texts = {*own, *map(lookup_form, own)} - {taxon.name, lookup_form(taxon.name), taxon.rank}
    marks = [f"> {literal(text)}".encode() for text in texts]
    lines = description.splitlines(keepends=True)
    return b"".join(line for line in lines if not any(mark in line for mark in marks))


def outside_matches(taxon: Taxon, only: str | None = None) -> Iterator[Pair]:
    """The checklist that defines a taxon matches exactly; other ids were joined by name."""
    defining = (taxon.source or "").partition("-")[0]
    for scheme, url in id_addresses(taxon) if not only or only in dict(taxon.ids) else ():
        if only in (None, scheme):
            exact = scheme == defining and scheme in ("col", "wfo")
            yield "skos:exactMatch" if exact else "skos:closeMatch", node(url)


def replaced_taxon(former: Taxon, successor: Taxon, iris: Iris) -> Statements:
    """What remains at the IRI of a taxon that a later checklist calls otherwise."""
    out = Statements()
    out.say(
        node(iris.taxon(former.key)),
        ("a", term("kg:FormerTaxon")),
        ("rdfs:label", literal(former.name)),
        ("dcterms:isReplacedBy", node(iris.taxon(successor.key))),
    )
    return out
