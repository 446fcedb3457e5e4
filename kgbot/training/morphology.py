"""Lemma and part-of-speech columns from a spaCy pipeline."""

from collections.abc import Sequence

from kgbot.errors import UsageError


class Morphology:
    def __init__(self, pipeline: str) -> None:
        try:
            import spacy

            self._nlp = spacy.load(pipeline, exclude=["ner", "parser"])
        except ImportError as error:
            raise UsageError("--spacy needs spaCy: pip install 'kgbot[spacy]'.") from error
        except OSError as error:
            raise UsageError(
                f"spaCy has no pipeline {pipeline!r}: python -m spacy download {pipeline}."
            ) from error

    def columns(self, words: Sequence[str]) -> list[list[str]]:
        """spaCy is handed the words, so that its tokens are the labelled ones."""
        from spacy.tokens import Doc

        analysed = self._nlp(Doc(self._nlp.vocab, list(words)))
        return [[t.lemma_ for t in analysed], [t.tag_ or t.pos_ for t in analysed]]
