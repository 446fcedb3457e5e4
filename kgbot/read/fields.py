"""Bibliographic fields as files and tables spell them, brought to one form."""

import datetime
import re
import unicodedata
from collections.abc import Iterable

from msgspec.structs import replace

from kgbot.read.vocabulary import words
from kgbot.records import Document

_YEAR = r"(?<!\d)(1[0-9]{3}|20[0-9]{2})"
_OF = re.compile(r" (?:of|for|für|de|di) (?:\w+, )*\w+$")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]*[^\s\".,;:)\]>]")


def described(
    document: Document,
    *,
    title: str | None = None,
    authors: Iterable[str | None] = (),
    date: str | None = None,
    language: str | None = None,
    identifier: str | None = None,
    region: str | None = None,
) -> Document:
    """The document with those of the fields that say something; the others stay as they are."""
    return replace(
        document,
        title=filled(title) or document.title,
        authors=tuple(dict.fromkeys(filter(None, map(filled, authors)))) or document.authors,
        date=iso_date(date) or document.date,
        declared_language=language_code(language) or document.declared_language,
        identifier=find_doi(identifier) or filled(identifier) or document.identifier,
        region=filled(region) or document.region,
    )


def filled(value: str | None) -> str | None:
    """The value on one line, or None for a placeholder such as "untitled"."""
    value = unicodedata.normalize("NFC", " ".join((value or "").replace("\0", "").split()))
    return None if value.lower() in words("placeholders")["values"] else value


def split_authors(value: str | None) -> list[str]:
    """The people and institutions in a list of authors.

    Commas part names only where each has two words, since "Gray, Asa" is one person.
    """
    names = []
    value = " ".join((value or "").replace("\n", ";").split())
    for listed in re.split(r" ?[;|] ?", value):
        for group in _split_at_and(listed):
            parts = [part.strip() for part in group.split(",")]
            whole = all(re.fullmatch(r"\w[^\d]* [^\W\d][^\d.]+", part) for part in parts)
            people = whole and parts[0][0].isupper() and not _is_institution(parts[0])
            names += parts if people else [group]
    return [name for name in map(filled, names) if name]


def _split_at_and(listed: str) -> list[str]:
    """ "And" parts two authors, unless it stands within the name of an institution."""
    first, *rest = re.split(r"(,? (?:and|und|et(?! al\b)|&) )", listed)
    names, before = [[first]], first
    for joint, after in zip(rest[::2], rest[1::2], strict=True):
        if _is_institution(before):
            # "Ministry of Agriculture and Rural Development"
            within = not _may_be_person(after) or bool(_OF.search(before))
        else:
            # "Food and Agriculture Organization"
            within = _is_institution(after) and not _may_be_person(before)
        if within:
            names[-1] += [joint, after]
        else:
            names.append([after])
        before = after
    return ["".join(pieces) for pieces in names]


def _is_institution(name: str) -> bool:
    kinds = words("institutions")
    return any(
        word in kinds["words"] or word.endswith(kinds["endings"])
        for word in re.findall(r"\w+", name.lower())
    )


def _may_be_person(name: str) -> bool:
    return " " in name and not _is_institution(name)


def iso_date(value: str | None) -> str | None:
    """As much of the date as is certain: 1895, 1895-05 or 1895-05-03."""
    # A spreadsheet may have written the year as a number, 1,895.
    value = re.sub(r"^([12])[,.'’ ](\d{3})$", r"\1\2", filled(value) or "")
    if match := re.match(_YEAR + r"(?:([-/.]) ?(\d\d?)(?:\2 ?(\d\d?))?(?![\d/])|\d{4}$)", value):
        if match[2] is None:
            return _iso(match[1], value[4:6], value[6:8])
        # "1901/02" is a span of years, as on a yearbook.
        return _iso(match[1], match[3], match[4]) if match[4] or match[2] == "-" else match[1]
    if match := re.match(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?" + _YEAR + r"(?!\d)", value):
        first, mark, second, year = match.groups()
        if mark == "." or int(first) > 12 or int(first) == int(second):
            return _iso(year, second, first)
        return _iso(year, first, second) if int(second) > 12 else year
    if not (match := re.search(_YEAR + r"(?!\d)", value)):
        return None
    months = [
        month
        for word in re.findall(r"\b[^\W\d]{3,9}\b", value.lower())
        for month, names in words("months").items()
        if any(name.startswith(word) for name in names)
    ]
    days = re.findall(r"(?<!\d)\d\d?(?!\d)", value)
    sure = len(months) == 1 and len(re.findall(r"[^\W\d]{3,}", value)) == 1
    return _iso(match[1], months[0] if sure else None, days[0] if len(days) == 1 else None)


def _iso(year: str, month: str | None, day: str | None) -> str:
    try:
        date = datetime.date(int(year), int(month or 0), int(day or 1)).isoformat()
    except ValueError:
        return year
    return date if day else date[:7]


def language_code(value: str | None) -> str | None:
    """The ISO 639 code for "de-CH", "ger" or "Deutsch"; of a list, the first."""
    match = re.match(r"[^\W\d_]+", (filled(value) or "").lower())
    if not match or match[0] in ("und", "mul", "zxx"):
        return None
    named = (code for code, names in words("languages").items() if match[0] in names)
    return next(named, match[0] if len(match[0]) in (2, 3) and match[0].isascii() else None)


def find_doi(value: str | None) -> str | None:
    match = _DOI.search(value or "")
    return match[0] if match else None
