"""Point at a passage by its words, so that it is found again after the text has changed."""

import re
from collections.abc import Iterator

from kgbot.records import Document, Record, Span

_CONTEXT = 32
# Wide enough to hold the context where lines are indented or far apart.
_WINDOW = 400
_HYPHEN = r"[-\u2010\u2011\u00ad\u2e17¬](?:[^\S\n]*\n\s*)?"
_JOINED_BEFORE, _JOINED_AFTER = re.compile(rf"\w{_HYPHEN}\Z"), re.compile(rf"{_HYPHEN}\w")


class Anchor(Record, frozen=True):
    """`before` and `after` hold no white space, so that a text may be wrapped anew.

    The passage is number `occurrence`, from 0, of the `occurrences` that agree in all of this.
    """

    quote: str
    before: str
    after: str
    occurrence: int = 0
    occurrences: int = 1


def anchor_at(document: Document, span: Span) -> Anchor:
    text = document.text
    quote, context = text[span.start : span.end], _context(text, span)
    twins = [found for found in occurrences(text, quote) if _context(text, found) == context]
    return Anchor(quote, *context, sum(twin.start < span.start for twin in twins), len(twins))


def locate(anchor: Anchor, text: str) -> Span | None:
    """Where the passage is now. None if it is gone, or can no longer be told from another."""
    found = [(span, *_context(text, span)) for span in occurrences(text, anchor.quote)]
    twins = [s for s, before, after in found if (before, after) == (anchor.before, anchor.after)]
    if twins:
        return twins[anchor.occurrence] if len(twins) == anchor.occurrences else None
    halves = [
        span
        for span, before, after in found
        if (before and before == anchor.before) or (after and after == anchor.after)
    ]
    return halves[0] if len(halves) == anchor.occurrences == 1 else None


def occurrences(text: str, quote: str, ignore_case: bool = False) -> Iterator[Span]:
    """Each place where the words stand, whatever white space parts them."""
    words = r"\s+".join(map(re.escape, quote.split()))
    pattern, start = re.compile(words, re.IGNORECASE if ignore_case else 0), 0
    while start < len(text) and (match := pattern.search(text, start)):
        yield Span(*match.span())
        start = match.start() + 1


def whole_words(text: str, quote: str, ignore_case: bool = False) -> Iterator[Span]:
    for span in occurrences(text, quote, ignore_case):
        edges = text[max(span.start - 1, 0) : span.start] + text[span.end : span.end + 1]
        if not any(map(str.isalnum, edges)):
            yield span


def free_standing(text: str, quote: str) -> Iterator[Span]:
    """The whole words that no hyphen joins to another word, as in "Devil's-corn"."""
    for span in whole_words(text, quote):
        before = text[max(span.start - _CONTEXT, 0) : span.start]
        if not (_JOINED_BEFORE.search(before) or _JOINED_AFTER.match(text, span.end)):
            yield span


def _context(text: str, span: Span) -> tuple[str, str]:
    before = "".join(text[max(span.start - _WINDOW, 0) : span.start].split())
    after = "".join(text[span.end : span.end + _WINDOW].split())
    return before[-_CONTEXT:], after[:_CONTEXT]
