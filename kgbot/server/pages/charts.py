"""The geometry of the charts. Templates turn it into SVG."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kgbot.server.corpus.catalogue import Work

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_MOST_STEMS = 60
_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)


@dataclass(frozen=True)
class Floret:
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Stem:
    """`position` and `height` are shares of the chart's width and height."""

    first: int
    last: int
    count: int
    position: float
    height: float

    @property
    def label(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}–{self.last}"


@dataclass(frozen=True)
class Timeline:
    stems: list[Stem]
    ticks: list[tuple[int, float]]


def capitulum(counts: Sequence[int]) -> list[Floret]:
    """Falling counts as the florets of a flower head of radius 100, on Vogel's spiral."""
    areas = [math.sqrt(count) for count in counts]
    total, filled = sum(areas), 0.0
    florets = []
    for index, area in enumerate(areas):
        distance = 90 * math.sqrt((filled + area / 2) / total)
        angle = index * _GOLDEN_ANGLE
        radius = min(68 * math.sqrt(area / total), 100 - distance)
        florets.append(Floret(distance * math.cos(angle), distance * math.sin(angle), radius))
        filled += area
    return florets


def by_year(works: Iterable[tuple[Work, int]]) -> Counter[int]:
    counts = Counter[int]()
    for work, count in works:
        if work.year is not None:
            counts[work.year] += count
    return counts


def timeline(by_year: Mapping[int, int]) -> Timeline | None:
    """Counts by year, or by as many years as keep the stems apart."""
    if not by_year:
        return None
    span = max(by_year) - min(by_year)
    width, tick = _step(span / _MOST_STEMS), _step(span / 7)
    first, last = min(by_year) - 2 * width, max(by_year) + 2 * width
    counts: Counter[int] = Counter()
    for year, count in by_year.items():
        counts[year // width * width] += count
    tallest = max(max(counts.values()), 1)
    stems = [
        Stem(
            first=year,
            last=year + width - 1,
            count=count,
            position=(year + (width - 1) / 2 - first) / (last - first),
            height=count / tallest,
        )
        for year, count in sorted(counts.items())
    ]
    round_years = (year for year in range(first, last + 1) if year % tick == 0)
    ticks = [(year, (year - first) / (last - first)) for year in round_years]
    return Timeline(stems, ticks)


def _step(least: float) -> int:
    return next((step for step in _STEPS if step >= least), _STEPS[-1])
