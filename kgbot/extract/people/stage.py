"""The stage `people`."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from kgbot.extract.entities.reading import Reading, model_fingerprint, read
from kgbot.extract.entities.votes import settled
from kgbot.extract.people.introductions import find_introductions
from kgbot.extract.people.memory import follow_people
from kgbot.extract.people.namings import Naming
from kgbot.records import Analysis, PersonMention
from kgbot.text.tokens import Tokens


class Stage:
    """Finds the people whom a text introduces. The authors of taxon names are not among them."""

    def __init__(self, workspace: Path | None = None) -> None:
        self.fingerprint = f"people {model_fingerprint()}"

    def run(self, tokens: Tokens, languages: Sequence[str], analysis: Analysis) -> Analysis:
        if not len(tokens):
            return analysis
        reading = read(tokens, languages, analysis.mentions)
        proposals = settled(reading)
        followed = list(follow_people(reading, find_introductions(reading, proposals), proposals))
        people = (_mention(reading, naming, person.name) for naming, person in followed)
        return replace(analysis, people=tuple(people))


def _mention(reading: Reading, naming: Naming, name: str) -> PersonMention:
    span = reading.tokens.span(naming.first, naming.stop)
    return PersonMention(
        span.start,
        span.end,
        reading.tokens.text[span.start : span.end],
        name,
        naming.confidence,
        reading.language(naming.first),
        reading.sentence_span(naming.first),
        naming.title,
    )
