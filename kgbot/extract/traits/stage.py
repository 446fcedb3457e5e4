"""The stage `traits`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from kgbot.extract.traits.clauses import SentenceReader
from kgbot.extract.traits.descriptions import find_descriptions
from kgbot.extract.traits.findings import character_of
from kgbot.extract.traits.learning import learn
from kgbot.extract.traits.measures import has_old_signs
from kgbot.extract.traits.sentences import Sentence
from kgbot.extract.traits.terms import Vocabulary
from kgbot.records import Analysis, BookEntry, Mention, Span, Trait
from kgbot.text.tokens import Tokens


class Stage:
    """Finds the descriptions of taxa, and reads their clauses as traits."""

    def __init__(self, workspace: Path | None = None) -> None:
        self.fingerprint = "traits"

    def run(self, tokens: Tokens, languages: Sequence[str], analysis: Analysis) -> Analysis:
        traits = find_traits(tokens.text, analysis.mentions, analysis.entries)
        return replace(analysis, traits=tuple(traits))


def find_traits(
    text: str, mentions: Sequence[Mention], entries: Sequence[BookEntry], learning: bool = True
) -> Iterator[Trait]:
    vocabulary = Vocabulary(has_old_signs(text))
    descriptions = list(find_descriptions(text, mentions, entries, vocabulary))
    if learning:
        sentences = (sentence for found in descriptions for sentence in found.sentences)
        learn((clause.phrases for s in sentences for clause in s.clauses), vocabulary)
    for subject, described in descriptions:
        yield from read_description(Span(subject.start, subject.end), described, vocabulary)


def read_description(
    subject: Span, sentences: Sequence[Sentence], vocabulary: Vocabulary
) -> Iterator[Trait]:
    for number, sentence in enumerate(sentences):
        reader = SentenceReader(opens_description=number == 0)
        for start, end, phrases in sentence.clauses:
            statements = reader.read([vocabulary[phrase] for phrase in phrases])
            for structure, said in dict.fromkeys(statements):
                yield Trait(
                    start,
                    end,
                    subject,
                    structure.name,
                    character_of(structure, said),
                    said.value,
                    said.modifier,
                    said.negated,
                    said.minimum,
                    said.maximum,
                    said.unit,
                    structure.part_of,
                )
            if reader.has_left_subject:
                break
