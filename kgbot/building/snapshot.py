"""Turn the wanted documents into the next snapshot, and switch every reader to it at once."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.building.shared_triples import SharedTriples
from kgbot.building.triples import follow_renamings, graph_stamp, rewrite_decided
from kgbot.errors import WorkspaceError
from kgbot.graph.description import describe_build, describe_dataset
from kgbot.graph.iris import Iris
from kgbot.graph.snapshots import Draft, Snapshot, clear_away
from kgbot.linking.linker import Linker
from kgbot.records import Source
from kgbot.workers.pool import Pool
from kgbot.workspace.decisions import Decision, in_force, timestamp
from kgbot.workspace.ledger import Ledger, Version
from kgbot.workspace.locks import APPLYING_DECISIONS
from kgbot.workspace.stored import DEFAULT_BASE
from kgbot.workspace.workspace import SnapshotInfo, Workspace

GEONAMES = Source("geonames", "GeoNames", "CC BY 4.0", url="https://www.geonames.org/")
# Removing a triple costs several times as much as loading one.
_SHARE_TO_START_AFRESH = 0.25
_FEW_TRIPLES = 500_000


def apply_decisions(folder: str | os.PathLike[str]) -> None:
    """Bring curators' new decisions into the graph, without a build.

    Raises `WorkspaceBusyError` while a build runs; call it again afterwards.
    """
    workspace = Workspace.open(folder)
    with workspace.writing(APPLYING_DECISIONS):
        write_snapshot(Ledger(workspace), open_backbone(workspace.folder), Pool(1))


def has_pending_decisions(workspace: Workspace) -> bool:
    log, info = workspace.decisions.log(), workspace.snapshot_info
    return bool(log) and log[-1].id > (info.decided if info else 0)


def write_snapshot(ledger: Ledger, backbone: Backbone, workers: Pool) -> None:
    """All in one transaction. The `workers` help if they are running, and are then stopped."""
    workspace = ledger.workspace
    with workspace.database.writing():
        follow_renamings(ledger)
        previous, log = workspace.snapshot_info, workspace.decisions.log()
        info = _next_info(workspace, backbone, log)
        rewrite_decided(ledger, log, backbone, Iris(info.base))
        wanted, retired = ledger.wanted(), ledger.retired()
        origin = _origin(workspace, info, wanted, retired)
        if previous and origin and not retired and all(version.in_snapshot for version in wanted):
            ledger.settle()
            info = replace(previous, decided=info.decided)
        else:
            folder = workspace.snapshot_folder(info.number)
            with Draft(folder, origin, workers.count) as draft:
                shared = SharedTriples(ledger, backbone, Iris(info.base), draft)
                if previous and origin:
                    shared.give_up(previous.description)
                    fresh = [version for version in wanted if not version.in_snapshot]
                else:
                    shared.start_afresh()
                    retired, fresh = [], wanted
                if workers.running:
                    shared.describe_ahead(workers, _withheld_names(log))
                # They may go on while a small graph is loaded; a large one may need their memory.
                if sum(version.triples for version in wanted) > _FEW_TRIPLES:
                    shared.wait_for_workers()
                _exchange(ledger, retired, fresh, draft, shared)
                shared.update_taxa(_withheld_names(log))
                ledger.settle()
                info = _described(workspace, info, shared)
                shared.claim(info.description)
                shared.drop_unclaimed()
        ledger.set_fact("publication", info)
        ledger.set_fact("snapshot", info.number)
    del origin
    clear_away(workspace.snapshot_folder(info.number))
    workspace.database.give_back_space()


def _next_info(workspace: Workspace, backbone: Backbone, log: list[Decision]) -> SnapshotInfo:
    previous, settings = workspace.snapshot_info, workspace.settings
    base = settings.base or DEFAULT_BASE
    names = backbone.fingerprint, Linker(backbone).fingerprint, _withheld_names(log)
    return SnapshotInfo(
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
    workspace: Workspace, info: SnapshotInfo, wanted: list[Version], retired: list[Version]
) -> Snapshot | None:
    """The snapshot to start from; None where it is lost, or where little of it would stay."""
    previous, folder = workspace.snapshot_info, workspace.snapshot
    if not previous or not folder or previous.taxa != info.taxa:
        return None
    successors = {version.key: version for version in wanted if not version.in_snapshot}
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
    shared: SharedTriples,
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
            shared.give_up(triples)
    for version in fresh:
        if version.key in predecessors:
            for lines in only_in(version.id, predecessors[version.key]):
                draft.add(b"".join(line + b"\n" for line in lines))
        else:
            for triples in ledger.own_triples(version.id):
                draft.add(triples)
        for triples in ledger.blobs(version.id, "shared"):
            shared.claim(triples)
    shared.update_totals(retired, fresh)


def _described(workspace: Workspace, info: SnapshotInfo, shared: SharedTriples) -> SnapshotInfo:
    iris = Iris(info.base)
    entries = [entry for entry in workspace.documents() if not entry.withheld]
    sizes = {
        "kg:Document": len(entries),
        "kg:Mention": sum(entry.mentions for entry in entries),
        "dwc:Taxon": len(shared.parents),
    }
    model = workspace.fact("model", str) or ""
    out = describe_dataset(iris, info.sources, sizes)
    out += describe_build(iris, info.time, model, workspace.settings.stages)
    out += shared.replaced_taxa()
    return replace(info, description=out.encoded())
