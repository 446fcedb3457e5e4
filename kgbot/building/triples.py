"""The stored triples of a document: made by a worker, and made again after a decision."""

import hashlib
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec import msgpack
from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.building.reach import reached
from kgbot.graph.documents import emit
from kgbot.graph.iris import Iris
from kgbot.parts import Part, join
from kgbot.records import Analysis, Document, Mention
from kgbot.shipped import source_digest
from kgbot.workspace.blocks import around_block, block_starts, by_block
from kgbot.workspace.curation import (
    MENTION_KINDS,
    Curated,
    curate_mentions,
    without_lost_facts,
)
from kgbot.workspace.decisions import Decision, text_digest
from kgbot.workspace.ledger import Ledger, Version
from kgbot.workspace.review import review_status
from kgbot.workspace.stored import (
    Block,
    NameCount,
    ReviewStatus,
    StoredPart,
    pack,
    pack_lines,
    pack_record,
    unpack,
)

if TYPE_CHECKING:
    from kgbot.pipeline import Pipeline

# What a withholding may change of a document, besides its text.
_HEAD = attrgetter("title", "authors", "region")
# Cut here, the reasons of a book's links take less than half the room, since most pieces repeat.
_clauses = lru_cache(1 << 12)(re.compile(r"[|“”,;]| (?:is|for|in) ").split)


def graph_stamp(base: str, backbone: Backbone) -> str:
    """Changes whenever the same analysis would give other triples."""
    return f"{source_digest('graph')} {backbone.fingerprint} {base}"


def process_part(
    base: str, pipeline: "Pipeline", head: Document, part: Part, analysis: Analysis
) -> StoredPart:
    """What a worker makes of an analysed part of a document."""
    starts, blocks = block_starts(part.text, part.offset, analysis), []
    ends = [*starts[1:], part.offset + len(part.text)]
    for start, end, found in zip(starts, ends, by_block(analysis, starts), strict=True):
        text = part.text[start - part.offset : end - part.offset]
        bare = Block(start, end, b"", b"", pack(text.encode()), pack_record(found), b"")
        entries, stop = around_block(analysis.entries, start, end)
        document = replace(head, text=part.text[start - part.offset : stop - part.offset])
        curated = Curated(document, replace(found, entries=entries), {})
        blocks.append(_with_triples(bare, curated, pipeline.backbone, base))
    names = _count_names(Curated(head, analysis, {})) + _traces(analysis, pipeline.backbone)
    triples = sum(count for _, count in blocks)
    return StoredPart(
        [b for b, _ in blocks],
        triples,
        names,
        pipeline.for_document(head.key).linker.offline_fallback,
    )


def to_rewrite(
    ledger: Ledger, decisions: Sequence[Decision], backbone: Backbone, base: str, is_recheck: bool
) -> list[Version]:
    """The wanted versions whose triples the decisions in force, or another base, may change.

    With `is_recheck`, the decisions that the current snapshot reflects are looked at again too.
    """
    wanted, applied = ledger.wanted(), set(ledger.workspace.decisions.applied())
    recent = [each for each in decisions if is_recheck or each not in applied]
    ended = {each.id for each in (applied if is_recheck else applied.difference(decisions))}
    stamp = graph_stamp(base, backbone)
    settled = [each for each in wanted if each.in_snapshot and each.recipe.graph == stamp]
    touched = set(reached(ledger, recent, settled, backbone))
    keys = {each.document for each in decisions}
    digests = {digest for each in decisions for digest in each.digests}
    on_any_text = any(each.is_everywhere for each in decisions)

    def is_due(version: Version) -> bool:
        if version.in_snapshot:
            return version in touched or not ended.isdisjoint(version.recipe.decisions)
        # Workers know nothing of decisions.
        return on_any_text or version.key in keys or version.recipe.text in digests

    return [version for version in wanted if version.recipe.graph != stamp or is_due(version)]


def rewrite(
    ledger: Ledger, version: Version, decisions: Sequence[Decision], backbone: Backbone, base: str
) -> Iterator[tuple[Block, Block]]:
    """Store new triples for the blocks that differ, and give each as it was and as it is."""
    document, parts = ledger.workspace.document_version(version.id), ledger.analyses(version.id)
    analysis = join(found for _, _, found in parts)
    whole, old = curate_mentions(document, analysis, decisions, backbone), version.recipe
    is_all_new = old.graph != graph_stamp(base, backbone)
    if not (whole.applied or old.decisions or is_all_new):
        return
    curated = {start: _within(whole, start, end, found) for start, end, found in parts}
    head, digests = (_HEAD(whole.document), whole.withheld), {}
    for start, end, found in parts:
        own = curated[start]
        plain = replace(found, entries=around_block(analysis.entries, start, end)[0])
        is_same = head == (_HEAD(document), False) and own.analysis == plain
        if not is_same or own.decided or own.rejected or own.hidden or own.unauthored:
            made = [(at, d.id, d.uid) for at, d in (*own.decided.items(), *own.rejected)]
            hidden = own.hidden, sorted(own.unauthored)
            state = msgpack.encode(
                (head, own.analysis.mentions, own.analysis.entries, made, hidden, own.analysis.uses)
            )
            digests[start] = hashlib.sha256(state).hexdigest()[:16]
    recipe = replace(
        old,
        graph=graph_stamp(base, backbone),
        decisions=whole.applied,
        decided_blocks=tuple(digests.items()),
        text=old.text or text_digest(document.text),
        outcome=whole.outcome if whole.applied else None,
    )
    if recipe == old:
        return
    added, earlier = 0, dict(old.decided_blocks)
    for start, _, found in parts:
        if is_all_new or digests.get(start) != earlier.get(start):
            before = ledger.block(version.id, start)
            own = without_lost_facts(curated[start], found)
            after, count = _with_triples(before, own, backbone, base)
            ledger.put_blocks(version.id, [after])
            added += count - unpack(before.own).count(b"\n")
            yield before, after
    names = _count_names(whole) + (_traces(analysis, backbone) if is_all_new else [])
    ledger.revise(version.id, recipe, names, added, whole.withheld)


def _within(whole: Curated, start: int, end: int, found: Analysis) -> Curated:
    """What concerns one block, in which the pipeline `found` this."""
    if whole.withheld:
        return whole
    kinds = {}
    for kind in (*MENTION_KINDS, "uses"):
        spans = getattr(whole.analysis, kind)
        first, last = (bisect_left(spans, at, key=attrgetter("start")) for at in (start, end))
        kinds[kind] = spans[first:last]
    # The text runs on, since an entry or an added mention may cross the cut.
    kinds["entries"], stop = around_block(whole.analysis.entries, start, end)
    stop = max([stop, *(mention.sentence.end for mention in kinds["mentions"][-1:])])
    return replace(
        whole,
        document=replace(whole.document, text=whole.document.text[start:stop]),
        analysis=replace(found, **kinds),
        decided={at: decision for at, decision in whole.decided.items() if start <= at < end},
        rejected=tuple(entry for entry in whole.rejected if start <= entry[0].start < end),
        hidden=tuple(span for span in whole.hidden if span.start < stop and start < span.end),
        unauthored=whole.unauthored
        and whole.unauthored.intersection(mention.full_name for mention in kinds["mentions"]),
    )


def _with_triples(
    block: Block, curated: Curated, backbone: Backbone, base: str
) -> tuple[Block, int]:
    """The block with the triples of `curated`, and the number of those that are its own."""
    out = emit(curated, backbone, Iris(base), block.start, block.end)
    own, shared = list(dict.fromkeys(out.own)), list(dict.fromkeys(out.shared))
    packed = {"own": pack_lines(own), "shared": pack_lines(shared)}
    return replace(block, counts=pack_record(out.counts), **packed), len(own)


def _count_names(curated: Curated) -> list[NameCount]:
    groups: defaultdict[tuple[str, str | None, ReviewStatus | None], list[Mention]]
    groups = defaultdict(list)
    for mention in curated.analysis.mentions:
        taxon = mention.link.taxon
        status = None if mention.start in curated.decided else review_status(mention)
        groups[mention.name, taxon.key if taxon else None, status].append(mention)
    return [
        NameCount(name, key, status, len(own), msgpack.encode(own[0]) if status else None)
        for (name, key, status), own in groups.items()
    ]


def _traces(found: Analysis, backbone: Backbone) -> list[NameCount]:
    """The words that the graph may add to a text, by which a withholding must find it too."""
    words = {each.name for each in found.people} | {each.place.name for each in found.places}
    links = {id(mention.link): mention.link for mention in found.mentions}.values()
    words.update(taxon.name for link in links for taxon in link.candidates)
    words.update(*map(_clauses, {reason for link in links for reason in link.reasons}))
    for name in {mention.full_name for mention in found.mentions if mention.scientific}:
        words.update([name], (usage.authorship or "" for usage in backbone.scientific(name)))
    return [NameCount("|".join(sorted(words)), None, None, 0, None)] if words else []
