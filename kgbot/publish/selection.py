"""The part of a graph that concerns some taxa or documents, complete in itself."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import lru_cache
from unicodedata import normalize

from pyoxigraph import Literal, NamedNode, Store

from kgbot.errors import UsageError
from kgbot.graph.iris import Iris
from kgbot.graph.ntriples import lookup_form
from kgbot.publish.resources import Resource, Term, describe, iri, subjects
from kgbot.text.wordlists import word_lists

_COUNTED = ("kg:taxon", "kg:person", "kg:place", "kg:usesName")
MENTIONS = ("kg:Mention", "kg:PersonMention", "kg:PlaceMention")


def find_taxa(store: Store, iris: Iris, names: Iterable[str]) -> set[Term]:
    """The named taxa with their descendants."""
    roots = [_find_taxon(store, iris, name) for name in names]
    below = (member for root in roots for member in subjects(store, "skos:broaderTransitive", root))
    return {*roots, *below}


def _find_taxon(store: Store, iris: Iris, name: str) -> Term:
    if "/" in name:
        nodes = [NamedNode(iris.taxon(iris.key(name) if name.startswith(iris.base) else name))]
    else:
        nodes = list(subjects(store, "kg:lookupName", Literal(lookup_form(name))))
    taxa = [taxon for node in nodes if (taxon := describe(store, node)).is_a("dwc:Taxon")]
    accepted = [t for t in taxa if lookup_form(t.text("skos:prefLabel") or "") == lookup_form(name)]
    taxa = accepted or taxa
    # A genus includes its section of the same name.
    tops = [
        t.node for t in taxa if not any(o.node in t.all("skos:broaderTransitive") for o in taxa)
    ]
    if not tops:
        raise UsageError(f"The graph has no taxon called {name!r}.")
    if len(tops) > 1:
        keys = ", ".join(sorted(iris.key(node.value) for node in tops))
        raise UsageError(f"{name!r} stands for several taxa; give one of {keys}.")
    return tops[0]


def find_documents(store: Store, patterns: Iterable[str]) -> set[Term]:
    """A pattern is a key, a folder of keys or a wildcard; else a file name or a title."""
    documents = [describe(store, node) for node in subjects(store, "kg:key")]
    keys = {normalize("NFC", document.text("kg:key") or ""): document for document in documents}
    found: set[Term] = set()
    for pattern in (normalize("NFC", p).removeprefix("./").rstrip("/") for p in patterns):
        matches = (
            [key for key in keys if key == pattern or key.startswith(f"{pattern}/")]
            or [key for key in keys if key.endswith(f"/{pattern}") or fnmatchcase(key, pattern)]
            or [key for key in keys if fnmatchcase(key.rpartition("/")[2], pattern)]
            or [key for key in keys if keys[key].text("dcterms:title") == pattern]
        )
        if not matches:
            close = get_close_matches(pattern, keys, n=1)
            hint = f"did you mean {close[0]}?" if close else "`kgbot query documents` lists them."
            raise UsageError(f"The graph has no document {pattern!r}; {hint}")
        found.update(keys[key].node for key in matches)
    return found


class Selection:
    """The passages and statements of the given taxa in the given documents, and all they cite.

    Counts and other summaries are restated for what is selected. Memory grows with the number of
    selected resources, since it holds their IRIs.
    """

    def __init__(
        self, store: Store, iris: Iris, taxa: Sequence[str], documents: Sequence[str]
    ) -> None:
        self._store, self._base = store, iris.base
        self._kept: dict[Term, None] = {}
        self._candidates: dict[Term, None] = {}
        self._cited: set[tuple[Term, Term]] = set()
        self._counts: defaultdict[Term, Counter[Term]] = defaultdict(Counter)
        self._reported: defaultdict[Term, set[Term]] = defaultdict(set)
        self._evidence: set[tuple[Term, str]] = set()
        self._is_described = lru_cache(1 << 14)(lambda node: bool(describe(store, node).values))
        chosen = find_documents(store, documents) if documents else None
        if taxa:
            for taxon in sorted(find_taxa(store, iris, taxa), key=str):
                self._keep_mentions(taxon, chosen)
        else:
            for document in sorted(chosen or (), key=str):
                self._keep(document)
                for node in subjects(store, "kg:document", document):
                    self._keep(node)
        for quad in store.quads_for_pattern(None, iri("dcterms:isReplacedBy"), None):
            if quad.object in self._kept:
                self._keep(quad.subject)
        self._keep(NamedNode(iris.dataset))

    def __contains__(self, node: Term) -> bool:
        return node in self._kept

    def resources(self, among: Iterable[Term] | None = None) -> Iterator[Resource]:
        for node in self._kept if among is None else filter(self._kept.__contains__, among):
            resource = describe(self._store, node)
            for name in resource.values.keys() - {iri("kg:candidate")}:
                resource.values[name] = [t for t in resource.values[name] if not self._left_out(t)]
            self._restate(resource)
            yield resource
        for node in self._candidates if among is None else ():
            if node not in self._kept:
                names = describe(self._store, node).all("dwc:scientificName")
                yield Resource(node, {iri("dwc:scientificName"): names})

    def _keep_mentions(self, taxon: Term, documents: set[Term] | None) -> None:
        for node in subjects(self._store, "kg:taxon", taxon):
            document = describe(self._store, node).first("kg:document")
            if document is not None and (documents is None or document in documents):
                self._keep(node)
                for statement in subjects(self._store, "kg:mention", node):
                    self._keep(statement)

    def _keep(self, node: Term) -> None:
        if node in self._kept:
            return
        self._kept[node] = None
        resource = describe(self._store, node)
        self._tally(resource)
        for name in sorted(word_lists("kgbot.publish", "profiles")["followed"]):
            for cited in resource.all(name):
                self._keep(cited)

    def _tally(self, resource: Resource) -> None:
        document = resource.first("kg:document")
        self._candidates.update(dict.fromkeys(resource.all("kg:candidate")))
        if resource.is_a(*MENTIONS) and not resource.all("kg:section"):
            for name in _COUNTED:
                for counted in resource.all(name):
                    self._counts[counted][document] += 1
            self._counts[document][document] += resource.is_a("kg:Mention")
            for printed in resource.all("kg:authorship") + resource.all("kg:act"):
                self._cited.add((resource.first("kg:usesName"), printed))
            if name_node := resource.first("kg:attests"):
                for link, basis in (("kg:pairedWith", "paired"), ("kg:decision", "curated")):
                    if resource.all(link):
                        self._evidence.add((name_node, basis))
        elif resource.is_a("kg:Report") and (taxon := resource.first("kg:about")):
            self._reported[taxon].update(resource.all("kg:location"))

    def _left_out(self, term: Term) -> bool:
        ours = isinstance(term, NamedNode) and term.value.startswith(self._base)
        return ours and term not in self._kept and self._is_described(term)

    def _restate(self, resource: Resource) -> None:
        node = resource.node
        if not resource.all("kg:mentionCount"):
            return
        counts = self._counts[node]
        if resource.is_a("kg:Document"):
            resource.set("kg:mentionCount", counts.total())
            return
        resource.set("kg:mentionCount", counts.total() or None)
        resource.set("kg:documentCount", len(counts) or None)
        resource.set("kg:attestedIn" if resource.is_a("kg:Name") else "kg:mentionedIn", *counts)
        resource.set("kg:reportedFrom", *self._reported.get(node, ()))
        for name in ("kg:citedAuthorship", "kg:nomenclaturalAct"):
            resource.set(
                name, *(each for each in resource.all(name) if (node, each) in self._cited)
            )
        bases = resource.all("kg:basis") if resource.all("kg:evidence") else []
        resource.set("kg:basis", *(b for b in bases if (node, b.value) in self._evidence))
