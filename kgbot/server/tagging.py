"""Reading, tagging and linking what a client sends. All of this runs in a worker process."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from msgspec import json
from msgspec.structs import replace
from pyoxigraph import RdfFormat, parse, serialize

from kgbot.api import stated_language
from kgbot.errors import InputError
from kgbot.graph.documents import document_graph
from kgbot.graph.vocabulary import PREFIXES
from kgbot.output.mentions import write_mentions
from kgbot.output.rows import mention_rows
from kgbot.pipeline import Settings, load_pipeline
from kgbot.read.formats import read_bytes
from kgbot.records import Analysis, Document, Link, Span
from kgbot.server import marking
from kgbot.workspace.curation import Curated

MOST_CHARACTERS = 10_000_000
_PAGE_SIZE = 600_000
MEDIA_TYPES = {"json": "application/json", "csv": "text/csv", "ttl": "text/turtle"}

Format = Literal["json", "csv", "ttl"]


@dataclass(frozen=True)
class Submission:
    """A text, or the name and bytes of each of some files in any format that kgbot reads."""

    content: str | list[tuple[str, bytes]]
    language: str | None = None


@dataclass(frozen=True)
class Trial:
    """One page of a submission: each text's title and paragraphs, and what their names mean.

    The counts are of all pages.
    """

    texts: list[tuple[str, list[marking.Paragraph]]]
    meanings: dict[marking.Meaning, marking.Row]
    page: int
    pages: int
    mentions: int
    outside_body: int
    taxa: int


def analyse(settings: Settings, submission: Submission) -> list[tuple[Document, Analysis]]:
    documents, characters = [], 0
    language = stated_language(submission.language)
    for document in _documents(submission.content):
        characters += len(document.text)
        if characters > MOST_CHARACTERS:
            raise InputError(
                f"The text is longer than {MOST_CHARACTERS:,} characters; use `kgbot tag` for it."
            )
        documents.append(replace(document, language=language or document.language))
    return list(zip(documents, load_pipeline(settings).analyse_all(documents), strict=True))


def _documents(content: str | list[tuple[str, bytes]]) -> Iterator[Document]:
    if isinstance(content, str):
        yield Document("text", content)
        return
    for name, data in content:
        try:
            yield from read_bytes(data, name)
        except InputError as error:
            if len(content) == 1 or name in str(error):
                raise
            raise InputError(f"{name}: {error}") from None


def export(
    settings: Settings, submission: Submission, form: Format, base: str, explain: bool
) -> bytes:
    """With `explain`, plants have the reasons for their links, as they always do in Turtle."""
    results = analyse(settings, submission)
    if form == "json":
        return json.encode([row for result in results for row in mention_rows(*result, explain)])
    if form == "ttl":
        return _turtle(settings, results, base)
    stream = io.StringIO()
    write_mentions(results, "csv", settings.stages, stream, explain)
    return stream.getvalue().encode("utf-8-sig")


def run_trial(settings: Settings, submission: Submission, page: int) -> Trial:
    results = analyse(settings, submission)
    pages: list[list[tuple[Curated, Span]]] = [[]]
    length = 0
    for document, analysis in results:
        for part in marking.parts(document.text, _PAGE_SIZE):
            length += part.end - part.start
            if pages[-1] and length > _PAGE_SIZE:
                pages.append([])
                length = part.end - part.start
            pages[-1].append((Curated(document, analysis, {}), part))
    page, texts, marks = min(max(page, 1), len(pages)), [], []
    for curated, part in pages[page - 1]:
        document, own = curated.document, marking.marks_in(curated, part)
        texts.append((document.key, list(marking.paragraphs(document, part, own))))
        marks += own
    mentions = [mention for _, analysis in results for mention in analysis.mentions]
    return Trial(
        texts,
        marking.meanings(marks),
        *(page, len(pages), len(mentions)),
        sum(mention.section != "body" for mention in mentions),
        len({mention.link.taxon.key for mention in mentions if mention.link.taxon}),
    )


def link_names(settings: Settings, names: list[str], language: str | None) -> list[Link]:
    return (
        load_pipeline(settings)
        .for_document(None)
        .linker.link_names(names, stated_language(language))
    )


def _turtle(settings: Settings, results: list[tuple[Document, Analysis]], base: str) -> bytes:
    backbone = load_pipeline(settings).backbone
    graphs = (document_graph(*result, backbone, base) for result in results)
    lines = sorted({line for graph in graphs for line in graph.split(b"\n")})
    triples = parse(b"\n".join(lines), RdfFormat.N_TRIPLES)
    return serialize(triples, format=RdfFormat.TURTLE, prefixes=PREFIXES) or b""
