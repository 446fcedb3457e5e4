"""Keep animals, bacteria and Latin prose out of the scientific names, by the whole document."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from kgbot.backbone.lookup import Backbone
from kgbot.names.shapes import shape
from kgbot.recognize.features import (
    BINOMIAL,
    CAPITAL,
    FOREIGN,
    GENUS,
    HIGHER_RANK,
    LATIN,
    genera_with,
)
from kgbot.recognize.names import Name
from kgbot.recognize.tagger import Bits
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import nonzero
from kgbot.text.wordlists import word_lists

_LISTS = word_lists("kgbot.recognize", "scope")
# Names within this many tokens show whether a passage is about plants or about animals.
_PASSAGE = 300
_RARE_EPITHET = 10
_ZOOLOGICAL_ENDINGS = ("idae", "inae", "ini", "oidea", "formes", "ptera", "poda")


class Scope:
    """The plant and foreign names of one document, as evidence on the doubtful ones."""

    def __init__(
        self,
        names: Sequence[Name],
        tokens: Tokens,
        bits: Bits,
        backbone: Backbone,
    ) -> None:
        self._listed = backbone.is_scientific
        self._backbone = backbone
        self._tokens = tokens
        self._plants: list[int] = []
        self._plant_genera: set[str] = set()
        for name in names:
            if name.genus and self._surely_a_plant(name):
                self._plants.append(name.first)
                self._plant_genera.add(name.genus.lower())
        foreign = nonzero(
            (bits[:-1] & (FOREIGN | CAPITAL | BINOMIAL) == FOREIGN | CAPITAL)
            & (bits[1:] & LATIN > 0)
        )
        self._foreign: list[int] = []
        self._foreign_genera: set[str] = set()
        self._foreign_species: set[tuple[str, str]] = set()
        self._foreign_initials: defaultdict[str, list[int]] = defaultdict(list)
        for at in foreign.tolist():
            genus, epithet = tokens.words(at, at + 2)
            if shape(epithet) == "e" and genus.lower() not in self._plant_genera:
                if bits[at] & GENUS and _has_relative(backbone, genus, epithet):
                    self._plant_genera.add(genus.lower())
                    continue
                self._foreign_species.add((genus[0], epithet))
                self._foreign_genera.add(genus)
                self._foreign_initials[genus[0]].append(at)
                if not bits[at] & GENUS:
                    self._foreign.append(at)
        self._beginnings = {genus[:n] for genus in self._plant_genera for n in (1, 2, 3)}

    def admits(self, name: Name) -> bool:
        if name.genus is None:
            return True
        if name.genus.endswith("."):
            return self._admits_abbreviation(name, name.genus)
        roles, word = self._backbone.scientific_roles(name.genus), name.genus.lower()
        # In "var. Cerasus", far from its species, the word is an epithet.
        before = self._tokens.words(max(name.first - 2, 0), name.first)
        if not name.epithet and before[1:] == ["."] and before[0] in ("var", "subsp", "ssp"):
            return False
        if name.epithet and roles & GENUS and self._listed(f"{word} {name.epithet}"):
            return True
        # Only zoologists repeat the genus: Oenanthe oenanthe.
        if self._tokens.words(name.first + 1, name.first + 2) == [word]:
            return False
        if word in _LISTS["latin_nouns"] or len(word) < 3:
            return word == "plantae" and not name.epithet
        if roles & HIGHER_RANK or (roles & GENUS and not roles & FOREIGN):
            return True
        if roles & GENUS:
            return word in self._plant_genera or self._admits_homonym(name)
        if roles & FOREIGN:
            return False
        if word.endswith(_ZOOLOGICAL_ENDINGS) and not name.epithet:
            return word.endswith("inae") and self._among_plants(name)
        if name.parsed.act:
            return self._near(self._plants, name) > self._near(self._foreign, name)
        return not self._among_foreign(name)

    def _surely_a_plant(self, name: Name) -> bool:
        roles = self._backbone.scientific_roles(name.genus or "")
        if not roles & FOREIGN:
            return bool(roles & (GENUS | HIGHER_RANK))
        return bool(name.epithet) and self._listed(f"{name.genus} {name.epithet}")

    def _admits_homonym(self, name: Name) -> bool:
        """Oenanthe is a water dropwort and a wheatear; an unlisted species needs evidence."""
        if not name.epithet:
            return name.genus not in self._foreign_genera and not self._among_foreign(name)
        if _has_relative(self._backbone, name.genus or "", name.epithet):
            return True
        parsed = name.parsed
        zoological = parsed.authorship and parsed.authorship.rstrip(")")[-1].isdigit()
        if "." in parsed.name or (parsed.authorship and not zoological):
            return True
        botanical = genera_with(self._backbone, name.epithet)
        return bool(botanical) and not zoological and self._among_plants(name)

    def _admits_abbreviation(self, name: Name, genus: str) -> bool:
        if not name.epithet:
            return False
        start = genus[:-1].lower()
        listing = genera_with(self._backbone, name.epithet, start)
        if not self._plant_genera.isdisjoint(listing):
            return True
        if (genus[0], name.epithet) in self._foreign_species:
            return False
        if f"{start}._{name.epithet}" in _LISTS["laboratory_organisms"]:
            return False
        # "St. Pauli" and "M. Ambrosius" are abbreviated in the same way.
        if "".join(self._tokens.words(name.first, name.stop)[2:3]).istitle():
            return start in self._beginnings and start != "st"
        if start in self._beginnings:
            return True
        return not self._near(self._foreign_initials.get(genus[0], []), name) and (
            bool(listing) or not self._among_foreign(name)
        )

    def _among_plants(self, name: Name) -> bool:
        return self._near(self._plants, name) > 2 * self._near(self._foreign, name) + 1

    def _among_foreign(self, name: Name) -> bool:
        return self._near(self._foreign, name) > self._near(self._plants, name)

    @staticmethod
    def _near(positions: Sequence[int], name: Name) -> int:
        return bisect_left(positions, name.first + _PASSAGE) - bisect_left(
            positions, name.first - _PASSAGE
        )


@lru_cache(maxsize=1 << 12)
def _has_relative(backbone: Backbone, genus: str, epithet: str) -> bool:
    """Whether the epithet is listed in the plant genus's family: an older combination, then."""

    def families(key: str) -> set[str]:
        lines = (backbone.ancestors(usage.taxon) for usage in backbone.scientific(key))
        return {taxon.key for line in lines for taxon in line if taxon.rank == "family"}

    others = genera_with(backbone, epithet)
    return len(others) <= _RARE_EPITHET and any(families(genus) & families(key) for key in others)
