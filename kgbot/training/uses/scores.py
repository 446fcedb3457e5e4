"""Score uses on labelled passages: one item for each plant and category in a passage."""

from collections import Counter
from collections.abc import Iterable

from kgbot.training.passage_scores import Accepted, verdict
from kgbot.training.passages import LabelledName, Passage, Use


def labels_for(plant: str, category: str, passage: Passage, accepted: Accepted) -> list[Use] | None:
    """The labels that bear a use out; None where one of an unknown plant might."""
    same = [use for use in passage.uses if use.category == category]
    fitting = [
        use
        for use in same
        if verdict(plant, LabelledName(use.start, use.end, taxon=use.taxon), accepted) != "wrong"
    ]
    return fitting if fitting or all(use.taxon for use in same) else None


def tally(found: Iterable[tuple[str, str]], passage: Passage, accepted: Accepted) -> Counter[str]:
    """`found` has accepted names with categories. An optional use is not demanded."""
    judged = [labels_for(*item, passage, accepted) for item in set(found)]
    demanded = {use for use in passage.uses if use.taxon and not use.optional}
    return Counter(
        found=sum(labels is not None for labels in judged),
        right=sum(map(bool, judged)),
        demanded=len(demanded),
        met=len(demanded.intersection(use for labels in judged for use in labels or ())),
    )


def figures(counts: Counter[str]) -> str:
    precision = 100 * counts["right"] / (counts["found"] or 1)
    recall = 100 * counts["met"] / (counts["demanded"] or 1)
    return f"precision {precision:.1f}, recall {recall:.1f} of {counts['demanded']}"
