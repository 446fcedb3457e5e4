"""What the parts of a scientific name say: its rank, its parent, its scope."""

import re
from functools import cache

from kgbot.backbone.lists import word_lists

_EPITHET = r"[a-zë][a-zë-]+"
_MARKER = r"((subsp|var|subvar|f|subf|convar|monstr)\.|proles|lusus)"
_WELL_FORMED = re.compile(
    rf"(× )?[A-Z][a-zë-]+(( ×)? {_EPITHET}( {_MARKER} {_EPITHET}| × {_EPITHET})?)?"
)
_RANK_BETWEEN = re.compile(rf" {_MARKER} {_EPITHET}(?= {_MARKER} {_EPITHET})")
_HYBRID_SIGN = re.compile(r"(?:^|(?<= ))(?:[xX] |× ?)|×")
_GENDER_ENDING = re.compile(r"(?<=...)(?:(?<=[bcgt])er|us|um|is|on|os|a|e)$")


@cache
def _rank_spellings() -> dict[str, str]:
    spellings = word_lists("ranks")["spellings"]
    return {spelling: rank for rank, others in spellings.items() for spelling in others}


@cache
def standard_rank(spelling: str) -> str:
    rank = " ".join(re.findall(r"[^\W\d_]+", spelling.lower()))
    return _rank_spellings().get(rank, rank.replace(" ", "_"))


def infraspecific_marker(rank: str) -> str | None:
    markers: dict[str, str] = word_lists("ranks")["infraspecific"]
    return markers.get(rank)


def infrageneric_marker(rank: str) -> str | None:
    markers: dict[str, str] = word_lists("ranks")["infrageneric"]
    return markers.get(rank)


@cache
def groups_in_scope() -> dict[str, str]:
    """The names of the groups that hold plants, algae and fungi, each with its kingdom."""
    return {
        name: kingdom
        for groups in word_lists("scope").values()
        for kingdom, names in groups.items()
        for name in names
    }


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
