"""What a place name says about itself: its base form, its kind and its specific part."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from kgbot.extract.places.terms import kinds_of, small_words

_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_DOUBLED = re.compile(r"(.)(?=\1)")
_SHORTEST_STEM = 3


class Name(NamedTuple):
    """`stated` tells a kind that is a word of the name from one that an ending only suggests.

    `specific` is what is left without a generic term that translations swap or drop.
    """

    base: str
    kind: str | None = None
    stated: bool = False
    specific: str | None = None

    @property
    def telling(self) -> bool:
        """Whether it ends in a term that few but real mountains, glaciers and the like end in."""
        return self.base.lower().endswith(tuple(small_words("telling_endings")))

    @property
    def core(self) -> str | None:
        """The same for all translations and spellings of a name with a generic term."""
        return core_key(self.kind, self.specific) if self.kind and self.specific else None


def name_key(name: str) -> str:
    """The same for spellings that differ in case, accents, spaces and hyphens.

    >>> name_key("Sankt-Niklaus") == name_key("St. Niklaus")
    True
    """
    key = name.casefold()
    if not key.isascii():
        key = _ACCENT.sub("", unicodedata.normalize("NFKD", key)).replace("æ", "ae")
    if key.isalpha():
        return key
    words, saints = _WORD.findall(key), small_words("saints")
    return "".join(["st" if word in saints else word for word in words])


def core_key(kind: str, specific: str) -> str:
    """A looser key, safe within one kind: Theodul and Théodule, Görner and Goerner."""
    key = name_key(specific)
    for old, new in (("ae", "a"), ("oe", "o"), ("ue", "u"), ("th", "t"), ("y", "i"), ("c", "k")):
        key = key.replace(old, new)
    key = _DOUBLED.sub("", key.replace("th", "t").replace("tz", "z"))  # Rothhorn, Schweitz
    return f"{kind}:{key.removesuffix('e')}"


@lru_cache(maxsize=20_000)
def read_name(name: str) -> Name:
    """
    >>> read_name("Gornergrates")[:2]
    ('Gornergrat', 'mountain')
    >>> read_name("glacier de Gorner").core == read_name("Görnergletscher").core
    True
    """
    words = _WORD.findall(name)
    if not words:
        return Name(name)
    if len(words) > 1 and (
        found := _with_term_after(name, words) or _with_term_before(name, words)
    ):
        return found
    return _with_ending(name, words[-1]) or Name(name)


def generic_term(word: str) -> str | None:
    """The base form of a word that is a generic term and no more: "Tales" gives "tal"."""
    return term_forms().get(word.lower())


def has_place_ending(word: str) -> bool:
    return word[_SHORTEST_STEM:].lower().endswith(_endings())


def _with_term_after(name: str, words: list[str]) -> Name | None:
    term = generic_term(words[-1])
    if not term:
        return None
    last, head = words[-1], name[: name.rindex(words[-1])]
    base = head + (last if last.lower() == term else term.capitalize())
    if kind := kinds_of("after").get(term):
        return Name(base, kind, True, head.rstrip(" -"))
    return Name(base, kinds_of("own_after")[term], True)


def _with_term_before(name: str, words: list[str]) -> Name | None:
    term = words[0].lower()
    if kind := kinds_of("before").get(term):
        specific, connectors = words[1:], small_words("connectors")
        while len(specific) > 1 and specific[0].lower() in connectors:
            del specific[0]
        return Name(name, kind, True, " ".join(specific))
    kind = kinds_of("own_before").get(term)
    return Name(name, kind, True) if kind else None


def _with_ending(name: str, last: str) -> Name | None:
    endings, word = _ending_forms(), last.lower()
    for cut in range(max(_SHORTEST_STEM, len(word) - 12), len(word) - 2):
        if ending := endings.get(word[cut:]):
            stem = name[: name.rindex(last) + cut]
            base = stem + (ending.upper() if last.isupper() else ending)
            if kind := kinds_of("endings").get(ending):
                return Name(base, kind, False, stem.rstrip("-"))
            return Name(base, kinds_of("own_endings")[ending])
    return None


@cache
def _endings() -> tuple[str, ...]:
    return tuple(_ending_forms())


@cache
def _ending_forms() -> dict[str, str]:
    return _inflected(kinds_of("endings", "own_endings"))


@cache
def term_forms() -> dict[str, str]:
    terms = kinds_of("after", "own_after")
    german = terms.keys() & kinds_of("endings", "own_endings").keys()
    return _inflected({term: terms[term] for term in german}) | {term: term for term in terms}


def _inflected(terms: dict[str, str]) -> dict[str, str]:
    forms = {term + ending: term for ending in ("e", "es", "s", "") for term in terms}
    plurals = dict(pair.split(":") for pair in small_words("plurals"))
    return forms | {form: term for form, term in plurals.items() if term in terms}
