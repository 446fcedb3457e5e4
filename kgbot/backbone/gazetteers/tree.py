"""The taxonomy while it is put together: one accepted entry a plant."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from msgspec.structs import replace

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.precedence import INFERRED
from kgbot.names.authors import basionym_authors, same_author
from kgbot.names.scientific import epithet_stem, rank_by_form, scientific_key


def pointing_at(taxon: Entry, name: str, source: str, **fields: str | None) -> Entry:
    """A synonym of the taxon or, given a language, a vernacular name."""
    language = fields.get("language")
    return Entry(
        name,
        "vernacular" if language else "misapplied" if fields.get("misapplied") else "synonym",
        rank="" if language else rank_by_form(name) or taxon.rank,
        kingdom=taxon.kingdom,
        authorship=fields.get("authorship"),
        language=language,
        target=taxon.name,
        target_rank=taxon.rank,
        source=source,
    )


class Tree:
    """`accepted` and `synonyms` go by scientific key; `others` are entries that need no look-up.

    `authors` has, by key, every authorship that a source gives for a name.
    """

    def __init__(self) -> None:
        self.accepted: dict[str, Entry] = {}
        self.synonyms: dict[str, list[Entry]] = defaultdict(list)
        self.others: list[Entry] = []
        self.authors: dict[str, list[str]] = defaultdict(list)
        self._citations: dict[str, Entry] = {}
        self.by_epithet: dict[str, list[str]] = defaultdict(list)

    def accept(self, entry: Entry) -> None:
        key = scientific_key(entry.name)
        if known := self.accepted.get(key):
            if known.kingdom != entry.kingdom:
                self.others.append(entry)
            return
        self.accepted[key] = entry
        if " " in key and " x " not in key:
            self.by_epithet[epithet_stem(key)].append(key)

    def cite(self, key: str, authorship: str, source: str) -> None:
        """Give a taxon its authors, in a row of the source that knows them."""
        taxon = self.accepted[key]
        if taxon.source == source:
            self.accepted[key] = replace(taxon, authorship=taxon.authorship or authorship)
        else:
            cited = Entry(
                taxon.name, "accepted", taxon.rank, taxon.kingdom, authorship, source=source
            )
            self._citations.setdefault(key, cited)

    def is_cited(self, key: str) -> bool:
        return bool(self.accepted[key].authorship) or key in self._citations

    def basionyms_agree(self, one: str, other: str) -> bool | None:
        """Whether the same author first published both names; None if that is not known."""
        pairs = list(product(self.authors.get(one, ()), self.authors.get(other, ())))
        if not pairs:
            return None
        # Of two names of one plant in different genera, at least one has an author in brackets.
        moved = one.split()[0] != other.split()[0]
        return any(
            same_author(basionym_authors(a), basionym_authors(b)) and ("(" in a + b or not moved)
            for a, b in pairs
        )

    def add_synonym(self, synonym: Entry) -> None:
        """What a source states takes the place of the same inference."""
        listed = self.synonyms[scientific_key(synonym.name)]
        for at, known in enumerate(listed):
            if (known.target, known.authorship) == (synonym.target, synonym.authorship):
                listed[at] = synonym if known.source == INFERRED else known
                return
        listed.append(synonym)

    def states(self, name: str, key: str) -> bool:
        """Whether the name is that of the taxon, or a source lists it as a synonym of it."""
        return scientific_key(name) == key or any(
            synonym.source != INFERRED and scientific_key(synonym.target or "") == key
            for synonym in self.synonyms.get(scientific_key(name), ())
        )

    def find(self, name: str) -> Entry | None:
        """The taxon that is accepted under the name, or that it is the synonym of."""
        key = scientific_key(name)
        if key in self.accepted:
            return self.accepted[key]
        targets = {e.target for e in self.synonyms.get(key, ()) if e.status == "synonym"}
        return self.accepted[scientific_key(targets.pop() or "")] if len(targets) == 1 else None

    def family(self, key: str) -> str | None:
        taxon = self.accepted.get(key)
        while taxon and taxon.rank != "family":
            taxon = self.accepted.get(scientific_key(taxon.target or ""))
        return taxon.name if taxon else None

    def moves(self) -> Counter[tuple[str, str]]:
        """How many species are taken to have moved from one genus to another."""
        return Counter(
            (key.split()[0], target.split()[0])
            for key, synonyms in self.synonyms.items()
            for target in {scientific_key(synonym.target or "") for synonym in synonyms}
            if " " in key and epithet_stem(key) == epithet_stem(target)
        )

    def sink_emptied_genera(self) -> None:
        """A genus whose species have all moved to one other genus is that one's synonym."""
        species: dict[str, list[Entry]] = defaultdict(list)
        for key, synonyms in self.synonyms.items():
            if " " in key:
                species[key.split()[0]] += [s for s in synonyms if s.status == "synonym"]
        in_use = {key.split()[0] for key in self.accepted}
        for (old, new), moved in self.moves().items():
            if moved < 2 or old in in_use or old in self.synonyms or new not in self.accepted:
                continue
            if {scientific_key(s.target or "").split()[0] for s in species[old]} == {new}:
                self.add_synonym(pointing_at(self.accepted[new], old.capitalize(), INFERRED))

    def entries(self, sources: Iterable[str]) -> Iterator[Entry]:
        wanted = set(sources)
        synonyms = [listed for key, listed in self.synonyms.items() if key not in self.accepted]
        taxa = (self.accepted.values(), self._citations.values())
        for group in (*taxa, *synonyms, dict.fromkeys(self.others)):
            yield from (entry for entry in group if entry.source in wanted)
