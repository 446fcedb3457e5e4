"""The linker: every name's meaning by itself, then what its document says of it."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.linking.abbreviations import ABBREVIATED, NO_GENUS, Abbreviations
from kgbot.linking.candidates import Candidates
from kgbot.linking.choice import FOREST_FILES, chosen_links
from kgbot.linking.derivation import in_usual_order
from kgbot.linking.ellipsis import in_full, may_be_cut_short
from kgbot.linking.lineage import is_species, taxa_of
from kgbot.linking.links import qualified, revised
from kgbot.linking.lists import ListLinker
from kgbot.linking.readings import NameReadings, Readings
from kgbot.linking.setting import REGIONAL_SENSES, Setting
from kgbot.linking.taxa import TaxonFacts
from kgbot.linking.texts import Text, Texts
from kgbot.linking.usage import USAGE, BookUsage, shipped_usage
from kgbot.names.authors import excluded_authors, is_misapplied
from kgbot.records import Analysis, BookEntry, Link, Mention, NamePair, Span, Taxon
from kgbot.shipped import file_fingerprint, source_digest
from kgbot.structure.entries import leading_name
from kgbot.structure.wording import Wording
from kgbot.text.word_types import nonzero

_CACHED_NAMES = 1 << 17
_SETTLED = 0.9
# An entry is taken up again after at most so many characters that belong to none.
_CAPTION_LENGTH = 100
_EMPTY = Link()


class Doubts(NamedTuple):
    """Each mention's link by itself, the readings of those in doubt, and their candidates.

    `spelt_out` has each text's abbreviated names in full, by the number of their mention.
    """

    links: list[Link]
    readings: list[Readings | None]
    candidates: Candidates
    spelt_out: Sequence[dict[int, str]]


class Linker(ListLinker):
    """Links names to the backbone's taxa, or leaves them unlinked with their candidates.

    In a document, a forest chooses among each name's possible taxa. It has learnt from books on
    the plants of Europe and North America, and knows other regions less well. With `online`, the
    Catalogue of Life is asked about every distinct scientific name and taxon. `usage`
    stands in for the shipped one while the forests are trained.
    """

    def __init__(
        self,
        backbone: Backbone,
        online: bool = False,
        usage: BookUsage | None = None,
    ) -> None:
        super().__init__(backbone, online)
        names, lineages, usage = self._names, self._lineages, usage or shipped_usage()
        self._scientific = lru_cache(_CACHED_NAMES)(self._by_itself)
        self._abbreviations = Abbreviations(backbone, names, lineages)
        self._readings = NameReadings(backbone, lineages, names, self._vernacular, usage)
        self._facts = TaxonFacts(backbone, lineages, usage)

    @property
    def fingerprint(self) -> str:
        learnt = "-".join(map(file_fingerprint, (*FOREST_FILES, USAGE, REGIONAL_SENSES)))
        return f"{source_digest('linking')} {learnt} {'online' if self._online else 'offline'}"

    def link_texts(self, texts: Sequence[Text]) -> list[Analysis]:
        """Each text's mentions with their links, its pairs of names, and its entries.

        No text bears on another, but short ones are linked much faster together.
        """
        if not texts:
            return []
        links, readings, candidates, spelt_out = self.doubts(texts)
        for at, link in chosen_links(candidates, readings):
            links[at] = link
        if self._online:
            links = self._online.add_ids(links)
        analyses, remaining = [], iter(links)
        for text, names in zip(texts, spelt_out, strict=True):
            linked = _with_links(text.wording.mentions, remaining, names)
            entries = tuple(self.nested(text, linked))
            analyses.append(Analysis(tuple(linked), tuple(text.pairs), entries=entries))
        return analyses

    def doubts(self, texts: Sequence[Text]) -> Doubts:
        """All that the forest needs to choose."""
        links, readings, spelt_out = zip(*map(self._by_themselves, texts), strict=True)
        all_links, all_readings = list(chain(*links)), list(chain(*readings))
        candidates = Candidates(Texts(texts), all_links, all_readings, self._facts)
        return Doubts(all_links, all_readings, candidates, spelt_out)

    def _by_themselves(
        self, text: Text
    ) -> tuple[list[Link], list[Readings | None], dict[int, str]]:
        wording, mentions, setting = text.wording, text.wording.mentions, text.setting
        links, spelt_out = self._scientific_links(wording, text.pairs)
        new = {mention.name for mention in mentions if mention.act}
        cut_short = may_be_cut_short(wording)
        vernacular = {
            at: (in_full(wording, at, self._backbone) if cut_short[at] else m.name, m.label)
            for at, m in enumerate(mentions)
            if not m.scientific
        }
        distinct = list(dict.fromkeys(vernacular.values()))
        asked = [(in_usual_order(name), label.partition("_")[0]) for name, label in distinct]
        meanings = dict(zip(distinct, self._readings.of_vernaculars(asked, setting), strict=True))
        readings: list[Readings | None] = []
        known: dict[tuple[str, int], Readings] = {}
        for at, (mention, link) in enumerate(zip(mentions, links, strict=True)):
            found = None
            if at in vernacular:
                found = meanings[vernacular[at]]
                links[at] = found.link
            elif mention.name not in new and _is_open(mention, link, setting):
                name = spelt_out.get(at, mention.name)
                if not (found := known.get((name, id(link)))):
                    found = known[name, id(link)] = self._readings.of_scientific(name, link)
            readings.append(found)
        return links, readings, spelt_out

    def nested(self, text: Text, mentions: Sequence[Mention]) -> list[BookEntry]:
        """The entries with their plants, from the linked `mentions`.

        An entry runs on over those that follow it, as long as their plants belong to its own. A
        line that repeats its plant under one of its names, such as a caption, opens no new entry.
        """
        entries: list[BookEntry] = []
        enclosing: list[int] = []
        last_names: set[str] = set()
        for outline in text.outlines:
            name = self._subject(
                mentions[leading_name(outline, text.wording)], [mentions[n] for n in outline.names]
            )
            taxon = name.link.taxon
            names = {mentions[at].name.lower().rpartition(" ")[2] for at in outline.names}
            repeats = bool(taxon and names & last_names) and taxon == entries[-1].taxon
            repeats = repeats and outline.span.start - entries[-1].end < _CAPTION_LENGTH
            while enclosing and not (
                repeats or self._encloses(entries[enclosing[-1]].taxon, taxon)
            ):
                enclosing.pop()
            for at in enclosing:
                entries[at] = replace(entries[at], end=outline.span.end)
            if repeats:
                continue
            last_names = names
            parent = entries[enclosing[-1]].heading if enclosing else None
            enclosing.append(len(entries))
            span = outline.span
            entries.append(
                BookEntry(
                    span.start, span.end, outline.heading, Span(name.start, name.end), taxon, parent
                )
            )
        return entries

    def _subject(self, leading: Mention, heading: Sequence[Mention]) -> Mention:
        """The name that gives an entry's plant. A further one may be linked, or be more exact."""
        taxon, others = leading.link.taxon, list(filter(_names_a_plant, heading))
        if not taxon:
            return next(iter(others), leading)
        species = {
            other.link.taxon: other
            for other in reversed(others)
            if taxon.rank == "genus" and self._encloses(taxon, other.link.taxon)
        }
        return species.popitem()[1] if len(species) == 1 else leading

    def _encloses(self, outer: Taxon | None, inner: Taxon | None) -> bool:
        if not outer or not inner:
            return outer is not None and not is_species(outer)
        return outer != inner and self._lineages.contains(outer, inner)

    def _scientific_links(
        self, wording: Wording, pairs: Sequence[NamePair]
    ) -> tuple[list[Link], dict[int, str]]:
        """What the checklists make of the scientific names, and the abbreviated ones in full.

        The other names get an empty link.
        """
        mentions, links = wording.mentions, [_EMPTY] * len(wording.mentions)
        citations: dict[int, tuple[str, str | None]] = {}
        for at in nonzero(wording.ranks).tolist():
            mention = mentions[at]
            citations[at] = mention.name, mention.authorship
            links[at] = self._scientific(mention.name, mention.authorship, bool(mention.act))
        if any(links[at] is NO_GENUS for at in citations):
            for at, name, link in self._abbreviations.link(wording.tokens.text, mentions):
                citations[at], links[at] = (name, mentions[at].authorship), link
        if self._online:
            self._online.fill_in(links, citations)
        if homonyms := [at for at in citations if len(links[at].candidates) > 1]:
            genera = {link.taxon.parent for link in links if link.taxon and is_species(link.taxon)}
            for at in homonyms:
                links[at] = _namesake_in_use(mentions[at].name, links[at], genera)
        for pair in pairs:
            ends = wording.starts.searchsorted([pair.name.start, pair.other.start]).tolist()
            for name, other in (ends, ends[::-1]):
                if pair.kind == "synonym" and links[other].taxon and not links[name].taxon:
                    reason = f"The text equates it with {mentions[other].name}."
                    links[name] = revised(links[other], "pair", 0.9, reason)
                elif (
                    name in citations
                    and other not in citations
                    and (found := self._spelt_out_by(mentions[name], links[name], mentions[other]))
                ):
                    citations[name], links[name] = (found[0], mentions[name].authorship), found[1]
                elif links[name].candidates and not mentions[other].scientific:
                    links[name] = self._called(mentions[name], links[name], mentions[other])
        return links, {at: name for at, (name, _) in citations.items() if name != mentions[at].name}

    def _spelt_out_by(
        self, mention: Mention, link: Link, vernacular: Mention
    ) -> tuple[str, Link] | None:
        """An abbreviated name in full and its link, if the vernacular one shows its genus."""
        if not ABBREVIATED(mention.name) or vernacular.name.endswith("."):
            return None
        language = vernacular.label.partition("_")[0]
        options = self._readings.of_vernacular(vernacular.name, language, Setting()).options
        return self._abbreviations.beside(mention, link, [option.taxon for option in options])

    def _called(self, mention: Mention, link: Link, vernacular: Mention) -> Link:
        """Of a name's listed homonyms, the only one that bears the vernacular name beside it."""
        homonyms = taxa_of(self._backbone.scientific(mention.name))
        senses = taxa_of(self._backbone.vernacular(vernacular.name, vernacular.name_language))
        bearers = [t for t in homonyms if any(self._lineages.contains(s, t) for s in senses)]
        if mention.authorship or len(homonyms) < 2 or len(bearers) != 1:
            return link
        reason = f"Of the homonyms, only {bearers[0].name} is called “{vernacular.name}”."
        return Link(bearers[0], "pair", _SETTLED, mention.name, (), (reason,))

    def _by_itself(self, name: str, authorship: str | None, new: bool) -> Link:
        return NO_GENUS if ABBREVIATED(name) else self._names.link(name, authorship, new)


def _names_a_plant(mention: Mention) -> bool:
    """Whether a further name of a heading can give its plant, as that of its family cannot."""
    taxon = mention.link.taxon
    return bool(taxon and not mention.scientific and (is_species(taxon) or taxon.rank == "genus"))


def _with_links(
    mentions: Sequence[Mention], links: Iterator[Link], spelt_out: dict[int, str]
) -> list[Mention]:
    """This takes as many of the `links` as there are mentions."""
    linked = [
        replace(mention, link=qualified(link, mention.qualifier) if mention.qualifier else link)
        for mention, link in zip(mentions, links, strict=False)
    ]
    printed = {mention.name for mention in mentions} if spelt_out else set()
    for at, name in spelt_out.items():
        # A genus that neither a checklist nor the text confirms would make up a name.
        if name in printed or linked[at].link.match == "abbreviation":
            linked[at] = replace(linked[at], spelt_out=name)
    return linked


def _namesake_in_use(name: str, link: Link, genera: Collection[str | None]) -> Link:
    """Genera of one name are told apart by which of them the document names species of."""
    used = [taxon for taxon in link.candidates if taxon.name == name and taxon.key in genera]
    if len(used) != 1:
        return link
    reason = f"The document names species of {name} ({used[0].kingdom})."
    return Link(used[0], "exact", _SETTLED, None, (), (*link.reasons, reason))


def _is_open(mention: Mention, link: Link, setting: Setting) -> bool:
    """Whether the document may yet change what the checklists make of a scientific name.

    A misapplied name is unlinked for good, and so is one whose first author is another.
    A genus may stand for the species at hand.
    """
    if link.taxon:
        is_bare_genus = link.taxon.rank == "genus" and not mention.authorship
        is_doubtful = link.score < _SETTLED or is_bare_genus or setting.before_linnaeus
        return link.match != "pair" and is_doubtful
    cited = mention.authorship or ""
    if link.candidates and cited.startswith("("):
        return False
    return not (is_misapplied(cited) or excluded_authors(cited) or link is NO_GENUS)
