"""Write the triples of stored documents anew, where a decision or the base has changed them."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.building.storing import graph_stamp, store_part
from kgbot.graph.iris import Iris
from kgbot.parts import join
from kgbot.records import Analysis
from kgbot.workspace.curation import Curated, curate
from kgbot.workspace.decisions import Decision, Renaming, in_force
from kgbot.workspace.ledger import Ledger, Version


def follow_renamings(ledger: Ledger) -> None:
    """Decisions, a withholding above all, stay with a document whose key changes."""
    log = ledger.workspace.decisions.log()
    if not log:
        return
    decided = {decision.document for decision in log}
    keys = {(version.file, version.recipe.content): version.key for version in ledger.wanted()}
    renamings = [
        Renaming(log[-1].id, old.key, new)
        for old in ledger.retired()
        if old.key in decided
        and (new := keys.get((old.file, old.recipe.content), old.key)) != old.key
    ]
    if renamings:
        earlier = ledger.workspace.fact("renamings", list[Renaming]) or []
        ledger.set_fact("renamings", earlier + renamings)


def restate(ledger: Ledger, log: Sequence[Decision], backbone: Backbone, iris: Iris) -> None:
    """Workers know nothing of decisions, so all of them may bear on a version that is new."""
    publication = ledger.workspace.publication
    active, decided = in_force(log), publication.decided if publication else 0
    undone = {entry.undoes for entry in log if entry.id > decided}
    recent = [decision for decision in active if decision.id > decided]
    by_recent, by_any = _reach(ledger, recent), _reach(ledger, active)
    for version in ledger.wanted():
        recipe = version.recipe
        if (
            recipe.graph != graph_stamp(iris.base)
            or not undone.isdisjoint(recipe.decisions)
            or (by_recent if version.published else by_any)(version)
            or (recipe.decisions and not version.published)
        ):
            _restate(ledger, version, active, backbone, iris)


def _reach(ledger: Ledger, decisions: Sequence[Decision]) -> Callable[[Version], bool]:
    """A quick test of whether these decisions can bear on a version."""
    if any(d.alike and d.action in ("add", "withhold") for d in decisions):
        return lambda version: True
    keys = {decision.document for decision in decisions}
    names = {decision.name for decision in decisions if decision.alike and decision.name}
    versions = ledger.naming(names) if names else set()
    return lambda version: version.key in keys or version.id in versions


def _restate(
    ledger: Ledger, version: Version, decisions: list[Decision], backbone: Backbone, iris: Iris
) -> None:
    workspace = ledger.workspace
    document, parts = workspace.document_version(version.id), ledger.analyses(version.id)
    whole = curate(document, join(analysis for _, _, analysis in parts), decisions, backbone)
    recipe = replace(version.recipe, graph=graph_stamp(iris.base), decisions=whole.applied)
    if recipe == version.recipe:
        return
    stored = [
        store_part(start, document.text[start:end], analysis, _within(whole, start, end), iris)
        for start, end, analysis in parts
    ]
    as_read = workspace.as_read(version.id)
    ledger.stage(as_read, document, version.file, recipe, stored, whole.withheld)


def _within(whole: Curated, start: int, end: int) -> Curated:
    """What concerns one part. Its text runs on, since an added mention may cross the cut."""

    def inside(found: object) -> bool:
        span = getattr(found, "subject", None) or getattr(found, "other", found)
        return bool(start <= span.start < end)  # type: ignore[union-attr]

    kinds = {
        kind: tuple(filter(inside, getattr(whole.analysis, kind)))
        for kind in Analysis.__struct_fields__
    }
    return replace(
        whole,
        document=replace(whole.document, text=whole.document.text[start:]),
        analysis=Analysis(**kinds),
        rejected=tuple(entry for entry in whole.rejected if inside(entry[0])),
    )
