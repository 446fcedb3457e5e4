"""How well the second reading of a tenth of the labelled passages agrees with the first.

    KGBOT_DATA=... python -m benchmarks agreement

The second reader is scored as kgbot is: each name that it demands counts as found, and is linked
to the first taxon that it gives. The other labels are compared as sets, by their F1.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kgbot.backbone.lookup import open_backbone
from kgbot.linking.linker import Linker
from kgbot.records import Link, Mention, Taxon
from kgbot.training.passage_scores import PassageScores, accepted_names
from kgbot.training.passages import Passage, read_passages
from kgbot.training.report import write_passage_scores

LABELS = Path(__file__).parents[2] / "labels"


def as_mentions(passage: Passage) -> Iterator[Mention]:
    for name in passage.names:
        if not name.optional:
            link = Link(Taxon("", name.taxon[0], "", "")) if name.taxon else Link()
            yield Mention(name.start, name.end, "", "", name.label, 1, "", name, link=link)


def other_labels(passage: Passage) -> dict[str, set[object]]:
    return {
        "section": {passage.section},
        "entry's plant": {passage.entry[0]} if passage.entry else set(),
        "headings' plants": {heading.taxon[0] for heading in passage.headings if heading.taxon},
        "uses": {(u.taxon[0], u.category) for u in passage.uses if u.taxon and not u.optional},
        "people": set(passage.people),
        "places": set(passage.places),
    }


def main() -> None:
    first = {(passage.book, passage.start): passage for passage in read_passages(LABELS)}
    scores = PassageScores(accepted_names(Linker(open_backbone())))
    both, either = Counter[str](), Counter[str]()
    for second in read_passages(LABELS / "second-reading"):
        passage = first[second.book, second.start]
        scores.add(passage, list(as_mentions(second)))
        for (kind, one), other in zip(
            other_labels(passage).items(), other_labels(second).values(), strict=True
        ):
            both[kind] += 2 * len(one & other)
            either[kind] += len(one) + len(other)
    write_passage_scores(scores, [], "table", sys.stdout)
    for kind, count in either.items():
        print(f"{kind}: {100 * both[kind] / count:.1f}")
