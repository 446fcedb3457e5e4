"""What the index knows of one document: where its passages are, and what they mention."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from kgbot.graph.iris import Iris
from kgbot.graph.names import is_of_act, name_form
from kgbot.parts import split
from kgbot.passages.quoting import quotation
from kgbot.records import Analysis, Document, Record, Span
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
    nomenclatural act it is the act, and of a use the term for its purpose.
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


class Entry(Span, frozen=True):
    heading: str
    taxon: str | None


class Findings(Record, frozen=True):
    """Each finding's span and subject as columns, which load faster than records.

    `outside_body` and `curated` list rows. `entries` are in text order, so the outer one of two
    comes first.
    """

    starts: list[int]
    ends: list[int]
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
    numbers = {subject: at for at, subject in enumerate(dict.fromkeys(s for _, s in found))}
    return Findings(
        [span.start for span, _ in found],
        [span.end for span, _ in found],
        [numbers[subject] for _, subject in found],
        list(numbers),
        [at for at, mention in enumerate(analysis.mentions) if mention.section != "body"],
        [at for at, mention in enumerate(analysis.mentions) if mention.start in curated.decided],
        [
            Entry(
                entry.start,
                entry.end,
                quotation(text[entry.heading.start : entry.heading.end])[:_LONGEST_HEADING],
                entry.taxon.key if entry.taxon else None,
            )
            for entry in analysis.entries
        ],
    )


def _subjects(key: str, analysis: Analysis) -> Iterator[tuple[Span, Subject]]:
    """The plant mentions come first, in their order."""
    taxa = {m.start: m.link.taxon.key for m in analysis.mentions if m.link.taxon}
    for mention in analysis.mentions:
        language = None if mention.scientific else mention.name_language
        yield mention, Subject("plant", taxa.get(mention.start), name_form(mention), language)
    for mention in filter(is_of_act, analysis.mentions):
        name = mention.full_name
        yield mention, Subject("act", taxa.get(mention.start), name, target=mention.act)
    for person in analysis.people:
        yield person, Subject("person", target=_LOCAL.person_named(person, key))
    places = {each.start: _LOCAL.place(each.place, key) for each in analysis.places}
    for place in analysis.places:
        yield place, Subject("place", target=places[place.start])
    for relation in analysis.relations:
        if relation.kind == "reported_from":
            for span in relation.places:
                plant = taxa.get(relation.subject.start)
                yield span, Subject("report", plant, target=places[span.start])
    for use, taxon in analysis.uses_with_taxa():
        terms = use.purpose_term, use.category, use.part_term, use.denied, use.hearsay
        yield use, Subject("use", taxon.key if taxon else None, None, None, *terms)
