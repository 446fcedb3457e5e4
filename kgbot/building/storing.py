"""What a worker does with one part of a document: analyse it, and make it ready to store."""

from collections import Counter
from functools import cache

from msgspec import msgpack
from msgspec.structs import replace

from kgbot.graph.documents import emit
from kgbot.graph.iris import Iris
from kgbot.parts import Part
from kgbot.pipeline import Pipeline
from kgbot.records import Analysis, Document
from kgbot.shipped import source_digest
from kgbot.workspace.curation import Curated, review_status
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
        status = None if mention.start in curated.verdicts else review_status(mention)
        group = mention.name, taxon.key if taxon else None, status
        counts[group] += 1
        if status and group not in examples:
            examples[group] = msgpack.encode(mention)
    return [NameCount(*group, count, examples.get(group)) for group, count in counts.items()]
