"""Each doubtful mention's possible taxa in its document.

A taxon is possible if the name can mean it anywhere, or if the document suggests it: as the plant
of the entry, as a name beside this one, or as what the same name means elsewhere in the book.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kgbot.linking.abbreviations import ABBREVIATED
from kgbot.linking.readings import Origin, Readings
from kgbot.linking.taxa import GENUS, NONE, SPECIES, Kinship, Taxa, TaxonFacts
from kgbot.linking.texts import PAIR_KINDS, Texts
from kgbot.linking.vernacular import Standing
from kgbot.records import Link
from kgbot.text.word_types import Indices, nonzero

# The ways in which a document suggests a taxon. The first three define a name.
SOURCES = (
    *("partner", "entry", "defined"),
    *("list_opener", "before_list", "previous", "next", "scientific_before", "scientific_after"),
)
PARTNER, ENTRY, DEFINED = range(3)
# Tokens within which a name is a neighbour, and after which the book has moved on.
_BEHIND, _AHEAD, FAR = 300, 40, 100_000
_REACHES = np.array([[_BEHIND], [_BEHIND], [_BEHIND], [_AHEAD], [_BEHIND], [_AHEAD]])
_SOURCE = np.arange(len(SOURCES))[:, None]
_LIST_GAP = 5
_APPOSITION = PAIR_KINDS.index("apposition")
_MOSTLY = 0.6
_LEAD_IN, _TRAILER = 10, 4
# numpy is slow with the members of an enum.
_USUAL, _UNSPECIFIC, _ONLY_AS_GENUS = map(int, (Standing.USUAL, Standing.UNSPECIFIC, Origin.GENUS))
_NO_READINGS = Readings("", Link())
_LASTING = np.isin(
    np.arange(max(Standing) + 1), (Standing.UNLISTED, Standing.LISTED, Standing.USUAL)
)


class Candidates:
    """Row `i` is the possibility that mention `mention[i]` means `taxa.all[taxon[i]]`.

    The rows are in the order of the mentions. `option[i]` is the row's place among the name's own
    readings, or -1. A mention without `readings` keeps its link, and is evidence for the others.

    The other arrays have a value for each mention. `own` is its taxon by itself, `meant` a first
    guess at its taxon here, and `keys` numbers its name whatever the inflection. For each of the
    `SOURCES`, `suggested` has a row of taxa, and `suggesters` one of the mentions that they come
    from, or -1.

    Names and taxa have other numbers in each text, so what is counted by them is one text's.
    """

    def __init__(
        self,
        texts: Texts,
        links: Sequence[Link],
        readings: Sequence[Readings | None],
        facts: TaxonFacts,
    ) -> None:
        self.texts, self.numbers = texts, np.arange(len(links))
        self.taxa = taxa = Taxa(facts)
        places = texts.text.tolist()
        self.own = np.array(list(map(taxa.number, [link.taxon for link in links], places)))
        self.scores = np.array([link.score for link in links])
        self._read(readings, places)
        taxa.finish()
        self._scientific = texts.ranks > 0
        self.pair_kinds, partners = self._partners()
        # A name that the text pairs with a scientific one passes that on to its own neighbours.
        paired = (partners >= 0) & self._scientific[partners] & ~self._scientific
        # An everyday name before a scientific one may be its host, or the last of a list.
        paired &= (self.pair_kinds != _APPOSITION) | (self.standing < _UNSPECIFIC)
        likeliest = np.where(self.own > NONE, self.own, self._guesses[self.name])
        self.meant = np.where(paired & (likeliest[partners] > NONE), likeliest[partners], likeliest)
        self.suggesters = np.vstack([partners, self._leaders(), partners, self._neighbours()])
        self.suggested = np.append(self.meant, NONE)[self.suggesters]
        self._add_definitions(paired)
        self.distances = self._distance(self.suggesters)
        self._make_rows()
        self._prefer_own_species()

    def _read(self, readings: Sequence[Readings | None], places: Sequence[int]) -> None:
        """Each different name's readings, one after the other in `options`."""
        numbers, names = dict[tuple[int, int], int](), [(_NO_READINGS, -1)]

        def number(found: Readings | None, text: int) -> int:
            if not found or found.fixed:
                return 0
            if (at := numbers.setdefault((id(found), text), len(names))) == len(names):
                names.append((found, text))
            return at

        self.name = np.array(list(map(number, readings, places)))
        keys = dict[tuple[str, int], int]()
        facts = [
            (keys.setdefault((n.key, text), len(keys)), len(n.options), n.standing, n.books)
            for n, text in names
        ]
        table = np.array(facts, np.intp).T
        self.keys, self.senses, self.standing, self.books = table[:, self.name]
        self._first_options = table[1].cumsum() - table[1]
        self._guesses = np.array([self.taxa.number(n.guess, text) for n, text in names])
        self._genera = np.array([self.taxa.number(n.genus, text) for n, text in names])[self.name]
        options = [
            (self.taxa.number(o.taxon, text), o.origins, o.share, o.regional_share, o.as_listed)
            for n, text in names
            for o in n.options
        ]
        self.options = np.array([*options, (NONE, 0, 0, 0, 0)], np.float64).T

    def _partners(self) -> tuple[Indices, Indices]:
        """A pair holds both ways, but a name's own pair comes before one that it anchors."""
        kinds, partners = np.zeros(len(self.own), np.intp), np.full(len(self.own), -1)
        names, others, kind = self.texts.pairs()
        partners[others], kinds[others] = names, -kind
        partners[names], kinds[names] = others, kind
        return kinds, partners

    def _latest(self, marked: NDArray[np.bool_]) -> Indices:
        """The last marked mention before each, or -1."""
        return np.append(-1, np.maximum.accumulate(np.where(marked, self.numbers, -1))[:-1])

    def _earliest(self, marked: NDArray[np.bool_]) -> Indices:
        last = len(marked) - 1
        mirrored = self._latest(marked[::-1])[::-1]
        return np.where(mirrored >= 0, last - mirrored, -1)

    def _neighbours(self) -> Indices:
        """The rows of `suggesters` for the names around each mention."""
        numbers, starts, text = self.numbers, self.list_starts, self.texts.text
        low = self._scientific & (self.texts.ranks < 3)
        at = np.array(
            [
                np.where(starts < numbers, starts, -1),
                starts - 1,
                numbers - 1,
                np.append(numbers[1:], -1),
                self._latest(low),
                self._earliest(low),
            ]
        )
        return np.where((self._distance(at) <= _REACHES) & (text[at] == text), at, -1)

    @cached_property
    def list_starts(self) -> Indices:
        """The first of the run of names that each stands in, parted by commas or the like."""
        texts = self.texts
        first, stop = texts.stops[:-1], texts.firsts[1:]
        listed = (stop - first <= _LIST_GAP) & (texts.text[1:] == texts.text[:-1])
        listed &= self._scientific[1:] == self._scientific[:-1]
        breaks = texts.paragraphs(first, stop + 1)
        listed &= texts.plain(first, stop) + texts.naming(first, stop) + breaks == 0
        return np.maximum.accumulate(np.where(np.append(False, listed), 0, self.numbers))

    def between(self, others: Indices) -> tuple[Indices, Indices]:
        """The tokens between each mention and another."""
        firsts, stops = self.texts.firsts, self.texts.stops
        return np.minimum(stops, stops[others]), np.maximum(firsts, firsts[others])

    def _distance(self, others: Indices) -> Indices:
        first, stop = self.between(others)
        return np.where(others >= 0, np.maximum(stop - first, 0), FAR)

    def _leaders(self) -> Indices:
        """The mention that gives the plant of each one's entry."""
        table, starts = self.texts.entries(), self.texts.starts
        entry = table[0].searchsorted(starts, "right") - 1
        _, end, first, stop, leader = table[:, entry]
        inside = starts < end
        self.in_heading = inside & (self.numbers >= first) & (self.numbers < stop)
        names = entry * (len(self.own) + 1) + self.keys
        headed = np.append(np.sort(names[self.in_heading]), -1)
        self.as_in_heading = inside & (headed[headed[:-1].searchsorted(names)] == names)
        self.into_entry = np.where(inside, self.numbers - first, -1)
        return np.where(inside, leader, -1)

    def _add_definitions(self, paired: NDArray[np.bool_]) -> None:
        """The nearest other place where a heading or a pair gives this name to a scientific one."""
        by_entry = self.in_heading | (self.pair_kinds > 0) | self.announced & (self.into_entry < 30)
        by_entry &= self._scientific[self.suggesters[ENTRY]] & ~self._scientific
        self.given = np.where(paired, self.suggested[PARTNER], self.suggested[ENTRY] * by_entry)
        # A flora's "Schwarz-P." and a word with a commoner meaning are defined only in their place.
        lasting = _LASTING[self.standing] & (self.name > 0)
        self.definers = definers = nonzero((self.given > NONE) & lasting)
        nearest = self.nearest(self.keys, self.numbers, self.keys[definers], definers)
        self.suggesters[DEFINED] = nearest
        self.suggested[DEFINED] = np.append(self.given, NONE)[nearest]

    def nearest(
        self, wanted: Indices, asking: Indices, groups: Indices, members: Indices
    ) -> Indices:
        """For each `asking` mention, the nearest other of the `members` in the `wanted` group."""
        count, firsts = len(self.own), self.texts.firsts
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
        texts, starts = self.texts, self.list_starts
        lasts = starts.searchsorted(starts, "right") - 1
        first, stop = texts.firsts[starts], texts.stops[lasts]
        earlier = np.maximum(np.append(0, texts.stops)[starts], texts.text_firsts)
        lead = np.maximum(first - _LEAD_IN, earlier)
        trailer = np.minimum(stop + _TRAILER, texts.sentence_stops[lasts])
        return np.asarray(texts.naming(lead, first) + texts.naming(stop, trailer) > 0)

    def _make_rows(self) -> None:
        taxa, size = self.taxa, len(self.taxa.all)
        mention, firsts = self.numbers.repeat(self.senses), self.senses.cumsum() - self.senses
        option = np.arange(len(mention)) - firsts[mention]
        place = self._first_options[self.name[mention]] + option
        taxon = self.options[0].astype(np.intp)[place]
        # How near the nearest of each name's own readings is to what each source suggests.
        kinship = taxa.kinship(taxon, self.suggested[:, mention])
        kinship *= self.options[1, place] != _ONLY_AS_GENUS
        self.agreement, known = np.zeros(self.suggested.shape, np.int8), self.senses > 0
        self.agreement[:, known] = np.maximum.reduceat(kinship, firsts[known], axis=1)
        # A known name takes an unrelated neighbour's taxon only where the wording may say so.
        open_ = (self.own == NONE) | self.announced | self.in_heading
        tied = (_SOURCE <= DEFINED) | (self.distances < 3)
        possible = (self.agreement > Kinship.SAME_FAMILY) | (open_ | tied) & self._redefinable()
        possible &= (self.suggested > NONE) & (self.name > 0)
        # A species may have moved to another genus, but hardly to another family.
        family = taxa.family[self._genera]
        possible &= (family == NONE) | (family == taxa.family[self.suggested])
        # Where even the genus of a species is a guess, no neighbour can say what it is a name of.
        for at in nonzero((self.texts.ranks == 1) & (self.name > 0)).tolist():
            possible[:, at] &= not ABBREVIATED(self.texts.mentions[at].name)
        favourite = self._favourites[taxa.genus[taxon]] * (taxa.level[taxon] == GENUS)
        rows = (
            mention * size + taxon,
            (self.numbers * size + self.suggested)[possible],
            (mention * size + favourite)[favourite > NONE],
        )
        distinct, first = np.unique(np.concatenate(rows), return_index=True)
        self.mention, self.taxon = np.divmod(distinct, size)
        self.option = np.append(option, -1).take(first, mode="clip")
        self.place = np.append(place, -1).take(first, mode="clip")

    def _redefinable(self) -> NDArray[np.bool_]:
        """Whether each name could mean a suggested taxon that is unrelated to its own senses.

        An everyday name needs a text that defines it, and a rust is no name of its host. A word
        such as "tree" can only stand for the entry's plant.
        """
        defining = self.announced | self.in_heading | (self.pair_kinds > _APPOSITION)
        defining = defining | (_SOURCE == ENTRY) & self.as_in_heading | (_SOURCE == DEFINED)
        defining &= self.taxa.fungus[self.own] == self.taxa.fungus[self.suggested]
        everyday = (self.standing == _USUAL) & (self.own > NONE)
        specific = self.standing != _UNSPECIFIC
        return np.asarray((defining | ~everyday) & (specific | (_SOURCE == ENTRY)))

    def _prefer_own_species(self) -> None:
        """Where a book gives a name to the species of a genus that it names most, that is usual.

        It takes over what the tables and other books say for another species of that genus.
        """
        if not len(self.definers):
            return
        taxa, size = self.taxa, len(self.taxa.all)
        keys, given = self.keys[self.definers], self.given[self.definers]
        pairs, counts = np.unique(keys * size + given, return_counts=True)
        key, taxon = np.divmod(pairs, size)
        steady = counts > _MOSTLY * np.bincount(keys)[key]
        steady &= self._favourites[taxa.genus[taxon]] == taxon
        own = np.zeros(self.keys.max() + 1, np.intp)
        own[key[steady]] = taxon[steady]
        # Not in the very entry on the usual sense.
        own = own[self.keys] * ((self.own == NONE) | (self.own != self.suggested[ENTRY]))
        kinship = taxa.kinship(self.taxon, own[self.mention])
        others = nonzero((kinship == Kinship.SAME_GENUS) & (self.option >= 0))
        shares = self.options[2]
        others = others[shares[self.place[others]].argsort(kind="stable")]
        usual = np.full(len(self.keys), -1)
        usual[self.mention[others]] = self.place[others]
        rows = nonzero((kinship == Kinship.SAME) & (usual[self.mention] >= 0))
        rows = rows[
            (self.option[rows] < 0) | (shares[self.place[rows]] < shares[usual[self.mention[rows]]])
        ]
        self.place[others[np.isin(self.mention[others], self.mention[rows])]] = -1
        self.place[rows] = usual[self.mention[rows]]

    @cached_property
    def named(self) -> Indices:
        """The mentions that are linked scientific names."""
        return nonzero(self._scientific & (self.own > NONE))

    @cached_property
    def _favourites(self) -> Indices:
        """For each genus, the species that the document names more than all others of it."""
        taxa, named = self.taxa, self.own[self.named]
        counts = np.bincount(named[taxa.level[named] == SPECIES], minlength=len(taxa.all))
        order = counts.argsort(kind="stable")
        order = order[counts[order] > 0]
        favourites = np.zeros(taxa.groups, np.intp)
        favourites[taxa.genus[order]] = order
        favourites[NONE] = NONE
        return np.where(
            2 * counts[favourites] > np.bincount(taxa.genus, counts, taxa.groups), favourites, NONE
        )
