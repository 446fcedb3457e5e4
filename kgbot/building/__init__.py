"""Bring a workspace up to date with files and with curators' decisions.

- `build.build` and `build.remove`: the two commands. Start reading at `build`.
- `snapshot.apply_decisions`: a new snapshot with the latest decisions, without a build
- `open_graph`: the graph to query, which applies a new withholding before it answers
- `reach.extent_of`: how much a withholding would hide
- `report`: what a workspace holds, what a build did, and what lags behind
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kgbot.graph.knowledge import KnowledgeGraph
    from kgbot.records import StrPath


def open_graph(folder: "StrPath") -> "KnowledgeGraph":
    from kgbot.graph.knowledge import KnowledgeGraph

    return KnowledgeGraph(folder, _apply_decisions)


def _apply_decisions(folder: Path) -> None:
    from kgbot.building.snapshot import apply_decisions  # Slow to import, and seldom needed.

    apply_decisions(folder)
