"""Partial labels for running text: those on which a teacher and the word lists agree.

The teacher is a spaCy pipeline. On botanical prose it takes plants and rare nouns for names, so
neither it nor the lexicon is believed alone. What they differ on stays unknown.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from kgbot.backbone.lookup import open_backbone
from kgbot.extract.entities import features
from kgbot.extract.entities.lexicon import SURE, WordClass, shipped_lexicon
from kgbot.training.sentences import OUTSIDE, Sentence, entities, span_tags

_LABELS = {"LOC": "place", "GPE": "place", "PER": "person", "PERSON": "person"}
_NO_NAMES = frozenset({"", "NORP", "DATE", "TIME", "LANGUAGE", "CARDINAL", "QUANTITY", "ORDINAL"})
_TERM = features.TERM_BEFORE | features.TERM_AFTER
_LISTED = features.WELL_KNOWN | features.GENITIVE | features.PLACE_HEAD
_ROLE = features.TITLE | features.FUNCTION


def taught(sentences: Sequence[Sentence], pipeline: Path) -> Iterator[Sentence]:
    """The teacher's own tags. Spans that a sentence comes with are plants, and so no names."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(next(pipeline.rglob("config.cfg")).parent, exclude=["parser", "lemmatizer"])
    documents = nlp.pipe(Doc(nlp.vocab, list(sentence.words)) for sentence in sentences)
    for (words, plants), document in zip(sentences, documents, strict=True):
        tags: list[str | None] = []
        for token, plant in zip(document, plants, strict=True):
            plain = token.ent_type_ in _NO_NAMES and token.pos_ not in ("PROPN", "X")
            if plant != OUTSIDE or plain:
                tags.append(OUTSIDE)
            elif label := _LABELS.get(token.ent_type_):
                tags.append(f"{token.ent_iob_}-{label}")
            else:
                tags.append(None)
        yield Sentence(words, tuple(tags))


def agreed(sentence: Sentence, language: str) -> Sentence:
    """A sentence from `taught`, with only the tags that the word lists bear out."""
    words = sentence.words
    tags: list[str | None] = [
        OUTSIDE if _is_no_name(word, tag == OUTSIDE, language) else None
        for word, tag in zip(words, sentence.tags, strict=True)
    ]
    for start, end, label in entities(sentence.tags):
        while start < end and (words[start].islower() or _bits(words[start]) & _ROLE):
            start += 1
        while start < end and not words[end - 1][0].isupper():
            end -= 1
        if start == end or all(tag == OUTSIDE for tag in tags[start:end]):
            continue
        titled = any(_bits(word) & _ROLE for word in words[max(start - 2, 0) : start])
        run = words[start:end]
        sure = _is_person(run, titled, language) if label == "person" else _is_place(run, language)
        tags[start:end] = span_tags(len(run), label) if sure else [None] * len(run)
    return Sentence(words, tuple(_widened(words, tags)))


@cache
def _bits(word: str) -> int:
    return features.word_features([word])[0]


def _level(word: str, word_class: WordClass, language: str) -> int:
    return shipped_lexicon().level(word, word_class, language)


def _is_no_name(word: str, teacher_agrees: bool, language: str) -> bool:
    if not word[0].isupper() or _bits(word) & _ROLE:
        return True
    if _bits(word) & features.WELL_KNOWN and language == "de":
        return teacher_agrees and _level(word, WordClass.PLACE, language) < 2
    if _level(word, WordClass.COMMON, language) == SURE or _is_genus(word, language):
        return True
    named = max(_level(word, c, language) for c in WordClass if c != WordClass.COMMON) >= 2
    placelike = _bits(word) & (features.TOWN | features.PLACE_ENDING | _LISTED)
    ordinary = _bits(word) & features.COMMON_MODIFIER and _bits(word) & features.COMMON_HEAD
    if _level(word, WordClass.COMMON, language) == 2 or (ordinary and not placelike):
        return teacher_agrees or not named
    return teacher_agrees and not named and not placelike and len(word) > 1


def _is_genus(word: str, language: str) -> bool:
    listed = _bits(word) & (features.TOWN | features.WELL_KNOWN)
    return word.lower() in _genera() and not listed and _level(word, WordClass.GIVEN, language) < 2


@cache
def _genera() -> frozenset[str]:
    return frozenset(open_backbone().genera())


def _is_person(run: Sequence[str], titled: bool, language: str) -> bool:
    if (
        len(run) > 7
        or len(run[-1]) < 3
        or not all(word[0].isupper() or word in ".-" for word in run)
    ):
        return False
    given = _level(run[0], WordClass.GIVEN, language) == SURE
    surname = _level(run[-1], WordClass.SURNAME, language) == SURE
    if titled or (given and (surname or len(run) == 1)):
        return True
    # English plant names are capitalised in old books, and look like surnames to both.
    return (surname and len(run[0]) == 1) or (language == "de" and (given or surname))


def _is_place(run: Sequence[str], language: str) -> bool:
    if len(run) > 4 or not all(word.isalpha() or word == "-" for word in run):
        return False
    if len(run) > 1 and (_bits(run[0]) | _bits(run[-1])) & _TERM:
        return True
    level, bits = _level(run[-1], WordClass.PLACE, language), _bits(run[-1])
    fresh = bits & features.PLACE_ENDING and not bits & (
        features.LEXICON | features.COMMON_MODIFIER
    )
    if bits & features.INFLECTED and not bits & _LISTED:
        return False
    compact = len(run) == 1 or language == "en" or "-" in run
    return compact and bool(level == SURE or fresh or (bits & _LISTED and level != 1))


def _widened(words: Sequence[str], tags: list[str | None]) -> list[str | None]:
    """A generic term or hyphenated word beside a possible name may be a part of it."""
    widened = list(tags)
    for at, word in enumerate(words):
        if tags[at] == OUTSIDE and (word == "-" or _bits(word) & _TERM):
            beside = tags[max(at - 1, 0) : at + (3 if _bits(word) & features.TERM_BEFORE else 2)]
            if any(tag != OUTSIDE for tag in beside):
                widened[at] = None
    return widened
