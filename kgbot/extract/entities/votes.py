"""One sense a text: a word that is mostly a person there is no place, and the other way round."""

from collections import Counter

from kgbot.extract.entities.features import TITLE
from kgbot.extract.entities.reading import Reading
from kgbot.recognize.tagger import Tagged

_FULL_NAME_WEIGHT = 3
_MAJORITY = 2


def settled(reading: Reading) -> list[Tagged]:
    """The proposals outside plant names, with the lone words relabelled by the text's majority."""
    proposals = [p for p in reading.proposals if not any(reading.botanical[p.first : p.stop])]
    votes: Counter[tuple[str, str]] = Counter()
    for first, stop, label, _ in proposals:
        lone = stop == first + 1 and not _titled(reading, first)
        if lone or label == "person":
            votes[reading.words[stop - 1].lower(), label] += 1 if lone else _FULL_NAME_WEIGHT

    def relabelled(proposal: Tagged) -> Tagged:
        if proposal.stop > proposal.first + 1:
            return proposal
        if _titled(reading, proposal.first):
            return proposal._replace(label="person")
        word = reading.words[proposal.first].lower()
        other = "place" if proposal.label == "person" else "person"
        outvoted = votes[word, other] > _MAJORITY * votes[word, proposal.label]
        return proposal._replace(label=other) if outvoted else proposal

    return list(map(relabelled, proposals))


def _titled(reading: Reading, at: int) -> bool:
    before = at - 1 - (reading.word(at - 1) == ".")
    if before < 0 or reading.sentence[before] != reading.sentence[at]:
        return False
    return bool(reading.bits.item(before) & TITLE) and reading.words[before] != "Col"
