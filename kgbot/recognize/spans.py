"""Lists of tagged spans, which are always in order and never overlap."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from operator import attrgetter

from kgbot.recognize.tagger import Tagged

_FIRST = attrgetter("first")


def filled(spans: Sequence[Tagged], further: Iterable[Tagged]) -> Sequence[Tagged]:
    """The spans, and each of `further` that touches neither these nor an earlier one."""
    taken: set[int] = set()
    added = []
    for span in further:
        tokens = range(span.first, span.stop)
        if not touching(spans, span) and taken.isdisjoint(tokens):
            taken.update(tokens)
            added.append(span)
    return sorted([*spans, *added], key=_FIRST) if added else spans


def overlaid(spans: Sequence[Tagged], over: Iterable[Tagged]) -> Sequence[Tagged]:
    """Those of `over` that touch no earlier one, and the spans that touch none of these."""
    if not (winners := filled((), over)):
        return spans
    losers = {loser for span in winners for loser in touching(spans, span)}
    return sorted([*filterfalse(losers.__contains__, spans), *winners], key=_FIRST)


def touching(spans: Sequence[Tagged], span: Tagged) -> Sequence[Tagged]:
    first = stop = bisect_left(spans, span.stop, key=_FIRST)
    while first and spans[first - 1].stop > span.first:
        first -= 1
    return spans[first:stop]
