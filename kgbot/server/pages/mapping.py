"""The map: of all places, of one place's surroundings, or of a plant's range.

The server chooses the spots, and static/map.js draws them over Natural Earth's coasts and borders.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Annotated, NamedTuple

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse

from kgbot.extract.places.defaults import default_index
from kgbot.server.corpus.catalogue import Locality
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.selection import Hits, Selection
from kgbot.server.pages.paging import paged
from kgbot.server.pages.rendering import render
from kgbot.server.site import CorpusDependency, CorpusRoute
from kgbot.shipped import shipped

_SMALLEST_TOWN = 50_000
_NEIGHBOURS = 300
_CACHED = {"Cache-Control": "max-age=86400"}
# Of several statuses at one place, the first of these gives the colour.
_STATUSES = ("native", "introduced", "cultivated", "collected")
_GROUPS = {
    "settlement": "town",
    **dict.fromkeys(("mountain", "range", "pass", "valley"), "relief"),
    **dict.fromkeys(("glacier", "lake", "river", "sea"), "water"),
    **dict.fromkeys(("continent", "country", "region", "island"), "area"),
}
_LEGEND = {
    "chosen": "This place",
    "town": "Towns and villages",
    "relief": "Mountains, passes and valleys",
    "water": "Waters and glaciers",
    "area": "Countries, regions and islands",
    "other": "Other places",
    "native": "Wild",
    "introduced": "Introduced",
    "cultivated": "Cultivated",
    "collected": "Collected",
    "reported": "Reported",
}

router = APIRouter()
_pages = APIRouter(route_class=CorpusRoute)


class Spot(NamedTuple):
    """`number` is that of its mentions or reports, and `group` gives its colour."""

    place: Locality
    number: int
    group: str


class Map:
    """What drawing.html shows: the spots that have a position, the largest first."""

    def __init__(self, corpus: Corpus, spots: Iterable[Spot], noun: str) -> None:
        located = [spot for spot in spots if spot.place.latitude is not None]
        groups = {spot.group for spot in located}
        self.noun = noun
        self.legend = {group: words for group, words in _LEGEND.items() if group in groups}
        self.spots = [
            [place.name, corpus.page(place.iri), place.latitude, place.longitude, number, group]
            for place, number, group in located
        ]


@_pages.get("/map")
def map_page(
    request: Request,
    corpus: CorpusDependency,
    kind: Annotated[str, Query(max_length=100)] = "",
    taxon: Annotated[str, Query(max_length=500)] = "",
) -> Response:
    if not (plant := corpus.taxon(taxon) if taxon else None) and taxon:
        raise HTTPException(404, "There is no such taxon.")
    spots = range_of(corpus, taxon) if taxon else list(map(_spot, corpus.places.values()))
    kinds = Counter(spot.place.kind for spot in spots if spot.place.kind)
    spots = [spot for spot in spots if kind in ("", spot.place.kind)]
    return render(
        request,
        "map",
        map=Map(corpus, spots, "report" if taxon else "mention"),
        page=paged(request, spots, 90),
        total=len(spots),
        taxon=plant,
        kind=kind,
        kinds=sorted(kinds.items()),
    )


router.include_router(_pages)


@router.get("/map/backdrop.json")
def backdrop() -> Response:
    headers = {**_CACHED, "Content-Encoding": "gzip"}
    return FileResponse(shipped("gazetteers") / "basemap.json.gz", 200, headers, "application/json")


@router.get("/map/towns.json")
def towns_for_bearings() -> Response:
    return Response(towns(), headers=_CACHED, media_type="application/json")


@cache
def towns() -> str:
    """The name, latitude and longitude of each, the largest first, as JSON."""
    cities = default_index().towns(smallest=_SMALLEST_TOWN)
    return json.dumps([[city.name, city.latitude, city.longitude] for city in cities])


def range_of(corpus: Corpus, taxon: str) -> list[Spot]:
    """The places from which the taxon, or one below it, is reported; the most reported first."""
    hits, statuses = Hits(corpus, Selection(taxon=taxon, kind="report")), defaultdict(set)
    for key in filter(None, hits.taxa()):
        for place, status in corpus.range_statuses.get(key, ()):
            statuses[place].add(status)
    places = ((f"{corpus.iris.base}{path}", count) for path, count in hits.targets().items())
    return [
        Spot(corpus.places[iri], n, next((s for s in _STATUSES if s in statuses[iri]), "reported"))
        for iri, n in places
        if iri in corpus.places
    ]


def surroundings(corpus: Corpus, place: Locality) -> Map:
    """The place, and the nearest others to find one's bearings by."""
    if (north := place.latitude) is None or (east := place.longitude) is None:
        return Map(corpus, [], "mention")
    others = [
        each for each in corpus.places.values() if each.latitude is not None and each != place
    ]
    others.sort(key=lambda it: abs((it.latitude or 0) - north) + abs((it.longitude or 0) - east))
    nearest = sorted(map(_spot, others[:_NEIGHBOURS]), key=lambda spot: -spot.number)
    return Map(corpus, [Spot(place, place.mentions, "chosen"), *nearest], "mention")


def _spot(place: Locality) -> Spot:
    return Spot(place, place.mentions, _GROUPS.get(place.kind or "", "other"))
