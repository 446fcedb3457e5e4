"""English Wikipedia's abstracts of taxa, labelled from their bold and italic type.

An abstract prints its subject's names in bold, and all scientific names in italics. Those on
animals and bacteria look just like those on plants, which makes them the best negatives.
"""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import html

from kgbot.training.corpora.layers import layered, unknown
from kgbot.training.corpora.markup import Run, flatten
from kgbot.training.corpora.ncbi import Group
from kgbot.training.corpora.sources import Sources
from kgbot.training.corpora.vouched import Passage
from kgbot.training.distant.scientific import GENUS, SPECIES, uninomial_label
from kgbot.training.distant.words import lexicon
from kgbot.training.sentences import OUTSIDE, Mark, Sentence, label_tokens

# Most abstracts are one stock sentence. Those with common names in bold are all taken.
_PLAIN_EVERY = 6
_FOREIGN_EVERY = 20
_COMMON_NAME = re.compile(r"(?<!<i>)<b>[a-zA-Z][^<]*[a-z]</b>")
_LIST_ITEMS = 3
_NAMING = re.compile(
    r"\b(?:known(?: \w+){0,4}? as|called|referred to as|names(?: \w+){0,4}? (?:include|are)"
    r"|common names?)\b:? (?:the )?([^.;()]{1,300}?)"
    r"(?=, (?:is|are|which|it|a)\b| (?:is|are|because|due|for) |[.;()])"
)
_VERNACULAR = re.compile(r"[A-Za-z][A-Za-z'’. -]*[a-z]")


def plant_abstracts(sources: Sources) -> Iterator[Sentence]:
    for index, page in enumerate(_pages(sources, (Group.PLANT_OR_FUNGUS, Group.OTHER_ALGA))):
        if index % _PLAIN_EVERY == 0 or _COMMON_NAME.search(page):
            yield from _Abstract(sources, page).as_plant()


def foreign_abstracts(sources: Sources) -> Iterator[Sentence]:
    for page in islice(_pages(sources, (Group.FOREIGN,)), 0, None, _FOREIGN_EVERY):
        yield from _Abstract(sources, page).as_foreign()


def _pages(sources: Sources, groups: tuple[Group, ...]) -> Iterator[str]:
    """One page can serve several taxa, and is excluded if any of them is."""
    listed = (sources.data / "botanical-ner/en/excluded-ncbi-ids.txt").read_text().split()
    excluded = set(map(int, listed))
    abstracts = list(sources.taxonomy.abstracts())
    done = {page for taxon, page in abstracts if taxon in excluded}
    for taxon, page in abstracts:
        if page not in done and sources.taxonomy.group(taxon) in groups:
            done.add(page)
            yield page


class _Abstract:
    def __init__(self, sources: Sources, page: str) -> None:
        self._sources = sources
        root = html.fragment_fromstring(page, create_parent="div")
        text = ""
        runs: list[Run] = []
        items = [item for item in root.iter("li") if item.find(".//li") is None]
        for block in [*root.iter("p"), *items[:_LIST_ITEMS]]:
            piece, found = flatten(block)
            runs += [Run(run.start + len(text), run.end + len(text), run.tag) for run in found]
            text += f"{piece}\n\n"
        self._text, self._passage = text, Passage(text)
        self._italic = sorted({run[:2] for run in runs if run.tag == "i"})
        self._bold = [
            (start, start + len(text[start:end].rstrip(",.; ")))
            for start, end, tag in runs
            if tag == "b" and not any(a < end and start < b for a, b in self._italic)
        ]
        # Under a vernacular title, the scientific name follows in brackets.
        glosses = [run for run in self._italic[:1] if text[: run[0]].endswith("(")]
        subjects = [run[:2] for run in runs if run.tag == "b"] + glosses
        self._subjects = {text[start:end].split()[0] for start, end in subjects}

    def as_plant(self) -> list[Sentence]:
        italic = [self._italic_name(*run) for run in self._italic]
        bold = [self._bold_name(*run) for run in self._bold]
        distant = self._sources.distant_marks(self._passage.tokens, "en")
        # A genus in upright type is something else, or the same word as a vernacular name.
        upright = [m._replace(label=None) if m.label == GENUS else m for m in distant]
        names = layered(len(self._text), bold, italic)
        blocked = [mark for mark in italic if mark.label == OUTSIDE]
        marks = layered(len(self._text), names, blocked, self._repeats(bold), upright)
        # Not every editor sets common names in bold.
        named = [match.span(1) for match in _NAMING.finditer(self._text)]
        doubts = [
            Mark(*span, None)
            for span in named
            if not any(span[0] <= mark.start < span[1] for mark in names)
        ]
        kept = [mark for mark in marks if not _cut_by(mark, doubts, self._text)]
        return label_tokens(self._passage.tokens, kept + doubts)

    def as_foreign(self) -> list[Sentence]:
        """Plants do occur, as hosts and habitats: "pine marten" is none, but "feeds on oak" is."""
        bold = [Mark(*run, OUTSIDE) for run in self._bold]
        initials = {f"{subject[0]}." for subject in self._subjects}
        own = [
            Mark(start, end, OUTSIDE)
            for start, end in self._italic
            if (head := self._text[start:end].split()[0]) in self._subjects | initials
            or self._sources.foreign_only(head)
        ]
        distant = self._sources.distant_marks(self._passage.tokens, "en", botanical=False)
        hosts = [mark for mark in distant if mark.label and mark.label not in (GENUS, "en_species")]
        italic = [Mark(*run, None) for run in self._italic]
        layers = bold, own, self._repeats(bold), hosts, italic, unknown(distant)
        return label_tokens(self._passage.tokens, layered(len(self._text), *layers))

    def _italic_name(self, start: int, end: int) -> Mark:
        name = self._passage.scientific_name(start, end)
        if name is None:
            return Mark(start, end, None)
        printed, backbone = self._text[name.start : name.end], self._sources.backbone
        if name.label == SPECIES and backbone.is_scientific(printed):
            return name
        # The title of a flora is in italics too, and runs on after what looks like a name.
        if name.end >= end:
            head = printed.lstrip("× ").split()[0]
            cut = head.endswith(".") and any(each.startswith(head[:-1]) for each in self._subjects)
            if cut or head in self._subjects:
                return name
            if backbone.is_scientific(head) != backbone.foreign(head):
                return name._replace(label=OUTSIDE) if backbone.foreign(head) else name
        return Mark(start, max(end, name.end), None)

    def _bold_name(self, start: int, end: int) -> Mark:
        name, words = self._text[start:end], lexicon("en")
        if name.istitle() and name.isalpha() and uninomial_label(name) != GENUS:
            return Mark(start, end, uninomial_label(name))
        latin = name[:1].isupper() and self._sources.backbone.scientific(name)
        diseased = not words["diseases"].isdisjoint(name.lower().split())
        joined = re.search(r" (?:or|and) |^[Tt]he ", name)
        if latin or diseased or joined or not _VERNACULAR.fullmatch(name):
            return Mark(start, end, None)
        if family := re.compile(r"(?:(?<= family)| family\b)").match(self._text, end):
            return Mark(start, family.end(), "en_fam")
        return Mark(start, end, "en_species")

    def _repeats(self, bold: list[Mark]) -> Iterator[Mark]:
        for start, end, label in bold:
            if label and end > start:
                again = (
                    rf"(?i)(?<![\w-]){re.escape(self._text[start:end])}(?:e?s)?(?![\w-]| family)"
                )
                yield from (Mark(*match.span(), label) for match in re.finditer(again, self._text))


def _cut_by(mark: Mark, doubts: list[Mark], text: str) -> bool:
    """Whether a gazetteer's hit may be only a part of an unmarked common name."""
    whole = text[mark.end : mark.end + 1] in ",.;)" and text[: mark.start].endswith(
        (", ", " or ", " as ", " and ")
    )
    return not whole and any(doubt.start <= mark.start < doubt.end for doubt in doubts)
