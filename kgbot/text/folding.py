"""Spelling folding: the keys under which differently written forms of one name meet.

Keys are for comparing, not for reading. Stemmers for prose cut too much for plant names (they
take Buche to Buch and Reise to Reis), so inflection is folded by the narrower rules here.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

from kgbot.text.wordlists import data_table

# Compiled tables record this, and are compiled again when it differs.
KEY_VERSION = 1

_LISTS = data_table("kgbot.text", "folding")

_READABLE = str.maketrans(
    {
        **_LISTS["letters"]["ligatures"],
        **dict.fromkeys("\xad\u200b\u200c\u200d\u2060\ufeff"),
        **dict.fromkeys("‐‑⸗", "-"),
        "\u0364": "\u0308",
    }
)
_LOOK_ALIKE = str.maketrans(_LISTS["letters"]["look_alike"], _LISTS["letters"]["look_like"])
_UNREADABLE = re.compile(f"[{''.join(map(chr, _READABLE))}]")
_BROKEN_WORD = re.compile(r"([-‐‑⸗¬=\xad])(?<=[^\s\d].)[ \t]*[\r\n\f]\s*(?=(\w))")
_IN_CAPITALS = re.compile(r"[ÆŒ](?![a-zß-ÿ])")
_GREEK_OR_CYRILLIC = re.compile(r"[\u0370-\u052f]")
_WORD_WITH_LATIN = re.compile(r"\b(?=\w*?[A-Za-z])\w+")
_PLAIN = re.compile(r"[ -~ÄÖÜäöüßéèàç×]*").fullmatch
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_NO_PART_OF_KEY = re.compile(r"[-–—'’‘ʼ`´.,\"„“”()_*\ud800-\udfff]")
_INFRASPECIFIC = frozenset(_LISTS["scientific"]["infraspecific_markers"].split())


def clean(text: str) -> str:
    """The text as it would be typed today, on one line. Case and umlauts stay.

    >>> clean("Cratægus mono-\\ngyna"), clean("Gaͤnſe⸗Diſtel")
    ('Crataegus monogyna', 'Gänse-Distel')
    """
    if not text.isprintable():
        text = _BROKEN_WORD.sub(_join_lines, text)
    if not (text.isascii() or _PLAIN(text)):
        if "Æ" in text or "Œ" in text:
            text = _IN_CAPITALS.sub(lambda letter: _readable(letter).upper(), text)
        text = unicodedata.normalize("NFC", _UNREADABLE.sub(_readable, text))
        if _GREEK_OR_CYRILLIC.search(text):
            text = _WORD_WITH_LATIN.sub(lambda word: word[0].translate(_LOOK_ALIKE), text)
    return " ".join(text.split())


def with_line_feeds(text: str) -> str:
    """In a text without line feeds, carriage returns end the lines."""
    return text if "\n" in text else text.replace("\r", "\n")


def _readable(letter: re.Match[str]) -> str:
    return letter[0].translate(_READABLE)


def _join_lines(hyphen: re.Match[str]) -> str:
    """Before a capital the hyphen is the word's own, as in "Stiel-Eiche"."""
    in_capitals = hyphen.string[hyphen.start() - 1].isupper()
    return "-" if hyphen[2].isupper() and not in_capitals and hyphen[1] != "\xad" else ""


def _without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def _latin_letters(text: str) -> str:
    """The botanical code spells out umlauts, and drops other accents."""
    text = text.casefold().replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
    return _without_accents(text)


def scientific_key(name: str) -> str:
    """Lower-case words without accents, hyphens, infraspecific markers or a named hybrid's sign.

    >>> scientific_key("Mentha ×piperita"), scientific_key("Beta vulgaris ssp. maritima")
    ('mentha piperita', 'beta vulgaris maritima')
    """
    genus, space, epithet = name.partition(" ")
    if name.isascii() and genus.isalpha() and len(genus) > 1 and (epithet.isalpha() or not space):
        return name.lower()
    text = _latin_letters(clean(name)).replace("×", " x ").replace("✕", " x ")
    words: list[str] = []
    for word in _NO_PART_OF_KEY.sub("", text.replace(".", " ")).split():
        # After the epithet the sign joins two parents, whose genus need not be repeated.
        repeated = words[-1:] == ["x"] and word in (words[0], words[0][0])
        if not repeated and word not in (_INFRASPECIFIC if len(words) > 1 else ("x", "+")):
            words.append(word)
    return " ".join(words)


@lru_cache(maxsize=1 << 12)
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
    """What takes the last inflection off a closed-up name."""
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
    cleaned = [w if (w.isascii() and w.isalpha()) or _PLAIN(w) else clean(w) for w in words]
    text = _NO_PART_OF_KEY.sub("", "\n".join(cleaned).replace(" ", ""))
    plain = _without_accents(text.casefold())
    spelt = _spelling(plain, language).split("\n")
    nouns = modifiers = list(map(_inflected(language), spelt))
    if language == "de":
        stems = "\n".join(map(_german_adjective, plain.split("\n")))
        modifiers = _spelling(stems, language).split("\n")
    return _latin_letters(text).split("\n"), nouns, modifiers


def vernacular_prefix(typed: str, language: str) -> str:
    """What the keys start with of names that start as typed."""
    return vernacular_key(typed + "q", language)[:-1]


def name_words(name: str) -> list[str]:
    """Lower-case words without accents and punctuation; hyphenated words are closed up."""
    if name.isascii() and name.isalpha():
        return [name.lower()]
    is_plain = name.isascii() and name.isprintable()
    letters = name.lower() if is_plain else _without_accents(clean(name).casefold())
    return _NO_PART_OF_KEY.sub("", letters).split()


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
        self._by_last_letters: dict[str, list[tuple[str, str]]] = {}
        for form in sorted(base_forms, key=len, reverse=True):
            self._by_last_letters.setdefault(form[-3:], []).append((form, base_forms[form]))

    def base_form(self, word: str) -> str | None:
        for form, base in self._by_last_letters.get(word[-3:], ()):
            if word.endswith(form):
                return word[: -len(form)] + base
        return None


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
