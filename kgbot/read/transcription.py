"""What transcribers add to a text: Project Gutenberg's wrapping, page marks and note marks."""

import re
from itertools import pairwise

from msgspec.structs import replace

from kgbot.read import fields
from kgbot.records import Document, Page, Span
from kgbot.text.folding import with_line_feeds

_HEADER_LENGTH = 20_000
_LICENCE_LENGTH = 60_000
_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT\s+GUTENBERG[^*]{0,300}\*\*\*")
_CREDIT = re.compile(
    r"\s*(?:Produced|E-?text prepared|Transcribed) by(?:[ \t]*\S.*\n){1,6}(?=\s*\n)"
)
_END = re.compile(
    r"\*\*\* ?END OF TH(?:E|IS) PROJECT\s+GUTENBERG|End of (?:th\w+ )?Project Gutenberg"
)
_FIELD = re.compile(r"^ *([A-Z][A-Za-z ]+): +(\S.*(?:\n {4,}\S.*)*)", re.MULTILINE)
_MARK = re.compile(
    r"\[(?:((?i:pg|page|p|s|seite)\.? ?)?(\d{1,4}|[ivxlc]{1,8}|[IVXLC]{1,8})\]"
    r"|(?:Illustration|Sidenote|Footnote(?: \w{1,4})?)[:\]])"
)
_BLANKS = re.compile(r"\s*")
_MIN_PAGES = 20


def is_gutenberg(source: str) -> bool:
    """The date that Project Gutenberg gives is that of its release, not of the book."""
    return "gutenberg.org" in source


def evened(text: str) -> str:
    """The text to search in: no-break spaces and old Macs' line ends made plain, offsets kept."""
    return with_line_feeds(text.replace("\u00a0", " "))


def marked(document: Document) -> Document:
    """The document with such additions ignored, and with what they say of its title and pages."""
    text = evened(document.text)
    document, wrapping = _unwrapped(document, text)
    marks = list(_MARK.finditer(text))
    if not (marks or wrapping or document.ignored):
        return document
    page_marks = _page_marks(marks)
    paging = {mark.start() for mark in page_marks}
    # Years, and numerals such as [I], are the author's own.
    spans = [
        _with_line(text, mark)
        for mark in marks
        if mark.start() in paging or not mark[2] or (mark[2].isdigit() and len(mark[2]) < 4)
    ]
    pages = (Page(mark.start(), index, mark[2]) for index, mark in enumerate(page_marks, 1))
    return replace(
        document,
        pages=document.pages or tuple(pages),
        ignored=_merged([*document.ignored, *wrapping, *spans]),
    )


def _unwrapped(document: Document, text: str) -> tuple[Document, list[Span]]:
    spans = []
    if start := _START.search(text, 0, _HEADER_LENGTH):
        spans.append(Span(0, (_CREDIT.match(text, start.end()) or start).end()))
        header = dict(_FIELD.findall(text[: start.start()].replace("\r", "")))
        document = fields.described(
            replace(document, date=None),
            title=header.get("Title"),
            authors=fields.split_authors(header.get("Author", header.get("Authors"))),
            date=header.get("Original publication", header.get("Originally published")),
            language=header.get("Language"),
        )
    if end := _END.search(text, max(0, len(text) - _LICENCE_LENGTH)):
        spans.append(Span(end.start(), len(text)))
    return document, spans


def _page_marks(marks: list[re.Match[str]]) -> list[re.Match[str]]:
    """[Pg 12] marks a page; [p. 12] may be a citation and [12] a note, unless they count up."""
    worded = [mark for mark in marks if mark[1]]
    if certain := [mark for mark in worded if mark[1].lower().startswith("pg")]:
        return certain
    if len(worded) > 1 and _count_up(worded):
        return worded
    bare = [mark for mark in marks if not mark[1] and mark[2] and mark[2].isdigit()]
    if len(bare) < _MIN_PAGES or not _count_up(bare):
        return []
    lengths = sorted(after.start() - mark.start() for mark, after in pairwise(bare))
    short, long = lengths[len(lengths) // 4], lengths[len(lengths) * 3 // 4]
    return bare if short > 500 and long < 1.5 * short else []


def _count_up(marks: list[re.Match[str]]) -> bool:
    numbers = [int(mark[2]) for mark in marks if mark[2].isdigit()]
    steps = [after - number for number, after in pairwise(numbers)]
    return sum(0 < step < 3 for step in steps) > 0.85 * len(steps)


def _with_line(text: str, mark: re.Match[str]) -> Span:
    """A mark on a line of its own must leave no blank line in the middle of a sentence."""
    start, end = mark.span()
    before = text[max(0, start - 40) : start]
    above = before[len(before.rstrip()) :]
    below = blanks[0] if (blanks := _BLANKS.match(text, end)) else ""
    if not mark[2] or "\n" not in above or "\n" not in below:
        return Span(start, end)
    if text[end + len(below) : end + len(below) + 1].islower():
        return Span(start - len(above), end + below.rindex("\n"))
    return Span(start, end + below.index("\n") + 1)


def _merged(spans: list[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return tuple(merged)
