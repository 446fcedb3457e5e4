"""The inflection and old spellings of vernacular names, and the key that all forms of one share.

Keys are for comparing, not for reading. Stemmers for prose cut too much for plant names (they
take Buche to Buch and Reise to Reis), so inflection is folded by the narrower rules here.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress, count
from operator import ne

from kgbot.names.scientific import latin_letters
from kgbot.text.folding import clean, is_clean, name_words, without_accents, without_punctuation
from kgbot.text.wordlists import data_table

_LISTS = data_table("kgbot.names", "vernacular")
_NO_LETTER = re.compile("[^a-zC \n]+")
# Endings, and an "e" that may not be spoken.
_SILENT = re.compile(r"e[mnrs]{0,2}+(?= )|s(?= )|n(?<=ln)(?= )|e(?<=[a-zC]{3}e)")
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_SHORTEST_SKELETON = 4


@lru_cache(maxsize=1 << 15)
def vernacular_key(name: str, language: str) -> str:
    """One key for a name's inflected forms and its closed, hyphenated and spaced spellings.

    >>> vernacular_key("Gelben Enzians", "de") == vernacular_key("Gelber Enzian", "de")
    True
    """
    return _noun(language)(_spelling(_closed_up(name_words(name), language), language))


def vernacular_keys(names: Sequence[str], language: str) -> list[str]:
    """`vernacular_key` for many names, which are cleaned and respelt as one string."""
    if not names:
        return []
    plain = [name for name in names if name.isascii() and "\0" not in name]
    cleaned = " ".join(name_words(" \0 ".join(plain))).split("\0")
    words = dict(zip(plain, map(str.split, cleaned), strict=False))
    closed = [_closed_up(words.pop(name, []) or name_words(name), language) for name in names]
    return list(map(_noun(language), _spelling("\n".join(closed), language).split("\n")))


def _closed_up(words: list[str], language: str) -> str:
    """A name as one word, with the inflections within it taken off."""
    if language in _AGREEING:
        return "".join(map(_inflected(language), words))
    if language == "de":
        words[:-1] = map(_german_adjective, words[:-1])
    elif language == "en" and "of" in words[1:]:
        head = words.index("of", 1) - 1
        words[head] = _english_noun(words[head])
    return "".join(words)


def _noun(language: str) -> Callable[[str], str]:
    """The function that takes the last inflection off a closed-up name."""
    return str if language in _AGREEING else _inflected(language)


def word_key(word: str, language: str) -> str:
    """The key of one word, taken as a noun."""
    return vernacular_key(word, language)


def modifier_key(word: str, language: str) -> str:
    """The key of a word that stands before a name's last one, such as an adjective."""
    if language != "de":
        return word_key(word, language)
    return _spelling(_german_adjective("".join(name_words(word))), language)


def word_keys(words: Sequence[str], language: str) -> tuple[list[str], list[str], list[str]]:
    """Each word's scientific key, word key and modifier key.

    The words are folded as one string, which is three times as fast as one by one.
    """
    if not words:
        return [], [], []
    cleaned = [w if (w.isascii() and w.isalpha()) or is_clean(w) else clean(w) for w in words]
    text = without_punctuation("\n".join(cleaned).replace(" ", ""))
    plain = without_accents(text.casefold())
    spelt = _spelling(plain, language).split("\n")
    nouns = modifiers = list(map(_inflected(language), spelt))
    if language == "de":
        whole = plain.split("\n")
        stems = list(map(_german_adjective, whole))
        inflected = list(compress(count(), map(ne, stems, whole)))
        modifiers, respelt = spelt, _spelling("\n".join([stems[at] for at in inflected]), language)
        for at, stem in zip(inflected, respelt.split("\n"), strict=False):
            modifiers[at] = stem
    return latin_letters(text).split("\n"), nouns, modifiers


def vernacular_prefix(typed: str, language: str) -> str:
    """The start that the keys of all names share which begin with `typed`."""
    return vernacular_key(typed + "q", language)[:-1]


def spelling_skeletons(names: Sequence[str]) -> list[str]:
    """What the spellings that a name has had since 1500 share, in any language.

    Unrelated words share a skeleton now and then, so it only suggests. One that is too short to
    suggest anything is empty.

    >>> spelling_skeletons(["Wegtritt", "Wägtrit", "Rose"])
    ['uegtrit', 'uegtrit', '']
    """
    text = unicodedata.normalize("NFD", " \n".join([*names, ""]).casefold())
    for old, new in _LISTS["skeleton"]["marked_letters"]:
        text = text.replace(old, new)
    text = _NO_LETTER.sub("", text)
    for old, new in _LISTS["skeleton"]["letters"]:
        text = text.replace(old, new)
    text = _DOUBLED.sub("", _SILENT.sub("", text).replace(" ", ""))
    return [key if len(key) >= _SHORTEST_SKELETON else "" for key in text.split("\n")[:-1]]


def is_uninflected(name: str, language: str) -> bool:
    """Whether the name's last word is in the form that a dictionary lists."""
    noun = re.split("[ -]", name)[-1].lower()
    if noun.endswith(_listed("singular", language)):
        return True
    if language == "en":
        return not noun.endswith("s")
    return word_key(noun, language) == vernacular_prefix(noun, language)


def is_obsolete(name: str, language: str) -> bool:
    """Whether the name has a spelling that today's language lacks, as in "Salbey"."""
    return any(re.search(pattern, name) for pattern in _listed("obsolete", language))


def in_todays_spelling(name: str, language: str) -> str:
    """Only what the last spelling reform changed: "Haselnuß" becomes "Haselnuss"."""
    for pattern in _listed("double_s", language):
        name = re.sub(f"({pattern})ß", r"\1ss", name)
    return name


def _listed(kind: str, language: str) -> tuple[str, ...]:
    return tuple(_LISTS.get(language, {}).get(kind, "").split())


class _Spelling:
    """Replacements that bring old and variant spellings together."""

    def __init__(self, language: str) -> None:
        self._pairs: list[list[str]] = _LISTS[language]["spellings"]
        self._needed = re.compile("|".join(old for old, _ in self._pairs)).search

    def fold(self, word: str) -> str:
        if self._needed(word):
            for old, new in self._pairs:
                if old in word:
                    word = word.replace(old, new)
        return word


_SPELLINGS = {language: _Spelling(language).fold for language in ("de", "en")}


def _spelling(word: str, language: str) -> str:
    return _SPELLINGS[language](word) if language in _SPELLINGS else word


class _Endings:
    """Listed nouns, found at the end of a compound in any of their forms."""

    def __init__(self, base_forms: dict[str, str]) -> None:
        self._base_forms = base_forms
        self._by_last_letters: dict[str, tuple[str, ...]] = {}
        for form in sorted(base_forms, key=len, reverse=True):
            self._by_last_letters[form[-3:]] = (*self._by_last_letters.get(form[-3:], ()), form)

    def base_form(self, word: str) -> str | None:
        if not word.endswith(forms := self._by_last_letters.get(word[-3:], ())):
            return None
        form = next(filter(word.endswith, forms))
        return word[: -len(form)] + self._base_forms[form]


def _irregular_forms(language: str) -> dict[str, str]:
    nouns = map(str.split, _LISTS[language]["irregular"].splitlines())
    return {form: forms[0] for forms in nouns for form in forms}


def _german_forms() -> dict[str, str]:
    lists = _LISTS["de"]
    forms: dict[str, str] = {}
    for kind, endings in (
        ("strong_nouns", ("", "s", "es", "e", "en", "er", "ern")),
        ("closed_nouns", ("", "es")),
    ):
        forms |= {noun + ending: noun for noun in lists[kind].split() for ending in endings}
    forms |= _irregular_forms("de")
    fold = _SPELLINGS["de"]
    return {fold(name_words(form)[0]): fold(name_words(noun)[0]) for form, noun in forms.items()}


_GERMAN_NOUNS = _Endings(_german_forms())
_GERMAN_LEADING = frozenset(name_words(_LISTS["de"]["leading_nouns"]))
_ENGLISH_NOUNS = _Endings(_irregular_forms("en"))
# The last letters of all that `_english_noun` changes, besides an -s.
_ENGLISH_ENDS = {"he", "oe", "ie", *(form[-2:] for form in _irregular_forms("en"))}
_ITALIAN_ENDING = re.compile(r"(?<=...)h?i?[aeio]$")


def _german_noun(word: str) -> str:
    if base := _GERMAN_NOUNS.base_form(word):
        return base
    if len(word) > 4 and word[-1] == "s" and word[-2] not in "siu":
        word = word[:-1]
    return word[:-1] if len(word) > 4 and word.endswith(("en", "eln", "ern")) else word


def _german_adjective(word: str) -> str:
    if "e" not in word[-2:] or word in _GERMAN_LEADING:
        return word
    stem = word[:-1] if word[-1] == "e" else word[:-2] if word[-1] in "mnrs" else word
    if len(stem) < 3:
        return word
    return "echt" if stem == "acht" else stem


def _english_noun(word: str) -> str:
    if word[-1:] != "s" and word[-2:] not in _ENGLISH_ENDS:
        return word
    if base := _ENGLISH_NOUNS.base_form(word):
        return base
    if word.endswith(("sses", "shes", "xes", "uses", "ises")):
        return word[:-2]
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "siu":
        word = word[:-1]
    # The plural does not show whether its singular is "orache" or "larch", "sloe" or "tomato".
    if word.endswith(("che", "oe")):
        return word[:-1]
    return word[:-2] + "y" if word.endswith("ie") else word


def _french_word(word: str) -> str:
    return word[:-1] if len(word) > 3 and word[-1] in "sx" else word


def _italian_word(word: str) -> str:
    return _ITALIAN_ENDING.sub("", word)


_AGREEING = ("fr", "it")
_INFLECTIONS = {"de": _german_noun, "en": _english_noun, "fr": _french_word, "it": _italian_word}


def _inflected(language: str) -> Callable[[str], str]:
    return _INFLECTIONS.get(language, str)
