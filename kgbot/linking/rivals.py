"""A second look at the likelier candidates, beside their rivals and the names around them.

The first forest judges each candidate alone. What it makes of the others is evidence too: a book
keeps to one sense of a word, and the names of a list often belong to one plant.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kgbot.inference import Columns, Scores
from kgbot.linking.candidates import Candidates
from kgbot.linking.taxa import GENUS, SPECIES, Kinship
from kgbot.text.word_types import Indices, nonzero

TRENDS = {"first": 1, "same_name": 1, "unrelated": -1}

_WORTH_A_LOOK = 0.04
_KEPT = (
    *("level", "rank", "confidence", "standing", "default", "head", "share", "plural", "old_latin"),
    *("announced", "in_heading", "own_kinship", "entry_kinship", "entry_agrees", "list_length"),
    *("transferred", "respelt", "senses", "in_body", "before_linnaeus"),
    *("habit", "as_listed", "like_epithet", "share_of_names", "share_defined", "books"),
    *("defined_distance", "pair_kind", "tokens"),
)


def second_look(
    candidates: Candidates, evidence: Columns, first: Scores
) -> tuple[Indices, Columns]:
    """The rows that stay in the running, and the evidence on them. Each mention keeps one."""
    taxa, count = candidates.taxa, len(candidates.keys)
    best = np.zeros(count, np.float32)
    np.maximum.at(best, candidates.mention, first)
    leader = np.zeros(count, np.intp)
    leading = first == best[candidates.mention]
    leader[candidates.mention[leading]] = candidates.taxon[leading]
    is_its_genus = candidates.taxon == taxa.genus_taxon[leader[candidates.mention]]
    rows = nonzero(leading | is_its_genus | (first >= _WORTH_A_LOOK))
    mention, taxon, chance = candidates.mention[rows], candidates.taxon[rows], first[rows]
    kinship = taxa.kinship(taxon, leader[mention])

    def strongest(among: NDArray[np.bool_]) -> Scores:
        found = np.zeros(count, np.float32)
        np.maximum.at(found, mention[among], chance[among])
        return found[mention]

    def mean_of_others(groups: Indices) -> NDArray[np.float64]:
        """How likely the taxon is for the other mentions of each one's group."""
        pair = np.unique(groups[mention] * len(taxa.all) + taxon, return_inverse=True)[1]
        others = np.bincount(groups)[groups[mention]] - 1
        return np.where(
            others, (np.bincount(pair, chance)[pair] - chance) / np.maximum(others, 1), chance
        )

    def at_neighbour(step: int) -> Scores:
        pairs = mention * len(taxa.all) + taxon
        found = pairs.searchsorted(pairs + step * len(taxa.all)).clip(max=len(pairs) - 1)
        return np.asarray(chance[found] * (pairs[found] == pairs + step * len(taxa.all)))

    genus = np.unique(mention * taxa.groups + taxa.genus[taxon], return_inverse=True)[1]
    of_species = np.bincount(genus, chance * (taxa.level[taxon] == SPECIES))[genus]
    columns: dict[str, ArrayLike] = {
        "first": chance,
        "behind": best[mention] - chance,
        "to_leader": kinship,
        "unrelated": strongest(kinship <= Kinship.SAME_FAMILY),
        "sibling": strongest(kinship == Kinship.SAME_GENUS),
        "other_species": of_species - chance * (taxa.level[taxon] == SPECIES),
        "its_genus": np.bincount(genus, chance * (taxa.level[taxon] == GENUS))[genus],
        "all": np.bincount(mention, chance)[mention],
        "same_name": mean_of_others(candidates.keys),
        "same_list": mean_of_others(candidates.list_starts),
        "previous": at_neighbour(-1),
        "next": at_neighbour(1),
    }
    for name in _KEPT:
        columns[name] = np.asarray(evidence[name])[rows]
    return rows, columns
