"""Between a withholding and the next snapshot, only the pages that it touches wait."""

import html
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from kgbot.building.reach import losses
from kgbot.building.shared_triples import taxa_to_relabel
from kgbot.graph.iris import Iris
from kgbot.records import Analysis, Span
from kgbot.server.corpus.corpus import Corpus
from kgbot.workspace.blocks import findings, spans_of
from kgbot.workspace.decisions import Decision
from kgbot.workspace.ledger import Ledger
from kgbot.workspace.withholding import merged, touches, withheld_names

_LOCAL = Iris("")
_LINK = re.compile(r"([a-z-]+/[^\s\"'<>?#]+)(?:\?(?:[^\s\"'<>#]*[&;])?at=(\d{1,12}))?")
_TAG = re.compile(r"</?(?:a|b|i|em|mark|span)\b[^>]*>")
# A page may quote so many characters around the place that it links to.
_CONTEXT = 400


class Outdated:
    """What a served corpus may no longer show, after withholdings that it does not reflect.

    `versions` has the id of each document's stored version in that corpus, by its key.
    """

    def __init__(
        self, corpus: Corpus, versions: Mapping[str, int], withholdings: Sequence[Decision]
    ) -> None:
        workspace, graph, iris = corpus.workspace, corpus.graph, corpus.iris
        ledger, backbone = Ledger(workspace), corpus.backbone
        self._base = iris.base
        self._names = withheld_names(withholdings, backbone)
        with workspace.database.reading():
            # The tables can say nothing of a document that a later build has replaced.
            current = {version.id for version in ledger.current()}
            whole = {key for key in corpus.documents if versions.get(key) not in current}
            lost = list(losses(workspace, withholdings, backbone))
            decisions = [*workspace.decisions.applied(), *withholdings]
            self.is_anything = bool(
                lost
                or workspace.snapshot != corpus.snapshot.folder
                or taxa_to_relabel(ledger, decisions, backbone)
            )
        whole |= {key for key, _, left in lost if left.withheld}
        documents = set(map(iris.document, whole))
        mentioned = {iri for each in documents for iri in graph.subjects("kg:mentionedIn", each)}
        gone = {iri for iri in mentioned if documents >= {*graph.values(iri, "kg:mentionedIn")}}
        # By the path of its page, the stretches of a document that no answer may point into.
        self._hidden = {_LOCAL.document(key): [Span(0, 1 << 62)] for key in whole}
        losing = Counter[str]()
        for key, found, left in lost:
            self._hidden.setdefault(_LOCAL.document(key), _quoting(found, left.hidden))
            for kind, spans in (("place", found.places), ("person", found.people)):
                for span in (span for span in spans if touches(span, left.hidden)):
                    losing.update(
                        graph.values(iris.mention(key, span, f"{kind}-mention"), f"kg:{kind}")
                    )
        # A link to a place or person gives nothing away while other passages still name it.
        for iri, count in losing.items():
            if iri in mentioned or count >= sum(map(int, graph.values(iri, "kg:mentionCount"))):
                gone.add(iri)
        self._pages = {iri.removeprefix(iris.base) for iri in (*documents, *gone)}

    def shows_in(self, body: str) -> bool:
        """Whether an answer has a withheld name, or a link to what may go.

        Every passage that a page quotes from the graph has a link to its place in its document.
        """
        for path, at in _LINK.findall(body.replace(self._base, "/")):
            document, span = path, Span(int(at), int(at) + 1) if at else None
            if passage := _LOCAL.passage(path):
                document, span = _LOCAL.document(passage[0]), passage[1]
            if path in self._pages or (span and touches(span, self._hidden.get(document, ()))):
                return True
        text = unquote(html.unescape(f"{body}|{_TAG.sub('', body)}"))
        return bool(self._names and any(self._names.in_text(text)))


def _quoting(analysis: Analysis, hidden: Sequence[Span]) -> list[Span]:
    """The hidden passages, with the places of all records that quote from one."""
    spans = [Span(span.start - _CONTEXT, span.end + _CONTEXT) for span in hidden]
    spans += [entry.heading for entry in analysis.entries if touches(entry, hidden)]
    for own in map(spans_of, findings(analysis)) if hidden else ():
        if any(touches(span, hidden) for span in own):
            spans += own
    return merged(spans)
