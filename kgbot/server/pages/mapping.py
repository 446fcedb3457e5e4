"""The map. It is drawn from the graph's coordinates, over a stipple of the world's towns."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, NamedTuple

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from numpy.typing import NDArray

from kgbot.extract.places.defaults import default_index
from kgbot.server.corpus.catalogue import Locality
from kgbot.server.pages.projection import HEIGHT, NARROWEST, WIDEST, WIDTH, Window
from kgbot.server.pages.rendering import render
from kgbot.server.site import CorpusDependency, CorpusRoute

_MOST_SPOTS = 1500
_MOST_LABELS = 60
_TOWN_LABELS = 12
_NEIGHBOURS = 20
_STIPPLE = 4
_LETTER, _LINE = 7, 15

router = APIRouter(route_class=CorpusRoute)


class Spot(NamedTuple):
    place: Locality
    x: float
    y: float
    radius: float
    labelled: bool


@dataclass(frozen=True)
class Map:
    """`stipple` is an SVG path; `towns` holds the name and position of the largest."""

    window: Window
    spots: list[Spot]
    stipple: str
    towns: list[tuple[str, float, float]]
    width: int = WIDTH
    height: int = HEIGHT


@router.get("/map")
def map_page(
    request: Request,
    corpus: CorpusDependency,
    latitude: Annotated[float, Query(ge=-90, le=90)] = 0,
    longitude: Annotated[float, Query(ge=-180, le=180)] = 0,
    span: Annotated[float | None, Query(ge=NARROWEST, le=WIDEST)] = None,
    kind: str = "",
) -> Response:
    places = [place for place in corpus.places.values() if kind in ("", place.kind)]
    window = Window(latitude, longitude, span).zoomed(1) if span else _where_most_are(places)
    return render(
        request,
        "map",
        map=_draw(window, places) if corpus.places else None,
        located=len(_coordinates(places)),
        total=len(places),
        kind=kind,
        kinds=sorted({place.kind for place in corpus.places.values() if place.kind}),
    )


def draw_places(places: Collection[Locality]) -> Map | None:
    points = _coordinates(places)
    return _draw(Window.around(points), places) if points else None


def draw_surroundings(place: Locality, others: Collection[Locality]) -> Map | None:
    """Centred on the place, and wide enough for some neighbours to find one's bearings by."""
    if not (points := _coordinates([place])):
        return None
    distances = sorted(math.dist(points[0], other) for other in _coordinates(others))
    span = min(max(2.4 * distances[:_NEIGHBOURS][-1], 0.2), 40)
    window = Window(*points[0], span).zoomed(1)
    return _draw(window, [place, *(other for other in others if other != place)])


@cache
def towns() -> tuple[list[str], NDArray[np.float64]]:
    """Their names, and their latitudes and longitudes as two rows; the largest first."""
    cities = default_index().towns(smallest=15_000)
    coordinates = [[city.latitude for city in cities], [city.longitude for city in cities]]
    return [city.name for city in cities], np.array(coordinates)


def _coordinates(places: Iterable[Locality]) -> list[tuple[float, float]]:
    return [
        (p.latitude, p.longitude)
        for p in places
        if p.latitude is not None and p.longitude is not None
    ]


def _where_most_are(places: Iterable[Locality]) -> Window:
    """A few far places must not shrink the region that the corpus is about to a dot."""
    if not (points := _coordinates(places)):
        return Window()
    latitudes, longitudes = map(sorted, zip(*points, strict=True))
    outliers = len(points) // 10
    return Window.around([(latitudes[at], longitudes[at]) for at in (outliers, -1 - outliers)])


def _draw(window: Window, places: Iterable[Locality]) -> Map:
    labels, spots = _Labels(), list[Spot]()
    for place in places:
        for point in _coordinates([place]):
            if len(spots) < _MOST_SPOTS and (position := window.project(*point)):
                radius = 4.5 + min(math.log2(place.mentions), 8) * 0.6
                fits = labels.add(place.name, position[0] + radius, position[1])
                spots.append(Spot(place, *position, radius, fits))
    named = {spot.place.name for spot in spots}
    names, coordinates = towns()
    x, y, inside = window.locate(*coordinates)
    largest = [(names[at], x[at], y[at]) for at in np.flatnonzero(inside)[:_TOWN_LABELS]]
    shown = [town for town in largest if town[0] not in named and labels.add(*town)]
    columns, rows = ((axis[inside] / _STIPPLE).round().astype(int) * _STIPPLE for axis in (x, y))
    cells = set(zip(columns.tolist(), rows.tolist(), strict=True))
    return Map(window, spots, "".join(f"M{x} {y}h0" for x, y in cells), shown)


class _Labels:
    """Gives room to labels in the order in which they ask, as long as they do not overlap."""

    def __init__(self) -> None:
        self._placed: list[tuple[float, float, float]] = []

    def add(self, text: str, x: float, y: float) -> bool:
        right = x + _LETTER * (len(text) + 1)
        if len(self._placed) >= _MOST_LABELS or right > WIDTH or not _LINE < y < HEIGHT - _LINE:
            return False
        if any(
            abs(y - line) < _LINE and x < end and start < right for start, end, line in self._placed
        ):
            return False
        self._placed.append((x - _LETTER, right, y))
        return True
