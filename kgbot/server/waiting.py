"""Between a withholding and the next snapshot, only the pages that it touches wait."""

import html
import re
from collections.abc import Sequence
from urllib.parse import unquote

from kgbot.building.reach import reached
from kgbot.building.shared_triples import taxa_to_relabel
from kgbot.graph.iris import Iris
from kgbot.server.corpus.corpus import Corpus
from kgbot.workspace.decisions import Decision
from kgbot.workspace.ledger import Ledger
from kgbot.workspace.withholding import withheld_names

_LOCAL = Iris("")
_LINK = re.compile(r"[a-z-]+/[^\s\"'<>?#]+")
_TAG = re.compile(r"</?(?:a|b|i|em|mark|span)\b[^>]*>")


class Outdated:
    """What a served corpus may no longer show, after withholdings that it does not reflect."""

    def __init__(self, corpus: Corpus, withholdings: Sequence[Decision]) -> None:
        workspace, graph, iris = corpus.workspace, corpus.graph, corpus.iris
        ledger, backbone = Ledger(workspace), corpus.backbone
        self._base = iris.base
        self._names = withheld_names(withholdings, backbone)
        with workspace.database.reading():
            # The tables can say nothing of a snapshot that they have left behind.
            self._is_all = workspace.snapshot != corpus.snapshot.folder
            touched = reached(ledger, withholdings, ledger.current(), backbone)
            self._documents = {version.key for version in touched}
            self.is_anything = bool(
                self._is_all
                or touched
                or taxa_to_relabel(
                    ledger, [*workspace.decisions.applied(), *withholdings], backbone
                )
            )
        documents = set(map(iris.document, self._documents))
        mentioned = {iri for each in documents for iri in graph.subjects("kg:mentionedIn", each)}
        only_there = (
            iri for iri in mentioned if documents.issuperset(graph.values(iri, "kg:mentionedIn"))
        )
        self._pages = {iri.removeprefix(iris.base) for iri in (*documents, *only_there)}

    def shows_in(self, body: str) -> bool:
        """Whether an answer has a withheld name, or a link to what may go.

        Every passage that a page quotes has a link to its document.
        """
        if self._is_all:
            return True
        for link in _LINK.findall(body.replace(self._base, "/")):
            passage = _LOCAL.passage(link)
            if link in self._pages or (passage and passage[0] in self._documents):
                return True
        text = unquote(html.unescape(f"{body}|{_TAG.sub('', body)}"))
        return bool(self._names and any(self._names.in_text(text)))
