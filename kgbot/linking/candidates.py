"""Each doubtful mention's possible taxa in its document.

A taxon is possible if the name can mean it anywhere, or if the document suggests it: as the plant
of the entry, as a name beside this one, or as what the same name means elsewhere in the book.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbot.linking.readings import Origin, Readings
from kgbot.linking.setting import Setting
from kgbot.linking.taxa import GENUS, NONE, SPECIES, Kinship, Taxa, TaxonFacts
from kgbot.linking.vernacular import Standing
from kgbot.records import Link, NamePair
from kgbot.structure.entries import Outline
from kgbot.structure.wording import Wording
from kgbot.text.word_types import Indices, numbered

PAIR_KINDS = ("", "apposition", "index", "synonym", "also-called", "parenthesis")

# Tokens within which a scientific name is a neighbour, and after which the book has moved on.
_BEHIND, _AHEAD, FAR = 300, 40, 100_000
_LIST_GAP = 5
_APPOSITION = PAIR_KINDS.index("apposition")
_MOSTLY = 0.6
_LEAD_IN, _TRAILER = 10, 4


class Source(NamedTuple):
    """One way in which the document suggests a taxon: that taxon, and its mention, by mention."""

    taxa: Indices
    mentions: Indices


class Candidates:
    """Row `i` is the possibility that mention `mention[i]` means `taxa.all[taxon[i]]`.

    The rows are in the order of the mentions. `option[i]` is the row's place among the name's own
    readings, or -1. A mention without `readings` keeps its link, and is evidence for the others.

    The other arrays have a value for each mention. `own` is its taxon by itself, `keys` numbers its
    name whatever the inflection, and `sources` has what each part of the document suggests.
    """

    def __init__(
        self,
        wording: Wording,
        links: Sequence[Link],
        readings: Sequence[Readings | None],
        pairs: Sequence[NamePair],
        outlines: Sequence[Outline],
        setting: Setting,
        facts: TaxonFacts,
    ) -> None:
        self.wording, self.setting, self._outlines = wording, setting, outlines
        self.numbers = np.arange(len(links))
        self.taxa = taxa = Taxa(facts)
        self.own = np.array([taxa.number(link.taxon) for link in links], np.intp)
        self.scores = np.array([link.score for link in links])
        self._read(readings)
        taxa.finish()
        self._scientific = wording.ranks > 0
        self.pair_kinds, partners = self._partners(pairs)
        # A name that the text pairs with a scientific one passes that on to its own neighbours.
        paired = (partners >= 0) & self._scientific[partners] & ~self._scientific
        # An everyday name before a scientific one may be its host, or the last of a list.
        paired &= (self.pair_kinds != _APPOSITION) | (
            self.name_facts[1, self.name] < Standing.UNSPECIFIC
        )
        likeliest = np.where(self.own > NONE, self.own, self._guesses[self.name])
        self._meant = np.where(
            paired & (likeliest[partners] > NONE), likeliest[partners], likeliest
        )
        self.sources = {"partner": self._source(partners, self._meant), **self._neighbours()}
        self.sources["entry"] = self._entry_plants()
        self.sources["defined"] = self._definitions(paired)
        self._make_rows()
        self._prefer_own_species()

    def _read(self, readings: Sequence[Readings | None]) -> None:
        """Each different name's readings, one after the other in `options`."""
        different = {
            id(found): found for found in (None, *readings) if not found or not found.fixed
        }
        places = {key: at for at, key in enumerate(different)}
        self.name = np.array([places.get(id(found), 0) for found in readings], np.intp)
        names = [found or Readings("", Link()) for found in different.values()]
        self.keys = numbered(found.key for found in names)[0][self.name]
        sizes = [(len(n.options), n.standing, n.books) for n in names]
        self.name_facts = np.array(sizes, np.intp).T
        self._guesses = np.array([self.taxa.number(n.guess) for n in names], np.intp)
        options = [
            (self.taxa.number(o.taxon), o.origins, o.share, o.regional_share, o.as_listed)
            for n in names
            for o in n.options
        ]
        self.options = np.array([*options, (NONE, 0, 0, 0, 0)]).T

    def _partners(self, pairs: Sequence[NamePair]) -> tuple[Indices, Indices]:
        """A pair holds both ways, but a name's own pair comes before one that it anchors."""
        kinds, partners = np.zeros(len(self.own), np.intp), np.full(len(self.own), -1)
        if pairs:
            ends = [(p.name.start, p.other.start, PAIR_KINDS.index(p.kind)) for p in pairs]
            names, others, kind = np.array(ends).T
            names, others = self.wording.starts.searchsorted([names, others])
            partners[others], kinds[others] = names, -kind
            partners[names], kinds[names] = others, kind
        return kinds, partners

    def _source(self, mentions: Indices, taxa: Indices) -> Source:
        return Source(np.where(mentions >= 0, taxa[mentions], NONE), mentions)

    def _latest(self, marked: NDArray[np.bool_]) -> Indices:
        """The last marked mention before each, or -1."""
        return np.append(-1, np.maximum.accumulate(np.where(marked, self.numbers, -1))[:-1])

    def _earliest(self, marked: NDArray[np.bool_]) -> Indices:
        last = len(marked) - 1
        mirrored = self._latest(marked[::-1])[::-1]
        return np.where(mirrored >= 0, last - mirrored, -1)

    def _neighbours(self) -> dict[str, Source]:
        wording, everything = self.wording, np.ones(len(self.own), np.bool_)
        low = self._scientific & (wording.ranks < 3)
        found = {
            "previous": (self._latest(everything), _BEHIND),
            "next": (self._earliest(everything), _AHEAD),
            "scientific_before": (self._latest(low), _BEHIND),
            "scientific_after": (self._earliest(low), _AHEAD),
            "before_list": (self.list_starts - 1, _BEHIND),
            "list_opener": (
                np.where(self.list_starts < self.numbers, self.list_starts, -1),
                _BEHIND,
            ),
        }
        return {
            name: self._source(np.where(self.distance(at) <= reach, at, -1), self._meant)
            for name, (at, reach) in found.items()
        }

    @cached_property
    def list_starts(self) -> Indices:
        """The first of the run of names that each stands in, parted by commas or the like."""
        wording = self.wording
        gaps = wording.stops[:-1], wording.firsts[1:]
        listed = (gaps[1] - gaps[0] <= _LIST_GAP) & (
            wording.plain(*gaps) + wording.naming(*gaps) == 0
        )
        listed &= (self._scientific[1:] == self._scientific[:-1]) & (
            wording.paragraphs(gaps[0], gaps[1] + 1) == 0
        )
        return np.maximum.accumulate(np.where(np.append(False, listed), 0, self.numbers))

    def between(self, others: Indices) -> tuple[Indices, Indices]:
        """The tokens between each mention and another."""
        wording = self.wording
        return np.minimum(wording.stops, wording.stops[others]), np.maximum(
            wording.firsts, wording.firsts[others]
        )

    def distance(self, others: Indices) -> Indices:
        first, stop = self.between(others)
        return np.where(others >= 0, np.maximum(stop - first, 0), FAR)

    def _entry_plants(self) -> Source:
        """The plant of a heading is that of its scientific name, if it has one."""
        leaders = [leading_name(outline, self.wording) for outline in self._outlines]
        bounds = [(o.span.start, o.span.end, o.names.start, o.names.stop) for o in self._outlines]
        starts, ends, firsts, stops = np.array([(-1, -1, 0, 0), *bounds]).T
        own = starts.searchsorted(self.wording.starts, "right") - 1
        inside = self.wording.starts < ends[own]
        self.in_heading = inside & (self.numbers >= firsts[own]) & (self.numbers < stops[own])
        self.as_in_heading = inside & np.isin(
            own * len(self.own) * 2 + self.keys,
            (own * len(self.own) * 2 + self.keys)[self.in_heading],
        )
        self.into_entry = np.where(inside, self.numbers - firsts[own], -1)
        return self._source(np.where(inside, np.array([-1, *leaders])[own], -1), self._meant)

    def _definitions(self, paired: NDArray[np.bool_]) -> Source:
        """The nearest other place where a heading or a pair gives this name to a scientific one."""
        entry = self.sources["entry"]
        by_entry = self.in_heading | (self.pair_kinds > 0) | self.announced & (self.into_entry < 30)
        by_entry &= self._scientific[entry.mentions] & ~self._scientific & (entry.taxa > NONE)
        given = np.where(paired, self.sources["partner"].taxa, entry.taxa * by_entry)
        # A flora's "Schwarz-P." and a word with a commoner meaning are defined only in their place.
        lasting = ~np.isin(
            self.name_facts[1, self.name],
            (Standing.ABBREVIATED, Standing.EQUIVOCAL, Standing.UNSPECIFIC),
        )
        self.definers = definers = np.flatnonzero((given > NONE) & (self.name > 0) & lasting)
        self.given = given
        return self._source(
            self.nearest(self.keys, self.numbers, self.keys[definers], definers), given
        )

    def nearest(
        self, wanted: Indices, asking: Indices, groups: Indices, members: Indices
    ) -> Indices:
        """For each `asking` mention, the nearest other of the `members` in the `wanted` group."""
        count, firsts = len(self.own), self.wording.firsts
        places = np.concatenate([[-count], np.sort(groups * count + members), [1 << 60]])
        own = wanted * count + asking
        before, after = (
            places[places.searchsorted(own) - 1],
            places[places.searchsorted(own, "right")],
        )
        before, after = (
            np.where(side // count == wanted, side % count, -1) for side in (before, after)
        )
        nearer = firsts[after] - firsts[asking] < firsts[asking] - firsts[before]
        return np.where((before < 0) | ((after >= 0) & nearer), after, before)

    @cached_property
    def announced(self) -> NDArray[np.bool_]:
        """Whether a word such as "called" leads up to the mention's list, or follows it."""
        wording, starts = self.wording, self.list_starts
        last = wording.stops[starts.searchsorted(starts, "right") - 1]
        first = wording.firsts[starts]
        lead = np.maximum(first - _LEAD_IN, np.append(0, wording.stops)[starts])
        sentence_ends = wording.tokens.sentences[wording.tokens.sentence_of(last - 1) + 1]
        trailer = np.minimum(last + _TRAILER, sentence_ends)
        return np.asarray(wording.naming(lead, first) + wording.naming(last, trailer) > 0)

    def _make_rows(self) -> None:
        taxa, sizes = self.taxa, self.name_facts[0]
        counts = sizes[self.name]
        mention = self.numbers.repeat(counts)
        option = np.arange(len(mention)) - (counts.cumsum() - counts)[mention]
        place = (sizes.cumsum() - sizes)[self.name[mention]] + option
        taxon = self.options[0].astype(np.intp)[place]
        self._listed = mention, taxon, place
        self.agreement = {name: self._agrees(s.taxa) for name, s in self.sources.items()}
        extra = [(mention, taxon)]
        # A known name takes an unrelated neighbour's taxon only where the wording may say so.
        open_ = (self.own == NONE) | self.announced | self.in_heading
        for name, source in self.sources.items():
            tied = name in ("partner", "entry", "defined") or self.distance(source.mentions) < 3
            related = self.agreement[name] > Kinship.SAME_FAMILY
            suggested = related | ((open_ | tied) & self._may_be_redefined(name, source.taxa))
            at = np.flatnonzero(suggested & (source.taxa > NONE) & (self.name > 0))
            extra.append((at, source.taxa[at]))
        genera = taxa.level[taxon] == GENUS
        favourite = self._favourites[taxa.genus[taxon[genera]]]
        extra.append((mention[genera][favourite > NONE], favourite[favourite > NONE]))
        rows = np.concatenate([at * len(taxa.all) + which for at, which in extra])
        rows, first = np.unique(rows, return_index=True)
        self.mention, self.taxon = np.divmod(rows, len(taxa.all))
        self.option = np.append(option, -1).take(first, mode="clip")
        self.place = np.append(place, -1).take(first, mode="clip")

    def _may_be_redefined(self, source: str, suggested: Indices) -> NDArray[np.bool_]:
        """Whether each name could mean a suggested taxon that is unrelated to its own senses.

        An everyday name needs a text that defines it, and a rust is no name of its host. A word
        such as "tree" can only stand for the entry's plant.
        """
        standing, taxa = self.name_facts[1, self.name], self.taxa
        defining = self.announced | self.in_heading | (self.pair_kinds > _APPOSITION)
        if source in ("entry", "defined"):
            defining = defining | self.as_in_heading | (source == "defined")
        defining &= taxa.fungus[self.own] == taxa.fungus[suggested]
        everyday = (standing == Standing.USUAL) & (self.own > NONE)
        return np.asarray(
            (defining | ~everyday) & ((standing != Standing.UNSPECIFIC) | (source == "entry"))
        )

    def _prefer_own_species(self) -> None:
        """Where a book gives a name to the species of a genus that it names most, that is usual.

        It takes over what the tables and other books say for another species of that genus.
        """
        taxa, size = self.taxa, len(self.taxa.all)
        keys, given = self.keys[self.definers], self.given[self.definers]
        pairs, counts = np.unique(keys * size + given, return_counts=True)
        key, taxon = np.divmod(pairs, size)
        steady = counts > _MOSTLY * np.bincount(keys)[key]
        steady &= self._favourites[taxa.genus[taxon]] == taxon
        if not steady.any():
            return
        own = np.zeros(self.keys.max() + 1, np.intp)
        own[key[steady]] = taxon[steady]
        kinship = taxa.kinship(self.taxon, own[self.keys[self.mention]])
        others = np.flatnonzero((kinship == Kinship.SAME_GENUS) & (self.option >= 0))
        shares = self.options[2]
        others = others[shares[self.place[others]].argsort(kind="stable")]
        usual = np.full(len(self.keys), -1)
        usual[self.mention[others]] = self.place[others]
        rows = np.flatnonzero((kinship == Kinship.SAME) & (usual[self.mention] >= 0))
        rows = rows[
            (self.option[rows] < 0) | (shares[self.place[rows]] < shares[usual[self.mention[rows]]])
        ]
        self.place[others[np.isin(self.mention[others], self.mention[rows])]] = -1
        self.place[rows] = usual[self.mention[rows]]

    def _agrees(self, suggested: Indices) -> NDArray[np.int8]:
        """For each mention, how near the nearest of its own readings is to the suggested taxon."""
        mention, taxon, place = self._listed
        own = self.options[1, place] != Origin.GENUS
        nearest = np.zeros(len(self.own), np.int8)
        np.maximum.at(nearest, mention[own], self.taxa.kinship(taxon[own], suggested[mention[own]]))
        return nearest

    @cached_property
    def named(self) -> Indices:
        """The mentions that are linked scientific names."""
        return np.flatnonzero(self._scientific & (self.own > NONE))

    @cached_property
    def _favourites(self) -> Indices:
        """For each genus, the species that the document names more than all others of it."""
        taxa, named = self.taxa, self.own[self.named]
        counts = np.bincount(named[taxa.level[named] == SPECIES], minlength=len(taxa.all))
        order = counts.argsort(kind="stable")
        order = order[counts[order] > 0]
        favourites = np.zeros(taxa.groups, np.intp)
        favourites[taxa.genus[order]] = order
        return np.where(
            2 * counts[favourites] > np.bincount(taxa.genus, counts, taxa.groups), favourites, NONE
        )


def leading_name(outline: Outline, wording: Wording) -> int:
    """The mention that gives an entry's plant: its first scientific name, or else its first name.

    A family that follows the first name is the plant's family, and a genus that a species follows
    is only its first word.
    """
    first = outline.names.start
    ranks = wording.ranks[outline.names.start : outline.names.stop].tolist()
    for wanted in (1, 2, 3) if wording.mentions[first].label.endswith("_fam") else (1, 2):
        if wanted in ranks and (not ranks[0] or ranks[0] == wanted):
            return first + int(ranks.index(wanted))
    return first
