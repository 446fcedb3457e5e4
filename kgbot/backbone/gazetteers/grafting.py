"""Fits another source's taxa into the tree, whose accepted names win."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.gazetteers.transfers import find_transfers
from kgbot.backbone.gazetteers.tree import Tree
from kgbot.backbone.precedence import INFERRED
from kgbot.names.scientific import epithet_stem, parent_name, rank_by_form, scientific_key
from kgbot.text.wordlists import data_table

_MAIN_RANKS = ("genus", "family", "order", "class", "phylum", "kingdom")
# An epithet that more taxa share, such as "gracilis", is no sign that two names are one plant.
_RARE_EPITHET = 25


@dataclass(eq=False)
class Concept:
    """A taxon as one source sees it. `key` comes to be that of its taxon in the tree.

    `other_names` are the source's synonyms; `hints` are names that may be the same plant's.
    `inferred` is set if no source says that this is the taxon of `key`.
    """

    name: str
    rank: str
    parent: "Concept | None" = None
    kingdom: str | None = None
    other_names: list[str] = field(default_factory=list)
    addable: bool = True
    key: str | None = None
    hints: list[str] = field(default_factory=list)
    inferred: bool = False

    def credit(self, source: str) -> str:
        """Who answers for a row that refers one of the concept's names to its taxon."""
        return INFERRED if self.inferred else source

    def lineage(self) -> list["Concept"]:
        return [self.parent, *self.parent.lineage()] if self.parent else []


def graft(tree: Tree, concepts: Sequence[Concept], source: str) -> None:
    """Give each concept the key of its taxon, which is added if the tree lacks it.

    A family, or a genus of unknown kingdom, is added only to hold an added taxon.
    """
    for concept in concepts:
        concept.addable &= not _clashes(tree, concept)
    concepts = [concept for concept in concepts if not _clashes(tree, concept)]
    for concept in concepts:
        if scientific_key(concept.name) in tree.accepted:
            concept.key = scientific_key(concept.name)
    open_concepts = [concept for concept in concepts if not concept.key and " " in concept.name]
    claimed = {concept.key for concept in concepts}
    for concept in open_concepts:
        concept.key = _by_other_name(tree, concept, claimed)
    for concept in open_concepts:
        concept.key = concept.key or _within_genus(tree, concept, claimed)
    _by_transfer(tree, open_concepts, {concept.key for concept in concepts})
    for rank in ("genus", "family"):
        _by_members(tree, concepts, rank)
    for concept in concepts:
        if key := concept.key:
            names = (concept.name, *concept.other_names)
            concept.inferred = not any(tree.states(name, key) for name in names)
    for concept in sorted(concepts, key=lambda concept: len(concept.lineage())):
        if " " in concept.name or (concept.kingdom and concept.rank != "family"):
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
    own = scientific_key(concept.name)
    if listed := next(filter(None, map(tree.find, _same_plants().get(own, [concept.name]))), None):
        return scientific_key(listed.name)
    names = (*concept.other_names, *concept.hints)
    keys = [key for key in map(scientific_key, names) if key in tree.accepted]
    if homotypic := [key for key in keys if epithet_stem(key) == epithet_stem(own) and " " in key]:
        return min(homotypic, key=lambda key: tree.accepted[key].rank != concept.rank)
    alike = {key for key in keys if tree.accepted[key].rank == "species"}
    if len(alike) != 1 or alike <= claimed or _infraspecific(concept.name):
        return None
    key = alike.pop()
    return key if _family(tree, concept) in (tree.family(key), None) else None


@cache
def _same_plants() -> dict[str, list[str]]:
    groups = [
        line.split(", ")
        for line in data_table("kgbot.backbone", "gazetteers")["same_plants"].splitlines()
    ]
    return {scientific_key(name): names for names in groups for name in names}


def _infraspecific(name: str) -> bool:
    return rank_by_form(name) in ("subspecies", "variety", "form", "subvariety")


def _within_genus(tree: Tree, concept: Concept, claimed: set[str | None]) -> str | None:
    """A variant spelling, or a rare epithet that is a species here and a subspecies there."""
    key = scientific_key(concept.name)
    *start, _ = key.split()
    if "x" in start or (len(start) > 1 and epithet_stem(start[1]) == epithet_stem(key)):
        return None
    sharing = tree.by_epithet.get(epithet_stem(key), [])
    found = [other for other in sharing if other.split()[:-1] == start]
    if not found and len(sharing) <= _RARE_EPITHET and concept.rank in ("species", "subspecies"):
        other_rank = "subspecies" if concept.rank == "species" else "species"
        in_genus = (other for other in sharing if other.startswith(start[0] + " "))
        found = [other for other in in_genus if tree.accepted[other].rank == other_rank]
    if len(found) != 1 or found[0] in claimed or tree.basionyms_agree(key, found[0]) is False:
        return None
    # "lucensis" is no form of "lucens", though their stems agree.
    return None if key.endswith("ens") != found[0].endswith("ens") else found[0]


def _by_transfer(tree: Tree, concepts: Sequence[Concept], claimed: set[str | None]) -> None:
    renamed = ((scientific_key(c.name), c.key) for c in concepts if c.key)
    moves = tree.moves() + Counter((old.split()[0], new.split()[0]) for old, new in renamed)
    species = {scientific_key(c.name): c for c in concepts if not c.key and c.rank == "species"}
    families = {key: _family(tree, c) for key, c in species.items() if key.count(" ") == 1}
    for old, new in find_transfers(tree, families, claimed, moves).items():
        species[old].key = new


def _family(tree: Tree, concept: Concept) -> str | None:
    above = (scientific_key(concept.name).split()[0], *(c.key for c in concept.lineage() if c.key))
    return next(filter(None, map(tree.family, above)), None)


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
    if concept.key or not concept.addable:
        return
    named_parent = parent_name(concept.name)
    parent = tree.find(named_parent) if named_parent else None
    if _infraspecific(concept.name) and not parent:
        return
    holder = next((above for above in concept.lineage() if above.rank in _MAIN_RANKS), None)
    if holder and not parent and (concept.rank in _MAIN_RANKS or " " in concept.name):
        _add(tree, holder, source)
    above = (c.key for c in concept.lineage() if c.key and (c.rank in _MAIN_RANKS or not c.parent))
    parent = parent or tree.accepted.get(next(above, (concept.kingdom or "").lower()))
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
