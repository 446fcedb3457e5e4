"""Turn the wanted documents into the next snapshot, and switch every reader to it at once."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.building.describing import Descriptions, new_lineages
from kgbot.building.pool import LocalWorkers
from kgbot.building.restating import follow_renamings, restate
from kgbot.building.shared_layer import SharedLayer
from kgbot.building.storing import graph_stamp
from kgbot.errors import WorkspaceError
from kgbot.graph.description import describe_build, describe_dataset
from kgbot.graph.draft import Draft
from kgbot.graph.iris import Iris
from kgbot.graph.snapshots import Snapshot, clear_away
from kgbot.linking.linker import Linker
from kgbot.pipeline import Settings, load_pipeline
from kgbot.records import Source
from kgbot.workspace.decisions import Decision, in_force, timestamp
from kgbot.workspace.ledger import Ledger, Version
from kgbot.workspace.locks import PUBLISHING
from kgbot.workspace.stored import DEFAULT_BASE
from kgbot.workspace.workspace import Publication, Workspace

GEONAMES = Source("geonames", "GeoNames", "CC BY 4.0", url="https://www.geonames.org/")
# Removing a triple costs several times as much as loading one.
_SHARE_TO_START_AFRESH = 0.25


def publish_decisions(folder: str | os.PathLike[str]) -> None:
    """Bring curators' new decisions into the graph, without a build.

    Raises `WorkspaceBusyError` while a build runs; call it again afterwards.
    """
    workspace = Workspace.open(folder)
    with workspace.writing(PUBLISHING):
        publish(Ledger(workspace), open_backbone(workspace.folder))


def has_unpublished_decisions(workspace: Workspace) -> bool:
    log, publication = workspace.decisions.log(), workspace.publication
    return bool(log) and log[-1].id > (publication.decided if publication else 0)


def describe_ahead(ledger: Ledger, settings: Settings, workers: LocalWorkers) -> Descriptions:
    """Set the workers on the taxa that `publish` will find to be new."""
    workspace, log = ledger.workspace, ledger.workspace.decisions.log()
    backbone, previous = load_pipeline(settings).backbone, workspace.publication
    coming = _next_publication(workspace, backbone, log)
    described = ledger.described_taxa() if previous and previous.taxa == coming.taxa else {}
    lineages = new_lineages(ledger.mentioned_taxa(), described, backbone)
    iris, withheld = Iris(coming.base), _withheld_names(log)
    return Descriptions(lineages, workers, settings, iris, withheld, coming.taxa)


def publish(
    ledger: Ledger, backbone: Backbone, threads: int = 1, ahead: Descriptions | None = None
) -> None:
    workspace = ledger.workspace
    with workspace.database.writing():
        follow_renamings(ledger)
        previous, log = workspace.publication, workspace.decisions.log()
        publication = _next_publication(workspace, backbone, log)
        restate(ledger, log, backbone, Iris(publication.base))
        wanted, retired = ledger.wanted(), ledger.retired()
        origin = _origin(workspace, publication, wanted, retired)
        if previous and origin and not retired and all(version.published for version in wanted):
            ledger.settle()
            publication = replace(previous, decided=publication.decided)
        else:
            with Draft(workspace.snapshot_folder(publication.number), origin, threads) as draft:
                layer = SharedLayer(ledger, backbone, Iris(publication.base), draft)
                if previous and origin:
                    layer.give_up(previous.description)
                    _exchange(ledger, retired, [v for v in wanted if not v.published], draft, layer)
                else:
                    layer.start_afresh()
                    _exchange(ledger, [], wanted, draft, layer)
                # A curator may have withheld a name since the workers began.
                packed = ahead.wait() if ahead and ahead.stamp == publication.taxa else {}
                layer.update_taxa(_withheld_names(log), packed)
                ledger.settle()
                publication = _described(workspace, publication, layer)
                layer.claim(publication.description)
                layer.drop_unclaimed()
        ledger.set_fact("publication", publication)
        ledger.set_fact("snapshot", publication.number)
    del origin
    clear_away(workspace.snapshot_folder(publication.number))
    workspace.database.give_back_space()


def _next_publication(workspace: Workspace, backbone: Backbone, log: list[Decision]) -> Publication:
    previous, settings = workspace.publication, workspace.settings
    base = settings.base or DEFAULT_BASE
    names = backbone.fingerprint, Linker(backbone).fingerprint, _withheld_names(log)
    return Publication(
        number=previous.number + 1 if previous else 1,
        base=base,
        time=timestamp(),
        taxa=repr((graph_stamp(base), *names)),
        decided=log[-1].id if log else 0,
        sources=(*backbone.sources, GEONAMES) if "places" in settings.stages else backbone.sources,
        description=b"",
    )


def _withheld_names(log: list[Decision]) -> list[str]:
    return sorted({d.name for d in in_force(log) if d.action == "withhold" and d.name})


def _origin(
    workspace: Workspace, publication: Publication, wanted: list[Version], retired: list[Version]
) -> Snapshot | None:
    """The snapshot to start from; None where it is lost, or where little of it would stay."""
    previous, folder = workspace.publication, workspace.snapshot
    if not previous or not folder or previous.taxa != publication.taxa:
        return None
    successors = {version.key: version for version in wanted if not version.published}
    leaving = sum(v.triples for v in retired if not _differs_little(v, successors.get(v.key)))
    if leaving > _SHARE_TO_START_AFRESH * sum(version.triples for version in wanted):
        return None
    with suppress(WorkspaceError):
        return Snapshot(folder)
    return None


def _differs_little(old: Version, new: Version | None) -> bool:
    return new is not None and replace(new.recipe, decisions=old.recipe.decisions) == old.recipe


def _exchange(
    ledger: Ledger,
    retired: Sequence[Version],
    fresh: Sequence[Version],
    draft: Draft,
    layer: SharedLayer,
) -> None:
    """Take the retired versions out and put the fresh ones in; what both state stays in place."""
    successors = {version.key: version.id for version in fresh}
    predecessors = {version.key: version.id for version in retired}

    def only_in(version: int, other: int | None) -> Iterator[set[bytes]]:
        others = ledger.blobs(other, "own") if other else ()
        for own, theirs in zip_longest(ledger.blobs(version, "own"), others, fillvalue=b""):
            yield set(own.splitlines()).difference(theirs.splitlines())

    for version in retired:
        for lines in only_in(version.id, successors.get(version.key)):
            draft.remove(lines)
        for triples in ledger.blobs(version.id, "shared"):
            layer.give_up(triples)
    for version in fresh:
        if version.key in predecessors:
            for lines in only_in(version.id, predecessors[version.key]):
                draft.add(b"".join(line + b"\n" for line in lines))
        else:
            for triples in ledger.own_triples(version.id):
                draft.add(triples)
        for triples in ledger.blobs(version.id, "shared"):
            layer.claim(triples)
    layer.update_totals(retired, fresh)


def _described(workspace: Workspace, publication: Publication, layer: SharedLayer) -> Publication:
    iris = Iris(publication.base)
    entries = [entry for entry in workspace.documents() if not entry.withheld]
    sizes = {
        "kg:Document": len(entries),
        "kg:Mention": sum(entry.mentions for entry in entries),
        "dwc:Taxon": len(layer.parents),
    }
    model = workspace.fact("model", str) or ""
    out = describe_dataset(iris, publication.sources, sizes)
    out += describe_build(iris, publication.time, model, workspace.settings.stages)
    out += layer.replaced_taxa()
    return replace(publication, description=out.encoded())
