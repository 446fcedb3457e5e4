"""What the entries of species lists hold besides one name in its standard form."""

import re
from typing import NamedTuple

from kgbot.text.wordlists import word_lists

_LISTS = word_lists("kgbot.linking", "scientific")


def _any_of(kind: str) -> str:
    return "|".join(sorted(_LISTS[kind]))


_REWRITINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^\d+[.)] ", ""),
        (r'^["“„«]([^"“”]+)["”“»]$', r"\1"),
        (rf"(?i),? \(?(?:{_any_of('states')})\.?\)?$", ""),
        (r"(?i) (?:spp?|spec|indet)\b\.? ?(?:\d+|[a-z]\d*)?$", " sp."),
        (rf"(?i)^(\w+ [\w-]+?)[ -](?:{_any_of('aggregates')})\.?$", r"\1 agg."),
        (r"^(\w+ [a-z-]+) \(?[A-Z]\w+[ -](?:Group|Gruppe)\)?$", r"\1"),
        (r"(?i) (subsp|ssp|var) ", r" \1. "),
        (r" X ", " × "),
        (r"^(\w+ )([A-Z][a-z]+-[a-z]+)\b", lambda name: name[1] + name[2].lower()),
        (r"^(\w+) \(?(?:cf\.?|\?)\)? ?(?=[a-z])", r"\1 cf. "),
        (r"^\? ?(?=[A-Z]\w+ [a-z])", "cf. "),
        (r"^(\w+ [\w-]+?)(?: ?\(?\?\)?| \(?cf\.?\)?)$", r"cf. \1"),
    )
]
_SYNONYM = r"(?:= ?|[Ss]yn\.?:? )"
_EQUATED = re.compile(rf"(.+?),? [(\[]?{_SYNONYM}(.+?)[)\]]?").fullmatch
_BRACKETED = re.compile(r"(.+) [(\[]([^()]+)[)\]]").fullmatch
_SEPARATED = re.compile(r"(.+?)(?: [-–—] | ?/ ?|[,;:] )(.+)").fullmatch
# As indexes list names: "Eiche, Stiel-", "Oak, White".
_INVERTED = re.compile(r"([\w'-]+), ([\w' -]+)").fullmatch


class TwoNames(NamedTuple):
    """`equated` where the entry itself says that they are synonyms."""

    first: str
    second: str
    equated: bool


def tidied(entry: str) -> str:
    """The entry without its number and field notes, and with qualifiers as the grammar has them.

    >>> tidied("3. Carex flava? (juv.)"), tidied("Poa sp. 2"), tidied("Festuca ovina-Gruppe")
    ('cf. Carex flava', 'Poa sp.', 'Festuca ovina agg.')
    """
    for pattern, replacement in _REWRITINGS:
        entry = pattern.sub(replacement, entry)
    return entry


def uninverted(entry: str) -> str | None:
    parts = _INVERTED(entry)
    return parts and f"{parts[2]} {parts[1]}".replace("- ", "-")


def two_names(entry: str) -> TwoNames | None:
    if parts := _EQUATED(entry):
        return TwoNames(parts[1], parts[2], equated=True)
    parts = _BRACKETED(entry) or _SEPARATED(entry)
    return parts and TwoNames(parts[1], parts[2], equated=False)
