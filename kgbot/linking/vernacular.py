"""What a vernacular name means by itself, with no document around it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import cache, lru_cache

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import RECALLED, RECALLED_FURTHER, UNVETTED, USUAL_SENSES
from kgbot.linking import derivation
from kgbot.linking.lineage import Lineages, genus_name, taxa_of
from kgbot.linking.links import revised, unlinked
from kgbot.linking.scientific import ScientificNames
from kgbot.names.vernacular import vernacular_key
from kgbot.records import Link, Record, Taxon, Usage
from kgbot.text.folding import name_letters, name_words

LANGUAGES = ("de", "en")

# Anyone may add to the one, and the other has many rare and local names.
_UNVETTED = frozenset({UNVETTED, RECALLED_FURTHER})
_CACHED_NAMES = 1 << 17
# One sense is the usual one if its plant is observed this many times as often as any other's.
_DOMINANCE = 10
# Observations below which a plant is too little known to own a plain name on one table's say.
_KNOWN, _WELL_KNOWN = 1_000, 5_000
# A name of this many characters is no phrase that occurs by chance.
_DISTINCTIVE_LENGTH = 14
_SHORTEST_RARE_NAME = 4
# Old books write "Caryophylleen" for the family; today's name with that ending is a tribe's.
_RANKS_NOT_BORROWED = ("tribe", "subtribe", "suborder")


class Standing(IntEnum):
    """How firmly the tables know a name."""

    ABBREVIATED = auto()
    UNLISTED = auto()
    LISTED = auto()
    EQUIVOCAL = auto()
    UNSPECIFIC = auto()
    USUAL = auto()


class Senses(Record, frozen=True):
    """`link` holds where no context says otherwise. `taxa` are all that the name is listed for."""

    key: str
    standing: Standing
    link: Link
    taxa: tuple[Taxon, ...] = ()


_ABBREVIATED = Senses("", Standing.ABBREVIATED, unlinked("The name is abbreviated."))
_UNSPECIFIC = unlinked("The word names no single taxon.")
_UNLISTED = unlinked("No name table has this name.")


class VernacularNames:
    def __init__(self, backbone: Backbone, scientific: ScientificNames, lineages: Lineages) -> None:
        self._scientific = scientific
        self._backbone = backbone
        self._lineages = lineages
        self._titles = {source.key: source.title for source in backbone.sources}
        self.senses = lru_cache(_CACHED_NAMES)(self._senses)

    def _senses(self, name: str, language: str) -> Senses:
        if _is_abbreviated(name):
            return _ABBREVIATED
        key = vernacular_key(name, language)
        if listed := self._listed(key, name, language):
            if listed.standing is Standing.LISTED and not listed.link.taxon:
                return replace(listed, link=next(self._woody(key, language), listed.link))
            return listed
        for link in self._derived(key, name, language):
            if taxa := (link.taxon,) if link.taxon else link.candidates:
                return Senses(key, Standing.LISTED, link, taxa)
        return Senses(key, Standing.UNLISTED, _UNLISTED)

    def _listed(self, key: str, name: str, language: str) -> Senses | None:
        """A user's own table decides first, then the table of usual senses, then all the others."""
        vetted = self._backbone.vernacular(name, language, but=_UNVETTED)
        own = [usage for usage in vetted if usage.source in self._backbone.own_sources]
        if not own and key in _keys("unspecific", language):
            return Senses(key, Standing.UNSPECIFIC, _UNSPECIFIC)
        equivocal = not own and key in _keys("equivocal", language)
        source = own[0].source if own else USUAL_SENSES
        # The dictionaries behind the other French and Italian names were matched by machine.
        if language not in LANGUAGES and all(usage.source != source for usage in vetted):
            source = RECALLED
        if not equivocal and (deciding := [usage for usage in vetted if usage.source == source]):
            link = self._one_or_genus(_as_spelt(name, deciding), 0.9)
            return Senses(key, Standing.USUAL, link, taxa_of(vetted))
        if not (usages := self._backbone.vernacular(name, language)):
            return None
        taxa = taxa_of(usages)
        if equivocal:
            reason = "The word more often means something other than a plant."
            return Senses(key, Standing.EQUIVOCAL, unlinked(reason, taxa), taxa)
        if len(name) < _SHORTEST_RARE_NAME:
            reason = "So short a word is more often an abbreviation than this little-known name."
            return Senses(key, Standing.EQUIVOCAL, unlinked(reason, taxa), taxa)
        link = self._likeliest(name, language, usages, taxa)
        if name[0].isupper() and self._backbone.is_scientific(name):
            genus = next(self._borrowed(name.lower(), language), link)
            if genus.taxon and not (
                link.taxon and self._lineages.contains(genus.taxon, link.taxon)
            ):
                link = genus
        return Senses(key, Standing.LISTED, link, taxa)

    def _likeliest(
        self, name: str, language: str, usages: Sequence[Usage], taxa: Sequence[Taxon]
    ) -> Link:
        # English lists a genus in the plural, and a lone word means that genus as often as not.
        if language != "en" or not name.isalpha():
            usages = _as_spelt(name, usages)
        usages = [usage for usage in usages if usage.source not in _UNVETTED] or usages
        if usual := self._dominant(usages):
            link = self._one_or_genus([usage for usage in usages if usage.taxon == usual], 0.75)
            link = revised(link, None, 1, f"Of its {len(taxa)} senses this is much the commonest.")
        else:
            link = self._one_or_genus(usages, 0.85)
        if link.taxon and language == "en" and self._is_doubtful(name, link.taxon, usages):
            return unlinked(
                "One table alone lists this sense, which may not be the usual one.", taxa
            )
        return self._widened(link)

    def _widened(self, link: Link) -> Link:
        """Tables give a species' name to its typical subspecies; a text means the species."""
        words = link.taxon.name.split() if link.taxon else []
        is_autonym = len(words) == 4 and words[1] == words[3]
        if link.taxon and is_autonym and (species := self._lineages.at_rank(link.taxon, "species")):
            return replace(link, taxon=species)
        return link

    def _dominant(self, usages: Sequence[Usage]) -> Taxon | None:
        """The sense that most tables give, unless its plant is the rarer; or far the commonest."""
        taxa = taxa_of(usages)
        if len(taxa) == 1 or self._lineages.covering(taxa) in taxa:
            return None
        votes = Counter(key for key, _ in {(usage.taxon.key, usage.source) for usage in usages})
        seen = {taxon.key: self._backbone.prior(taxon) for taxon in taxa}
        best, *others = sorted(taxa, key=lambda t: (-votes[t.key], -seen[t.key], t.key))
        if all(
            seen[best.key] >= seen[other.key] / 2
            if votes[best.key] > votes[other.key]
            else seen[best.key] > _DOMINANCE * max(seen[other.key], 10)
            for other in others
        ):
            return best
        return None

    def _is_doubtful(self, name: str, taxon: Taxon, usages: Sequence[Usage]) -> bool:
        """English tables span the world: somewhere a plant is called "gold", or "red rose"."""
        sources = {usage.source for usage in usages if self._lineages.contains(taxon, usage.taxon)}
        if len(sources) > 1:
            return False
        *modifiers, head = name_words(name.replace("-", " "))
        if len(modifiers) == 1 and modifiers[0] in derivation.listed_words("describing", "en"):
            return self._is_everyday(head)
        if modifiers and self._is_kind_of(head, taxon):
            return False
        telling = head.removesuffix("s").endswith(derivation.listed_words("telling", "en"))
        seen = self._backbone.prior(taxon)
        if sources <= _UNVETTED:
            return not (telling and seen > _KNOWN)
        if telling or len(name) >= _DISTINCTIVE_LENGTH:
            return False
        return seen < (_KNOWN if modifiers else _WELL_KNOWN)

    def _is_everyday(self, word: str) -> bool:
        return USUAL_SENSES in self._backbone.vernacular_sources(word, "en")

    def _is_kind_of(self, head: str, taxon: Taxon) -> bool:
        """Whether the taxon is related to the everyday plant that ends its name."""
        usual = self._backbone.is_vernacular(head, "en") and self.senses(head, "en")
        if not usual or usual.standing is not Standing.USUAL:
            return False
        kinds = (usual.link.taxon,) if usual.link.taxon else usual.link.candidates
        genera = filter(None, (self._lineages.at_rank(kind, "genus") for kind in kinds))
        return any(self._lineages.share(genus, taxon, "family") for genus in genera)

    def _one_or_genus(self, usages: Sequence[Usage], score: float) -> Link:
        taxa = taxa_of(usages)
        taxon = taxa[0] if len(taxa) == 1 else self._lineages.covering(taxa)
        if not taxon:
            return unlinked(f"The name is used for {len(taxa)} different taxa.", taxa)
        usage = next((usage for usage in usages if usage.taxon.key == taxon.key), None)
        if usage:
            source = self._titles.get(usage.source, usage.source)
            reason = f"“{usage.name}” is listed for {taxon.name} in {source}."
        else:
            score = round(score - 0.15, 2)
            reason = f"All {len(taxa)} taxa that bear the name belong to {taxon.name}."
        return Link(taxon, "vernacular", score, (usage or usages[0]).name, (), (reason,))

    def _derived(self, key: str, name: str, language: str) -> Iterator[Link]:
        """Readings of an unlisted name that follow from a listed one, best first."""
        words = name_words(name)
        for variant in derivation.variants(key, words, language):
            if link := self._listed_link(variant, language):
                yield revised(link, None, 0.9, "The name is a form of a listed one.")
        yield from self._woody(key, language)
        for rank, ending in (("family", "aceae"), ("order", "ales")):
            for stem in derivation.without_head(key, rank, language):
                yield from self._typified(stem, language, rank, ending)
        if len(words) == 1:
            yield from self._borrowed(words[0], language)
            return
        for other in LANGUAGES:
            if other != language and (link := self._listed_link(name, other)):
                yield revised(link, None, 0.9, f"The name is listed in another language ({other}).")

    def _listed_link(self, name: str, language: str) -> Link | None:
        if not self._backbone.is_vernacular(name, language):
            return None
        senses = self._listed(vernacular_key(name, language), name, language)
        return senses.link if senses else None

    def _woody(self, key: str, language: str) -> Iterator[Link]:
        for stem in derivation.without_head(key, "woody", language):
            link = self._listed_link(stem, language)
            if link and link.taxon and derivation.is_woody(genus_name(link.taxon)):
                yield revised(link, None, 0.9, "The name is that of a tree or shrub.")

    def _typified(self, stem: str, language: str, rank: str, ending: str) -> Iterator[Link]:
        """The Birkengewächse are the family that is named after the genus of the Birke."""
        link = self._listed_link(stem, language) or next(self._borrowed(stem, language), None)
        genus = self._lineages.at_rank(link.taxon, "genus") if link and link.taxon else None
        group = self._lineages.at_rank(genus, rank) if genus else None
        if genus and group and group.name.removesuffix(ending).startswith(genus.name[:-2]):
            reason = f"The name is that of the {rank} named after {genus.name}."
            yield Link(group, "vernacular", 0.8, None, (), (reason,))

    def _borrowed(self, word: str, language: str) -> Iterator[Link]:
        """An obscure genus that an inflected word happens to resemble is not its source."""
        for form in filter(self._backbone.is_scientific, derivation.latin_forms(word, language)):
            link = self._scientific.listed(form)
            if not link or not link.taxon or link.taxon.rank in _RANKS_NOT_BORROWED:
                continue
            if link.taxon.rank == "genus" and not (
                link.match == "exact"
                and (word.startswith(form) or self._backbone.prior(link.taxon) > _KNOWN)
            ):
                continue
            reason = f"The word is the scientific name {form.capitalize()}."
            yield revised(link, "vernacular", 0.75, reason)


@cache
def _keys(kind: str, language: str) -> frozenset[str]:
    return frozenset(derivation.listed_keys(kind, language))


def _is_abbreviated(name: str) -> bool:
    """As floras write a species under its genus ("Zitter-P."), or a list its first parts."""
    if name.lower().endswith(("-leaved", "-flowered", "-fruited")):
        return True
    return name.endswith((".", "-")) or (name[-1:].isupper() and name[-2:-1] in (" ", "-"))


def _as_spelt(name: str, usages: Sequence[Usage]) -> Sequence[Usage]:
    """Folding may bring different names under one key; the one spelt like this has first claim."""
    spellings = {usage.name for usage in usages}
    if len(spellings) == 1:
        return usages
    letters = name_letters(name)
    alike = {spelling for spelling in spellings if name_letters(spelling) == letters}
    return [usage for usage in usages if usage.name in alike] or usages
