"""Fits another source's taxa into the tree, whose accepted names win."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from kgbot.backbone.entries import Entry
from kgbot.backbone.gazetteers.tree import Tree
from kgbot.backbone.nomenclature import epithet_stem, parent_name, rank_by_form
from kgbot.text.folding import scientific_key

_MAIN_RANKS = ("genus", "family", "order", "class", "phylum", "kingdom")
# An epithet that more taxa share, such as "gracilis", is no sign that two names are one plant.
_RARE_EPITHET = 12


@dataclass(eq=False)
class Concept:
    """A taxon as one source sees it. `key` comes to be that of its taxon in the tree."""

    name: str
    rank: str
    parent: "Concept | None" = None
    kingdom: str | None = None
    other_names: list[str] = field(default_factory=list)
    addable: bool = True
    key: str | None = None

    def lineage(self) -> list["Concept"]:
        return [self.parent, *self.parent.lineage()] if self.parent else []


def graft(tree: Tree, concepts: Sequence[Concept], source: str) -> None:
    """Give each concept the key of its taxon, which is added if the tree lacks it."""
    concepts = [concept for concept in concepts if not _clashes(tree, concept)]
    for concept in concepts:
        if scientific_key(concept.name) in tree.accepted:
            concept.key = scientific_key(concept.name)
    open_concepts = [concept for concept in concepts if not concept.key and " " in concept.name]
    claimed = {concept.key for concept in concepts}
    for concept in open_concepts:
        concept.key = _by_other_name(tree, concept, claimed)
    moves = tree.moves() + _moves(open_concepts)
    for concept in open_concepts:
        concept.key = concept.key or _by_epithet(tree, concept, moves, claimed)
    for rank in ("genus", "family"):
        _by_members(tree, concepts, rank)
    for concept in sorted(concepts, key=lambda concept: len(concept.lineage())):
        if not concept.key and concept.addable:
            _add(tree, concept, source)


def _clashes(tree: Tree, concept: Concept) -> bool:
    """The name is taken, by a taxon of another rank or across the line to the fungi."""
    known = tree.accepted.get(scientific_key(concept.name).split()[0])
    if not known:
        return False
    other_rank = " " not in concept.name and (known.rank == "genus") != (concept.rank == "genus")
    other_kingdom = bool(concept.kingdom) and (known.kingdom == "Fungi") != (
        concept.kingdom == "Fungi"
    )
    return other_rank or other_kingdom


def _by_other_name(tree: Tree, concept: Concept, claimed: set[str | None]) -> str | None:
    """The same epithet in another genus or rank; else the one free taxon among the synonyms."""
    if listed := tree.find(concept.name):
        return scientific_key(listed.name)
    keys = [key for key in map(scientific_key, concept.other_names) if key in tree.accepted]
    stem = epithet_stem(scientific_key(concept.name))
    if homotypic := [key for key in keys if epithet_stem(key) == stem and " " in key]:
        return min(homotypic, key=lambda key: tree.accepted[key].rank != concept.rank)
    alike = {key for key in keys if tree.accepted[key].rank == "species"} - claimed
    return alike.pop() if len(alike) == 1 and not _infraspecific(concept.name) else None


def _infraspecific(name: str) -> bool:
    return rank_by_form(name) in ("subspecies", "variety", "form", "subvariety")


def _moves(concepts: Sequence[Concept]) -> Counter[tuple[str, str]]:
    return Counter((scientific_key(c.name).split()[0], c.key.split()[0]) for c in concepts if c.key)


def _by_epithet(
    tree: Tree, concept: Concept, moves: Counter[tuple[str, str]], claimed: set[str | None]
) -> str | None:
    """A variant spelling; or a rare epithet at another rank, or in a genus that others moved to."""
    key = scientific_key(concept.name)
    *start, _ = key.split()
    if "x" in start or (len(start) > 1 and epithet_stem(start[1]) == epithet_stem(key)):
        return None
    sharing = tree.by_epithet.get(epithet_stem(key), [])
    found = [other for other in sharing if other.split()[:-1] == start]
    if not found and len(sharing) <= _RARE_EPITHET and concept.rank in ("species", "subspecies"):
        found = [
            other
            for other in sharing
            if tree.accepted[other].rank in ("species", "subspecies")
            and _may_have_moved(key.split(), other.split(), moves)
        ]
    return found[0] if len(found) == 1 and found[0] not in claimed else None


def _may_have_moved(one: list[str], other: list[str], moves: Counter[tuple[str, str]]) -> bool:
    if one[0] == other[0]:
        return len(one) != len(other)
    known_moves = moves[one[0], other[0]] + moves[other[0], one[0]]
    return len(one) == len(other) == 2 and known_moves >= 2


def _by_members(tree: Tree, concepts: Sequence[Concept], rank: str) -> None:
    """A genus or family that the tree lacks is the one that holds most of its members."""
    member_rank = "species" if rank == "genus" else "genus"
    holders: dict[Concept, list[str | None]] = defaultdict(list)
    for concept in concepts:
        if concept.rank == member_rank:
            group = next((above for above in concept.lineage() if above.rank == rank), None)
            if group and not group.key:
                taxon = tree.accepted[concept.key] if concept.key else None
                holders[group].append(taxon.target if taxon and taxon.target_rank == rank else None)
    for group, names in holders.items():
        known = Counter(filter(None, names))
        if len(known) == 1 or (known and rank == "family"):
            name, count = known.most_common(1)[0]
            if count >= 0.6 * len(names):
                group.key = scientific_key(name)


def _add(tree: Tree, concept: Concept, source: str) -> None:
    named_parent = parent_name(concept.name)
    parent = tree.find(named_parent) if named_parent else None
    if _infraspecific(concept.name) and not parent:
        return
    above = (c.key for c in concept.lineage() if c.key and (c.rank in _MAIN_RANKS or not c.parent))
    parent = parent or tree.accepted.get(next(above, ""))
    if not parent and not concept.kingdom:
        return
    entry = Entry(
        concept.name,
        "accepted",
        concept.rank,
        parent.kingdom if parent else concept.kingdom or "",
        target=parent.name if parent else None,
        target_rank=parent.rank if parent else "",
        source=source,
    )
    tree.accept(entry)
    concept.key = scientific_key(concept.name)
