"""What the emitters share while they turn one document, or one part of it, into triples."""

import re
from collections import Counter
from urllib.parse import quote

from kgbot.graph.iris import Iris
from kgbot.graph.ntriples import (
    Statements,
    address,
    fraction,
    integer,
    literal,
    node,
    optional,
    term,
)
from kgbot.read.fields import find_doi
from kgbot.records import Document, Span

_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_A, _TEXT, _START, _END = map(term, ("a", "kg:text", "kg:start", "kg:end"))
_DOCUMENT, _SENTENCE, _INTEGER = map(term, ("kg:document", "kg:sentence", "xsd:integer"))
_CONFIDENCE = term("kg:confidence")


class Emission:
    """`document.text` is the text from `offset` on.

    Nothing else states anything of the subjects in `own`. What is in `shared` stays in the graph
    for as long as any document states it. `counts` are the mentions of each taxon, name, person
    and place.
    """

    def __init__(self, document: Document, iris: Iris, offset: int = 0) -> None:
        self.document = document
        self.iris = iris
        self.offset = offset
        self.node = node(iris.document(document.key))
        self.authors = [node(iris.person(name)) for name in document.authors]
        self.own = Statements()
        self.shared = Statements()
        self.counts: Counter[str] = Counter()
        self._mention_stem = iris.within("mention", document.key)
        self._sentence_stem = iris.within("sentence", document.key)
        self._sentences: set[str] = set()

    def describe_document(self) -> None:
        document = self.document
        year = _YEAR.search(document.date or "")
        self.shared.say(
            self.node,
            ("a", term("kg:Document")),
            ("kg:key", literal(document.key)),
            ("dcterms:title", literal(document.title or document.key)),
            ("dcterms:date", optional(document.date)),
            ("kg:year", integer(int(year[0])) if year else None),
            ("dcterms:identifier", optional(document.identifier)),
            ("dcterms:source", _identified(document.identifier)),
            ("dcterms:language", optional(document.language or document.declared_language)),
            ("dcterms:coverage", optional(document.region)),
            *(("dcterms:creator", author) for author in self.authors),
        )
        if self.authors:
            in_order = node(self.iris.authors(document.key))
            self.shared.say(self.node, ("bibo:authorList", in_order))
            places = ((f"rdf:_{place}", author) for place, author in enumerate(self.authors, 1))
            self.own.say(in_order, ("a", term("rdf:Seq")), *places)
        for author, name in zip(self.authors, document.authors, strict=True):
            self.describe_person(author, name)

    def describe_person(self, person: str, name: str) -> None:
        self.shared.say(person, ("a", term("kg:Person")), ("rdfs:label", literal(name)))

    def mention_node(self, span: Span) -> str:
        return f"<{self._mention_stem}{span.start}-{span.end}>"

    def mention(
        self, subject: str, kind: str, span: Span, confidence: float, sentence: str
    ) -> None:
        """What plant, person and place mentions have in common."""
        self.passage(subject, kind, span)
        self.own += (
            f"{subject} {_SENTENCE} {sentence} .",
            f"{subject} {_CONFIDENCE} {fraction(confidence)} .",
        )

    def sentence(self, span: Span, language: str | None = None) -> str:
        subject = f"<{self._sentence_stem}{span.start}-{span.end}>"
        if subject not in self._sentences:
            self._sentences.add(subject)
            self._quote(subject, "kg:Sentence", span, language)
        return subject

    def passage(self, subject: str, kind: str, span: Span) -> None:
        # Most triples of a graph are written here, hence the plain templates.
        self._quote(subject, kind, span, None)
        self.own += (
            f"{subject} {_DOCUMENT} {self.node} .",
            f'{subject} {_END} "{span.end}"^^{_INTEGER} .',
        )

    def _quote(self, subject: str, kind: str, span: Span, language: str | None) -> None:
        """All that a sentence gets: its mentions lead to the document, and its text to its end."""
        self.own += (
            f"{subject} {_A} {term(kind)} .",
            f"{subject} {_TEXT} {literal(self.text_of(span), language)} .",
            f'{subject} {_START} "{span.start}"^^{_INTEGER} .',
        )
        self.page(subject, span)

    def text_of(self, span: Span) -> str:
        return self.document.text[span.start - self.offset : span.end - self.offset]

    def page(self, subject: str, span: Span) -> None:
        if self.document.pages and (page := self.document.page_at(span.start)):
            pages = ("kg:pageIndex", integer(page.index)), ("kg:pageLabel", optional(page.label))
            self.own.say(subject, *pages)

    def count(self, subject: str, relation: str = "kg:mentionedIn", times: int = 1) -> bool:
        """Count mentions of a shared resource. True the first time, when it wants describing."""
        if first := subject not in self.counts:
            self.shared.say(subject, (relation, self.node))
        self.counts[subject] += times
        return first


def _identified(identifier: str | None) -> str | None:
    """The IRI of a DOI or a URL; None for any other identifier."""
    doi = find_doi(identifier)
    return address(f"https://doi.org/{quote(doi, safe='/:;()')}" if doi else identifier)
