"""Turn the wanted documents into the next snapshot, and switch every reader to it at once."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, repeat

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.building.following import follow_texts
from kgbot.building.shared_triples import SharedTriples, TaxaAhead, taxa_to_relabel
from kgbot.building.triples import graph_stamp, rewrite, to_rewrite
from kgbot.errors import WorkspaceError
from kgbot.graph.description import describe_build, describe_dataset
from kgbot.graph.iris import Iris
from kgbot.graph.snapshots import Draft, Snapshot, clear_away
from kgbot.linking.linker import Linker
from kgbot.records import Source
from kgbot.workers.pool import all_cores
from kgbot.workspace.decisions import Applied, Decision, in_force, not_among, timestamp
from kgbot.workspace.ledger import Ledger, Version
from kgbot.workspace.locks import APPLYING_DECISIONS
from kgbot.workspace.stored import DEFAULT_BASE, Block, unpack, unpack_lines
from kgbot.workspace.withholding import withheld_names
from kgbot.workspace.workspace import PASSAGE_INDEX, SnapshotInfo, Workspace

GEONAMES = Source("geonames", "GeoNames", "CC BY 4.0", url="https://www.geonames.org/")
# Removing a triple costs several times as much as loading one.
_SHARE_TO_START_AFRESH = 0.25
_FEW_TRIPLES = 500_000
_CLAIMS_AT_ONCE = 100_000


def apply_decisions(folder: str | os.PathLike[str]) -> None:
    """Bring curators' new decisions into the graph, without a build.

    Raises `WorkspaceBusyError` while a build runs; call it again afterwards.
    """
    workspace = Workspace.open(folder)
    with workspace.writing(APPLYING_DECISIONS):
        write_snapshot(Ledger(workspace), open_backbone(workspace.folder))


def has_pending_decisions(workspace: Workspace) -> bool:
    decisions = workspace.decisions
    return bool(decisions.pending() or not_among(decisions.applied(), decisions.active()))


def write_snapshot(ledger: Ledger, backbone: Backbone, ahead: TaxaAhead | None = None) -> None:
    """All in one transaction. A build's workers help by way of `ahead`, and are then stopped."""
    workspace = ledger.workspace
    with workspace.database.writing():
        previous, log = workspace.snapshot_info, workspace.decisions.log()
        info = _next_info(workspace, backbone, log)
        decisions = follow_texts(ledger, in_force(log))
        # Other checklists give a withheld taxon other names, and a decided one another key.
        is_recheck = previous is not None and previous.taxa != info.taxa
        due = to_rewrite(ledger, decisions, backbone, info.base, is_recheck)
        wanted, retired = ledger.wanted(), ledger.retired()
        fresh = [version for version in wanted if not version.in_snapshot]
        origin = _origin(workspace, info, wanted, retired)
        relabelled = taxa_to_relabel(ledger, decisions, backbone) if origin else set()
        is_same = not (retired or fresh or due or relabelled)
        if previous and origin and is_same and previous.licence == info.licence:
            ledger.settle()
            info = replace(previous, decided=info.decided)
        else:
            threads = ahead.workers.count if ahead else all_cores()
            with Draft(workspace.snapshot_folder(info.number), origin, threads) as draft:
                withheld = withheld_names(decisions, backbone)
                shared = SharedTriples(ledger, backbone, Iris(info.base), draft, withheld)
                if previous and origin:
                    shared.give_up(previous.description)
                    shared.forget_taxa(relabelled)
                else:
                    shared.start_afresh()
                    retired, fresh = [], wanted
                revised = {version for version in due if origin and version.in_snapshot}
                shared.count(revised, -1)
                for version in due:
                    for old, new in rewrite(ledger, version, decisions, backbone, info.base):
                        if version in revised:
                            _swap_block(old, new, draft, shared)
                if ahead:
                    ahead.start()
                    # They go on while a small graph is loaded; a large one may need their memory.
                    if sum(version.triples for version in wanted) > _FEW_TRIPLES:
                        ahead.finish()
                draft.expect(sum(version.triples for version in fresh))
                _exchange(ledger, retired, fresh, draft, shared)
                shared.count(retired, -1)
                shared.count([*revised, *fresh], 1)
                shared.update_totals()
                shared.update_taxa(ahead)
                ledger.settle()
                info = _described(workspace, info, shared)
                shared.claim(info.description)
                shared.drop_unclaimed([*revised, *fresh])
        ledger.set_applied(Applied(tuple(decisions), info.decided))
        ledger.set_fact("publication", info)
        ledger.set_fact("snapshot", info.number)
    if origin:
        origin.release()
    withholds = any(decision.action == "withhold" for decision in decisions)
    clear_away(workspace.snapshot_folder(info.number), keep_previous=not withholds)
    workspace.decisions.save_whereabouts()
    if (workspace.folder / PASSAGE_INDEX).exists():
        from kgbot.passages.index import PassageIndex  # Only a served workspace needs its imports.

        PassageIndex(workspace.folder).update(workspace, backbone)
    workspace.database.give_back_space()


def _next_info(workspace: Workspace, backbone: Backbone, log: list[Decision]) -> SnapshotInfo:
    previous, settings = workspace.snapshot_info, workspace.settings
    base = settings.base or DEFAULT_BASE
    return SnapshotInfo(
        number=previous.number + 1 if previous else 1,
        base=base,
        time=timestamp(),
        taxa=repr((graph_stamp(base, backbone), Linker(backbone).fingerprint)),
        decided=max(log[-1].id if log else 0, previous.decided if previous else 0),
        sources=(*backbone.sources, GEONAMES) if "places" in settings.stages else backbone.sources,
        description=b"",
        licence=settings.licence,
    )


def _origin(
    workspace: Workspace, info: SnapshotInfo, wanted: list[Version], retired: list[Version]
) -> Snapshot | None:
    """The snapshot to start from; None where it is lost, or where little of it would stay."""
    previous, folder = workspace.snapshot_info, workspace.snapshot
    if not previous or not folder or previous.taxa != info.taxa:
        return None
    leaving = sum(version.triples for version in retired)
    if leaving > _SHARE_TO_START_AFRESH * sum(version.triples for version in wanted):
        return None
    with suppress(WorkspaceError):
        return Snapshot(folder)
    return None


def _swap_block(old: Block, new: Block, draft: Draft, shared: SharedTriples) -> None:
    """Bring the draft from one state of a block to another."""
    leaving, coming = _difference(old.own, new.own)
    draft.remove(leaving)
    draft.add(coming)
    leaving, coming = _difference(old.shared, new.shared)
    shared.give_up(leaving)
    shared.claim(coming)


def _difference(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """The lines that only the first of two packed texts has, and those that only the second has."""
    before, after = (set(io.BytesIO(unpack(packed))) for packed in (old, new))
    return b"".join(before - after), b"".join(after - before)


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

    def differing(version: int, other: int | None) -> Iterator[tuple[Block, Block | None]]:
        theirs = chain(ledger.blocks(other) if other else (), repeat(None))
        pairs = zip(ledger.blocks(version), theirs, strict=False)
        return ((block, twin) for block, twin in pairs if block != twin)

    # An edit may move a triple to another block, so all removals come first.
    for version in retired:
        for block, twin in differing(version.id, successors.get(version.key)):
            draft.remove(_difference(block.own, twin.own)[0] if twin else unpack(block.own))
            shared.give_up(unpack(block.shared))
    claims: dict[bytes, None] = {}
    for version in fresh:
        for block, twin in differing(version.id, predecessors.get(version.key)):
            coming = _difference(block.own, twin.own)[:1] if twin else unpack_lines(block.own)
            for triples in coming:
                draft.add(triples)
            claims.update(dict.fromkeys(io.BytesIO(unpack(block.shared))))
        # Documents state many of the same triples, which are then loaded once.
        if len(claims) > _CLAIMS_AT_ONCE or version is fresh[-1]:
            shared.claim(b"".join(claims))
            claims.clear()


def _described(workspace: Workspace, info: SnapshotInfo, shared: SharedTriples) -> SnapshotInfo:
    iris = Iris(info.base)
    entries = [entry for entry in workspace.documents() if not entry.withheld]
    sizes = {
        "kg:Document": len(entries),
        "kg:Mention": sum(entry.mentions for entry in entries),
        "dwc:Taxon": len(shared.parents),
    }
    model = workspace.fact("model", str) or ""
    out = describe_dataset(iris, info.sources, sizes, info.licence)
    out += describe_build(iris, info.time, model, workspace.settings.stages)
    out += shared.replaced_taxa()
    return replace(info, description=out.encoded())
