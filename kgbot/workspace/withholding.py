"""What a withheld name takes along: its taxon's other names, and the passages about any of them.

Blacking out one spelling hides nothing, since the next sentence says "Its only site is...".
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from kgbot.backbone.lookup import Backbone
from kgbot.records import Analysis, BookEntry, Document, Link, Mention, Span, Taxon
from kgbot.text.folding import name_words
from kgbot.workspace.anchors import whole_words
from kgbot.workspace.blocks import findings, spans_of
from kgbot.workspace.decisions import Decision
from kgbot.workspace.word_forms import LATIN, Wanted, WordFinder

# A checklist's name of one word that is shorter than this may be an everyday word, such as "may".
_SHORTEST_VERNACULAR, _SHORTEST_SCIENTIFIC = 7, 5
# A genus may stand for a species that is named within so many characters: about a page.
_NEARBY = 2000
_MASK = "█" * 12
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*\n)+")
_FINISHED = re.compile(r"[.!?…。][\W_]*$")
_AFTER_INITIAL = (
    r"(?<![^\W_].)[a-z]{0,2}\.(?:[\s_*~+×]|</?[a-z]>)*(?=([^\W\d_]+(?:[-¬]\s*[^\W\d_]+)?))"
)
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_START, _END = attrgetter("start"), attrgetter("end")

# Where something withheld stands, and the ids of the decisions that withhold it.
Hit = tuple[Span, set[int]]


class Hidden(NamedTuple):
    """What has to go from one document, and by which decisions.

    `document` is without its withheld authors, region and title words. `passages` do not overlap.
    `reasons` are those of links that may not be shown, and `unauthored` the scientific names whose
    authors in the checklists may not.
    """

    document: Document
    decisions: frozenset[int]
    passages: tuple[Span, ...] = ()
    whole: bool = False
    reasons: frozenset[str] = frozenset()
    unauthored: frozenset[str] = frozenset()


class WithheldNames:
    """All that some decisions to withhold a name stand for. Get one from `withheld_names`."""

    def __init__(self, decisions: Sequence[Decision], backbone: Backbone) -> None:
        self.decisions = decisions
        self._backbone = backbone
        self._taxa: defaultdict[str | None, set[int]] = defaultdict(set)
        self._names: defaultdict[Wanted, set[int]] = defaultdict(set)
        self._of_plants: set[int] = set()
        self._typed: set[Wanted] = set()
        # By its initial and epithet, the decisions on a name that may be written "C. calceolus".
        self._abbreviated: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
        # The decisions on a species, by its genus, which a text may name in its place.
        self._genera: defaultdict[Taxon, set[int]] = defaultdict(set)
        for decision in decisions:
            self._add(decision.name or "", decision)
        self._finder = WordFinder(self._names)
        initials = "".join({re.escape(initial) for initial, _ in self._abbreviated})
        self._abbreviation = re.compile(f"([{initials}]){_AFTER_INITIAL}") if initials else None

    def _add(self, name: str, decision: Decision) -> None:
        backbone = self._backbone
        usages = [usage for usage in backbone.scientific(name) if usage.status != "misapplied"]
        self._typed.add(typed := Wanted(name, in_compounds=not usages))
        self._names[typed].add(decision.id)
        taxa = [*decision.taxa, *(usage.taxon for usage in usages)]
        taxa += filter(None, [backbone.current(taxon) for taxon in decision.taxa])
        for top in dict.fromkeys(taxa):
            self._of_plants.add(decision.id)
            for taxon in self._with_descendants(top, decision):
                self._taxa[taxon.key].add(decision.id)
                for wanted in _names_of(taxon, backbone):
                    self._names[wanted].add(decision.id)
                    words = name_words(wanted.name.replace("×", ""))
                    if len(words) == 2 and wanted.language == LATIN:
                        self._abbreviated[words[0][0].upper(), words[1]].add(decision.id)

    def _with_descendants(self, top: Taxon, decision: Decision) -> list[Taxon]:
        """A genus that has no other species in the checklists is the same plant, and goes too."""
        backbone = self._backbone
        above = backbone.ancestors(top) if top.rank == "species" else ()
        if genus := next((taxon for taxon in above if taxon.rank == "genus"), None):
            named = (f"{genus.name} {epithet}" for epithet in backbone.epithets(genus.name))
            species = (usage.taxon for name in named for usage in backbone.scientific(name))
            if any(top not in (line := [*backbone.line(s)]) and genus in line for s in species):
                self._genera[genus].add(decision.id)
            else:
                top = genus
        return [top, *backbone.descendants(top)]

    def of_taxon(self, taxon: Taxon) -> set[int]:
        """The decisions that withhold a taxon. One that was matched online goes by its parent."""
        return self._taxa.get(taxon.key) or self._taxa.get(taxon.parent) or set()

    def of_link(self, link: Link) -> set[int]:
        taxa = [link.taxon] if link.taxon else link.candidates
        return set[int]().union(*map(self.of_taxon, taxa))

    @property
    def taxon_keys(self) -> list[str]:
        return [key for key in self._taxa if key]

    def in_text(self, text: str, plant_names: bool = False) -> Iterator[Hit]:
        """Where a withheld name stands, and by which decisions.

        The short names that may be everyday words count only if the text is of `plant_names`.
        """
        return chain(self._spelt_out(text, plant_names), self._abbreviations(text))

    def _spelt_out(self, text: str, plant_names: bool = False) -> Iterator[Hit]:
        for span, wanted in self._finder.find(text):
            is_sure = plant_names or wanted in self._typed or not _is_short(wanted)
            # "Gentianaceae" is no compound of "gentian".
            word = text[span.start : span.end]
            if is_sure and not (wanted.in_compounds and self._is_longer_name(word, wanted.name)):
                yield span, self._names[wanted]

    def _abbreviations(self, text: str) -> Iterator[Hit]:
        for found in self._abbreviation.finditer(text) if self._abbreviation else ():
            if decisions := self._abbreviated.get((found[1], *_words(found[2]))):
                yield Span(found.start(), found.end(2)), decisions

    def _is_longer_name(self, word: str, name: str) -> bool:
        return len(word) > len(name) + 2 and self._backbone.is_scientific(word)

    def among(self, names: Iterable[str], plant_names: bool = False) -> dict[str, set[int]]:
        """Those of many short texts that hold a withheld name, each with its decisions."""
        distinct = list(dict.fromkeys(names))
        ends = list(accumulate(len(name) + 1 for name in distinct))
        found: defaultdict[str, set[int]] = defaultdict(set)
        for span, decisions in self.in_text("|".join(distinct), plant_names):
            if span.end <= ends[at := bisect_right(ends, span.start)]:
                found[distinct[at]] |= decisions
        return dict(found)

    def in_document(self, document: Document, analysis: Analysis) -> Hidden:
        """A document goes whole if its IRIs would show a name, or its title is about the plant."""
        title = list(self.in_text(document.title or ""))
        whole = {number for _, numbers in title for number in numbers} & self._of_plants
        whole = whole.union(*self.among(identifying_words(document)).values())
        if whole:
            return Hidden(document, frozenset(whole), whole=True)
        credits = self.among([*document.authors, document.region or ""])
        # Where the linker knows "S. purpurea" for a willow, it is no pitcher plant.
        known = [each for each in analysis.mentions if each.link.taxon or each.spelt_out]
        found = [hit for hit in self._abbreviations(document.text) if not touches(hit[0], known)]
        found += [*self._spelt_out(document.text), *self._mentions(analysis)]
        found += [*self._by_genus(document.text, analysis, found)]
        given = (reason for mention in analysis.mentions for reason in mention.link.reasons)
        reasons, unauthored = self.among(given), self._in_authors(analysis.mentions)
        decisions = frozenset[int]().union(
            *(numbers for _, numbers in title + found),
            *(*credits.values(), *reasons.values(), *unauthored.values()),
        )
        head = replace(
            document,
            title=document.title and blacked_out(document.title, merged(s for s, _ in title)),
            authors=tuple(author for author in document.authors if author not in credits),
            region=None if document.region in credits else document.region,
        )
        spans = [span for span, _ in found]
        # What the text states of a withheld plant may stand further on, as its description does.
        subjects = {(span.start, span.end) for span in spans}
        for record in findings(analysis) if spans else ():
            subject = getattr(record, "subject", None)
            if subject and (subject.start, subject.end) in subjects:
                spans += spans_of(record)
        plants = [span for span, numbers in found if numbers & self._of_plants]
        passages = [
            *passages_around(spans, document, analysis),
            *_headed_by(analysis.entries, plants),
        ]
        stretches = tuple(merged(passages))
        return Hidden(head, decisions, stretches, False, frozenset(reasons), frozenset(unauthored))

    def _in_authors(self, mentions: Sequence[Mention]) -> dict[str, set[int]]:
        """The scientific names whose author in the checklists is withheld, with the decisions.

        A withheld plant is nobody's name, so it spares the looking up of thousands of names.
        """
        if len(self._of_plants) == len(self.decisions):
            return {}
        names = {mention.full_name for mention in mentions if mention.scientific}
        usages = ((name, self._backbone.scientific(name)) for name in names)
        authors = {name: "|".join(each.authorship or "" for each in own) for name, own in usages}
        found = {text: ids - self._of_plants for text, ids in self.among(authors.values()).items()}
        return {name: ids for name, text in authors.items() if (ids := found.get(text))}

    def _mentions(self, analysis: Analysis) -> Iterator[Hit]:
        """The mentions that mean something withheld, whatever words the text uses for it."""
        plants = self.among((each.full_name for each in analysis.mentions), plant_names=True)
        keys = self._taxa.keys()
        for mention in analysis.mentions:
            taxon, decisions = mention.link.taxon, plants.get(mention.full_name)
            if not decisions and (not taxon or taxon.key in keys or taxon.parent in keys):
                decisions = self.of_link(mention.link)
            if decisions:
                yield mention, decisions
        named: list[tuple[Span, str]] = [(person, person.name) for person in analysis.people]
        named += [(place, place.place.name) for place in analysis.places]
        others = self.among(name for _, name in named)
        yield from ((span, others[name]) for span, name in named if name in others)

    def _by_genus(self, text: str, analysis: Analysis, found: Sequence[Hit]) -> Iterator[Hit]:
        """Where a genus stands for a withheld species, which was `found` in these places.

        It does so throughout a document that names none of its other species. In any other, it
        does where only the withheld one is named nearby, unless it heads an entry of its own.
        """
        for genus, decisions in self._genera.items():
            if not (withheld := merged(span for span, numbers in found if numbers & decisions)):
                continue
            bare, others = _within_genus(genus, analysis.mentions)
            others = [mention for mention in others if not touches(mention, withheld)]
            if not others:
                spans = [*bare, *whole_words(text, genus.name, ignore_case=True)]
                yield from ((span, decisions) for span in spans)
                continue
            headings = {entry.name.start for entry in analysis.entries}
            for mention in bare:
                around = Span(mention.start - _NEARBY, mention.end + _NEARBY)
                is_meant = touches(around, withheld) and not touches(around, others)
                if is_meant and mention.start not in headings:
                    yield mention, decisions


def _within_genus(genus: Taxon, mentions: Sequence[Mention]) -> tuple[list[Mention], list[Mention]]:
    """The mentions of the genus itself, and those of its species, linked or not."""
    bare, species, start = [], [], f"{genus.name} "
    for mention in mentions:
        taxon = mention.link.taxon
        if (taxon.name if taxon else mention.full_name).startswith(start):
            species.append(mention)
        elif taxon.key == genus.key if taxon else genus in mention.link.candidates:
            bare.append(mention)
    return bare, species


def withheld_names(decisions: Iterable[Decision], backbone: Backbone) -> WithheldNames | None:
    """What those of the decisions hide that withhold a name; None if there is no such decision."""
    chosen = tuple(each for each in decisions if each.action == "withhold" and each.name)
    return _remembered(chosen, backbone) if chosen else None


_remembered = lru_cache(maxsize=4)(WithheldNames)
_words = lru_cache(maxsize=1 << 14)(name_words)


def passages_around(spans: Sequence[Span], document: Document, analysis: Analysis) -> list[Span]:
    """The passages that go when something in these spans is withheld: their paragraphs.

    A paragraph that ends in no full stop is a heading, or was cut by the end of a page. It goes
    together with the next.
    """
    if not spans:
        return []
    text, passages = document.text, []
    breaks = list(_BLANK_LINES.finditer(text))
    starts = [0, *(found.end() for found in breaks)]
    ends = [*(found.start() for found in breaks), len(text)]
    ignored = merged(document.ignored)

    def is_furniture(at: int) -> bool:
        around = ignored[bisect_right(ignored, ends[at] - 2, key=_START) - 1] if ignored else None
        return bool(around and around.start <= starts[at] and ends[at] - 1 <= around.end)

    for span in spans:
        first, last = bisect_right(starts, span.start) - 1, bisect_left(starts, span.end) - 1
        if not _FINISHED.search(text, max(ends[last] - 20, 0), ends[last]):
            last = next((at for at in range(last + 1, len(ends)) if not is_furniture(at)), last)
        passages.append(Span(starts[first], ends[last]))
    return merged(passages)


def _headed_by(entries: Sequence[BookEntry], names: Sequence[Span]) -> list[BookEntry]:
    """The entries in whose headings one of these names begins."""
    starts = sorted(name.start for name in names)
    return [e for e in entries if bisect_left(starts, e.start) < bisect_left(starts, e.heading.end)]


def identifying_words(document: Document) -> list[str]:
    """A document's key and identifier, with "RareOrchids.txt" as separate words."""
    names = [document.key, document.identifier or ""]
    return [*names, *(_CAMEL_CASE.sub(" ", name) for name in names)]


def merged(spans: Iterable[Span]) -> list[Span]:
    """The same stretches of text in order, with those that overlap as one."""
    result: list[Span] = []
    for span in sorted(spans, key=_START):
        if result and span.start <= result[-1].end:
            result[-1] = Span(result[-1].start, max(span.end, result[-1].end))
        else:
            result.append(Span(span.start, span.end))
    return result


def touches(span: Span, passages: Sequence[Span]) -> bool:
    at = bisect_right(passages, span.start, key=_END)
    return at < len(passages) and passages[at].start < span.end


def blacked_out(text: str, passages: Sequence[Span]) -> str:
    """The text keeps its length and so its offsets, but not the shape of its words."""
    pieces, done = [], 0
    for passage in passages:
        length = passage.end - passage.start
        pieces += [text[done : passage.start], _MASK[:length].ljust(length)]
        done = passage.end
    return "".join([*pieces, text[done:]])


def _names_of(taxon: Taxon, backbone: Backbone) -> set[Wanted]:
    listed = {Wanted(usage.name, usage.language or LATIN) for usage in backbone.names(taxon)}
    return listed | {Wanted(taxon.name, LATIN)}


def _is_short(wanted: Wanted) -> bool:
    shortest = _SHORTEST_SCIENTIFIC if wanted.language == LATIN else _SHORTEST_VERNACULAR
    return len(wanted.name) < shortest
