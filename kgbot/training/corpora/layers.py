"""Combine what a source's own annotation says with what the gazetteers say."""

from collections.abc import Iterable

from kgbot.training.sentences import OUTSIDE, Mark


def layered(length: int, *layers: Iterable[Mark]) -> list[Mark]:
    """Marks of a text of this length. One that touches a mark of an earlier layer is dropped.

    A mark with the label "O" says that there is no name: it only keeps later layers away.
    """
    taken = bytearray(length)
    kept: list[Mark] = []
    for layer in layers:
        free = [mark for mark in layer if 1 not in taken[mark.start : mark.end]]
        for start, end, _ in free:
            taken[start:end] = b"\1" * (end - start)
        kept += free
    return [mark for mark in kept if mark.label != OUTSIDE]


def unknown(marks: Iterable[Mark]) -> list[Mark]:
    return [mark._replace(label=None) for mark in marks]


def scientific(marks: Iterable[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.label and mark.label.startswith("lat_")]


def inside(marks: Iterable[Mark], start: int, end: int) -> list[Mark]:
    return [mark for mark in marks if start <= mark.start and mark.end <= end]
