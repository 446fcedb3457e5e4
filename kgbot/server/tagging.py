"""Reading, tagging and linking what a client sends. All of this runs in a worker process."""

import io
from collections import Counter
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
from kgbot.records import Analysis, Document, Link, Taxon
from kgbot.server import marking

MOST_CHARACTERS = 10_000_000
MEDIA_TYPES = {"json": "application/json", "csv": "text/csv", "ttl": "text/turtle"}

Format = Literal["json", "csv", "ttl"]


@dataclass(frozen=True)
class Submission:
    """A text, or the bytes of a file in any format that kgbot reads."""

    content: str | bytes
    name: str = "text"
    language: str | None = None


@dataclass(frozen=True)
class Trial:
    """The beginning of a submission with its names marked, and the counts over all of it."""

    paragraphs: list[marking.Paragraph]
    whole: bool
    mentions: int
    taxa: list[tuple[Taxon, int]]


def analyse(settings: Settings, submission: Submission) -> list[tuple[Document, Analysis]]:
    content, documents, characters = submission.content, [], 0
    language = stated_language(submission.language)
    for document in (
        [Document(submission.name, content)]
        if isinstance(content, str)
        else read_bytes(content, submission.name)
    ):
        characters += len(document.text)
        if characters > MOST_CHARACTERS:
            raise InputError(
                f"The text is longer than {MOST_CHARACTERS:,} characters; use `kgbot tag` for it."
            )
        documents.append(replace(document, language=language or document.language))
    return list(zip(documents, load_pipeline(settings).analyse_all(documents), strict=True))


def export(settings: Settings, submission: Submission, form: Format, base: str) -> bytes:
    results = analyse(settings, submission)
    if form == "json":
        return json.encode([row for result in results for row in mention_rows(*result)])
    if form == "ttl":
        return _turtle(settings, results, base)
    stream = io.StringIO()
    write_mentions(results, "csv", settings.stages, stream)
    return stream.getvalue().encode("utf-8-sig")


def run_trial(settings: Settings, submission: Submission) -> Trial:
    results = analyse(settings, submission)
    paragraphs: list[marking.Paragraph] = []
    shown = 0
    for document, analysis in results:
        part = marking.parts(document.text)[0]
        if shown < marking.PART_SIZE:
            # People and places have pages only once they are in the graph.
            marks = [
                mark._replace(target=None) if mark.kind in ("person", "place") else mark
                for mark in marking.marks_in(document, analysis, part)
            ]
            paragraphs += marking.paragraphs(document, part, marks)
            shown += part.end
    mentions = [m for _, analysis in results for m in analysis.mentions if m.section == "body"]
    taxa = Counter(mention.link.taxon for mention in mentions if mention.link.taxon)
    whole = shown == sum(len(document.text) for document, _ in results)
    return Trial(paragraphs, whole, len(mentions), taxa.most_common())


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
