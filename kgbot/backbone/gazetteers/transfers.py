"""Finds species that two sources put in different genera, where no synonym says so.

A species keeps its epithet when it moves. So a name that the tree lacks (Anemone nemorosa) and a
species of the same family that the source lacks (Anemonoides nemorosa) are taken for one plant if
a move explains the shared epithet far better than chance does, and something else supports it:
both names go back to one author, or other species went the same way.
"""

from collections import Counter, defaultdict

from kgbot.backbone.gazetteers.tree import Tree
from kgbot.names.scientific import epithet_stem

_LEAST_ODDS = 15
# The share of the tree's unmatched species that a source has under another genus: it seldom
# lacks a species that was often observed.
_MOVED, _MOVED_IF_COMMON, _COMMON = 0.02, 0.6, 300
# So many species on one route between two genera support another: if listed, and if only guessed.
_LISTED_MOVES, _GUESSED_MOVES = 3, 8


def find_transfers(
    tree: Tree,
    families: dict[str, str | None],
    claimed: set[str | None],
    moves: Counter[tuple[str, str]],
) -> dict[str, str]:
    """For keys that the tree lacks, each given with its family, the keys that they have there."""
    pairs = [
        (old, new)
        for old, family in families.items()
        for new in tree.by_epithet.get(epithet_stem(old), ())
        if family and new not in claimed and new.count(" ") == 1 and tree.family(new) == family
    ]
    lacking = Counter(map(_genus, families))
    sizes = Counter(_genus(key) for key in tree.accepted if key.count(" ") == 1)
    genera = Counter(family for family, _ in {(f, _genus(key)) for key, f in families.items()})
    species = sizes.total()

    def chance(old: str) -> float:
        return lacking[_genus(old)] * len(tree.by_epithet[epithet_stem(old)]) / species

    # Epithets too rare for chance are themselves evidence of moves between two genera.
    telling = Counter((_genus(old), _genus(new)) for old, new in pairs if chance(old) < 0.002)
    likely = defaultdict(list)
    for old, new in pairs:
        route = _genus(old), _genus(new)
        others = telling[route] - (chance(old) < 0.002)
        evidence = moves[route] + moves[route[::-1]] + others * (others > 1)
        moved = _MOVED_IF_COMMON if tree.accepted[new].observations > _COMMON else _MOVED
        prior = max(min(1, evidence / sizes[route[1]]), moved / genera[families[old]])
        if prior >= _LEAST_ODDS * chance(old):
            likely[old].append(new)
    rivals = Counter(new for found in likely.values() for new in found)
    guesses = {old: new[0] for old, new in likely.items() if len(new) == rivals[new[0]] == 1}
    guessed = Counter((_genus(old), _genus(new)) for old, new in guesses.items())

    def is_supported(old: str, new: str) -> bool:
        if (agree := tree.basionyms_agree(old, new)) is not None:
            return agree
        route = _genus(old), _genus(new)
        listed = moves[route] + moves[route[::-1]]
        # A genus that the tree has given up must have gone somewhere.
        together = guessed[route] > 1 and (listed > 0 or not sizes[route[0]])
        return together or listed >= _LISTED_MOVES or guessed[route] >= _GUESSED_MOVES

    return {old: new for old, new in guesses.items() if is_supported(old, new)}


def _genus(key: str) -> str:
    return key.partition(" ")[0]
