"""Which sentences of an entry describe its taxon.

A description is one unbroken run of descriptive sentences. It follows its heading directly, or
stands under the label "Description" further down in the entry. Anything that is not understood
ends the entry, so that a missed heading loses traits and never gives them to the taxon before.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from kgbot.extract.paragraphs import Subject, find_subjects
from kgbot.extract.traits.lists import any_of, lists
from kgbot.extract.traits.sentences import Sentence, split_sentences
from kgbot.extract.traits.terms import ORGAN, STATE, TAXON_MARK, Vocabulary
from kgbot.records import BookEntry, Mention, Span
from kgbot.structure.treatments import (
    CELL_BREAK,
    DESCRIPTION,
    FIGURE,
    LABEL,
    MARKS,
    NUMBERING,
    YEAR,
    bare_label,
)

_INFRASPECIFIC = any_of(lists("grammar")["infraspecific"])
_LOWER_RANK = re.compile(rf"\b{_INFRASPECIFIC}\b|\bf\. [a-z]{{4}}", re.I)
# Before a name, these show that the entry is not on all of its taxon: a section or suborder, a
# group in a key, another choice of genus, or an initial whose epithet was taken for a genus.
_SECTION = re.compile(rf"[§\[]|\b(?:or|suborder|{_INFRASPECIFIC})\b|\d\. [A-Z]\. \Z", re.I)
_NAME_FIRST = re.compile(rf"{MARKS}[×†]?\s?{TAXON_MARK}")
_LIKE_A_HEADING = re.compile(
    rf"{MARKS}[A-Z][a-z]*\.? [a-z-]+[_*,]* \(?[A-Z]|.{{0,150}}\bnov\b", re.S
)
_SYNONYM = re.compile(r"\s*[_≡=]")
_KEY_LEAD = re.compile(rf"\.\s?\.\s?\.\s?\.|…| \| |\t|[\d.]\s+[_*]*{TAXON_MARK}[^a-z]*\Z")
_UNMARKED_START = re.compile(r"[\s_]*(?:\*+(?=\w))?[A-Z]")
_PAGE = re.compile(r"\(p\. \d+")
_INDEXED = re.compile(r"[_*]*,? _?\d{1,3}(?!\d)|-[a-z]")
_LEAD = re.compile(r"[_*]*\s*(?::|--|[—–])\s*")
_DASH = re.compile(r"(?<!\))(?:--|—)\s*\Z")
# The rest of a hybrid's formula, or an epithet in capitals that was not taken into the name.
_NAME_GOES_ON = re.compile(r"[_*]*\s*×|[ _*]+[A-ZÀ-Þ]{4,}[,.]? +\(?[A-Z][a-z]*\.")
# Patterns over the kinds of a sentence's terms.
_LIKE_A_NAME = re.compile(r"S+[OUP]*")
_OPENS_WITH_NAME = re.compile(r"[SO][,&]?P|S[CY]|DO+U")
_OF_WHOLE_PLANTS = ("duration", "life form", "pubescence", "habit")
_LONGEST_HEADING = 300


class Description(NamedTuple):
    subject: Mention
    sentences: list[Sentence]


def find_descriptions(
    text: str, mentions: Sequence[Mention], entries: Sequence[BookEntry], vocabulary: Vocabulary
) -> Iterator[Description]:
    masked = _masked(text, [mention for mention in mentions if mention.scientific])
    above: _Reader | None = None
    for subject in find_subjects(text, mentions, entries):
        read = _Reader(masked, subject, vocabulary)
        if read.sentences and not (above and read.may_be_synonym_of(above)):
            yield Description(subject.name, read.sentences)
        above = read


def _masked(text: str, names: Sequence[Mention]) -> str:
    """The text with one mark for each scientific name, and the same offsets."""
    pieces, done = [], 0
    for name in names:
        if name.start >= done:
            pieces += [text[done : name.start], TAXON_MARK.ljust(name.end - name.start)]
            done = name.end
    return "".join([*pieces, text[done:]])


def _is_not_the_taxon(name: Mention) -> bool:
    """A cultivar, a plant only compared to a species, or a genus since sunk into a larger one."""
    is_sunk = name.label == "lat_genus" and name.link.match == "synonym"
    return is_sunk or bool(name.cultivar) or name.qualifier in ("cf.", "aff.")


class _Reader:
    """Reads one entry, paragraph by paragraph, and gathers the `sentences` of its description."""

    def __init__(self, text: str, subject: Subject, vocabulary: Vocabulary) -> None:
        self.subject = name = subject.name
        self.sentences: list[Sentence] = []
        self.closed = self._had_label = self._under_label = False
        self._text, self._heading, self._vocabulary = text, subject.paragraphs[0], vocabulary
        # Nothing but synonyms and figures has come since the heading, or since the last sentence.
        self._adjacent = self._is_bare = True
        self._numbered = self._is_numbered(self._heading)
        is_cut = _NAME_GOES_ON.match(text, name.end, self._heading.end)
        is_section = _SECTION.search(text, self._heading.start, name.start)
        if _is_not_the_taxon(name) or is_cut or is_section or _INDEXED.match(text, name.end):
            self.closed = True
        else:
            self._read_heading()
        self._heading_describes = bool(self.sentences)
        for paragraph in subject.paragraphs[1:]:
            self._read(paragraph)

    def may_be_synonym_of(self, above: "_Reader") -> bool:
        """A bare name of the same rank as the entry before, which has no description yet."""
        name, heading = self.subject, self._heading
        if name.act or self._numbered or self._heading_describes:
            return False
        if above.sentences or above._had_label or name.label != above.subject.label:
            return False
        if name.link.taxon and name.link.taxon == above.subject.link.taxon:
            return False
        is_cited = YEAR.search(self._text, name.end, heading.end)
        return bool(is_cited) or (above._adjacent and above._is_bare)

    def _read(self, paragraph: Span) -> None:
        text, start, end = self._text, paragraph.start, paragraph.end
        label = DESCRIPTION.match(text, start, end)
        self._had_label |= bool(label)
        is_content = self._under_label and not label and not self._is_numbered(paragraph)
        self._under_label = bool(bare_label(text[start:end]))
        if is_content or FIGURE.match(text, start, end):
            return
        if self.closed:
            self._adjacent = False
        elif text.find(CELL_BREAK, start, end) >= 0:
            self._adjacent, self.closed = False, bool(self.sentences)
        elif label and not self.sentences:
            self._adjacent = True
            self._extend(self._split(label.end(), end))
        elif not (self._adjacent and self._continues(paragraph)):
            self._interrupt(paragraph)

    def _interrupt(self, paragraph: Span) -> None:
        text, start, end = self._text, paragraph.start, paragraph.end
        if self.sentences:
            self.closed = True
        elif name := _NAME_FIRST.match(text, start, end):
            # A synonym changes nothing, but a name with a description heads an entry of its own.
            self.closed = self._adjacent and any(map(self._opens, self._split(name.end(), end)))
        elif not (self._adjacent and _SYNONYM.match(text, start) and end - start < 120):
            self._adjacent = False
            is_heading = self._is_numbered(paragraph) or _LIKE_A_HEADING.match(text, start, end)
            self.closed = bool(is_heading) and not LABEL.match(text, start, end)

    def _read_heading(self) -> None:
        """Passes over authors, common names and citations, to a description in the same line."""
        name, end = self.subject, self._heading.end
        lead = _LEAD.match(self._text, name.end, end)
        sentences = self._split(lead.end() if lead else name.end, end)
        for sentence in sentences:
            may_open = bool(lead) or sentence.start > name.end
            words = self._text[sentence.start : sentence.end]
            if may_open and (self._opens(sentence) or sentence.turns_to_organs):
                self.closed = self._is_in_key(sentence)
                if not self.closed:
                    self.sentences.append(sentence)
                    self._extend(sentences)
                return
            if _LOWER_RANK.search(words) or (sentence.is_prose and not YEAR.search(words)):
                self.closed, self._is_bare = True, False
                return
            # In the old floras, a dash brings in the habitat.
            if sentence.end - name.end > _LONGEST_HEADING or (may_open and _DASH.search(words)):
                self._adjacent = False
                return

    def _opens(self, sentence: Sentence) -> bool:
        """Near a heading, "Yellow root." is a common name, and "Brown 454" a collector's number."""
        if not sentence.describes and sentence.kinds != STATE:
            return False
        if YEAR.search(self._text, sentence.start, sentence.clauses[0].end):
            return False
        terms = [self._vocabulary[phrase] for phrase in sentence.clauses[0].phrases]
        if _LIKE_A_NAME.fullmatch(sentence.kinds):
            return terms[0].character != "colour" and terms[-1].character in _OF_WHOLE_PLANTS
        return not _OPENS_WITH_NAME.match(sentence.kinds)

    def _is_in_key(self, first: Sentence) -> bool:
        """A key gives a genus its bare name or the page of its entry; a glossary looks the same."""
        between = self._text[self.subject.end : first.start]
        is_listed = self._numbered or self._text.endswith(("_", "*"), 0, self._heading.start)
        is_bare = between.lstrip("_*").startswith(".") and self.subject.label != "lat_species"
        return (is_listed and is_bare) or bool(_PAGE.search(between))

    def _continues(self, paragraph: Span) -> bool:
        start, end = paragraph.start, paragraph.end
        if not _UNMARKED_START.match(self._text, start) or _KEY_LEAD.search(self._text, start, end):
            return False
        sentences = self._split(start, end)
        first = next(sentences, None)
        is_announced = self._had_label and not self.sentences
        if not first or not (self._opens(first) or (is_announced and first.fits_in)):
            return False
        # A second paragraph on the same organ is of some other taxon.
        if self._topic(first) in map(self._topic, self.sentences):
            return False
        self._extend(chain([first], sentences))
        return True

    def _extend(self, sentences: Iterator[Sentence]) -> None:
        for sentence in sentences:
            if sentence.kinds.startswith("(") or not (sentence.describes or sentence.fits_in):
                self.closed = True
                return
            self.sentences.append(sentence)

    def _topic(self, sentence: Sentence) -> tuple[str, ...]:
        """The words up to the first organ."""
        phrases = sentence.clauses[0].phrases[: sentence.kinds.find(ORGAN) + 1]
        return tuple(self._vocabulary[phrase].text for phrase in phrases)

    def _is_numbered(self, paragraph: Span) -> bool:
        return bool(NUMBERING.match(self._text, paragraph.start, paragraph.end))

    def _split(self, start: int, end: int) -> Iterator[Sentence]:
        return split_sentences(self._text, start, end, self._vocabulary)
