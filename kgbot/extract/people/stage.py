"""The stage `people`."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from kgbot.extract.entities.reading import model_fingerprint
from kgbot.extract.entities.spotting import spot
from kgbot.extract.people.citations import authority_for
from kgbot.extract.people.namings import read_naming
from kgbot.extract.people.persons import identify
from kgbot.records import Analysis, PersonMention
from kgbot.text.tokens import Tokens

# A text is on plants if it links one in every so many tokens.
_TOKENS_A_PLANT = 400


class Stage:
    """Finds people, and on whose word a folk name stands. A taxon name's author is no person."""

    def __init__(self, workspace: Path | None = None) -> None:
        self.fingerprint = f"people {model_fingerprint()}"

    def run(self, tokens: Tokens, languages: Sequence[str], analysis: Analysis) -> Analysis:
        if not len(tokens):
            return analysis
        reading, names, _ = spot(tokens, languages, analysis.mentions)
        namings = [read_naming(reading, name.first, name.stop) for name in names]
        linked = sum(mention.link.taxon is not None for mention in analysis.mentions)
        persons = identify(namings, botanical=linked * _TOKENS_A_PLANT >= len(tokens))
        people = tuple(
            PersonMention(
                span.start,
                span.end,
                tokens.text[span.start : span.end],
                person.name,
                name.confidence,
                reading.language(name.first),
                reading.sentence_span(name.first),
                naming.title,
                person.well_known,
            )
            for name, naming, person in zip(names, namings, persons, strict=True)
            for span in [tokens.span(name.first, name.stop)]
        )
        folk_names = tuple(
            replace(each, authority=authority_for(tokens.text, people, each.subject))
            for each in analysis.folk_names
        )
        return replace(analysis, people=people, folk_names=folk_names)
