"""The stored triples of a document: made by a worker, and made again after a decision."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from msgspec import msgpack
from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.graph.documents import emit
from kgbot.graph.iris import Iris
from kgbot.parts import Part, join
from kgbot.pipeline import Pipeline
from kgbot.records import Analysis, Document
from kgbot.shipped import source_digest
from kgbot.workspace.curation import Curated, curate, review_status
from kgbot.workspace.decisions import Decision, Renaming, in_force
from kgbot.workspace.ledger import Ledger, Version
from kgbot.workspace.stored import (
    NameCount,
    ReviewStatus,
    StoredPart,
    pack,
    pack_lines,
    pack_record,
)


@cache
def graph_stamp(base: str) -> str:
    """Changes whenever the same analysis would give other triples."""
    return f"{source_digest('graph')} {base}"


def process_part(
    base: str, pipeline: Pipeline, head: Document, part: Part, analysis: Analysis
) -> StoredPart:
    """What a worker makes of an analysed part of a document."""
    curated = Curated(replace(head, text=part.text), analysis, {})
    stored = store_part(part.offset, part.text, analysis, curated, Iris(base))
    return replace(stored, linked_offline=pipeline.linker.offline_fallback)


def store_part(
    offset: int, text: str, analysis: Analysis, curated: Curated, iris: Iris
) -> StoredPart:
    """The text and analysis are kept as they are; the triples and names are of `curated`."""
    out = emit(curated, iris, offset)
    own, names = list(dict.fromkeys(out.own)), _count_names(curated)
    if curated.analysis is not analysis:
        lost = {mention.name for mention in analysis.mentions} - {name.name for name in names}
        names += [NameCount(name, None, None, 0, None) for name in sorted(lost)]
    return StoredPart(
        offset,
        offset + len(text),
        pack_lines(list(dict.fromkeys(out.shared))),
        pack_record(out.counts),
        pack(text.encode()),
        pack_record(analysis),
        pack_lines(own),
        len(own),
        names,
    )


def _count_names(curated: Curated) -> list[NameCount]:
    counts: Counter[tuple[str, str | None, ReviewStatus | None]] = Counter()
    examples = {}
    for mention in curated.analysis.mentions:
        taxon = mention.link.taxon
        status = None if mention.start in curated.decided else review_status(mention)
        group = mention.name, taxon.key if taxon else None, status
        counts[group] += 1
        if status and group not in examples:
            examples[group] = msgpack.encode(mention)
    return [NameCount(*group, count, examples.get(group)) for group, count in counts.items()]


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


def rewrite_decided(
    ledger: Ledger, log: Sequence[Decision], backbone: Backbone, iris: Iris
) -> None:
    """Make anew the triples that a decision or another base has changed.

    Workers know nothing of decisions, so all of them may bear on a version that is new.
    """
    info = ledger.workspace.snapshot_info
    active, decided = in_force(log), info.decided if info else 0
    undone = {entry.undoes for entry in log if entry.id > decided}
    recent = [decision for decision in active if decision.id > decided]
    by_recent, by_any = _reach(ledger, recent), _reach(ledger, active)
    for version in ledger.wanted():
        recipe = version.recipe
        if (
            recipe.graph != graph_stamp(iris.base)
            or not undone.isdisjoint(recipe.decisions)
            or (by_recent if version.in_snapshot else by_any)(version)
            or (recipe.decisions and not version.in_snapshot)
        ):
            _rewrite(ledger, version, active, backbone, iris)


def _reach(ledger: Ledger, decisions: Sequence[Decision]) -> Callable[[Version], bool]:
    """A quick test of whether these decisions can bear on a version."""
    if any(d.alike and d.action in ("add", "withhold") for d in decisions):
        return lambda version: True
    keys = {decision.document for decision in decisions}
    names = {decision.name for decision in decisions if decision.alike and decision.name}
    versions = ledger.naming(names) if names else set()
    return lambda version: version.key in keys or version.id in versions


def _rewrite(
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
