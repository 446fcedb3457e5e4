"""The words of a text that may say who uses a name: a language, a people or a region."""

from collections.abc import Iterable
from enum import IntEnum, auto
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbot.structure.wording import Joined, Kind
from kgbot.text.sentences import Gap
from kgbot.text.word_types import Indices, looked_up, nonzero
from kgbot.text.wordlists import data_table, word_lists

UNKNOWN = "und"
_LONGEST_PHRASE = 5
_LONGEST_REGION = 7
_NO_ABBREVIATIONS = ("it", "all", "f", "g", "e", "port")
_JOINTS = ("of", "and", "und", "et", "de", "-")


class Role(IntEnum):
    """What a word can be. Trained forests depend on these values."""

    LANGUAGE = auto()  # "Tagalog", "griechisch"
    PEOPLE = auto()  # "Arabs"
    ABBREVIATION = auto()  # "Sp."
    REGION = auto()  # a listed one
    WITHIN = auto()  # "in"
    AT = auto()
    OF = auto()
    PART = auto()  # "north"
    NO_REGION = auto()  # "June"
    STOP = auto()  # From here on they are signs, which the forests do not see.
    SEMICOLON = auto()
    APOSTROPHE = auto()


class Speaker(NamedTuple):
    """Who uses a name. `region` is a region or people as printed; `first` and `stop` are tokens."""

    language: str | None
    region: str | None
    first: int
    stop: int


@cache
def listed(key: str) -> frozenset[str]:
    """One of the word lists in `data/speakers.toml`."""
    return frozenset(data_table("kgbot.extract", "speakers")[key].split())


@cache
def _phrases() -> dict[str, tuple[Role, str]]:
    """The role and language of each word or phrase for a language or people, without spaces."""
    phrases = dict.fromkeys(listed("peoples"), (Role.PEOPLE, UNKNOWN))
    for code, row in data_table("kgbot.extract", "speakers")["languages"].items():
        for role, words in zip(Role, row.split("|"), strict=False):
            phrases |= dict.fromkeys(words.replace("_", "").split(), (role, code))
    inflected = {
        word + ending: meaning
        for word, meaning in phrases.items()
        for ending in (("e", "en", "er", "es", "em") if word.endswith("sch") else ())
        + (("n",) if word.endswith("er") and meaning[0] == Role.PEOPLE else ())
    }
    return inflected | phrases


@cache
def _roles() -> dict[str, Role]:
    setting = word_lists("kgbot.linking", "setting")
    regions = [w.lower() for area in ("europe", "america", "australasia") for w in setting[area]]
    lists: dict[Role, Iterable[str]] = {
        Role.REGION: [*regions, *listed("regions")],
        Role.WITHIN: listed("within"),
        Role.AT: listed("at"),
        Role.OF: listed("of"),
        Role.PART: listed("parts"),
        Role.NO_REGION: listed("no_regions"),
        Role.STOP: ".",
        Role.SEMICOLON: ";",
        Role.APOSTROPHE: "'",
    }
    roles = {word: role for role, words in lists.items() for word in words}
    # "Anglo-Saxon" and "Old Slav" are found by their last word.
    roles |= dict.fromkeys(("saxon", "slav", "slavonic"), Role.LANGUAGE) | {"saxons": Role.PEOPLE}
    return roles | {word: role for word, (role, _) in _phrases().items()}


def language_name(code: str) -> str:
    """In English, as "Old High German" for "goh". An unlisted code stays as it is."""
    row = data_table("kgbot.extract", "speakers")["languages"].get(code)
    if code == UNKNOWN or not row:
        return "Other" if code == UNKNOWN else code
    return str(row.split("|")[0].split()[0].replace("_", " ").title())


def is_transcribed(language: str) -> bool:
    """Whether the language has a script of its own, unlike the books' Latin letters."""
    return language in listed("transcribed")


def language_of_people(people: str) -> str | None:
    """ "ar" for "Arabs"; None for a region, or a people of no single language."""
    language = _phrases().get(people.lower().replace(" ", ""), (None, None))[1]
    return None if language == UNKNOWN else language


class Speakers:
    """`tongues` are the tokens that name a language or people, and `regions` those that may begin a
    region's name. None lies in a plant name, as in "French bean". `roles` has each token's `Role`.
    """

    def __init__(self, wording: Joined) -> None:
        self._wording = wording
        self._all_roles = looked_up(_roles(), wording.lower).astype(np.uint8)[wording.types]
        self.roles = self._all_roles * (self._all_roles < int(Role.STOP))
        self.tongues = at = nonzero((self.roles > 0) & (self.roles <= int(Role.ABBREVIATION)))
        if not len(at):
            return
        # "Span" is an abbreviation only before a full stop, and "it." or "f." not even then.
        is_short = self.roles[at] == Role.ABBREVIATION
        has_stop = (self._all_roles[at + 1] == Role.STOP) & (wording.gaps[at + 1] == Gap.NONE)
        is_word = [wording.forms[t] in _NO_ABBREVIATIONS for t in wording.types[at].tolist()]
        at = at[~is_short | (has_stop & ~np.array(is_word))]
        # In "_German_, Löwenzahn", the language may itself have been taken for a plant's name.
        alone = wording.firsts[wording.stops == wording.firsts + 1]
        mistaken = alone[self.roles[alone] == Role.LANGUAGE]
        self.tongues = np.union1d(self._outside_names(at), mistaken)

    @cached_property
    def regions(self) -> Indices:
        wording, marked = self._wording, np.flatnonzero(self.roles)
        roles = self.roles[marked]
        after = marked[(roles >= Role.WITHIN) & (roles <= Role.OF)] + 1
        after += wording.kind_at(after) == Kind.ARTICLE
        after += self._all_roles[after] == Role.APOSTROPHE
        after += (self.roles[after] == Role.PART) & (wording.kind_at(after) == Kind.WORD)
        at = after[wording.kind_at(after) == Kind.CAPITALISED]
        at = at[np.isin(self.roles[at], (0, Role.REGION, Role.PART))]
        known = marked[roles == Role.REGION]
        at = np.union1d(at, known[wording.kind_at(known - 1) == Kind.OPENING])
        return self._outside_names(at)

    def role_near(self, at: Indices, step: int) -> NDArray[np.uint8]:
        """The role so many tokens on, or that of the token at the text's edge."""
        return self.roles[self._wording.clipped(at + step, at)]

    @property
    def semicolons(self) -> Indices:
        return nonzero(self._all_roles == Role.SEMICOLON)

    def _outside_names(self, at: Indices) -> Indices:
        return np.asarray(at[self._wording.named(at, at + 1) == 0])

    def is_known_region(self, at: Indices) -> NDArray[np.bool_]:
        types, which = np.unique(self._wording.types[at], return_inverse=True)
        endings, lower = tuple(listed("region_endings")), self._wording.lower
        ends_so = np.array([lower[number].endswith(endings) for number in types.tolist()], np.bool_)
        return np.asarray(ends_so[which] | (self.roles[at] != 0))

    def speaker(self, at: int) -> Speaker:
        """What one of the `tongues` or `regions` says, together with the rest of its phrase."""
        if self.roles[at] not in (Role.LANGUAGE, Role.ABBREVIATION, Role.PEOPLE):
            first, stop = self._region(at)
            return Speaker(None, self._printed(first, stop), first, stop)
        for first, stop in self._phrases_around(at):
            if found := _phrases().get("".join(map(self._word, range(first, stop)))):
                role, language = found
                people = self._printed(first, stop) if self._is_people(role, first, stop) else None
                return Speaker(language, people, first, stop + (role == Role.ABBREVIATION))
        return Speaker(UNKNOWN, None, at, at + 1)

    def _phrases_around(self, at: int) -> list[tuple[int, int]]:
        """The longest first."""
        runs = [(first, at + 1) for first in range(at - _LONGEST_PHRASE + 1, at + 1)]
        kinds = self._wording.kinds
        return [
            (first, stop)
            for first, stop in [(at, at + 2), *runs]
            if kinds[first] and kinds[stop - 1]
        ]

    def _is_people(self, role: Role, first: int, stop: int) -> bool:
        """ "The Chinese call it" speaks of the people, and "the Chinese name" of the language."""
        verb = self._word(stop) in ("call", "called", "term", "know", "l")
        return role == Role.PEOPLE or (verb and self._word(first - 1) in ("the", "les"))

    def _region(self, at: int) -> tuple[int, int]:
        """Grows to "north of England", "New South Wales" or "Cornwall and Devon"."""
        first, stop, kinds = at, at + 1, self._wording.kinds
        if self.roles[at - 1] == Role.PART:
            first -= 1
        elif self.roles[at - 1] == Role.OF and self.roles[at - 2] == Role.PART:
            first -= 2 * (not self._word(at - 2).startswith("part"))
        while stop - at < _LONGEST_REGION:
            joint = self._word(stop) in _JOINTS
            if kinds[following := stop + joint] != Kind.CAPITALISED:
                break
            known = self.is_known_region(np.array([following]))[0]
            opens = self._word(stop) == "-" or self.roles[stop - 1] == Role.PART
            if not (known or opens or self._word(stop - 1) in ("new", "la", "le", "san")):
                break
            if self._wording.named(np.array(following), np.array(following + 1)):
                break
            stop = following + 1
        return first, stop

    def _word(self, at: int) -> str:
        return self._wording.lower[self._wording.types.item(at)]

    def _printed(self, first: int, stop: int) -> str:
        """On one line, and without transcribers' marks."""
        wording = self._wording
        spaced = (
            " " * bool(at > first and wording.gaps[at]) + wording.forms[wording.types[at]]
            for at in range(first, stop)
        )
        return "".join(spaced)
