"""Scientific names, from the backbone and from the shape of Latin words."""

from collections.abc import Sequence
from functools import cache

from kgbot.backbone.lookup import Backbone
from kgbot.backbone.roles import Role
from kgbot.names import shapes
from kgbot.names.parser import REACH, read_name
from kgbot.names.ranks import rank_ending
from kgbot.names.scientific import scientific_key
from kgbot.training.distant.words import Hit, Word, lexicon, text_at
from kgbot.training.sentences import OUTSIDE

SPECIES, GENUS = "lat_species", "lat_genus"

_LATIN = lexicon("latin")


def uninomial_label(name: str) -> str:
    """The codes of nomenclature fix the ending of each rank above the genus."""
    return rank_ending(scientific_key(name), rare=True)[1] or GENUS


@cache
def looks_latin(word: str) -> bool:
    """Whatever its case and stress accents."""
    return shapes.looks_latin(scientific_key(word))


@cache
def could_be_epithet(word: str) -> bool:
    key = scientific_key(word)
    plain = len(key) > 2 and key.isascii() and key.isalpha()
    return plain and shapes.shape(key) in "ew" and key not in _LATIN["no_epithets"]


def infraspecific_stop(words: Sequence[Word], first: int, stop: int) -> int:
    """Where a species' name ends once its lower ranks, and the authors between, are taken in."""
    following = words[first : first + REACH]
    texts, glued = [word.text for word in following], [word.glued for word in following]
    reading = read_name(texts, glued, stop - first, len(texts), "en")
    return max(stop, first + reading.length) if reading else stop


class ScientificNames:
    """Finds names in one text, and remembers its genera for the abbreviations that follow."""

    def __init__(self, backbone: Backbone, botanical: bool) -> None:
        self._backbone = backbone
        self._botanical = botanical
        self._listed = cache(backbone.is_scientific)
        self._genera_with = cache(backbone.genera_with)
        self._genera_seen: set[str] = set()

    def match(self, words: Sequence[Word], at: int) -> Hit | None:
        head = words[at].text
        if not (head[0].isupper() and head.isalpha()):
            return None
        if len(head) <= 2:
            hit = self._abbreviated(words, at) if text_at(words, at + 1) == "." else None
        else:
            hit = self._binomial(words, at) or self._uninomial(words, at)
            if hit and hit.label in (SPECIES, GENUS):
                self._genera_seen.add(scientific_key(head))
        if hit and hit.label == SPECIES:
            return self._extended(words, hit)
        return hit

    def _epithet(self, words: Sequence[Word], at: int) -> tuple[int, str]:
        """The word here, or after a hybrid sign here, if it could be an epithet."""
        at += text_at(words, at) in ("×", "x")
        word = text_at(words, at)
        return at, word if could_be_epithet(word) else ""

    def _abbreviated(self, words: Sequence[Word], at: int) -> Hit | None:
        last, epithet = self._epithet(words, at + 2)
        if not epithet or (words[at].glued and text_at(words, at - 1) == "."):
            return None
        initial = words[at].text.lower()
        genera = {g for g in self._genera_with(epithet) if g.startswith(initial)}
        if not genera.isdisjoint(self._genera_seen) and (epithet.islower() or looks_latin(epithet)):
            return Hit(at, last + 1, SPECIES, epithet.islower() or not self._listed(epithet))
        if not looks_latin(epithet) or not self._botanical:
            return None
        if epithet.islower():
            return Hit(at, last + 1, SPECIES, bool(self._genera_with(epithet)))
        return Hit(at, last + 1, None, sure=False) if self._genera_with(epithet) else None

    def _binomial(self, words: Sequence[Word], at: int) -> Hit | None:
        genus = words[at].text
        last, epithet = self._epithet(words, at + 1)
        if text_at(words, last)[:1].isalpha() and self._listed(f"{genus} {words[last].text}"):
            return Hit(at, last + 1, SPECIES)
        verdict = self._unlisted_binomial(genus, epithet) if epithet else None
        return Hit(at, last + 1, *verdict) if verdict else None

    def _unlisted_binomial(self, genus: str, epithet: str) -> tuple[str | None, bool] | None:
        """The label of two words that no table has together, and whether that is sure."""
        known, key = bool(self._genera_with(epithet)), scientific_key(genus)
        if not looks_latin(epithet):
            return (None, False) if known and epithet.islower() and self._listed(genus) else None
        if key in _LATIN["no_genera"]:
            return None
        foreign = self._backbone.foreign(genus)
        if self._listed(genus) and uninomial_label(genus) == GENUS:
            if not epithet.islower():
                return SPECIES if known else None, False
            return SPECIES, known and not foreign and key not in _LATIN["doubtful_genera"]
        if not epithet.islower():
            return None
        if foreign:
            return OUTSIDE, True
        genus_like = looks_latin(genus) or (known and len(genus) > 6)
        return (None, False) if genus_like and self._botanical else None

    def _uninomial(self, words: Sequence[Word], at: int) -> Hit | None:
        name = words[at].text
        key, label = scientific_key(name), uninomial_label(name)
        if key in _LATIN["no_genera"]:
            return None
        if not self._listed(name):
            if label == GENUS or len(key) < 7 or self._after_foreign_genus(key):
                return None
            if not self._botanical or key.endswith("idae"):
                return None
            sure = key.endswith(tuple(_LATIN["botanical_endings"]))
            return Hit(at, at + 1, label if sure else None, sure)
        if key in _LATIN["doubtful_genera"] or len(key) < 4:
            return Hit(at, at + 1, None, sure=False) if self._botanical else None
        genus = self._backbone.word_roles(name, "la") & (Role.GENUS | Role.FOREIGN_GENUS)
        if label == GENUS:
            return Hit(at, at + 1, label, genus == Role.GENUS and self._botanical)
        sure = not genus or key.endswith(tuple(_LATIN["botanical_endings"]))
        return Hit(at, at + 1, label, sure)

    def _after_foreign_genus(self, key: str) -> bool:
        """Bacterial families end in -aceae too. Like animals', they are named after a genus."""
        stem = key.removesuffix(rank_ending(key, rare=True)[0])
        genera = [stem, stem.removesuffix("i"), *(stem + end for end in _LATIN["genus_endings"])]
        return any(map(self._backbone.foreign, genera)) and not any(map(self._listed, genera))

    def _extended(self, words: Sequence[Word], hit: Hit) -> Hit:
        """Take in what lies below the species. Without a rank marker, that is a guess."""
        stop = infraspecific_stop(words, hit.first, hit.stop)
        third = text_at(words, stop)
        if stop == hit.stop and third.islower() and self._epithet(words, stop) == (stop, third):
            if self._listed(" ".join(word.text for word in words[hit.first : stop + 1])):
                return hit._replace(stop=stop + 1)
            if looks_latin(third) and self._genera_with(third):
                return hit._replace(stop=stop + 1, sure=False)
        return hit._replace(stop=stop)
