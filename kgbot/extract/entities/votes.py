"""One sense a text: a word that is mostly a person there is no place, and the other way round."""

from collections import defaultdict
from functools import lru_cache

from kgbot.extract.entities import features
from kgbot.extract.entities.lexicon import SURE, WordClass
from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.terms import small_words
from kgbot.recognize.tagger import Tagged

_FULL_NAME_VOTE = 3.0
_MAJORITY = 2
_OFTEN, _LOCATED_SHARE = 5, 0.2
_PLAINLY_PLACE = features.WELL_KNOWN | features.PLACE_HEAD


@lru_cache(maxsize=1)
def settled(reading: Reading) -> list[Tagged]:
    """The proposals outside plant names, with lone words relabelled by the text's majority."""
    proposals = [
        each._replace(label="person") if _plainly_person(reading, each) else each
        for each in reading.proposals
        if not any(reading.botanical[each.first : each.stop])
    ]
    votes: dict[tuple[str, str], float] = defaultdict(float)
    for each in proposals:
        votes[reading.words[each.stop - 1].lower(), each.label] += _vote(reading, each)

    for word in _never_located(reading, proposals):
        votes[word, "place"] = 0
        votes[word, "person"] += 1

    def relabelled(proposal: Tagged) -> Tagged:
        if proposal.stop > proposal.first + 1 or _titled(reading, proposal.first):
            return proposal
        word = reading.words[proposal.first].lower()
        other = "place" if proposal.label == "person" else "person"
        against = votes[word, other]
        # "Grisebachs Karte", "the Carrels"
        if other == "person" and word[-1] == "s":
            against += votes[word[:-1], other]
        outvoted = against > _MAJORITY * votes[word, proposal.label]
        return proposal._replace(label=other) if outvoted else proposal

    return list(map(relabelled, proposals))


def _never_located(reading: Reading, proposals: list[Tagged]) -> set[str]:
    """Supposed places that the text never treats as one, such as an author who is often cited."""
    mentions: dict[str, list[int]] = defaultdict(list)
    located: dict[str, float] = defaultdict(float)
    places = [each for each in proposals if each.label == "place"]
    for index, (first, stop, _, _) in enumerate(places):
        bits = reading.bits.item(first)
        if (
            stop > first + 1
            or bits & _PLAINLY_PLACE
            or reading.level(first, WordClass.PLACE) == SURE
        ):
            continue
        word = reading.words[first].lower().removesuffix("s")
        beside = places[max(index - 1, 0) : index + 2]
        listed = any(other.stop + 1 == first or other.first == stop + 1 for other in beside)
        mentions[word].append(first)
        located[word] += _locates(reading, first) + listed / 2
    return {
        reading.words[at].lower()
        for word, own in mentions.items()
        if len(own) >= _OFTEN or reading.level(own[0], WordClass.SURNAME) >= 2
        if located[word] < _LOCATED_SHARE * len(own)
        for at in own
    }


def _locates(reading: Reading, at: int) -> bool:
    before = reading.word(at - 1).lower()
    return before in small_words("locatives") or before in small_words("articles")


def _vote(reading: Reading, proposal: Tagged) -> float:
    """An unknown word is proposed as a place on little evidence, so that has to be weighed."""
    first = proposal.first
    lone = proposal.stop == first + 1 and not _titled(reading, first)
    if proposal.label == "person":
        return 1 if lone else _FULL_NAME_VOTE
    if not lone:
        return 0
    before = reading.word(first - 1).lower()
    if _locates(reading, first):
        return 1.5
    if reading.bits.item(first) & features.WELL_KNOWN:
        return 1
    return 0.3 if before in small_words("directions") else 0.1


def _plainly_person(reading: Reading, proposal: Tagged) -> bool:
    first, last = proposal.first, proposal.stop - 1
    if first == last:
        return _titled(reading, first)
    placelike = features.TERM_BEFORE | features.TERM_AFTER | features.WELL_KNOWN
    return (
        last == first + 1
        and not (reading.bits.item(first) | reading.bits.item(last)) & placelike
        and reading.level(first, WordClass.GIVEN) == SURE
        and reading.level(last, WordClass.PLACE) < 2
        and not reading.common(last)
        and reading.word(first - 1).lower() not in small_words("locatives")
    )


def _titled(reading: Reading, at: int) -> bool:
    before = at - 1 - (reading.word(at - 1) == ".")
    if before < 0 or reading.sentence[before] != reading.sentence[at]:
        return False
    # A Col is more often a pass than a colonel.
    roles = reading.bits.item(before) & (features.TITLE | features.TERM_BEFORE)
    return roles == features.TITLE
