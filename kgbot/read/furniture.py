"""Find the running heads and page numbers in pages that are only lines of text."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

_NUMBER = r"(\d{1,4}|[ivxl]{1,7}|[IVXL]{1,7})"
_ALONE = re.compile(
    rf"[-–—\[( ]*(?:(?i:page|seite|p\.|s\.) ?)?{_NUMBER}(?: ?(?:of|von|/) ?\d+)?[-–—\]). ]*"
)
_SIDES = {"left": re.compile(rf"{_NUMBER}\s+(.*)"), "right": re.compile(rf"(.*\S)\s+{_NUMBER}")}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_LONGEST = 130
_NEAR = 4
# A page with less text, such as a specimen's label or a slide, may well repeat what it says.
_FULL_PAGE = 500


class Furniture(NamedTuple):
    """The places of a page's lines that are no part of the text, and its printed number."""

    lines: frozenset[int]
    label: str | None


class _Edge(NamedTuple):
    """One reading of a line at a page's top or foot. `shift` is its number less the page's.

    `running` says that the page holds running text, as one with a running head does.
    """

    line: int
    top: bool
    depth: int
    running: bool
    words: str
    side: str | None = None
    number: str | None = None
    shift: int | None = None


def find_furniture(pages: Sequence[Sequence[str]]) -> Iterator[Furniture]:
    """A line is furniture if the pages nearby repeat it, or count on from its number."""
    edges = [list(_edges(lines, place)) for place, lines in enumerate(pages)]
    counting = [
        [edge for edge in own if _counts_on(edge, _nearby(edges, place))]
        for place, own in enumerate(edges)
    ]
    seen: set[str] = set()
    for place, (lines, own) in enumerate(zip(pages, edges, strict=True)):
        shifts = {(edge.shift, edge.top) for edge in _nearby(counting, place)}
        numbered = (
            counting[place]
            or [edge for edge in own if not edge.depth and (edge.shift, edge.top) in shifts]
            or (_lone(own, lines) if len(pages) < 3 else [])
        )
        repeated = [
            edge
            for edge in own
            if _repeats(edge, _nearby(edges, place)) and not _recurs_within(edge, lines)
        ]
        # The first time, a repeated line may be the title or the subject of the pages.
        heads = [edge for edge in repeated if edge.words in seen or _runs_on(edge, lines)]
        seen.update(edge.words for edge in repeated)
        if any(edge.side == "alone" and edge.top and not edge.depth for edge in numbered):
            heads += [edge for edge in own if edge.depth and _is_head(edge, lines)]
        label = numbered[0].number if numbered else None
        yield Furniture(_outermost(numbered + heads, lines), label)


def _nearby(edges: Sequence[Sequence[_Edge]], page: int) -> Iterator[_Edge]:
    return chain(*edges[max(0, page - _NEAR) : page], *edges[page + 1 : page + _NEAR + 1])


def _edges(lines: Sequence[str], page: int) -> Iterator[_Edge]:
    filled = [place for place, line in enumerate(lines) if line.strip()]
    full = sum(map(len, lines)) >= _FULL_PAGE
    half = (len(filled) + 1) // 2
    for top, places in ((True, filled[:half][:2]), (False, filled[half:][::-1][:2])):
        for depth, place in enumerate(places):
            line = " ".join(lines[place].split())
            if len(line) > _LONGEST:
                continue
            if alone := _ALONE.fullmatch(line):
                yield _Edge(place, top, depth, full, "", "alone", alone[1], _value(alone[1]) - page)
                continue
            yield _Edge(place, top, depth, full, _letters(line))
            for side, pattern in _SIDES.items():
                if match := pattern.fullmatch(line):
                    number, rest = match.groups() if side == "left" else match.groups()[::-1]
                    shift = _value(number) - page
                    edge = _Edge(place, top, depth, full, _letters(rest), side, number, shift)
                    yield edge._replace(running=full or _runs_on(edge, lines))


def _letters(line: str) -> str:
    return re.sub(r"\W+", "", line).casefold()


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    digits = [_ROMAN[letter] for letter in number.lower()]
    return sum(-d if d < after else d for d, after in zip(digits, [*digits[1:], 0], strict=True))


def _counts_on(edge: _Edge, nearby: Iterator[_Edge]) -> bool:
    """Numbered headings ("12 Quercus robur") count on too, but neither repeat nor change sides."""
    if edge.shift is None:
        return False
    fellows = [other for other in nearby if other.shift == edge.shift]
    if edge.side == "alone":
        return bool(fellows)
    fellows = [other for other in fellows if other.top == edge.top]
    return any(
        other.words == edge.words and (other.running or edge.running) for other in fellows
    ) or (not edge.depth and len(fellows) > 1 and any(other.side != edge.side for other in fellows))


def _repeats(edge: _Edge, nearby: Iterator[_Edge]) -> bool:
    same = [
        o for o in nearby if o.words == edge.words and o.top == edge.top and o.depth == edge.depth
    ]
    return (
        edge.side is None
        and len(edge.words) > 3
        and len(same) > 1
        and any(o.running for o in (edge, *same))
    )


def _recurs_within(edge: _Edge, lines: Sequence[str]) -> bool:
    """Whether the page says the same further in, as a sheet of many labels does."""
    line = lines[edge.line].strip()
    return sum(other.strip() == line for other in lines[2:-2]) > 1


def _runs_on(edge: _Edge, lines: Sequence[str]) -> bool:
    """Whether the line stands in the middle of a sentence."""
    following = next((line for line in lines[edge.line + 1 :] if line.strip()), "")
    return following.lstrip()[:1].islower()


def _lone(edges: Sequence[_Edge], lines: Sequence[str]) -> list[_Edge]:
    """With no pages to compare, trust a number on its own, or a head that cuts a sentence."""
    for edge in edges:
        if edge.depth or not edge.number or not edge.number.isdigit():
            continue
        if len(edge.number) < 4 and (edge.side == "alone" or _is_head(edge, lines)):
            return [edge]
    return []


def _is_head(edge: _Edge, lines: Sequence[str]) -> bool:
    """Whether the line is closed in itself, and yet a sentence runs on below it."""
    line, below = lines[edge.line].strip(), "".join(lines[edge.line + 1 : edge.line + 2]).strip()
    closed = not below or (line.endswith(".") and len(line) < 0.8 * len(below))
    # Below a page number, a block of one line may well be text.
    sure = line.endswith(".") or not edge.depth
    return edge.top and closed and sure and not line[0].islower() and _runs_on(edge, lines)


def _outermost(edges: Sequence[_Edge], lines: Sequence[str]) -> frozenset[int]:
    """Furniture has no text outside it, and is never all that a page says."""
    outer = {edge.top for edge in edges if not edge.depth}
    edges = [edge for edge in edges if edge.top in outer or edge.side == "alone"]
    places = frozenset(edge.line for edge in edges)
    if any(line.strip() for place, line in enumerate(lines) if place not in places):
        return places
    return frozenset(edge.line for edge in edges if edge.side == "alone")
