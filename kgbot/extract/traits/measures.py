"""Counts and sizes: "5", "(2–)3–9 × 3–8 cm", "1½--3´ long", "to 2 m tall"."""

import re
import unicodedata
from typing import NamedTuple

from kgbot.extract.traits.lists import any_of, lists, table

_UNITS = {unit: float(size) for unit, size in table("measures", "units").items()}
_SIGNS = table("measures", "signs")
_DIMENSIONS = table("measures", "dimensions")
_WORDS = lists("measures")
_AXES = ("length", "width", "thickness")

DASH = r"(?:--?|[–—−‒‐])"
_FRACTION = "[¼-¾⅐-⅞]"
_NUMBER = (
    r"(?:\d{0,3}\{\d{1,2}/[1-9]\d?\}"
    rf"|(?:\d{{1,3}}[ -])?\d{{1,2}}/[1-9]\d?(?!\d)|\d{{1,3}} ?{_FRACTION}|{_FRACTION}"
    r"|\d{1,5}(?:[.·]\d{1,4}|,\d{1,2}(?=\s?(?:[–×-]|[mcd]?m\b)))?(?!\d))"
)
_DIMENSION = rf"{any_of(_DIMENSIONS)}\b"
# "3 in a whorl" and "2 lines of hairs" are no sizes.
_UNIT = (
    rf"(?:{any_of(_SIGNS)}|\s*(?:{any_of(_UNITS.keys() - {'in', 'line', 'lines'})}\b"
    rf"|in(?=\.\s*[a-z,;×)]|\s+{_DIMENSION}|\s+[×x]\s)|lines?(?=\s+{_DIMENSION})))"
)
_RARELY = rf"{_NUMBER}\s?\+?(?:{_UNIT})?"
_LOW = rf"[(\[]\s*{_RARELY}\s*{DASH}?\s*[)\]]\s*{DASH}?\s*"
_HIGH = rf"\s*{DASH}?[(\[]\s*{DASH}?\s*{_RARELY}\s*[)\]]"
_TO = rf"(?:\s*{DASH}\s*|\s+to\s+|\s+or\s+(?:rarely\s+)?(?={_NUMBER}{_UNIT}))"
_DEVIATION = rf"\s*(?:±|\+/-)\s*{_NUMBER}(?![-‐]\s*[a-z])"
_RANGE = (
    rf"(?:{_LOW}){{0,2}}(?P<low>{_NUMBER})"
    rf"(?:(?P<low_unit>{_UNIT})?(?:{_TO}(?P<high>{_NUMBER})|{_DEVIATION}))?"
    rf"(?:\s?\+)?(?:{_HIGH}){{0,2}}(?P<unit>{_UNIT})?"
)
_BY = r"\s*(?:[×x*]|by)\s*(?:ca?\.\s*)?"
_BOUND = any_of(_WORDS["at_most"] | _WORDS["at_least"])
_UNNAMED = re.sub(r"\?P<\w+>", "?:", _RANGE)

MEASURE = (
    rf"(?:{_BOUND}\s+(?:(?:ca?\.|about)\s*)?)?(?=[\d({{\[¼-¾⅐-⅞]){_UNNAMED}(?:{_BY}{_UNNAMED}){{0,2}}"
    rf"(?:\.?[\s_]+(?:or\s+(?:more|less)\s+)?(?:{_DIMENSION}|{any_of(_WORDS['distances'])}\b))?"
    r"(?:\s+or\s+(?:more|less)(?=\s*(?:[,;.)]|$)))?"
)

_RANGES = re.compile(_RANGE)
_OPENING = re.compile(_BOUND)
_BEYOND = re.compile("or (?:more|less)")
_SIGN = re.compile(any_of(_SIGNS))
_DASHES = re.compile(rf"\s*{DASH}\s*|\s+to\s+")
_FEET = re.compile(rf"[°º](?<=[\d¼-¾].)\s+{_DIMENSION}|´(?<=[\d¼-¾}}]´)")
_INCHES = re.compile(r"′\s+long")
_MODERN_FEET = re.compile(r"′\s+(?:tall|high)")


class Measure(NamedTuple):
    """`character` is None for a size whose direction the text leaves unsaid."""

    character: str | None
    value: str
    minimum: float | None
    maximum: float | None
    unit: str | None


def has_old_signs(text: str) -> bool:
    """Whether ′ and ″ are inches and lines here. Other writers mean feet and inches by them."""
    return bool(_FEET.search(text) or (_INCHES.search(text) and not _MODERN_FEET.search(text)))


def read_measures(phrase: str, old_signs: bool) -> tuple[Measure, ...]:
    """What a match of MEASURE states: nothing, if it is a distance, a share or an angle."""
    ranges = list(_RANGES.finditer(phrase))
    ending = phrase[ranges[-1].end() :].strip(". ")
    beyond, ending = "".join(_BEYOND.findall(ending)[:1]), _BEYOND.sub("", ending).strip(". ")
    if ending in _WORDS["distances"] or (_SIGN.search(phrase) and not old_signs):
        return ()
    opening = _OPENING.match(phrase)
    bound = opening[0] if opening else ""
    if not ranges[-1]["unit"]:
        return () if ending or len(ranges) > 1 else _count(ranges[0], bound, beyond)
    if len(ranges) == 1:
        characters = [
            _DIMENSIONS.get(ending) or ("width" if bound.startswith(("wid", "nar")) else None)
        ]
    else:
        characters = list(_AXES)
    sizes = [
        _size(found, character, ranges[-1]["unit"], bound, beyond)
        for found, character in zip(ranges, characters, strict=False)
    ]
    return tuple(size for size in sizes if size)


def _count(found: re.Match[str], bound: str, beyond: str) -> tuple[Measure, ...]:
    ends = found["low"], found["high"] or found["low"]
    if not all(end.isdecimal() for end in ends) or not int(ends[0]) <= int(ends[1]) < 1000:
        return ()
    low, high = _bounded(float(ends[0]), float(ends[1]), bound, beyond)
    return (Measure("count", f"{bound} {_wording(found[0])} {beyond}".strip(), low, high, None),)


def _size(
    found: re.Match[str], character: str | None, last_unit: str, bound: str, beyond: str
) -> Measure | None:
    unit = _unit(found["unit"] or last_unit)
    low_unit = _unit(found["low_unit"]) if found["low_unit"] else unit
    low = round(_number(found["low"]) * _UNITS[low_unit], 4)
    high = round(_number(found["high"]) * _UNITS[unit], 4) if found["high"] else low
    if low > high:
        return None
    numbers = found.string[found.start() : found.start("unit") if found["unit"] else found.end()]
    numbers = _SIGN.sub("" if low_unit == unit else f" {low_unit}", numbers)
    value = f"{bound} {_wording(numbers)} {unit} {beyond}".strip()
    return Measure(character, value, *_bounded(low, high, bound, beyond), "mm")


def _bounded(low: float, high: float, bound: str, beyond: str) -> tuple[float | None, float | None]:
    """After a range, "or more" is a rare extreme, like one in brackets."""
    if beyond and low == high and not bound:
        return (low, None) if beyond == "or more" else (None, high)
    if bound in _WORDS["at_most"]:
        return None, high
    return (low, None) if bound else (low, high)


def _unit(written: str) -> str:
    return _SIGNS.get(written, written.strip())


def _wording(numbers: str) -> str:
    numbers = re.sub(r"(?<=\d)-(?=\d/\d)", " ", _without_braces(numbers))
    return re.sub(r"\s*([()\[\]+])\s*", r"\1", _DASHES.sub("–", numbers)).strip()


def _without_braces(numbers: str) -> str:
    """Transcribers write the fractions that their typeface lacks as {1/3}."""
    return re.sub(r"(?<=\d)\{", " ", numbers).replace("{", "").replace("}", "")


def _number(written: str) -> float:
    written = _without_braces(written)
    if not written[-1].isdecimal():
        return float(written[:-1].strip() or 0) + unicodedata.numeric(written[-1])
    if "/" in written:
        *whole, above, below = map(int, re.split("[ /-]", written))
        return sum(whole) + above / below
    return float(written.replace(",", ".").replace("·", "."))
