"""Words reduced so that their old and new spellings, and their inflections, meet."""

import re
from collections.abc import Sequence

from kgbot.text.folding import without_accents

LANGUAGES = ("en", "de", "fr")

_OLD_GERMAN = (
    *(("ß", "s"), ("th", "t"), ("dt", "t"), ("ck", "k"), ("tz", "z"), ("y", "i"), ("ie", "i")),
    *(("ä", "e"), ("ph", "f"), ("\nvn", "\nun"), ("mb\n", "m\n")),
)
_HARD_C = re.compile("(?<!s)c(?![hei])")
_SILENT = re.compile(r"(?<=[aeiouöü])h(?=[lmnrt])|(?<=([a-z]))\1")
_ENDINGS = {
    "en": re.compile("(?<=...)(?:ings?|eth|ed|ies|es|(?<!s)s|e|y)$"),
    "de": re.compile("(?<=...)(?:ern|e[mnrst]?|(?<=[lr])n|s)$"),
    "fr": re.compile("(?<=...)(?:ent|e[rsz]?|ees?|s|x)$"),
}


def word_keys(forms: Sequence[str], language: str) -> list[str]:
    """Each word in lower case, and without what differs between the centuries.

    >>> word_keys(["Wurtzel", "Saamen", "Artzney", "Arznei"], "de")
    ['wurzel', 'samen', 'arznei', 'arznei']
    """
    words = "\n".join(["", *forms, ""]).lower().encode(errors="replace").decode()
    if language == "de":
        for old, new in _OLD_GERMAN:
            words = words.replace(old, new)
        words = _SILENT.sub("", _HARD_C.sub("k", words))
    else:
        words = without_accents(words)
    return words.split("\n")[1:-1]


def key_stem(key: str, language: str) -> str:
    """A word's key without its ending."""
    return _ENDINGS[language].sub("", key)
