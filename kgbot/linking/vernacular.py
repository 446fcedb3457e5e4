"""What a vernacular name means by itself, with no document around it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from kgbot.backbone.lookup import Backbone
from kgbot.linking.lineage import Lineages, distinct, is_species
from kgbot.linking.verdicts import revised, unlinked
from kgbot.records import Link, Taxon, Usage
from kgbot.text.folding import modifier_key, name_words, vernacular_key
from kgbot.text.wordlists import word_lists

USUAL_SENSES = "usual-senses"
LANGUAGES = ("de", "en")

# One sense is the usual one if its plant is observed this many times as often as any other's.
_DOMINANCE = 10
# A lone word that one table lists for a plant seen less often than this likely means another.
_FEWEST_OBSERVATIONS = 200

_LISTS = word_lists("kgbot.linking", "vernacular")


class Standing(IntEnum):
    """How firmly the tables know a name."""

    ABBREVIATED = auto()
    UNLISTED = auto()
    LISTED = auto()
    UNSPECIFIC = auto()
    USUAL = auto()


class Senses(NamedTuple):
    """`link` holds where no context says otherwise. `taxa` are all that the name is listed for."""

    key: str
    standing: Standing
    link: Link
    taxa: tuple[Taxon, ...] = ()


def _words(kind: str, language: str) -> list[str]:
    return sorted(_LISTS.get(f"{kind}_{language}", ()), key=lambda word: (-len(word), word))


@cache
def _unspecific(language: str) -> frozenset[str]:
    return frozenset(vernacular_key(word, language) for word in _words("unspecific", language))


@cache
def _heads(kind: str, language: str) -> tuple[str, ...]:
    return tuple(vernacular_key(word, language) for word in _words(kind, language))


class VernacularNames:
    def __init__(self, backbone: Backbone, lineages: Lineages) -> None:
        self._backbone = backbone
        self._lineages = lineages
        self._titles = {source.key: source.title for source in backbone.sources}

    def senses(self, name: str, language: str) -> Senses:
        key = vernacular_key(name, language)
        if _is_abbreviated(name):
            return Senses(key, Standing.ABBREVIATED, unlinked("The name is abbreviated."))
        usages = self._backbone.vernacular(name, language)
        if key in _unspecific(language) and not self._own(usages):
            return Senses(key, Standing.UNSPECIFIC, unlinked("The word names no single taxon."))
        if usages:
            return self._listed(key, name, language, usages)
        for link in self._derived(key, name, language):
            if link.taxon or link.candidates:
                return Senses(key, Standing.LISTED, link, link.candidates or (link.taxon,))
        return Senses(key, Standing.UNLISTED, unlinked("No name table has this name."))

    def _own(self, usages: Sequence[Usage]) -> list[Usage]:
        return [usage for usage in usages if usage.source in self._backbone.own_sources]

    def _listed(self, key: str, name: str, language: str, usages: Sequence[Usage]) -> Senses:
        taxa = distinct(usage.taxon for usage in usages)
        if own := self._own(usages):
            deciding = [usage for usage in own if usage.source == own[0].source]
        else:
            deciding = [usage for usage in usages if usage.source == USUAL_SENSES]
        if deciding:
            return Senses(
                key, Standing.USUAL, self._one_or_genus(_as_spelt(name, deciding), 0.9), taxa
            )
        return Senses(key, Standing.LISTED, self._likeliest(name, _as_spelt(name, usages)), taxa)

    def _likeliest(self, name: str, usages: Sequence[Usage]) -> Link:
        taxa = distinct(usage.taxon for usage in usages)
        if len(taxa) > 1 and (usual := self._dominant(usages, taxa)):
            link = self._one_or_genus([usage for usage in usages if usage.taxon == usual], 0.75)
            return revised(link, None, 1, f"Of its {len(taxa)} senses this is much the commonest.")
        link = self._one_or_genus(usages, 0.85)
        if link.taxon and self._is_doubtful(name, link.taxon, usages):
            return unlinked("The word is listed only for a little-known plant.", taxa)
        return link

    def _dominant(self, usages: Sequence[Usage], taxa: Sequence[Taxon]) -> Taxon | None:
        """The sense that most tables give, if its plant is not much the rarer, or far the commoner."""
        if self._lineages.covering(taxa) in taxa:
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
        return (
            len(name) < 9
            and name.isalpha()
            and is_species(taxon)
            and len({usage.source for usage in usages}) == 1
            and self._backbone.prior(taxon) < _FEWEST_OBSERVATIONS
        )

    def _one_or_genus(self, usages: Sequence[Usage], score: float) -> Link:
        taxa = distinct(usage.taxon for usage in usages)
        taxon = taxa[0] if len(taxa) == 1 else self._lineages.covering(taxa)
        if not taxon:
            return unlinked(f"The name is used for {len(taxa)} different taxa.", taxa)
        usage = next((usage for usage in usages if usage.taxon == taxon), None)
        if usage:
            source = self._titles.get(usage.source, usage.source)
            reason = f"“{usage.name}” is listed for {taxon.name} in {source}."
        else:
            score -= 0.15
            reason = f"All {len(taxa)} taxa that bear the name belong to {taxon.name}."
        return Link(taxon, "vernacular", round(score, 2), (usage or usages[0]).name, (), (reason,))

    def _derived(self, key: str, name: str, language: str) -> Iterator[Link]:
        """Readings of an unlisted name that follow from a listed one.

        The head of a compound is no such reading: an Alpenrose is no rose.
        """
        words = name_words(name)
        for variant in (
            *_other_common(words, language),
            *_other_heads(key, language),
            *_without_head(key, "redundant", language),
        ):
            if link := self._listed_link(variant, language):
                yield revised(link, None, 0.9, "The name is a form of a listed one.")
        for rank, ending in (("family", "aceae"), ("order", "ales")):
            for stem in _without_head(key, rank, language):
                yield from self._typified(stem, language, rank, ending)
        if len(words) == 1:
            yield from self._loans(words[0], language)
        elif words:
            yield from self._in_other_language(name, language)

    def _listed_link(self, name: str, language: str) -> Link | None:
        key = vernacular_key(name, language)
        usages = self._backbone.vernacular(name, language)
        if not usages or key in _unspecific(language):
            return None
        return self._listed(key, name, language, usages).link

    def _typified(self, stem: str, language: str, rank: str, ending: str) -> Iterator[Link]:
        """ "Birkengewächse" is the family that is named after the genus of the Birke."""
        link = self._listed_link(stem, language) or next(self._loans(stem, language), None)
        genus = link and link.taxon and self._lineages.at_rank(link.taxon, "genus")
        group = genus and self._lineages.at_rank(genus, rank)
        if genus and group and group.name.removesuffix(ending).startswith(genus.name[:-2]):
            reason = f"The name is that of the {rank} named after {genus.name}."
            yield Link(group, "vernacular", 0.8, None, (), (reason,))

    def _loans(self, word: str, language: str) -> Iterator[Link]:
        """Scientific names used as everyday words: "Magnolien", "Ranunculaceen", "ruellias"."""
        endings = [rule.split("/") for rule in _words("loans", language)]
        forms = [word, *(word[: -len(own)] + latin for own, latin in endings if word.endswith(own))]
        if language == "de":
            forms += [form.replace("k", "c").replace("z", "c") for form in forms]
        for form in dict.fromkeys(form for form in forms if len(form) > 4):
            for usage in self._backbone.scientific(form)[:1]:
                if usage.status == "accepted" or usage.taxon.rank != "genus":
                    reason = f"The word is the scientific name {usage.name}."
                    yield Link(usage.taxon, "vernacular", 0.75, None, (), (reason,))

    def _in_other_language(self, name: str, language: str) -> Iterator[Link]:
        for other in LANGUAGES:
            if other != language and (link := self._listed_link(name, other)):
                yield revised(link, None, 0.9, f"The name is listed in another language ({other}).")


def _is_abbreviated(name: str) -> bool:
    """As floras write a species under its genus: "Zitter-P.", "Gemeine K."."""
    return name.endswith((".", "-")) or (name[-1:].isupper() and name[-2:-1] in (" ", "-"))


def _as_spelt(name: str, usages: Sequence[Usage]) -> Sequence[Usage]:
    """Folding may bring different names under one key; the one spelt like this has first claim."""
    if len(usages) == 1:
        return usages
    letters = "".join(name_words(name))
    return [usage for usage in usages if "".join(name_words(usage.name)) == letters] or usages


def _other_common(words: Sequence[str], language: str) -> list[str]:
    common = _words("common", language)
    if len(words) < 2 or modifier_key(words[0], language) not in _common_keys(language):
        return []
    rest = " ".join(words[1:])
    ending = "e" if language == "de" else ""
    return [*(f"{word}{ending} {rest}" for word in common), rest]


@cache
def _common_keys(language: str) -> frozenset[str]:
    ending = "e" if language == "de" else ""
    return frozenset(modifier_key(word + ending, language) for word in _words("common", language))


@cache
def _equal_heads(language: str) -> dict[str, list[str]]:
    groups = (group.split("/") for group in _words("equal", language))
    return {
        vernacular_key(head, language): [other for other in group if other != head]
        for group in groups
        for head in group
    }


def _other_heads(key: str, language: str) -> list[str]:
    heads = _equal_heads(language)
    if not key.endswith(tuple(heads)):
        return []
    return [
        key[: -len(head)] + other for head in heads if key.endswith(head) for other in heads[head]
    ]


def _without_head(key: str, kind: str, language: str) -> list[str]:
    heads = _heads(kind, language)
    return [key[: -len(head)] for head in heads if key.endswith(head) and len(key) > len(head) + 2]
