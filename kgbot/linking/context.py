"""Names settled by the rest of their document: by pairs, and by the scientific names in it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from kgbot.linking.equivalence import Equivalence, paired_link
from kgbot.linking.lineage import Lineages, distinct, genus_name, is_species
from kgbot.linking.links import revised, unlinked
from kgbot.linking.vernacular import Senses, Standing
from kgbot.records import Link, Mention, NamePair, Taxon

# Characters over which a passage can be taken to keep to one plant: about a printed page.
_PASSAGE = 3_000
# Characters over which an author keeps to one sense of a word. A book may use several.
_ARTICLE = 60_000
_NEAREST = 8
# A word that a document gives to more taxa than this is a general one.
_MOST_SENSES = 8
_ONLY_IN_PLACE = (Standing.UNSPECIFIC, Standing.EQUIVOCAL, Standing.ABBREVIATED)

# A pair, as the indexes of its name and its anchor, and its kind.
_Ends = tuple[int, int, str]


class _TaxaByPosition:
    """Where in a document taxa are named. All are added, in text order, before any is asked for."""

    def __init__(self) -> None:
        self._positions: list[int] = []
        self._taxa: list[Taxon] = []

    def add(self, position: int, taxon: Taxon) -> None:
        self._positions.append(position)
        self._taxa.append(taxon)

    @cached_property
    def different(self) -> tuple[Taxon, ...]:
        return distinct(self._taxa)

    def around(self, position: int, reach: int = _PASSAGE) -> tuple[Taxon, ...]:
        """Those within reach; in a dense list, the nearest few of them."""
        positions = self._positions
        at = bisect_left(positions, position)
        first = bisect_left(positions, position - reach, max(0, at - _NEAREST), at)
        last = bisect_left(positions, position + reach, at, min(len(positions), at + _NEAREST))
        return distinct(self._taxa[first:last]) if first < last else ()


class Context:
    """One document. `links` starts as each name's meaning by itself, and is settled in place.

    `senses` holds those of the vernacular mentions, by index.
    """

    def __init__(
        self,
        lineages: Lineages,
        mentions: Sequence[Mention],
        senses: dict[int, Senses],
        links: list[Link],
    ) -> None:
        self._lineages = lineages
        self._equivalence = Equivalence(lineages)
        self._mentions = mentions
        self._senses = senses
        self._links = links
        self._paired: dict[str, _TaxaByPosition] = defaultdict(_TaxaByPosition)
        self._defined: set[str] = set()
        self._named_senses: dict[int, tuple[Taxon, ...]] = {}

    def settle(self, pairs: Sequence[NamePair]) -> None:
        index = {mention.start: at for at, mention in enumerate(self._mentions)} if pairs else {}
        ends = [(index[pair.name.start], index[pair.other.start], pair.kind) for pair in pairs]
        for at, link in enumerate(self._links):
            if link.candidates and at not in self._senses:
                self._settle_homonym(at)
        for name, other, kind in ends:
            if kind == "synonym":
                self._take_synonym(name, other)
                self._take_synonym(other, name)
        settled = {end[0] for end in self._without_run_ons(ends) if self._take_pair(*end)}
        # A name's mentions share one record, and comparing records by value is slow.
        different = {id(senses): senses for senses in self._senses.values()}
        self._named_senses = {key: self._named_among(senses) for key, senses in different.items()}
        for at, senses in self._senses.items():
            is_open = self._named_senses[id(senses)] or senses.key in self._paired
            if is_open and at not in settled and senses.standing not in _ONLY_IN_PLACE:
                self._links[at] = self._from_elsewhere(self._mentions[at], senses) or senses.link

    def _settle_homonym(self, at: int) -> None:
        """Namesakes above the species are told apart by which one the document's species are in."""
        link, name = self._links[at], self._mentions[at].name
        namesakes = [taxon for taxon in link.candidates if taxon.name == name and " " not in name]
        used = [taxon for taxon in namesakes if taxon.key in self._above_species]
        if len(used) == 1:
            reason = f"The document names species of {used[0].name} ({used[0].kingdom})."
            self._links[at] = Link(used[0], "exact", 0.85, None, (), (*link.reasons, reason))

    def _take_synonym(self, name: int, other: int) -> None:
        if self._links[other].taxon and not self._links[name].taxon:
            reason = f"The text equates it with {self._mentions[other].name}."
            self._links[name] = revised(self._links[other], "pair", 0.85, reason)

    def _without_run_ons(self, ends: Sequence[_Ends]) -> Iterator[_Ends]:
        """In "chicory, called succory, plantain, dock", other plants begin with the plantain."""
        ended = set()
        for name, other, kind in ends:
            if kind == "also-called" and name in self._senses and other in self._senses:
                own, meant = self._senses[name], self._senses[other].link.taxon
                taxon = own.link.taxon if own.standing is Standing.USUAL else None
                if taxon and meant and not self._lineages.covering([taxon, meant]):
                    ended.add(other)
            if other not in ended:
                yield name, other, kind

    def _take_pair(self, name: int, other: int, kind: str) -> bool:
        """Whether the pair decided the name."""
        senses, mention = self._senses.get(name), self._mentions[name]
        if not senses:
            return False
        link = self._equivalence.link(
            mention, senses, self._mentions[other], self._links[other], kind
        )
        if link:
            self._links[name] = link
        if link and link.taxon and link.match == "pair":
            self._paired[senses.key].add(mention.start, link.taxon)
            if kind != "apposition":
                self._defined.add(senses.key)
        return link is not None

    def _from_elsewhere(self, mention: Mention, senses: Senses) -> Link | None:
        link = None
        if senses.key in self._paired:
            link = self._by_other_pairs(senses, mention.start)
        link = link or self._by_scientific_names(senses, mention.start)
        own = senses.link.taxon
        narrows = own and link and link.taxon and self._lineages.contains(own, link.taxon)
        # "Oaks" is the genus, whichever oak the passage is about.
        return None if narrows and _is_plural(mention.name, senses) else link

    def _by_other_pairs(self, senses: Senses, position: int) -> Link | None:
        paired = self._paired[senses.key]
        taxa = paired.around(position)
        if not taxa and self._holds_throughout(senses):
            taxa = paired.different
        if not taxa:
            return None
        taxon = taxa[0] if len(taxa) == 1 else self._lineages.covering(taxa)
        if not taxon:
            usual = senses.link.taxon and senses.standing is Standing.USUAL
            return (
                None if usual else unlinked("The document gives this name to several taxa.", taxa)
            )
        if not self._can_displace(taxon, senses):
            return None
        return paired_link(senses, taxon, 0.85, f"The document gives it as a name of {taxon.name}.")

    def _holds_throughout(self, senses: Senses) -> bool:
        """A pair defines a rare name for the whole document; an everyday word, for its passage."""
        own, taxa = senses.link.taxon, self._paired[senses.key].different
        if senses.key not in self._defined or senses.standing is Standing.USUAL:
            return False
        if own:
            return len(taxa) == 1 and not self._lineages.contains(own, taxa[0])
        return len(taxa) <= _MOST_SENSES

    def _named_among(self, senses: Senses) -> tuple[Taxon, ...]:
        """The name's other senses that the document also gives by their scientific names."""
        if not self._named or (len(senses.taxa) < 2 and not senses.link.candidates):
            return ()
        named = filter(self._is_named, senses.link.candidates or senses.taxa)
        return tuple(taxon for taxon in named if self._can_displace(taxon, senses))

    def _by_scientific_names(self, senses: Senses, position: int) -> Link | None:
        own = senses.link.taxon
        taxa = self._named_senses[id(senses)]
        if taxa:
            reach = _PASSAGE if own or len(taxa) > 1 else _ARTICLE
            taxa = tuple(taxon for taxon in taxa if self._is_near(taxon, position, reach))
        if len(taxa) != 1:
            return None
        reason = f"Of the taxa that bear this name, the document names {taxa[0].name}."
        return Link(taxa[0], "vernacular", 0.8, senses.link.matched_name, (), (reason,))

    def _can_displace(self, taxon: Taxon, senses: Senses) -> bool:
        """Whether a taxon named elsewhere may take the place of what the name means by itself.

        The word may have had an adjective there: a sweet potato does not change what a potato is.
        """
        own, contains = senses.link.taxon, self._lineages.contains
        is_listed = any(contains(sense, taxon) for sense in senses.taxa)
        if senses.standing is Standing.USUAL and not is_listed:
            return False
        if not own:
            return True
        if contains(taxon, own) or not self._lineages.at_rank(own, "genus"):
            return False
        if not contains(own, taxon):
            return not self._is_named(own)
        if is_species(own):
            # Indian hemp somewhere in the text does not make all hemp that subspecies.
            return False
        # Where the document names other oaks too, "oak" is the genus.
        named = self._named[genus_name(own)].different if genus_name(own) in self._named else ()
        return all(contains(taxon, t) for t in named if is_species(t) and contains(own, t))

    def _is_named(self, taxon: Taxon) -> bool:
        named = self._named.get(genus_name(taxon))
        return bool(named and _includes(taxon, named.different))

    def _is_near(self, taxon: Taxon, position: int, reach: int) -> bool:
        return _includes(taxon, self._named[genus_name(taxon)].around(position, reach))

    @cached_property
    def _named(self) -> dict[str, _TaxaByPosition]:
        """The taxa of the scientific mentions, by genus."""
        named: dict[str, _TaxaByPosition] = defaultdict(_TaxaByPosition)
        for at, link in enumerate(self._links):
            if link.taxon and at not in self._senses:
                named[genus_name(link.taxon)].add(self._mentions[at].start, link.taxon)
        return dict(named)

    @cached_property
    def _above_species(self) -> set[str | None]:
        """The keys of the genera whose species the document names."""
        taxa = distinct(link.taxon for link in self._links if link.taxon)
        return {taxon.parent for taxon in taxa if is_species(taxon)}


def _includes(taxon: Taxon, named: Sequence[Taxon]) -> bool:
    """Among the taxa of one genus, the names alone tell which lies within which."""
    prefix = taxon.name + " "
    return any(other.name == taxon.name or other.name.startswith(prefix) for other in named)


def _is_plural(name: str, senses: Senses) -> bool:
    listed = senses.link.matched_name or name
    return len(name) > len(listed) and not name.lower().endswith(listed.lower())
