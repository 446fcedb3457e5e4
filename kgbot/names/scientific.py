"""The standard form of a scientific name, what that form shows, and the key of its spellings."""

import re

from kgbot.names.ranks import (
    FORMER_MARKERS,
    INFRASPECIFIC_MARKERS,
    infraspecific_marker,
    standard_rank,
)
from kgbot.text.folding import clean, without_accents, without_punctuation

_EPITHET = r"[a-zë][a-zë-]+"
_STANDARD_MARKERS = "|".join(filter(None, map(infraspecific_marker, sorted(INFRASPECIFIC_MARKERS))))
_MARKER = "(?:{}|(?:{})[.]?)".format(
    _STANDARD_MARKERS.replace(".", "[.]"), "|".join(sorted(FORMER_MARKERS))
)
_WELL_FORMED = re.compile(
    rf"(× )?[A-Z][a-zë-]+(( ×)? {_EPITHET}( {_MARKER} {_EPITHET}| × {_EPITHET})?)?"
)
_RANK_BETWEEN = re.compile(rf" {_MARKER} {_EPITHET}(?= {_MARKER} {_EPITHET})")
_HYBRID_SIGN = re.compile(r"(?:^|(?<= ))(?:[xX] |× ?)|×")
_GENDER_ENDING = re.compile(r"(?<=...)(?:(?<=[bcgt])er|us|um|is|on|os|a|e)$")


def latin_letters(text: str) -> str:
    """The botanical code spells out umlauts, and drops other accents."""
    text = text.casefold().replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
    return without_accents(text)


def scientific_key(name: str) -> str:
    """Lower-case words without accents, hyphens, infraspecific markers or a named hybrid's sign.

    Sources disagree on the rank of a trinomial or give none, so its marker is no part of the key.

    >>> scientific_key("Mentha ×piperita"), scientific_key("Beta vulgaris ssp. maritima")
    ('mentha piperita', 'beta vulgaris maritima')
    """
    genus, space, epithet = name.partition(" ")
    if name.isascii() and genus.isalpha() and len(genus) > 1 and (epithet.isalpha() or not space):
        return name.lower()
    text = latin_letters(clean(name)).replace("×", " x ").replace("✕", " x ")
    words: list[str] = []
    for word in without_punctuation(text.replace(".", " ")).split():
        # After the epithet the sign joins two parents, whose genus need not be repeated.
        repeated = words[-1:] == ["x"] and word in (words[0], words[0][0])
        if not repeated and word not in (INFRASPECIFIC_MARKERS if len(words) > 1 else ("x", "+")):
            words.append(word)
    return " ".join(words)


def standard_name(name: str) -> str:
    """The name with its hybrid sign and rank marker written in the usual way."""
    if name.isascii() and name.count(" ") < 2 and name[1:2] != " ":
        return name
    words = _HYBRID_SIGN.sub(" × ", name).split()
    if words[2:3] == ["×"] and len(words) > 4 and words[3] in (words[0], words[0][0] + "."):
        del words[3]
    for position in range(2, len(words) - 1):
        words[position] = infraspecific_marker(standard_rank(words[position])) or words[position]
    # A name has three parts at most; ranks in between are classification.
    return _RANK_BETWEEN.sub("", " ".join(words))


def well_formed(name: str) -> bool:
    """False for placeholders such as "Russula sp. 'CA01'", and for anything with an author."""
    return bool(_WELL_FORMED.fullmatch(name)) and not name.endswith((" sp", " spp", " hybrid"))


def rank_by_form(name: str) -> str:
    """The rank of a standard name below the genus; that of a single word cannot be told."""
    words = name.removeprefix("× ").split()
    if len(words) > 2 and words[-2].endswith("."):
        return standard_rank(words[-2])
    return "species" if len(words) > 1 else ""


def parent_name(name: str) -> str | None:
    """The species of an infraspecific name, or the genus of a species."""
    sign, words = "× " * name.startswith("× "), name.removeprefix("× ").split()
    if len(words) > 3 and words[-2].endswith("."):
        return sign + " ".join(words[:-2])
    return sign + words[0] if len(words) > 1 else None


def epithet_stem(key: str) -> str:
    """What stays of a key's last epithet when it moves to a genus of another gender."""
    epithet = key.rpartition(" ")[2].replace("y", "i").replace("ae", "e").replace("ii", "i")
    return _GENDER_ENDING.sub(lambda ending: "r" if ending[0] == "er" else "", epithet)
