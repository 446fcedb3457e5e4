"""Which plants a text is speaking of around each name.

A chapter on the sugar beet says "beet" for it, and one on the opium poppy says "poppy". The names
whose meaning is known, by the tables or by a pair, show which plant is at hand.
"""

import numpy as np

from kgbot.inference import Arrays
from kgbot.linking.candidates import Candidates
from kgbot.text.word_types import Indices, nonzero

# Tokens on each side of a name.
_REACHES = {"near": 40, "page": 400, "chapter": 4000}
_STEPS = np.outer([-1, 1], list(_REACHES.values()))[:, :, None]


def topics(found: Candidates) -> Arrays:
    """For each candidate and reach, how many of the names there mean its taxon, or its genus.

    The mentions of the name itself are counted apart from those of other names.
    """
    taxa, keys, mention = found.taxa, found.keys, found.mention
    # Here the texts lie further apart than anything reaches.
    places = found.texts.firsts + found.texts.text * 2 * _STEPS.max()
    around, voters = places.searchsorted(places + _STEPS), nonzero(found.meant)
    uses = _counts(keys, found.numbers, keys, around)[:, mention]
    around = around[:, :, mention]
    others = around[1] - around[0] - uses

    def votes(meant: Indices, wanted: Indices, size: int) -> tuple[Indices, Indices]:
        """Those of the name itself, and those of the other names."""
        own = _counts(keys[voters] * size + meant, voters, keys[mention] * size + wanted, around)
        return own, _counts(meant, voters, wanted, around) - own

    meant = found.meant[voters]
    own, for_taxon = votes(meant, found.taxon, len(taxa.all))
    _, for_genus = votes(taxa.genus[meant], taxa.genus[found.taxon], taxa.groups)
    shares = {
        "topic": for_taxon / (others + 1),
        "topic_in_genus": (for_taxon + 0.01) / (for_genus + 0.5),
        "genus_topic": for_genus / (others + 1),
        "name_share": uses / (others + uses + 1),
        "name_means": own / uses,
    }
    return {
        f"{name}_{reach}": column
        for name, columns in shares.items()
        for reach, column in zip(_REACHES, columns, strict=True)
    }


def _counts(groups: Indices, members: Indices, wanted: Indices, bounds: Indices) -> Indices:
    """How many of the mentions from `bounds[0]` up to `bounds[1]` are in each `wanted` group.

    The mentions `members` are in the `groups`.
    """
    stride = max(members.max(initial=0), bounds.max()) + 1
    first, stop = np.sort(groups * stride + members).searchsorted(wanted * stride + bounds)
    return np.asarray(stop - first)
