"""Names settled by the rest of their document: by pairs, and by the scientific names around them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from kgbot.linking.lineage import Lineages, distinct, genus_name, is_species
from kgbot.linking.verdicts import revised, unlinked
from kgbot.linking.vernacular import Senses, Standing
from kgbot.records import Link, Mention, NamePair, Taxon

# Characters over which a passage can be taken to keep to one plant: about a printed page.
REACH = 3_000


class _Sightings:
    """Taxa by the position at which the document names them."""

    def __init__(self) -> None:
        self.positions: list[int] = []
        self.taxa: list[Taxon] = []

    def add(self, position: int, taxon: Taxon) -> None:
        self.positions.append(position)
        self.taxa.append(taxon)

    @cached_property
    def different(self) -> tuple[Taxon, ...]:
        return distinct(self.taxa)

    def around(self, position: int) -> tuple[Taxon, ...]:
        """Those within reach; in a dense list, the nearest few of them."""
        at = bisect_left(self.positions, position)
        first = bisect_left(self.positions, position - REACH, max(0, at - 8), at)
        last = bisect_left(self.positions, position + REACH, at, min(len(self.positions), at + 8))
        return distinct(self.taxa[first:last]) if first < last else ()


class Context:
    """One document. `links` starts as each name's meaning by itself, and is settled in place."""

    def __init__(
        self,
        lineages: Lineages,
        mentions: Sequence[Mention],
        senses: dict[int, Senses],
        links: list[Link],
    ) -> None:
        self._lineages = lineages
        self._mentions = mentions
        self._senses = senses
        self._links = links
        self._paired: dict[str, _Sightings] = defaultdict(_Sightings)
        self._settled: set[int] = set()
        self._named_senses: dict[str, tuple[Taxon, ...]] = {}

    def settle(self, pairs: Sequence[NamePair]) -> None:
        index = {mention.start: at for at, mention in enumerate(self._mentions)} if pairs else {}
        ends = [(index[pair.name.start], index[pair.other.start], pair.kind) for pair in pairs]
        for name, other, kind in ends:
            if kind == "synonym":
                self._take_synonym(name, other)
                self._take_synonym(other, name)
        for at, mention in enumerate(self._mentions):
            if self._links[at].candidates and mention.scientific:
                self._settle_homonym(at)
        for name, other, kind in ends:
            if name in self._senses:
                self._take_pair(name, other, kind)
        for at, senses in self._senses.items():
            if at not in self._settled and (link := self._from_elsewhere(at, senses)):
                self._links[at] = link

    def _take_synonym(self, name: int, other: int) -> None:
        if self._links[other].taxon and not self._links[name].taxon:
            reason = f"The text equates it with {self._mentions[other].name}."
            self._links[name] = revised(self._links[other], "pair", 0.85, reason)

    def _settle_homonym(self, at: int) -> None:
        """Namesakes are told apart by which of them the document's other names belong to."""
        link = self._links[at]
        if len(link.candidates) < 2 or any(map(is_species, link.candidates)):
            return
        used = [taxon for taxon in link.candidates if taxon.key in self._named_lineages]
        if len(used) == 1:
            reason = f"The document names other members of {used[0].name} ({used[0].kingdom})."
            self._links[at] = Link(used[0], "exact", 0.85, None, (), (*link.reasons, reason))

    def _take_pair(self, name: int, other: int, kind: str) -> None:
        senses, partner = self._senses[name], self._mentions[other]
        taxon = self._links[other].taxon
        if senses.standing is Standing.UNSPECIFIC:
            return
        if not taxon:
            self._beside_unknown(name, other, kind)
            return
        if not partner.scientific and senses.link.taxon:
            return
        firm = kind == "also-called" or (kind == "parenthesis" and name < other)
        if self._can_mean(senses, taxon, kind, firm):
            reason = f"The text gives it as a name of {partner.name} ({kind})."
            self._links[name] = _by_pair(senses, taxon, self._links[other].score * 0.95, reason)
            self._settled.add(name)
            self._paired[senses.key].add(self._mentions[name].start, taxon)
        elif kind != "apposition" and senses.link.taxon and self._contradicts(senses, taxon):
            reason = f"It stands beside {partner.name}, which is not its usual sense."
            self._links[name] = unlinked(reason, (senses.link.taxon, taxon))
            self._settled.add(name)

    def _beside_unknown(self, name: int, other: int, kind: str) -> None:
        """Beside a scientific name of another genus, the tables' sense is not the author's."""
        own, partner = self._senses[name].link.taxon, self._mentions[other]
        if not own or not partner.scientific or kind == "apposition" or not is_species(own):
            return
        genus, _, epithet = partner.name.lower().partition(" ")
        if (
            not genus_name(own).lower().startswith(genus.rstrip("."))
            and epithet[:-2] not in own.name
        ):
            reason = f"It is given as a name of {partner.name}, which no checklist has."
            self._links[name] = unlinked(reason, (own,))
            self._settled.add(name)

    def _can_mean(self, senses: Senses, taxon: Taxon, kind: str, firm: bool) -> bool:
        """Whether the partner is an equivalent, rather than an example, a host or a family."""
        own = senses.link.taxon
        if own and own.key != taxon.key:
            if self._lineages.contains(taxon, own):
                return taxon.rank == "genus" and any(taxon == sense for sense in senses.taxa)
            if not self._lineages.at_rank(own, "genus"):
                return (
                    not self._lineages.at_rank(taxon, "genus") and firm and _same_rank(own, taxon)
                )
        if not senses.taxa or any(self._lineages.contains(sense, taxon) for sense in senses.taxa):
            return True
        if all(sense.kingdom != taxon.kingdom for sense in senses.taxa):
            return False
        if kind == "apposition":
            return not own and any(self._lineages.share(s, taxon, "genus") for s in senses.taxa)
        if firm or senses.standing is not Standing.USUAL:
            return True
        return any(self._lineages.share(sense, taxon, "family") for sense in senses.taxa)

    def _contradicts(self, senses: Senses, taxon: Taxon) -> bool:
        own = senses.link.taxon
        return bool(
            own
            and own.kingdom == taxon.kingdom
            and self._lineages.at_rank(own, "genus")
            and not self._lineages.contains(taxon, own)
        )

    def _from_elsewhere(self, at: int, senses: Senses) -> Link | None:
        if senses.standing in (Standing.UNSPECIFIC, Standing.ABBREVIATED):
            return None
        mention, own = self._mentions[at], senses.link.taxon
        if senses.key in self._paired:
            link = self._by_other_pairs(senses, self._paired[senses.key], mention.start)
        elif len(senses.taxa) > 1 or (senses.taxa and not own):
            link = self._by_scientific_names(senses, mention.start)
        else:
            return None
        narrows = own and link and link.taxon and self._lineages.contains(own, link.taxon)
        # "Oaks" is the genus, whichever oak the passage is about.
        return None if narrows and _is_plural(mention.name, senses) else link

    def _by_other_pairs(self, senses: Senses, paired: _Sightings, position: int) -> Link | None:
        """A pair defines a name that has no usual sense; it displaces one only in its passage."""
        own = senses.link.taxon
        taxa = paired.around(position)
        if not taxa and not (own and self._keeps_sense(own, senses, paired)):
            taxa = paired.different
        if not taxa or (own and taxa == (own,)):
            return None
        taxon = taxa[0] if len(taxa) == 1 else self._lineages.covering(taxa)
        if not taxon:
            return unlinked("The document gives this name to several taxa.", taxa)
        if own and self._lineages.contains(own, taxon) and self._has_rivals(own, taxon, position):
            return None
        return _by_pair(senses, taxon, 0.85, f"The document gives it as a name of {taxon.name}.")

    def _keeps_sense(self, own: Taxon, senses: Senses, paired: _Sightings) -> bool:
        return (
            senses.standing is Standing.USUAL
            or len(paired.different) > 1
            or self._lineages.contains(own, paired.taxa[0])
        )

    def _has_rivals(self, genus: Taxon, species: Taxon, position: int) -> bool:
        """Where the passage names other oaks too, "oak" is the genus."""
        nearby = self._named[genus.name].around(position) if genus.name in self._named else ()
        return any(
            is_species(other) and not self._lineages.contains(species, other) for other in nearby
        )

    def _by_scientific_names(self, senses: Senses, position: int) -> Link | None:
        own = senses.link.taxon
        if senses.key not in self._named_senses:
            self._named_senses[senses.key] = tuple(
                taxon for taxon in senses.link.candidates or senses.taxa if self._is_named(taxon)
            )
        named = self._named_senses[senses.key]
        if not named or named == (own,):
            return None
        if own or len(named) > 1:
            named = tuple(taxon for taxon in named if self._is_near(taxon, position))
        if own:
            named = tuple(taxon for taxon in named if self._displaces(taxon, own, position))
        if len(named) != 1:
            return None
        reason = f"Of the taxa that bear this name, the document names {named[0].name}."
        return Link(named[0], "vernacular", 0.8, senses.link.matched_name, (), (reason,))

    def _displaces(self, taxon: Taxon, own: Taxon, position: int) -> bool:
        if self._lineages.contains(taxon, own) or not self._lineages.at_rank(own, "genus"):
            return False
        if self._lineages.contains(own, taxon):
            return not self._has_rivals(own, taxon, position)
        return not self._is_named(own)

    def _is_named(self, taxon: Taxon) -> bool:
        sightings = self._named.get(genus_name(taxon))
        return bool(sightings and self._includes(taxon, sightings.different))

    def _is_near(self, taxon: Taxon, position: int) -> bool:
        return self._includes(taxon, self._named[genus_name(taxon)].around(position))

    def _includes(self, taxon: Taxon, named: Sequence[Taxon]) -> bool:
        return any(other.name.startswith(taxon.name) for other in named)

    @cached_property
    def _named(self) -> dict[str, _Sightings]:
        """The taxa of the scientific mentions, by genus."""
        named: dict[str, _Sightings] = defaultdict(_Sightings)
        for at, link in enumerate(self._links):
            if link.taxon and at not in self._senses:
                named[genus_name(link.taxon)].add(self._mentions[at].start, link.taxon)
        return dict(named)

    @cached_property
    def _named_lineages(self) -> set[str]:
        taxa = distinct(link.taxon for link in self._links if link.taxon)
        return {key for taxon in taxa for key in self._lineages.of(taxon)}


def _by_pair(senses: Senses, taxon: Taxon, score: float, reason: str) -> Link:
    if senses.link.taxon == taxon:
        link = senses.link
        return Link(
            taxon,
            "pair",
            max(link.score, round(score, 2)),
            link.matched_name,
            (),
            (reason, *link.reasons),
        )
    return Link(taxon, "pair", round(score, 2), senses.link.matched_name, (), (reason,))


def _is_plural(name: str, senses: Senses) -> bool:
    listed = senses.link.matched_name or name
    return len(name) > len(listed) and not name.lower().endswith(listed.lower())


def _same_rank(one: Taxon, other: Taxon) -> bool:
    return one.rank == other.rank or {one.rank, other.rank} == {"family", "subfamily"}
