"""Organs and states that the glossary lacks, learnt from how one document uses them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kgbot.extract.traits import terms as t
from kgbot.extract.traits.lists import lists
from kgbot.extract.traits.terms import Term, Vocabulary, singular

# Patterns over the kinds of a clause's terms.
_MEASURED_NOUN = re.compile(r"(?:^|,)D?Q*(U)A*M")
_DESCRIBED_NOUN = re.compile(r"(?:^|,)D?Q*(U)A*[SC]")
_ALTERNATIVES = re.compile(r"(?=(S)[&T]A*([JU])(?:,|$)|(?:^|[,OA])([JU])[&T]A*(S)(?!S*O))")
_LONE_ADJECTIVE = re.compile(r"[O,]A*(J)(?=,|$)")
_LEAST_EVIDENCE = 2
_UNKNOWN_CHARACTER = "other"


def learn(clauses: Iterable[Sequence[str]], vocabulary: Vocabulary) -> None:
    """Adds to the vocabulary. The evidence is counted first, so its order does not matter."""
    organs: Counter[str] = Counter()
    states: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for phrases in clauses:
        terms = [vocabulary[phrase] for phrase in phrases]
        kinds = "".join([term.kind for term in terms])
        if t.UNKNOWN_NOUN in kinds or t.UNKNOWN_ADJECTIVE in kinds:
            _weigh_organs(terms, kinds, organs)
            _weigh_states(terms, kinds, states)
    for phrase, term in vocabulary.items():
        if term.kind not in (t.UNKNOWN_NOUN, t.UNKNOWN_ADJECTIVE) or not _is_word(term.text):
            continue
        noun, characters = singular(term.text), states.get(term.text, Counter())
        if organs[noun] >= max(_LEAST_EVIDENCE, characters.total() + 1):
            vocabulary[phrase] = Term(t.ORGAN, noun.replace("-", " "))
        elif characters.total() >= _LEAST_EVIDENCE:
            named = sorted(characters.keys() - {_UNKNOWN_CHARACTER}) or [_UNKNOWN_CHARACTER]
            vocabulary[phrase] = Term(t.STATE, term.text, max(named, key=characters.__getitem__))


def _is_word(text: str) -> bool:
    excluded = not lists("grammar")["no_organs"].isdisjoint((text, singular(text)))
    return len(text) > 3 and text.replace("-", "").isalpha() and not excluded


def _weigh_organs(terms: list[Term], kinds: str, organs: Counter[str]) -> None:
    """An unknown subject counts double with a size, or as a plural that opens its clause."""
    for found in _MEASURED_NOUN.finditer(kinds):
        organs[singular(terms[found.start(1)].text)] += 2
    for found in _DESCRIBED_NOUN.finditer(kinds):
        word = terms[found.start(1)].text
        organs[singular(word)] += 2 if found.start(1) == 0 and singular(word) != word else 1


def _weigh_states(terms: list[Term], kinds: str, states: defaultdict[str, Counter[str]]) -> None:
    """In "ovate to X", X is a shape. An adjective alone between commas is a state of some kind."""
    for found in _ALTERNATIVES.finditer(kinds):
        known, unknown = (found.start(group) for group in ((1, 2) if found[1] else (4, 3)))
        if terms[min(known, unknown) + 1].text in ("or", "to"):
            weight = 2 if kinds[unknown] == t.UNKNOWN_ADJECTIVE else 1
            states[terms[unknown].text][terms[known].character] += weight
    for found in _LONE_ADJECTIVE.finditer(kinds):
        states[terms[found.start(1)].text][_UNKNOWN_CHARACTER] += 1
