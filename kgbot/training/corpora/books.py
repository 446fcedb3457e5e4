"""Books labelled by the gazetteers: botanical ones for their names, others for having few."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kgbot.text.language import sentence_languages
from kgbot.text.tokens import Tokens, tokenize
from kgbot.training.corpora.documents import ALPINE_BOOKS, NOVELS, TRAINING_BOOKS, book_text, halves
from kgbot.training.corpora.sources import Sources
from kgbot.training.distant.words import lexicon
from kgbot.training.sentences import OUTSIDE, Mark, Sentence, label_tokens

_ENDING = 3
_RISKY_SHARE = 0.1
_COMMON_WORD = 25


def botanical_book(sources: Sources, language: str, name: str) -> list[Sentence]:
    tokens = tokenize(book_text(sources.data, TRAINING_BOOKS[language][name]))
    marks = sources.distant_marks(tokens, language) + _other_languages(tokens, language)
    everyday = set(tokenize(halves(book_text(sources.data, NOVELS[language]))[0]).forms)
    return doubt_unlisted(label_tokens(tokens, marks), everyday, language)


def novel(sources: Sources, language: str) -> list[Sentence]:
    return _prose(sources, halves(book_text(sources.data, NOVELS[language]))[0], language)


def alpine_books(sources: Sources) -> Iterator[Sentence]:
    for book in ALPINE_BOOKS:
        yield from _prose(sources, book_text(sources.data, book), "en")


def _prose(sources: Sources, text: str, language: str) -> list[Sentence]:
    tokens = tokenize(text)
    return label_tokens(tokens, sources.distant_marks(tokens, language, botanical=False))


def _other_languages(tokens: Tokens, language: str) -> list[Mark]:
    """A quotation may hold names that this language's tables lack."""
    spans = (
        tokens.sentence_span(index)
        for index, found in enumerate(sentence_languages(tokens, None))
        if found != language
    )
    return [Mark(span.start, span.end, None) for span in spans]


def doubt_unlisted(
    sentences: Sequence[Sentence], everyday: set[str], language: str
) -> list[Sentence]:
    """Leave open the capitalised words that may be names which no table has.

    Those are the rarer ones that end as the book's listed names do, as "Bettony" or "Seekandel"
    might, and the ones that stand in a list between two names.
    """
    counts = Counter(word for sentence in sentences for word in sentence.words)
    named = {
        word
        for sentence in sentences
        for word, tag in zip(*sentence, strict=True)
        if tag not in (None, OUTSIDE)
    }
    capitalised = [word for word in counts if word[0].isupper() and len(word) > _ENDING]
    endings = Counter(word[-_ENDING:].lower() for word in capitalised)
    risky = Counter(word[-_ENDING:].lower() for word in capitalised if word in named)
    rare = {
        word
        for word in capitalised
        if counts[word] < _COMMON_WORD
        and not _is_everyday(word, everyday)
        and word.lower() not in lexicon(language)["other_sense"]
        and counts[word.lower()] < counts[word]
    }
    # An ending that the book hardly has says nothing either way, so it counts as a risk.
    doubted = {
        word
        for word in rare
        if risky[end := word[-_ENDING:].lower()] + 0.5 > _RISKY_SHARE * endings[end]
    }
    return [_doubt(sentence, doubted, rare) for sentence in sentences]


def _is_everyday(word: str, everyday: set[str]) -> bool:
    """Whether it is an everyday word, or a compound that ends in an everyday noun."""
    tails = (word[cut:].capitalize() for cut in range(3, len(word) - _ENDING))
    return word in everyday or not everyday.isdisjoint(tails)


def _doubt(sentence: Sentence, doubted: set[str], rare: set[str]) -> Sentence:
    words, tags = sentence
    left = list(tags)
    for at, word in enumerate(words):
        if tags[at] == OUTSIDE and (word in doubted or (word in rare and _by_a_name(sentence, at))):
            left[at] = None
            # The rest of a hyphenated word goes with it.
            for step in (-1, 1):
                if 0 <= at + 2 * step < len(words) and words[at + step] == "-":
                    for other in (at + step, at + 2 * step):
                        left[other] = None if tags[other] == OUTSIDE else tags[other]
    return Sentence(words, tuple(left))


def _by_a_name(sentence: Sentence, at: int) -> bool:
    """Whether a word is listed with a vernacular name, or glossed with a scientific one."""
    words, tags = sentence
    before = (
        (tags[at - 2] or "?")
        if at > 1 and words[at - 1] in (",", "and", "or", "und", "oder")
        else OUTSIDE
    )
    after = (
        (tags[at + 2] or "?")
        if at + 2 < len(words) and words[at + 1] in (",", "(", "and", "or", "und", "oder")
        else OUTSIDE
    )
    return after != OUTSIDE or not (before == OUTSIDE or before[2:].startswith("lat_"))
