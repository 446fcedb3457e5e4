"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from fastapi import Request

T = TypeVar("T")


@dataclass(frozen=True)
class Paged(Generic[T]):
    """`number` counts from 1, and `parameter` asks for another."""

    entries: Sequence[T]
    number: int
    pages: int
    parameter: str = "page"


def paged(request: Request, entries: Sequence[T], size: int, parameter: str = "page") -> Paged[T]:
    """The page that the request asks for, or the nearest that there is."""
    asked, pages = request.query_params.get(parameter, "")[:9], max(-(-len(entries) // size), 1)
    number = min(max(int(asked), 1), pages) if asked.isdecimal() else 1
    return Paged(entries[(number - 1) * size : number * size], number, pages, parameter)
