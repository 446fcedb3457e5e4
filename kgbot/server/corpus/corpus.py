"""The corpus as one snapshot has it."""

from functools import lru_cache, partial
from urllib.parse import unquote

from msgspec.structs import replace
from starlette.exceptions import HTTPException

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.errors import WorkspaceError
from kgbot.graph.snapshots import Snapshot
from kgbot.passages.index import PassageIndex
from kgbot.records import Taxon, Usage
from kgbot.server.corpus.catalogue import Catalogue, Work
from kgbot.server.corpus.reader import Reader
from kgbot.workspace.curation import Curated, curated
from kgbot.workspace.withholding import WithheldNames, withheld_names
from kgbot.workspace.workspace import Workspace


class Corpus:
    """Pages read the graph and the index of passages, which hold nothing that is withheld."""

    def __init__(
        self, workspace: Workspace, snapshot: Snapshot, catalogue: Catalogue, index: PassageIndex
    ) -> None:
        self.workspace = workspace
        self.snapshot = snapshot
        self.settings = workspace.settings
        self.backbone = open_backbone(workspace.folder)
        self.graph = Reader(snapshot.store)
        self.iris = catalogue.iris
        self.tree = catalogue.tree
        self.names = catalogue.names
        self.documents = catalogue.documents
        self.places = catalogue.places
        self.range_statuses = catalogue.range_statuses
        self.properties = catalogue.properties
        self.people = catalogue.people
        self.concordance = catalogue.concordance
        self.finders = catalogue.finders
        self.index = index
        self._curated = lru_cache(maxsize=4)(partial(_curated, workspace, self.backbone))

    @property
    def withheld(self) -> WithheldNames | None:
        return withheld_names(self.workspace.decisions.active(), self.backbone)

    def page(self, iri: str) -> str | None:
        """The path of a data IRI on this server."""
        base = self.iris.base
        return "/" + iri.removeprefix(base).lstrip("/\\") if iri.startswith(base) else None

    def taxon(self, key: str) -> Taxon | None:
        """With its author and ids, whether or not the corpus mentions it; None if withheld."""
        taxon = self.workspace.taxon(key) or self.backbone.taxon(key)
        if not taxon or not (names := self.withheld):
            return taxon
        if names.of_taxon(taxon):
            return None
        return replace(taxon, authorship=None) if names.among([taxon.authorship or ""]) else taxon

    def label(self, path: str) -> str | None:
        """The name of a place or person, by its IRI less the base."""
        label: str | None = self.graph.value(self.iris.base + path, "rdfs:label")
        return label

    def scope(self, iri: str) -> Work | None:
        """The one document within which a surname or an unlisted place is the same throughout."""
        steps = iri.removeprefix(self.iris.base).split("/")
        return self.documents.get(unquote("/".join(steps[2 if steps[0] == "person" else 3 :])))

    def ancestors(self, taxon: Taxon) -> list[Taxon]:
        """The parent first."""
        return list(self.tree.lineage(taxon.parent)) or list(self.backbone.ancestors(taxon))

    def family(self, taxon: Taxon) -> str | None:
        return next((above.name for above in self.ancestors(taxon) if above.rank == "family"), None)

    def complete(self, prefix: str, limit: int) -> list[Usage]:
        """Names from the checklists. A user's own table may hold some that are withheld."""
        usages = self.backbone.complete(prefix, limit)
        if not (names := self.withheld):
            return usages
        hidden = names.among(name for usage in usages for name in (usage.name, usage.taxon.name))
        return [
            usage
            for usage in usages
            if not (names.of_taxon(usage.taxon) or hidden.keys() & {usage.name, usage.taxon.name})
        ]

    def work(self, key: str) -> Work:
        if key not in self.documents:
            raise _no_document()
        return self.documents[key]

    def curated(self, key: str) -> Curated:
        """A document with all decisions so far, also those that the graph does not yet show."""
        decisions = tuple(each.uid for each in self.workspace.decisions.active())
        try:
            result = self._curated(self.work(key).key, decisions)
        except WorkspaceError:
            # `kgbot remove` takes it from the workspace before this snapshot is replaced.
            if any(entry.key == key for entry in self.workspace.documents()):
                raise
            raise _no_document() from None
        if result.withheld:
            raise _no_document()
        return result


def _curated(workspace: Workspace, backbone: Backbone, key: str, _decisions: object) -> Curated:
    return curated(workspace, key, backbone)


def _no_document() -> HTTPException:
    return HTTPException(404, "There is no such document.")
