"""Today's letters for those of old print and of OCR, and words reduced to their bare letters."""

import re
import unicodedata
from functools import lru_cache

# The soft hyphen, spaces and joiners of no width, and the marks of writing direction.
INVISIBLE = (
    "\xad\u200b\u200c\u200d\u2060\ufeff"
    "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
_LIGATURES = {
    "æ": "ae",
    "Æ": "Ae",
    "ǣ": "ae",
    "ǽ": "ae",
    "œ": "oe",
    "Œ": "Oe",
    "ſ": "s",
    "ꝛ": "r",
    "ﬀ": "ff",
    "ﬁ": "fi",
    "ﬂ": "fl",
    "ﬃ": "ffi",
    "ﬄ": "ffl",
    "ﬅ": "st",
    "ﬆ": "st",
    "ı": "i",
}
_READABLE = str.maketrans(
    {
        **_LIGATURES,
        **dict.fromkeys(INVISIBLE),
        **dict.fromkeys("‐‑⸗", "-"),
        "\u0364": "\u0308",
    }
)
# Cyrillic and Greek letters, and the Latin ones that they pass for.
_LOOK_ALIKE = str.maketrans(
    "аеорсухіјѕԁАВЕКМНОРСТХІЈЅοινΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aeopcyxijsdABEKMHOPCTXIJSoivABEZHIKMNOPTYX"
)
_UNREADABLE = re.compile(f"[{''.join(map(chr, _READABLE))}]")
_BROKEN_WORD = re.compile(r"([-‐‑⸗¬=\xad])(?<=[^\s\d].)[ \t]*[\r\n\f]\s*(?=(\w))")
_IN_CAPITALS = re.compile(r"[ÆŒ](?![a-zß-ÿ])")
_GREEK_OR_CYRILLIC = re.compile(r"[\u0370-\u052f]")
_WORD_WITH_LATIN = re.compile(r"\b(?=\w*?[A-Za-z])\w+")
# Text of these letters needs no cleaning, apart from its spaces.
is_clean = re.compile(r"[ -~ÄÖÜäöüßéèàç×]*").fullmatch
_LONGEST_NAME = 100
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_PUNCTUATION = re.compile(r"[-–—'’‘ʼ`´.,\"„“”()_*\ud800-\udfff]")


def clean(text: str) -> str:
    """The text as it would be typed today, on one line. Case and umlauts stay.

    >>> clean("Cratægus mono-\\ngyna"), clean("Gaͤnſe⸗Diſtel")
    ('Crataegus monogyna', 'Gänse-Distel')
    """
    if not text.isprintable():
        text = _BROKEN_WORD.sub(_join_lines, text)
    if not (text.isascii() or is_clean(text)):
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


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def name_words(name: str) -> list[str]:
    """Lower-case words without accents and punctuation; hyphenated words are closed up."""
    return _bare_name(name).split() if len(name) < _LONGEST_NAME else _bare(name).split()


@lru_cache(maxsize=1 << 16)
def name_letters(name: str) -> str:
    """The `name_words` as one."""
    return "".join(name_words(name))


def _bare(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text.lower() if text.isalpha() else _PUNCTUATION.sub("", text.lower())
    return _PUNCTUATION.sub("", without_accents(clean(text).casefold()))


_bare_name = lru_cache(maxsize=1 << 16)(_bare)


def without_punctuation(text: str) -> str:
    return _PUNCTUATION.sub("", text)
