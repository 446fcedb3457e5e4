"""All mentions of a name, read only from the blocks in which the graph has it."""

from collections import defaultdict

from pyoxigraph import Literal

from kgbot.server.corpus.corpus import Corpus
from kgbot.workspace.namesakes import Namesakes, namesakes


def namesakes_in(
    corpus: Corpus, name: str, home: str | None = None, unmarked: bool = False
) -> dict[str, Namesakes]:
    """The `namesakes` in the corpus's documents, in their order."""
    workspace = corpus.workspace
    with workspace.database.reading():
        found = namesakes(workspace, name, corpus.backbone, home, unmarked, _starts(corpus, name))
    return {key: found[key] for key in corpus.documents if key in found}


def _starts(corpus: Corpus, name: str) -> dict[str, list[int]] | None:
    """Where the graph has a name, by document key.

    None if there is a newer graph already, or if the graph may spell the name otherwise.
    """
    if corpus.workspace.snapshot != corpus.snapshot.folder or not name.isprintable():
        return None
    starts = defaultdict(list)
    for predicate in ("kg:name", "kg:text"):
        iris = corpus.graph.subjects(predicate, Literal(name))
        for key, span in filter(None, map(corpus.iris.passage, iris)):
            starts[key].append(span.start)
    return starts
