"""One taxon's entry in a flora, read paragraph by paragraph for its description.

A description is one unbroken run of descriptive sentences. It follows its heading directly, or
stands under the label "Description" further down in the entry. Anything that is not understood
ends the entry, so that a missed heading loses traits and never gives them to the taxon before.
"""

import re
from collections.abc import Iterator
from itertools import chain

from kgbot.extract.headings import Paragraph
from kgbot.extract.traits.lists import any_of, lists
from kgbot.extract.traits.sentences import Sentence, split_sentences
from kgbot.extract.traits.terms import ORGAN, STATE, TAXON_MARK, Vocabulary
from kgbot.records import Mention

_SECTIONS = lists("sections")
_MARKS = r"[\s_*#\[]*"
_DESCRIPTION = re.compile(
    rf"{_MARKS}{any_of(_SECTIONS['description'])}[_*]*(?:[.:][\s_*—-]*|\s*[—–]\s*|\s*\n\s*|\s*\Z)",
    re.I,
)
FIGURE = re.compile(rf"{_MARKS}{any_of(_SECTIONS['figures'])}\b", re.I)
LABEL = re.compile(rf"{_MARKS}{any_of(_SECTIONS['others'])}\b", re.I)
_LOWER_RANK = re.compile(rf"\b{any_of(_SECTIONS['infraspecific'])}\b|\bf\. [a-z]{{4}}", re.I)
_LIKE_A_HEADING = re.compile(
    rf"{_MARKS}[A-Z][a-z]*\.? [a-z-]+[_*,]* \(?[A-Z]|.{{0,150}}\bnov\b", re.S
)
_SYNONYM = re.compile(r"\s*[_≡=]")
_KEY_LEAD = re.compile(rf"\.\s?\.\s?\.\s?\.|…| \| |\t|[\d.]\s+[_*]*{TAXON_MARK}[^a-z]*\Z")
_UNMARKED_START = re.compile(r"[\s_]*(?:\*+(?=\w))?[A-Z]")
_PAGE = re.compile(r"\(p\. \d+")
_INDEXED = re.compile(r"[_*]*,? _?\d{1,3}(?!\d)|-[a-z]")
_YEAR = re.compile(r"\b(?:1[7-9]|20)\d\d\b")
_LEAD = re.compile(r"[_*]*\s*(?::|--|[—–])\s*")
_DASH = re.compile(r"(?<!\))(?:--|—)\s*\Z")
# The rest of a hybrid's formula, or an epithet in capitals that was not taken into the name.
_NAME_GOES_ON = re.compile(r"[_*]*\s*×|[ _*]+[A-ZÀ-Þ]{4,}[,.]? +\(?[A-Z][a-z]*\.")
# Patterns over the kinds of a sentence's terms.
_LIKE_A_NAME = re.compile(r"S+[OUP]*")
_OPENS_WITH_NAME = re.compile(r"[SO][,&]?P|S[CY]|DO+U")
_OF_WHOLE_PLANTS = ("duration", "life form", "pubescence", "habit")
_LONGEST_HEADING = 300


def _is_not_the_taxon(name: Mention) -> bool:
    """A cultivar, a plant only compared to a species, or a genus since sunk into a larger one."""
    is_sunk = name.label == "lat_genus" and name.link.match == "synonym"
    return is_sunk or bool(name.cultivar) or name.qualifier in ("cf.", "aff.")


class Entry:
    def __init__(
        self, text: str, heading: Paragraph, name: Mention, vocabulary: Vocabulary, doubtful: bool
    ) -> None:
        self.subject = name
        self.sentences: list[Sentence] = []
        self.closed = self._had_label = False
        self._text, self._heading, self._vocabulary = text, heading, vocabulary
        # Nothing but synonyms and figures has come since the heading, or since the last sentence.
        self._adjacent = self._is_bare = True
        is_cut = _NAME_GOES_ON.match(text, name.end, heading.end)
        if doubtful or _is_not_the_taxon(name) or is_cut or _INDEXED.match(text, name.end):
            self.closed = True
        else:
            self._read_heading()

    def is_synonym(self, paragraph: Paragraph) -> bool:
        """A name right under the heading that is set off from it, or plainly means the same."""
        name, subject = paragraph.name, self.subject
        if not name or not self._adjacent or not self.is_rival(paragraph):
            return False
        if self._is_italic(paragraph) and not self._is_italic(self._heading):
            return True
        if name.link.taxon and name.link.taxon == subject.link.taxon:
            return True
        if name.name.rpartition(" ")[2] == subject.name.rpartition(" ")[2]:
            return True
        is_marked = self._heading.numbered or bool(subject.act)
        return is_marked and not name.name.startswith(f"{subject.name} ")

    def is_rival(self, paragraph: Paragraph) -> bool:
        """A name of the same rank before any description: a synonym, or the next entry."""
        name = paragraph.name
        if not name or name.act or paragraph.numbered or self.sentences or self._had_label:
            return False
        is_cited = _YEAR.search(self._text, name.end, paragraph.end)
        if name.label != self.subject.label or not (is_cited or (self._adjacent and self._is_bare)):
            return False
        return not any(map(self._opens, self._split(name.end, paragraph.end)))

    def read(self, paragraph: Paragraph) -> None:
        text, (start, end, name, _) = self._text, paragraph
        if name or FIGURE.match(text, start, end):
            return
        label = _DESCRIPTION.match(text, start, end)
        self._had_label |= bool(label)
        if self.closed:
            self._adjacent = False
        elif label and not self.sentences:
            self._adjacent = True
            self._extend(self._split(label.end(), end))
        elif not (self._adjacent and self._continues(paragraph)):
            self._interrupt(paragraph)

    def pass_table(self) -> None:
        """Its rows may open with names, and are no headings."""
        self._adjacent = False
        self.closed |= bool(self.sentences)

    def _interrupt(self, paragraph: Paragraph) -> None:
        text, (start, end, *_) = self._text, paragraph
        if self.sentences:
            self.closed = True
        elif not (self._adjacent and _SYNONYM.match(text, start) and end - start < 120):
            self._adjacent = False
            labelled = LABEL.match(text, start, end)
            is_heading = paragraph.numbered or bool(_LIKE_A_HEADING.match(text, start, end))
            self.closed = is_heading and not labelled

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
            if _LOWER_RANK.search(words) or (sentence.is_prose and not _YEAR.search(words)):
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
        if _YEAR.search(self._text, sentence.start, sentence.clauses[0].end):
            return False
        terms = [self._vocabulary[phrase] for phrase in sentence.clauses[0].phrases]
        if _LIKE_A_NAME.fullmatch(sentence.kinds):
            return terms[0].character != "colour" and terms[-1].character in _OF_WHOLE_PLANTS
        return not _OPENS_WITH_NAME.match(sentence.kinds)

    def _is_in_key(self, first: Sentence) -> bool:
        """A key gives a genus its bare name or the page of its entry; a glossary looks the same."""
        between = self._text[self.subject.end : first.start]
        is_listed = self._heading.numbered or self._is_italic(self._heading)
        is_bare = between.lstrip("_*").startswith(".") and self.subject.label != "lat_species"
        return (is_listed and is_bare) or bool(_PAGE.search(between))

    def _continues(self, paragraph: Paragraph) -> bool:
        start, end, *_ = paragraph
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

    def _is_italic(self, paragraph: Paragraph) -> bool:
        return self._text.startswith(("_", "*"), paragraph.start)

    def _split(self, start: int, end: int) -> Iterator[Sentence]:
        return split_sentences(self._text, start, end, self._vocabulary)
