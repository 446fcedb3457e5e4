"""The taxa that a name could mean wherever it stands, each with what speaks for it."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import islice, starmap
from operator import itemgetter

from msgspec import Struct
from rapidfuzz import fuzz, process

from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import RECALLED, RECALLED_FURTHER, UNVETTED, USUAL_SENSES
from kgbot.linking import derivation
from kgbot.linking.lineage import Lineages, distinct, is_species
from kgbot.linking.links import unlinked
from kgbot.linking.scientific import ScientificNames
from kgbot.linking.setting import RegionalSense, Setting, regional_sense
from kgbot.linking.usage import BookUsage, Shares
from kgbot.linking.vernacular import Standing, VernacularNames
from kgbot.names.scientific import scientific_key
from kgbot.names.vernacular import vernacular_key
from kgbot.records import Link, Taxon, Usage
from kgbot.text.folding import name_letters

OLD_LATIN = "la"
_LANGUAGES = ("en", "de", "fr", "it", OLD_LATIN)
_UNVETTED = frozenset({UNVETTED})
_CACHED = 1 << 16
_MOST_SENSES = 8
_SHORTEST_HEAD = 4
_ALIKE = 84
_WORD_BREAK = re.compile(r"[\s-]+")


class Origin(IntEnum):
    """Why a taxon is among a name's readings, as bits. An `IntFlag` would be many times slower."""

    DEFAULT = 1 << 0  # what the name means with no document around it
    USUAL = 1 << 1
    STANDARD = 1 << 2
    FOLK = 1 << 3
    LISTED = 1 << 4
    UNVETTED = 1 << 5
    DERIVED = 1 << 6
    FOREIGN = 1 << 7
    RESPELT = 1 << 8
    HEAD = 1 << 9
    GENUS = 1 << 10
    TRANSFERRED = 1 << 11
    REGIONAL = 1 << 12
    BOOKS = 1 << 13


_GUESSED = Origin.TRANSFERRED | Origin.RESPELT | Origin.STANDARD
# Readings from nothing better leave room for another spelling.
_WEAK = Origin.DERIVED | Origin.FOREIGN | Origin.UNVETTED | Origin.FOLK | Origin.LISTED
_OF_SOURCE = {
    USUAL_SENSES: Origin.USUAL,
    RECALLED: Origin.STANDARD,
    RECALLED_FURTHER: Origin.FOLK,
    UNVETTED: Origin.UNVETTED,
}


class Reading(Struct, gc=False):
    """`share` is that of the labelled books in which the taxon is right for the name, and
    `regional_share` that of those from the same region. Either is -1 where none has the name.
    `as_listed` says from 0 to 1 how like the name is to the listed one that gave the taxon.
    """

    taxon: Taxon
    origins: int
    reason: str
    matched_name: str | None = None
    share: float = -1
    regional_share: float = -1
    as_listed: float = 0


class Readings(Struct, gc=False):
    """`link` is the name's meaning by itself. `books` counts the labelled books that use it.

    A `fixed` link is one that no context changes. An unlisted binomial has its `genus`, if known.
    For a name with no link by itself, `guess` is the one reading that stands out, if any does.
    """

    key: str
    link: Link
    standing: Standing = Standing.UNLISTED
    options: tuple[Reading, ...] = ()
    books: int = 0
    fixed: bool = False
    genus: Taxon | None = None
    guess: Taxon | None = None


class _Collected(dict[str, Reading]):
    """Readings in the making, by their taxon's key. The first reason that is given stays."""

    __slots__ = ("_letters",)

    def __init__(self, name: str) -> None:
        self._letters = name_letters(name)

    def add(
        self, taxon: Taxon, origin: int, reason: str, matched: str | None = None, listed: str = ""
    ) -> None:
        """`listed` is the name under which a table has the taxon."""
        if not (reading := self.get(taxon.key)):
            reading = self[taxon.key] = Reading(taxon, 0, reason, matched)
        reading.origins |= origin
        if listed and reading.as_listed < 1:
            likeness = fuzz.ratio(self._letters, name_letters(listed)) / 100
            reading.as_listed = max(likeness, reading.as_listed)


class NameReadings:
    """Gathers each name's readings from the tables, from its form and from the labelled books."""

    def __init__(
        self,
        backbone: Backbone,
        lineages: Lineages,
        scientific: ScientificNames,
        vernacular: VernacularNames,
        usage: BookUsage,
    ) -> None:
        self._backbone, self._lineages, self._usage = backbone, lineages, usage
        self._scientific, self._vernacular = scientific, vernacular
        self._titles = {source.key: source.title for source in backbone.sources}
        self._of_vernacular = lru_cache(_CACHED)(self._gather)
        self._shares = lru_cache(_CACHED)(self._books_shares)
        self._taxon = scientific.taxon

    def of_vernaculars(self, names: Sequence[tuple[str, str]], setting: Setting) -> list[Readings]:
        """`of_vernacular` for each name and language.

        One step for all names, and then the next, is faster: its code and tables stay in the cache.
        """
        for step in (self._backbone.vernacular, self._vernacular.senses):
            deque(starmap(step, names), 0)
        return [self.of_vernacular(name, language, setting) for name, language in names]

    def of_vernacular(self, name: str, language: str, setting: Setting) -> Readings:
        regional = regional_sense(vernacular_key(name, language), language, setting)
        return self._of_vernacular(name, language, setting.region, regional)

    def of_scientific(self, name: str, link: Link) -> Readings:
        """For a name whose `link` leaves room for doubt, or which is only a genus."""
        found, key = _Collected(name), scientific_key(name)
        if link.taxon:
            found.add(link.taxon, Origin.DEFAULT, "")
        for taxon in link.candidates[:_MOST_SENSES]:
            found.add(taxon, Origin.DERIVED, f"Of the possible taxa, {taxon.name} fits best here.")
        self._add_listed(found, self._backbone.vernacular(name, OLD_LATIN))
        if not link.taxon:
            self._add_transferred(found, key)
            self._add_near_epithets(found, key)
            for words in (2, 1):
                # Before Linnaeus, further words went on describing the plant.
                listed = self._backbone.vernacular(" ".join(key.split()[:words]), OLD_LATIN)
                self._add_listed(found, listed, Origin.HEAD)
        genus = self._taxon(key.partition(" ")[0]) if " " in key else None
        return self._weighed(found, Readings(key, link, genus=genus), OLD_LATIN, None)

    def _gather(
        self, name: str, language: str, region: str | None, regional: RegionalSense | None
    ) -> Readings:
        senses, found = self._vernacular.senses(name, language), _Collected(name)
        link, standing = senses.link, senses.standing
        usages = self._backbone.vernacular(name, language) if senses.key else ()
        if link.taxon and any(usage.source in self._backbone.own_sources for usage in usages):
            return Readings(senses.key, link, standing, fixed=True)
        if regional:
            link, standing = self._regional_link(name, regional), Standing.USUAL
        elif language == OLD_LATIN and not link.taxon:
            link = self._scientific.link(name)
        if link.taxon:
            origin = Origin.DEFAULT | (Origin.USUAL | Origin.STANDARD | Origin.REGIONAL) * bool(
                regional
            )
            found.add(link.taxon, origin, " ".join(link.reasons), link.matched_name)
        if usages:
            self._add_listed(found, usages)
        if regional:
            # What is usual elsewhere is only one more listed sense here.
            for reading in found.values():
                if not reading.origins & Origin.REGIONAL:
                    reading.origins = Origin.LISTED
        if senses.key and standing is not Standing.USUAL:
            for taxon in link.candidates[:_MOST_SENSES]:
                found.add(taxon, Origin.DERIVED, "The name is a form of one of this taxon's.")
            if language == OLD_LATIN and not link.taxon:
                self._add_transferred(found, scientific_key(name))
            if not link.taxon or not usages:
                self._add_other_forms(found, name, language)
        key = scientific_key(name) if language == OLD_LATIN else senses.key
        readings = Readings(key or name, link, standing)
        return self._weighed(found, readings, language, region, bool(regional))

    def _regional_link(self, name: str, sense: RegionalSense) -> Link:
        setting = f"in {sense.region.title()}" if sense.region else "in books"
        setting += f" until about {sense.until}" if sense.until else ""
        if taxon := self._taxon(sense.taxon or ""):
            reason = f"“{name}” usually means {taxon.name} {setting}."
            return Link(taxon, "vernacular", 0.9, name, (), (reason,))
        return unlinked(f"The word names no single taxon {setting}.")

    def _add_listed(
        self, found: _Collected, usages: Sequence[Usage], how: int = 0, lead: str = ""
    ) -> None:
        """Where a name has a great many senses, the best attested."""
        ranked = [(_OF_SOURCE.get(usage.source, Origin.LISTED), usage) for usage in usages]
        if len(ranked) > 1:
            ranked.sort(key=itemgetter(0))
        kept: set[str] = set()
        most = 3 if how else _MOST_SENSES
        for origin, usage in ranked:
            taxon, name, reason = usage.taxon, usage.name, ""
            if len(kept) < most or taxon.key in kept:
                kept.add(taxon.key)
                if taxon.key not in found:
                    source = self._titles.get(usage.source, usage.source)
                    reason = f"{lead}“{name}” is listed for {taxon.name} in {source}."
                # Another language's name is not this one's base form.
                found.add(taxon, how | origin, reason, None if how & Origin.FOREIGN else name, name)

    def _add_other_forms(self, found: _Collected, name: str, language: str) -> None:
        backbone = self._backbone
        for form in derivation.shortened(name, language):
            self._add_listed(found, backbone.vernacular(form, language), Origin.DERIVED)
        for other in _LANGUAGES:
            if other != language and backbone.is_vernacular(name, other):
                self._add_listed(found, backbone.vernacular(name, other, _UNVETTED), Origin.FOREIGN)
        if not any(reading.origins & ~_WEAK for reading in found.values()):
            for other, listed in backbone.spelt_alike(name)[:3]:
                how = Origin.RESPELT | Origin.FOREIGN * (other != language)
                lead = "The name is taken as another spelling of a listed one. "
                self._add_listed(found, backbone.vernacular(listed, other, _UNVETTED), how, lead)
        for head in islice(self._heads(name, language), 1):
            for taxon in head:
                found.add(taxon, Origin.HEAD, f"Its chief word is a name of {taxon.name}.")

    def _heads(self, name: str, language: str) -> Iterator[Sequence[Taxon]]:
        """The senses of the name's noun, if that is a name by itself; the longest first."""
        words = _WORD_BREAK.split(name.strip("-"))
        if language in ("de", "en"):
            parts = [" ".join(words[at:]) for at in range(1, len(words))]
            if language == "de":
                last = words[-1]
                parts += [last[at:] for at in range(3, len(last) - _SHORTEST_HEAD + 1)]
        else:
            parts = [" ".join(words[:at]) for at in range(len(words) - 1, 0, -1)]
        for part in parts:
            if self._backbone.is_vernacular(part, language) or (" " not in part and part in words):
                link = self._vernacular.senses(part, language).link
                if taxa := [link.taxon] if link.taxon else link.candidates[:2]:
                    yield taxa

    def _add_transferred(self, found: _Collected, key: str) -> None:
        """A species keeps its epithet when it is moved to another genus of its family."""
        genus, _, epithet = key.partition(" ")
        old = self._scientific.unlisted(genus) if not self._taxon(genus) else None
        home = self._taxon(genus) or (old and (old.taxon or next(iter(old.candidates), None)))
        family = self._lineages.at_rank(home, "family") if home and epithet.isalpha() else None
        if not family:
            return
        moved = distinct(
            taxon
            for form in derivation.genders(epithet)
            for other in self._scientific.in_family(self._backbone.genera_with(form), family)
            if (taxon := self._taxon(f"{other} {form}"))
        )
        for taxon in moved if len(moved) <= 2 else ():
            reason = f"kgbot guesses that it is now {taxon.name}, of the same family and epithet."
            found.add(taxon, Origin.TRANSFERRED, reason)

    def _add_near_epithets(self, found: _Collected, key: str) -> None:
        """The speller leaves an epithet alone that is right in another genus. Context may tell."""
        genus, _, epithet = key.partition(" ")
        if len(epithet) > _SHORTEST_HEAD and (listed := self._backbone.epithets(genus)):
            for near, _, _ in process.extract(
                epithet, listed, scorer=fuzz.ratio, limit=2, score_cutoff=_ALIKE
            ):
                if taxon := self._taxon(f"{genus} {near}"):
                    reason = f"It is taken as a slip for {genus.capitalize()} {near}."
                    found.add(taxon, Origin.RESPELT, reason, listed=f"{genus} {near}")

    def _weighed(
        self,
        found: _Collected,
        readings: Readings,
        language: str,
        region: str | None,
        is_regional: bool = False,
    ) -> Readings:
        """Add what the labelled books mean by the name, and the genus of each species."""
        (books, shares), (near, near_shares) = self._shares(language, readings.key, region)
        if is_regional:
            books, shares = near, near_shares
        for name in sorted(shares, key=shares.__getitem__, reverse=True)[:4] if shares else ():
            if taxon := self._taxon(name):
                reason = f"kgbot's labelled examples use the name for {taxon.name}."
                found.add(taxon, Origin.BOOKS, reason)
        # A word that names no single taxon in this region does not name its genus of elsewhere.
        is_vague = is_regional and not readings.link.taxon
        if not is_vague and (language != OLD_LATIN or readings.key.isalpha()):
            for reading in list(found.values())[:4]:
                taxon = reading.taxon
                if is_species(taxon) and (genus := self._lineages.at_rank(taxon, "genus")):
                    found.add(genus, Origin.GENUS, f"It is a name of a species of {genus.name}.")
        readings.options, readings.books, likely = tuple(found.values()), books, []
        for reading in readings.options:
            if books:
                reading.share = shares.get(reading.taxon.name, 0) / books
            if near:
                reading.regional_share = near_shares.get(reading.taxon.name, 0) / near
            if reading.share > 0.6 or reading.origins & _GUESSED:
                likely.append(reading.taxon)
        readings.guess = likely[0] if len(likely) == 1 else None
        return readings

    def _books_shares(self, language: str, key: str, region: str | None) -> Sequence[Shares]:
        """Those of all the labelled books, and those of the region's."""
        both = self._usage.shares(language, key, region)
        if not self._backbone.has_checklists:
            return both
        return [(books, self._as_accepted(shares)) for books, shares in both]

    def _as_accepted(self, shares: dict[str, float]) -> dict[str, float]:
        """The labelled books' taxa under the names that a workspace's checklists give them."""
        rising = sorted(shares.items(), key=itemgetter(1))
        return {taxon.name: share for name, share in rising if (taxon := self._taxon(name))}
