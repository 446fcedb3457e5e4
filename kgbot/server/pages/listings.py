"""The lists of documents, plants, people and places."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from fastapi import APIRouter, Query, Request, Response

from kgbot.records import Taxon
from kgbot.server.corpus.catalogue import Locality, Person, Work
from kgbot.server.corpus.finder import by_surname, initial, sort_key
from kgbot.server.corpus.search import works_called
from kgbot.server.pages.paging import paged
from kgbot.server.pages.rendering import render
from kgbot.server.site import CorpusDependency, CorpusRoute

Typed = Annotated[str, Query(max_length=500)]
Order = Literal["mentions", "name"]


class Plant(NamedTuple):
    name: str
    mentions: int
    taxon: Taxon


E = TypeVar("E", Plant, Person, Locality)

_WORK_ORDERS: dict[str, Callable[[Work], Any]] = {
    "year": lambda work: work.order,
    "title": lambda work: sort_key(work.title),
    "author": lambda work: (not work.authors, [by_surname(name) for _, name in work.authors]),
    "mentions": lambda work: -work.mentions,
}

router = APIRouter(route_class=CorpusRoute)


@router.get("/documents")
def documents(
    request: Request,
    corpus: CorpusDependency,
    q: Typed = "",
    sort: Literal["year", "title", "author", "mentions"] = "year",
) -> Response:
    found = works_called(corpus, q) if q.strip() else list(corpus.documents.values())
    found.sort(key=_WORK_ORDERS[sort])
    works = paged(request, found, 100)
    return render(request, "documents", works=works, total=len(found), q=q, sort=sort)


@router.get("/plants")
def plants(
    request: Request,
    corpus: CorpusDependency,
    q: Typed = "",
    letter: Typed = "",
    sort: Order = "mentions",
    rank: Literal["", "family", "genus"] = "",
) -> Response:
    """The taxa that are mentioned, or those of one rank with all below them."""
    found = [Plant(taxon.name, n, taxon) for taxon, n in corpus.tree.commonest(rank or None)]
    if q.strip():
        called = {taxon.key for _, taxon in corpus.names.search(q)}
        found = [each for each in found if each.taxon.key in called]
    return _listing(request, "plants", found, str.lower, q=q, letter=letter, sort=sort, rank=rank)


@router.get("/people")
def people(
    request: Request,
    corpus: CorpusDependency,
    q: Typed = "",
    letter: Typed = "",
    sort: Order = "mentions",
) -> Response:
    found = corpus.finders.people.find(q) if q.strip() else corpus.people
    return _listing(request, "people", found, by_surname, q=q, letter=letter, sort=sort)


@router.get("/places")
def places(
    request: Request,
    corpus: CorpusDependency,
    q: Typed = "",
    letter: Typed = "",
    sort: Order = "mentions",
    kind: Typed = "",
) -> Response:
    found = corpus.finders.places.find(q) if q.strip() else list(corpus.places.values())
    kinds = sorted(Counter(place.kind for place in found if place.kind).items())
    found = [place for place in found if kind in ("", place.kind)]
    values = {"q": q, "letter": letter, "sort": sort, "kind": kind, "kinds": kinds}
    return _listing(request, "places", found, sort_key, **values)


def _listing(
    request: Request, template: str, found: Sequence[E], key: Callable[[str], str], **values: object
) -> Response:
    """A letter's entries are always in the order of the alphabet."""
    initials = [initial(key(each.name)) for each in found]
    if letter := values["letter"]:
        found = [each for each, own in zip(found, initials, strict=True) if own == letter]
    if letter or values["sort"] == "name":
        found = sorted(found, key=lambda each: key(each.name))
    else:
        found = sorted(found, key=lambda each: -each.mentions)
    page, letters = paged(request, found, 150), sorted(set(initials))
    return render(request, template, page=page, total=len(found), letters=letters, **values)
