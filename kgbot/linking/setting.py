"""Where and when a book was written, and the senses that names had there and then."""

import csv
import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from kgbot.names.vernacular import vernacular_key
from kgbot.shipped import shipped
from kgbot.text.tokens import Tokens
from kgbot.text.word_types import looked_up, nonzero
from kgbot.text.wordlists import word_lists

REGIONAL_SENSES = shipped("gazetteers") / "regional-senses.tsv"
REGIONS = ("europe", "america", "australasia")
_LISTS = word_lists("kgbot.linking", "setting")
_OLD, _YEAR = len(REGIONS) + 1, len(REGIONS) + 2
_CUES = {
    word: number
    for number, kind in enumerate((*REGIONS, "old_spellings"), 1)
    for word in _LISTS[kind]
} | dict.fromkeys(map(str, range(1470, 2040)), _YEAR)
# A region needs this many times the cues of any other.
_LEAD = 1.5
# A text is taken as of about 1700 if one token in so many has an old spelling.
_OLD_SHARE, _OLD_YEAR = 1000, 1700
_FEWEST_YEARS = 10
_SPECIES_PLANTARUM = 1753
_STATED_YEAR = re.compile(r"\d{4}")


class Setting(NamedTuple):
    """`region` is one of `REGIONS`. Either field is None where nothing shows it."""

    region: str | None = None
    year: int | None = None

    @property
    def before_linnaeus(self) -> bool:
        """Then Latin words described a plant, and only by chance make today's name of it."""
        return self.year is not None and self.year < _SPECIES_PLANTARUM


class RegionalSense(NamedTuple):
    """A row of `regional-senses.tsv`. With no `taxon`, the word named no single one there."""

    region: str | None
    until: int | None
    taxon: str | None


def region_of(place: str) -> str | None:
    """The region of a country, state or county as users give it: "GB", "Ohio", "New Zealand"."""
    words = re.findall(r"\w+", place)
    found = {
        region
        for region in REGIONS
        for word in words
        if word.capitalize() in _LISTS[region] or word.upper() in _LISTS[f"{region}_codes"]
    }
    return found.pop() if len(found) == 1 else None


def find_setting(tokens: Tokens, region: str | None = None, date: str | None = None) -> Setting:
    """What the user states, or else what the text's places, spellings and years show."""
    if not (region or date) and _CUES.keys().isdisjoint(tokens.forms):
        return Setting()
    cues = looked_up(_CUES, tokens.forms)
    uses = np.bincount(tokens.types, minlength=len(cues))
    # The root keeps one much-named place from outweighing many.
    votes = np.bincount(cues, np.sqrt(uses), _YEAR + 1)[1:_OLD]
    second, best = votes.argsort()[-2:]
    shown = REGIONS[best] if votes[best] > _LEAD * votes[second] else None
    year: int | None
    if stated := _STATED_YEAR.search(date or ""):
        year = int(stated[0])
    elif uses[cues == _OLD].sum() * _OLD_SHARE > len(tokens):
        year = _OLD_YEAR
    else:
        years = sorted(int(tokens.forms[at]) for at in nonzero(cues == _YEAR).tolist())
        year = years[len(years) * 4 // 5] if len(years) >= _FEWEST_YEARS else None
    return Setting((region and region_of(region)) or shown, year)


def regional_sense(key: str, language: str, setting: Setting) -> RegionalSense | None:
    """The name's usual sense in this setting, if that is not the same everywhere."""
    for sense in _regional_senses().get((language, key), ()):
        in_time = not sense.until or (setting.year or sense.until + 1) <= sense.until
        if in_time and sense.region in (None, setting.region):
            return sense
    return None


@cache
def _regional_senses() -> dict[tuple[str, str], list[RegionalSense]]:
    senses = defaultdict(list)
    with REGIONAL_SENSES.open(encoding="utf-8") as file:
        for language, name, region, until, taxon in list(csv.reader(file, delimiter="\t"))[1:]:
            sense = RegionalSense(region or None, int(until) if until else None, taxon or None)
            senses[language, vernacular_key(name, language)].append(sense)
    return senses
