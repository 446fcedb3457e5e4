"""Partial labels for running text, from the lexicon and the place lists.

Whatever is not plainly a name or plainly none stays unknown, and training leaves it open.
"""

from collections.abc import Sequence

from kgbot.extract.entities import features
from kgbot.extract.entities.lexicon import SURE, WordClass, shipped_lexicon
from kgbot.extract.places.terms import small_words
from kgbot.text.wordlists import word_lists
from kgbot.training.sentences import OUTSIDE, Sentence, span_tags

_TERM = features.TERM_BEFORE | features.TERM_AFTER
_COMMON_COMPOUND = features.COMMON_HEAD | features.COMMON_MODIFIER


def label_distantly(sentence: Sentence, language: str) -> Sentence:
    """Any span that the sentence comes with is a plant name, and so neither person nor place."""
    words = sentence.words
    named = [
        tag == OUTSIDE and _may_be_name(word, language)
        for word, tag in zip(words, sentence.tags, strict=True)
    ]
    tags: list[str | None] = [None if flag else OUTSIDE for flag in named]
    for step, order in ((1, range(len(words) - 1)), (-1, range(len(words) - 1, 0, -1))):
        for at in order:
            if tags[at] is None and _may_join(words, at + step, step, language):
                tags[at + step] = None
    start = 0
    for at in range(len(words) + 1):
        if at == len(words) or tags[at] is not None:
            if start < at:
                tags[start:at] = _label_run(
                    words[start:at], words[max(start - 2, 0) : start], language
                )
            start = at + 1
    return Sentence(words, tuple(tags))


def _may_be_name(word: str, language: str) -> bool:
    if not word[0].isupper() or features.word_features(word) & features.TITLE:
        return False
    bits, lexicon = features.word_features(word), shipped_lexicon()
    if bits & _COMMON_COMPOUND == _COMMON_COMPOUND and not bits & features.PLACE_ENDING:
        return bool(bits & features.TOWN)
    if lexicon.common(word, language):
        return language == "de" and bool(bits & features.WELL_KNOWN)
    return True


def _may_join(words: Sequence[str], at: int, step: int, language: str) -> bool:
    """Whether the word beside a possible name may belong to it."""
    word = words[at]
    beyond = words[at + step] if 0 <= at + step < len(words) else " "
    if word[0].isupper():
        bits = features.word_features(word)
        inside = at > 0 and not bits & (features.TITLE | features.FUNCTION)
        return bool(bits & _TERM) or (
            inside and (language == "en" or step < 0 or words[at - 1] == "-")
        )
    if word in ("-", "'") or (word == "." and len(words[at - 1]) < 3):
        return beyond[0].isupper()
    if word in small_words("connectors"):
        term = features.word_features(beyond) & features.TERM_BEFORE if step < 0 else 0
        return bool(term) or (word not in ("of", "the", "des", "von") and beyond[0].isupper())
    return bool(features.word_features(word) & _TERM) or word in small_words("bearings")


def _label_run(run: Sequence[str], before: Sequence[str], language: str) -> Sequence[str | None]:
    lexicon, people = shipped_lexicon(), word_lists("kgbot.extract.people", "words")
    plain = all(word.istitle() and len(word) > 2 for word in run)
    title = next((word for word in reversed(before) if word != "."), "")
    titled = title in people["titles"] and title not in people["doubtful_titles"]
    given = lexicon.level(run[0], WordClass.GIVEN, language) == SURE
    surname = lexicon.level(run[-1], WordClass.SURNAME, language) == SURE
    if plain and len(run) <= 2 and (titled or (given and (surname or len(run) == 1))):
        return span_tags(len(run), "person")
    if plain and len(run) == 1 and lexicon.level(run[0], WordClass.PLACE, language) == SURE:
        listed = (
            features.TOWN | features.PLACE_ENDING | features.GENITIVE if language == "de" else 0
        )
        if features.word_features(run[0]) & (features.WELL_KNOWN | listed):
            return span_tags(1, "place")
    return [None] * len(run)
