"""Silver sentences from the files that a user names."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kgbot.text.tokens import tokenize
from kgbot.training.distant.annotator import Annotator
from kgbot.training.labelled import IOB_SUFFIXES, read_labelled
from kgbot.training.prediction import languages_of
from kgbot.training.sentences import Sentence, label_tokens
from kgbot.training.spacing import detokenize
from kgbot.training.texts import read_documents, readable_parts


def annotate_files(
    paths: Sequence[Path], annotator: Annotator, language: str | None
) -> Iterator[Sentence]:
    """An IOB file keeps its words and gets new tags; any other is read as a document."""
    labelled = [path for path in paths if path.suffix.lower() in IOB_SUFFIXES]
    for path in labelled:
        yield from _relabel(read_labelled(path), annotator, language)
    if documents := [path for path in paths if path not in labelled]:
        for document in read_documents(documents):
            for tokens in map(tokenize, readable_parts(document)):
                yield from label_tokens(tokens, annotator.marks(tokens, language))


def _relabel(
    sentences: Sequence[Sentence], annotator: Annotator, language: str | None
) -> Iterator[Sentence]:
    for (words, _), code in zip(sentences, languages_of(sentences, language), strict=True):
        spaced = detokenize(words)
        yield Sentence(words, tuple(spaced.tags(annotator.marks(tokenize(spaced.text), code))))
