"""Views of the graph for particular uses: a thesaurus, Web Annotations, no quoted text."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from pyoxigraph import Literal, NamedNode

from kgbot.errors import UsageError
from kgbot.publish.resources import (
    Resource,
    Term,
    all_resources,
    describe,
    iri,
    publishable,
    subjects,
)
from kgbot.publish.selection import MENTIONS, Selection
from kgbot.text.wordlists import word_lists

OA = "http://www.w3.org/ns/oa#"
PROFILES = ("full", "skos", "annotations", "no-text")

_QUOTE_CONTEXT = 32


class View:
    """What is to be published of a workspace: one snapshot, filtered, in some profiles."""

    def __init__(
        self,
        folder: str | os.PathLike[str],
        profiles: Sequence[str] = (),
        taxa: Sequence[str] = (),
        documents: Sequence[str] = (),
    ) -> None:
        self.profiles = _checked(profiles)
        self.graph = graph = publishable(folder)
        self._snapshot = graph.hold()
        self.store, self.iris = self._snapshot.store, graph.iris
        self._selection = (
            Selection(self.store, self.iris, taxa, documents) if taxa or documents else None
        )
        choices = ("profile", self.profiles), ("taxa", taxa), ("documents", documents)
        self._choices = [f"{kind} {', '.join(values)}" for kind, values in choices if values]

    @property
    def is_whole(self) -> bool:
        return not self._choices

    @property
    def quotes(self) -> bool:
        return "no-text" not in self.profiles

    def selects(self, address: str) -> bool:
        return not self._selection or NamedNode(address) in self._selection

    def of_class(self, *kinds: str) -> Iterator[Resource]:
        return self._read(node for kind in kinds for node in subjects(self.store, "a", iri(kind)))

    def citing(self, kind: str, name: str, value: Term) -> Iterator[Resource]:
        return (each for each in self._read(subjects(self.store, name, value)) if each.is_a(kind))

    def _read(self, nodes: Iterable[Term] | None = None) -> Iterator[Resource]:
        """Those of the nodes that are selected, without their text if that is the profile."""
        if self._selection:
            resources = self._selection.resources(nodes)
        elif nodes is None:
            resources = all_resources(self.store)
        else:
            resources = (describe(self.store, node) for node in nodes)
        return resources if self.quotes else map(_unquoted, resources)

    def resources(self) -> Iterator[Resource]:
        if self.is_whole:
            return self._read()
        if "skos" in self.profiles:
            return self._described(self._thesaurus())
        if "annotations" in self.profiles:
            return self._described(self._annotations())
        return self._described(self._read())

    def _thesaurus(self) -> Iterator[Resource]:
        for resource in self.of_class("skos:Concept", "skos:ConceptScheme", "kg:FormerTaxon"):
            yield _concept(resource) if resource.is_a("dwc:Taxon") else resource
        yield from self._description()

    def _annotations(self) -> Iterator[Resource]:
        cited = "dwc:Taxon", "skos:ConceptScheme", "kg:Document", "rdf:Seq", "kg:Person", "kg:Place"
        for resource in self.of_class(*MENTIONS, *cited):
            if resource.is_a(*MENTIONS):
                sentence = describe(self.store, resource.first("kg:sentence"))
                yield from _annotation(resource, sentence)
            else:
                resource.set("kg:usesVernacularName")
                yield _concept(resource) if resource.is_a("dwc:Taxon") else resource
        yield from self._description()

    def _description(self) -> Iterator[Resource]:
        for kind in sorted(word_lists("kgbot.publish", "profiles")["description"]):
            yield from (describe(self.store, node) for node in subjects(self.store, "a", iri(kind)))

    def _described(self, resources: Iterable[Resource]) -> Iterator[Resource]:
        """The dataset's description comes last, with the sizes of this part of it."""
        sizes: Counter[Term] = Counter()
        dataset = describe(self.store, NamedNode(self.iris.dataset))
        partitions = [describe(self.store, node) for node in dataset.all("void:classPartition")]
        restated = {dataset.node, *dataset.all("void:classPartition")}
        for resource in resources:
            if resource.node not in restated:
                sizes.update(resource.all("a"))
                yield resource
        note = f"A part of the graph: {'; '.join(self._choices)}."
        dataset.set("dcterms:description", Literal(note, language="en"))
        for partition in partitions:
            partition.set("void:entities", sizes[partition.first("void:class")])
        yield from chain([dataset], partitions)


def _checked(profiles: Sequence[str]) -> list[str]:
    if unknown := [name for name in profiles if name not in PROFILES]:
        raise UsageError(f"There is no profile {unknown[0]!r}; there are {', '.join(PROFILES)}.")
    if len(set(profiles) - {"no-text"}) > 1:
        raise UsageError("Choose one profile; only no-text goes together with another.")
    return sorted(set(profiles) - {"full"})


@cache
def _listed(name: str) -> frozenset[NamedNode]:
    return frozenset(map(iri, word_lists("kgbot.publish", "profiles")[name]))


def _concept(taxon: Resource) -> Resource:
    kept = _listed("thesaurus")
    return Resource(taxon.node, {name: v for name, v in taxon.values.items() if name in kept})


def _unquoted(resource: Resource) -> Resource:
    """A plant mention keeps its name, which says what an unlinked one is."""
    if resource.is_a("kg:Mention") and not resource.all("kg:name"):
        resource.set("kg:name", resource.first("kg:text"))
    for name in resource.values.keys() - _listed("unquoted"):
        resource.values[name] = [term for term in resource.values[name] if not _is_text(term)]
    return resource


def _is_text(term: Term) -> bool:
    return isinstance(term, Literal) and term.datatype in (iri("xsd:string"), iri("rdf:langString"))


def _annotation(mention: Resource, sentence: Resource) -> Iterator[Resource]:
    """The mention as an annotation that identifies its passage; an unlinked one only marks it."""
    stem, exact = mention.node.value, mention.text("kg:text")
    start, end = int(mention.text("kg:start") or 0), int(mention.text("kg:end") or 0)
    body = mention.first("kg:taxon") or mention.first("kg:person") or mention.first("kg:place")
    selectors = [
        _oa(f"{stem}#position", "TextPositionSelector", start=_offset(start), end=_offset(end))
    ]
    if exact is not None:
        context, origin = sentence.text("kg:text") or "", int(sentence.text("kg:start") or 0)
        prefix = context[: max(start - origin, 0)][-_QUOTE_CONTEXT:]
        suffix = context[end - origin :][:_QUOTE_CONTEXT]
        quote = {"exact": exact, "prefix": prefix, "suffix": suffix}
        texts = {name: [Literal(text)] for name, text in quote.items() if text}
        selectors.append(_oa(f"{stem}#quote", "TextQuoteSelector", **texts))
    target = _oa(
        f"{stem}#target",
        "SpecificResource",
        hasSource=mention.all("kg:document"),
        hasSelector=[selector.node for selector in selectors],
    )
    annotation = _oa(
        f"{stem}#annotation",
        "Annotation",
        motivatedBy=[NamedNode(OA + ("identifying" if body else "highlighting"))],
        hasBody=[body] if body else [],
        hasTarget=[target.node],
    )
    yield from (annotation, target, *selectors)


def _oa(node: str, kind: str, **values: list[Term]) -> Resource:
    properties = {NamedNode(OA + name): terms for name, terms in values.items()}
    return Resource(NamedNode(node), {iri("a"): [NamedNode(OA + kind)], **properties})


def _offset(number: int) -> list[Term]:
    return [Literal(str(number), datatype=iri("xsd:nonNegativeInteger"))]
