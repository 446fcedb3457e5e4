"""What the index knows of one document: where its passages are, and what they mention."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from kgbot.graph.iris import Iris
from kgbot.graph.names import is_of_act, name_form
from kgbot.parts import split
from kgbot.passages.quoting import quotation
from kgbot.records import Analysis, Document, Record, Span, Use
from kgbot.structure.sections import section_at
from kgbot.text.language import sentence_languages
from kgbot.text.tokens import tokenize
from kgbot.workspace.curation import Curated

Kind = Literal["plant", "place", "person", "use", "report", "act"]

_LOCAL = Iris("")
_LONGEST_HEADING = 200


class Cuts(Record, frozen=True):
    """A document's passages, which are its sentences, as columns. No decision changes them."""

    starts: list[int]
    ends: list[int]
    languages: list[str]
    in_body: list[bool]


class Subject(Record, frozen=True, array_like=True):
    """What a passage mentions or states. `taxon` is a key.

    A plant has the `name` that the graph gives it, with a `language` unless it is scientific.
    `target` is the IRI, less its base, of a place, a person, or the place of a report. Of a
    nomenclatural act it is the act, and of a use the term for its purpose. `status` is a report's.
    """

    kind: Kind
    taxon: str | None = None
    name: str | None = None
    language: str | None = None
    target: str | None = None
    category: str | None = None
    part: str | None = None
    denied: bool = False
    hearsay: bool = False
    status: str | None = None


class Entry(Span, frozen=True):
    heading: str
    heading_span: Span
    taxon: str | None


class Findings(Record, frozen=True):
    """Each finding's span and subject as columns, which load faster than records.

    `sentences` numbers the sentences of plant mentions and reports as the graph has them. `scans`
    has the index of each finding's page, and `numbers` that of a use in its clause, or else 0.
    `outside_body` and `curated` list rows. `entries` are in text order, so the outer one of two
    comes first.
    """

    starts: list[int]
    ends: list[int]
    sentences: list[int]
    scans: list[int]
    numbers: list[int]
    subject_numbers: list[int]
    subjects: list[Subject]
    outside_body: list[int]
    curated: list[int]
    entries: list[Entry]


def cut(document: Document, analysis: Analysis) -> Cuts:
    """Sentences that a mention runs across, as it may after "Q.", are one passage."""
    cuts = Cuts([], [], [], [])
    inside = np.zeros(len(document.text) + 1, np.bool_)
    for mention in (*analysis.mentions, *analysis.people, *analysis.places):
        inside[mention.start + 1 : mention.end] = True
    for part in split(document):
        if not len(tokens := tokenize(part.readable())):
            continue
        starts = tokens.starts[tokens.sentences[:-1]].tolist()
        ends = (tokens.ends[tokens.sentences[1:] - 1] + part.offset).tolist()
        languages = sentence_languages(tokens, part.language)
        for start, end, language in zip(starts, ends, languages, strict=True):
            if inside[start + part.offset] and cuts.ends:
                cuts.ends[-1] = end
            else:
                cuts.starts.append(start + part.offset)
                cuts.ends.append(end)
                cuts.languages.append(language)
                cuts.in_body.append(section_at(part.sections, start) == "body")
    return cuts


def findings_in(curated: Curated) -> Findings:
    text, analysis = curated.document.text, curated.analysis
    found = list(_subjects(curated.document.key, analysis))
    spans, subjects, sentences = (
        [span for span, *_ in found],
        dict[Subject, int](),
        dict[Span | None, int](),
    )
    pages = (curated.document.page_at(span.start) for span in spans)
    return Findings(
        [span.start for span in spans],
        [span.end for span in spans],
        [sentences.setdefault(sentence, len(sentences)) for _, _, sentence in found],
        [page.index if page else 0 for page in pages],
        [span.number if isinstance(span, Use) else 0 for span in spans],
        [subjects.setdefault(subject, len(subjects)) for _, subject, _ in found],
        list(subjects),
        [at for at, mention in enumerate(analysis.mentions) if mention.section != "body"],
        [at for at, mention in enumerate(analysis.mentions) if mention.start in curated.decided],
        [
            Entry(
                entry.start,
                entry.end,
                quotation(text[entry.heading.start : entry.heading.end])[:_LONGEST_HEADING],
                entry.heading,
                entry.taxon.key if entry.taxon else None,
            )
            for entry in analysis.entries
        ],
    )


def _subjects(key: str, analysis: Analysis) -> Iterator[tuple[Span, Subject, Span | None]]:
    """The plant mentions come first, in their order. They and the reports have their sentence."""
    taxa = {m.start: m.link.taxon.key for m in analysis.mentions if m.link.taxon}
    for mention in analysis.mentions:
        language = None if mention.scientific else mention.name_language
        subject = Subject("plant", taxa.get(mention.start), name_form(mention), language)
        yield mention, subject, mention.sentence
    for mention in filter(is_of_act, analysis.mentions):
        name = mention.full_name
        yield mention, Subject("act", taxa.get(mention.start), name, target=mention.act), None
    for person in analysis.people:
        yield person, Subject("person", target=_LOCAL.person_named(person, key)), None
    places = {each.start: _LOCAL.place(each.place, key) for each in analysis.places}
    for place in analysis.places:
        yield place, Subject("place", target=places[place.start]), None
    for relation in analysis.relations:
        if relation.kind == "reported_from":
            for span in relation.places:
                plant = taxa.get(relation.subject.start)
                subject = Subject(
                    "report", plant, target=places[span.start], status=relation.status
                )
                yield span, subject, relation.sentence
    for use, taxon in analysis.uses_with_taxa():
        terms = use.purpose_term, use.category, use.part_term, use.denied, use.hearsay
        yield use, Subject("use", taxon.key if taxon else None, None, None, *terms), None
