"""The parts of a book that are not its body, told by their layout where no markup names them.

A heading alone decides nothing: what follows must look like an index, a table of contents or a
bibliography, and the section ends where that stops. Whatever is in doubt stays body, and so do
prefaces, appendices and notes.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from kgbot.records import Document, Section, SectionKind
from kgbot.structure.indexes import FEWEST_UNHEADED, Indexes
from kgbot.structure.lines import Lines, may_hold_section, plain, words

# Lengths in characters.
_SHORT, _BOOK = 10_000, 40_000
_TITLE_PAGE = 2500
_CITATION = 450
_LAST_NOTE = 50_000

_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)")
_AUTHOR = re.compile(
    r"""^[^\w\n]{0,12}(?:\d{1,4}[a-z]?[^\w\n]{1,4})?_?(?:
        (?:[A-ZÀ-Þ][a-z]?\.[ -]?){1,4}\ ?[A-ZÀ-Þ]\w                        # J. D. Hooker
        # Hooker, J. D.; Hooker JD; Hooker (1867)
      | (?:(?i:v[oa]n|de[rl]?|d[iu]|l[ae])\ ){0,2}[A-ZÀ-Þ][\w'’-]{1,30}(?:\ [A-ZÀ-Þ][\w-]{1,30})?
        [*+=~\#]?(?:[,:]\ [_A-ZÀ-Þ]|,?\ \(?[A-Z]{1,3}\b|[.,]?\ \(?\d{4}|\ (?:&|et\ al))
      | (?<=[—–-])[\ ,.(]{0,3}\d{4}                                        # the same author
    )""",
    re.MULTILINE | re.VERBOSE,
)
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n|\Z")
_LONG_BREAK = re.compile(r"(?:\n[ \t\r]*){4}")


def find_sections(document: Document) -> tuple[Section, ...]:
    """The sections that the markup names, and those that the layout shows in the rest of the text.

    They are in text order and do not overlap. All text outside them is body.
    """
    text = document.text
    if len(text) < _SHORT and not may_hold_section(text, FEWEST_UNHEADED):
        return document.sections
    lines = Lines(text, document.ignored)
    if not len(lines):
        return document.sections
    indexes, headings = Indexes(lines), list(lines.headings())
    found = _overlaid(document.sections, list(_headed(lines, indexes, headings)))
    found = _overlaid(found, list(indexes.unheaded(found)))
    found = _overlaid(found, list(_title_page(lines)))
    return _overlaid(found, list(_advertisements(lines, headings, found)))


def section_at(sections: Sequence[Section], offset: int) -> SectionKind:
    following = bisect_right(sections, offset, key=attrgetter("start"))
    inside = following and offset < sections[following - 1].end
    return sections[following - 1].kind if inside else "body"


def _headed(lines: Lines, indexes: Indexes, headings: list[tuple[int, str]]) -> Iterator[Section]:
    """Each section reaches to the next heading at most, so that no line is read over and over."""
    ends = [*headings, (len(lines), "")]
    following = {first: stop for (first, _), (stop, _) in pairwise(ends)}
    # A table of contents lists the appendices too.
    for (first, kind), (stop, _) in pairwise(each for each in ends if each[1] != "appendix"):
        found = None
        if kind in ("index", "contents"):
            found = indexes.headed(first, following[first], stop, kind == "index")
        elif kind == "plates":
            found = indexes.headed(first, following[first], stop, says_index=False)
            found = found or indexes.captions(first, stop)
        elif kind == "bibliography":
            found = _bibliography(lines, first, following[first])
        elif kind == "transcription":
            found = _transcribers_note(lines, first, following[first])
        if found:
            yield found


def _bibliography(lines: Lines, first: int, stop: int) -> Section | None:
    """It goes on while entries with an author and a year follow closely on each other."""
    text, last, end, count = lines.text, int(lines.ends[first]), int(lines.ends[stop - 1]), 0
    for author in _AUTHOR.finditer(text, last, end):
        at = author.start()
        # One entry may cite many works.
        if at - last > _CITATION + 150 * max(len(_YEAR.findall(text, last, at)) - 1, 0):
            break
        if _YEAR.search(text, at, min(at + _CITATION, end)):
            last, count = at, count + 1
    if count < 2:
        return None
    paragraph = _PARAGRAPH_END.search(text, last, end)
    if paragraph and paragraph.start() - last < _CITATION:
        return Section(int(lines.starts[first]), paragraph.start(), "bibliography")
    return lines.section(first, lines.at(last + 1) - 1, "bibliography")


def _transcribers_note(lines: Lines, first: int, stop: int) -> Section:
    """It runs to its closing bracket, to a long break, or to the end of a book that it closes."""
    text, start, end = lines.text, int(lines.starts[first]), int(lines.ends[stop - 1])
    is_last = start > 0.8 * lines.end and lines.end - start < _LAST_NOTE
    after = int(lines.starts[min(first + 1, stop - 1)])
    reach = end if is_last else min(end, start + _TITLE_PAGE)
    if lines[first].lstrip().startswith("[") and (bracket := text.find("]", start, reach)) > 0:
        end = bracket + 1
    elif found := _LONG_BREAK.search(text, after, reach):
        end = found.start()
    elif not is_last:
        end = found.start() if (found := _PARAGRAPH_END.search(text, after, end)) else end
        end = end if end - start < _CITATION else int(lines.ends[first])
    return Section(start, end, "back" if 2 * start > lines.end else "front")


def _title_page(lines: Lines) -> Iterator[Section]:
    """A book's first paragraphs up to its imprint, if no running text comes before that."""
    if lines.end - lines.start < _BOOK:
        return
    opening = [line for line in range(lines.at(lines.start + _TITLE_PAGE)) if lines.blanks[line]]
    last = None
    for first, stop in pairwise(opening):
        paragraph = lines.text[lines.starts[first] : lines.ends[stop - 1]]
        if sum(map(str.islower, paragraph.split())) > 20 or lines.paged[first:stop].sum() > 2:
            break
        if words("imprint").search(plain(paragraph)):
            last = stop - 1
    if last is not None:
        yield lines.section(0, last, "front")


def _advertisements(
    lines: Lines, headings: list[tuple[int, str]], known: Sequence[Section]
) -> Iterator[Section]:
    """The end of a book, after its index or a heading, if it speaks of prices and bindings."""
    starts = [section.end for section in known if section.kind in ("index", "contents")][-1:]
    starts += [int(lines.starts[line]) for line, kind in headings if kind == "advertisement"]
    start = min((at for at in starts if at > 0.9 * lines.end), default=lines.end)
    # Each third must, so that an appendix before the advertisements does not go with them.
    third = (lines.end - start) // 3
    if third > 0 and all(
        len(words("trade").findall(plain(lines.text[at : at + third][:6000]))) * 1500
        > min(third, 6000)
        for at in (start, start + third, start + 2 * third)
    ):
        yield Section(start, lines.end, "back")


def _overlaid(above: Sequence[Section], below: Sequence[Section]) -> tuple[Section, ...]:
    """The sections of `above`, and what they leave of those `below`."""
    merged = list(above)
    for section in below:
        start = section.start
        at = bisect_right(above, start, key=attrgetter("end"))
        while at < len(above) and above[at].start < section.end:
            if start < above[at].start:
                merged.append(Section(start, above[at].start, section.kind))
            start, at = above[at].end, at + 1
        if start < section.end:
            merged.append(Section(start, section.end, section.kind))
    return tuple(sorted(merged, key=attrgetter("start")))
