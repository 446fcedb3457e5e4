"""The listed name that a misspelt or misread one stands for, in the manner of TAXAMATCH.

Genus and epithet are matched apart, by an edit distance in which old spellings and OCR confusions
cost less than other slips. No checklist holds every real name, so a word that is itself a known
genus or epithet is never corrected to another: only its spelling variants are taken. Any other
correction must be likelier than that the name is a real one which the checklists lack.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import groupby, islice, permutations
from math import log1p
from operator import itemgetter
from typing import Any

from kgbot.backbone.letters import surprise
from kgbot.backbone.lookup import Backbone
from kgbot.names.scientific import scientific_key
from kgbot.text.wordlists import word_lists

VARIANT, CONFUSION, SLIP = 0.15, 0.5, 1.0
_MOST = 2 * SLIP + VARIANT / 2
# By the length of the word.
_BUDGETS = (0, 0, 0, SLIP, SLIP, *[CONFUSION + SLIP] * 4)
_TOO_FAR = 9.0
_LONGEST_WORD = 40
_FEW_SPECIES = 20
_CACHED = 1 << 16

_LISTS = word_lists("kgbot.linking", "spelling")


def _swaps(name: str) -> list[tuple[str, str]]:
    return [(a, b) for group in sorted(_LISTS[name]) for a, b in permutations(group.split("/"), 2)]


def _cheap_edits() -> dict[str, list[tuple[str, str, float]]]:
    edits = defaultdict(list)
    for name, cost in (("variants", VARIANT), ("confusions", CONFUSION)):
        for seen, meant in _swaps(name):
            edits[seen[0] + meant[0]].append((seen, meant, cost))
    return dict(edits)


_CHEAP_EDITS = _cheap_edits()
_ENDINGS = _swaps("endings")
_ENDINGS_BY_LETTER = {old[-1]: [e for e in _ENDINGS if e[0][-1] == old[-1]] for old, _ in _ENDINGS}
_ENDING_PAIRS = frozenset(_ENDINGS)


def distance(seen: str, meant: str, budget: float) -> float:
    """The cost of reading `meant` as `seen`, or a large number if that is over the budget."""
    if seen == meant:
        return 0.0
    if budget < VARIANT:
        return _TOO_FAR
    same = 0
    while seen[same : same + 1] == meant[same : same + 1]:
        same += 1
    best = _TOO_FAR
    for cut_seen, cut_meant, cost in _edits(seen, meant, same):
        if cost <= budget and cost < best:
            rest = distance(seen[cut_seen:], meant[cut_meant:], min(budget, best) - cost)
            best = min(best, cost + rest)
    return best


def _edits(seen: str, meant: str, at: int) -> Iterator[tuple[int, int, float]]:
    """Each edit that could explain the first difference: where it ends in both, and its cost."""
    # An edit of two letters may begin with the last letter that agrees, as in "ii" for "i".
    for start in (at, at - 1) if at else (at,):
        if (seen[start:], meant[start:]) in _ENDING_PAIRS:
            yield len(seen), len(meant), VARIANT
        for old, new, cost in _CHEAP_EDITS.get(
            seen[start : start + 1] + meant[start : start + 1], ()
        ):
            if seen.startswith(old, start) and meant.startswith(new, start):
                yield start + len(old), start + len(new), cost
    last = seen[at - 1 : at] if at else None
    yield at + 1, at, VARIANT if seen[at : at + 1] == last else SLIP
    yield at, at + 1, VARIANT if meant[at : at + 1] == last else SLIP
    yield at + 1, at + 1, SLIP
    if seen[at : at + 2] == meant[at : at + 2][::-1]:
        yield at + 2, at + 2, SLIP


def _other_endings(epithet: str) -> list[str]:
    endings = _ENDINGS_BY_LETTER.get(epithet[-1:], ())
    return [epithet[: -len(old)] + new for old, new in endings if epithet.endswith(old)]


def _budget(word: str) -> float:
    """Short words lie close together. One with a digit in it is surely no name as it stands."""
    if len(word) > 8 or (len(word) > 3 and not word.isalpha()):
        return _MOST
    return _BUDGETS[len(word)] + VARIANT / 2


def _near(word: str, choices: Sequence[str], budget: float) -> list[tuple[float, str]]:
    """Of the five nearest `choices`, each of which may be given twice, those within the budget."""
    if not choices:
        return []
    extract, scorer = _fuzzy_search()
    # A confusion such as "rn" for "m" counts as two edits here.
    close = extract(word, choices, scorer=scorer, score_cutoff=2 if budget < SLIP else 4, limit=10)
    found: list[tuple[float, str]] = []
    for choice, edits in islice({choice: edits for choice, edits, _ in close}.items(), 5):
        if edits > close[0][1] + 1 and found:
            break
        if (cost := distance(word, choice, budget)) <= budget:
            found.append((cost, choice))
    return found


@cache
def _fuzzy_search() -> tuple[Any, Any]:
    """Imported late, since a list of well-spelt names does without."""
    from rapidfuzz import distance, process

    return process.extract, distance.OSA.distance


class Speller:
    """Works on scientific keys, and proposes (cost, key) for listed names, cheapest first."""

    def __init__(self, backbone: Backbone) -> None:
        self._backbone = backbone
        self.epithets = lru_cache(_CACHED)(backbone.epithets)

    def binomials(self, genus: str, epithet: str) -> list[tuple[float, str]]:
        if max(len(genus), len(epithet)) > _LONGEST_WORD:
            return []
        if self.epithets(genus):
            found = [(cost, f"{genus} {meant}") for cost, meant in self._in_genus(genus, epithet)]
            # An old spelling of a genus may be listed with only a few of its species: Pirus.
            if not found and len(self.epithets(genus)) <= _FEW_SPECIES:
                others = _near(genus, self._backbone.genera_with(epithet), VARIANT)
                found = [(cost, f"{other} {epithet}") for cost, other in others]
        elif self._backbone.foreign(genus):
            return []
        else:
            found = [
                (cost + more, f"{meant_genus} {meant}")
                for cost, meant_genus in self._genera(genus, epithet)
                for more, meant in self._in_genus(meant_genus, epithet)
                if cost + more <= _MOST
            ]
        return sorted(found)

    def odds(self, seen: str, meant: str, cost: float, observations: int) -> float:
        """The log odds that the binomial `seen` is a misspelling of `meant`, and no real name.

        A misspelt word is unlike Latin, and is mostly that of a well-known plant. A real name often
        lies near another in a large genus, or with a common epithet; seldom in both its words.
        The weights are rounded from a logistic regression on listed names, spoilt or taken out.
        """
        genus, epithet = meant.split()
        rivals = len(self._backbone.genera_with(epithet)), len(self.epithets(genus))
        odds = -4.15 - 3.3 * cost + 0.38 * log1p(observations)
        for word, listed, others in zip(seen.split(), (genus, epithet), rivals, strict=True):
            if distance(word, listed, CONFUSION) >= CONFUSION:
                odds += 5.3 + 0.44 * surprise(word) - 0.3 * surprise(listed)
                odds -= 0.45 * log1p(others) + (word[0] != listed[0])
        return odds

    def _in_genus(self, genus: str, epithet: str) -> list[tuple[float, str]]:
        listed = self.epithets(genus)
        if epithet in listed:
            return [(0.0, epithet)]
        forms = _other_endings(epithet)
        if regendered := [(VARIANT, form) for form in forms if form in listed]:
            return regendered
        found = _near(epithet, listed, _budget(epithet))
        if found and min(found)[0] >= CONFUSION and self._is_epithet(epithet, forms):
            return []
        return found

    def uninomials(self, name: str) -> list[tuple[float, str]]:
        if not 4 < len(name) <= _LONGEST_WORD or self._backbone.foreign(name):
            return []
        return sorted(_near(name, self._genera_like(name), CONFUSION))

    def _is_epithet(self, epithet: str, forms: Sequence[str]) -> bool:
        # A plural in "-ae" names a series of species: Crataegus Coccineae.
        singular = epithet[:-1] if epithet.endswith("ae") else epithet
        # Older authors took the names of genera as epithets.
        return any(map(self._backbone.is_epithet, (epithet, singular, *forms))) or bool(
            self.epithets(epithet)
        )

    def _genera(self, genus: str, epithet: str) -> list[tuple[float, str]]:
        budget = _budget(genus) if len(genus) > 5 else SLIP
        if usages := self._backbone.scientific(genus):
            # A former genus is only another spelling of today's, as Thuya is, or of a near twin.
            accepted = [scientific_key(usage.taxon.name) for usage in usages]
            own = [(VARIANT, name) for _, name in _near(genus, accepted, budget)]
            return own or _near(genus, self._backbone.genera_with(epithet), VARIANT)
        found = _near(genus, self._backbone.genera_with(epithet), budget)
        return found or _near(genus, self._genera_like(genus), SLIP)

    def _genera_like(self, genus: str) -> list[str]:
        """One slip leaves either the start or the end of a word as it was."""
        starts, ends = self._genera_by_ends
        return starts.get(genus[:2], []) + ends.get(genus[-3:], [])

    @cached_property
    def _genera_by_ends(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        starts, ends = defaultdict[str, list[str]](list), defaultdict(list)
        genera = self._backbone.genera()
        for start, neighbours in groupby(genera, itemgetter(slice(2))):
            starts[start] += neighbours
        for genus in genera:
            ends[genus[-3:]].append(genus)
        return starts, ends
