"""BotanicalNER's dictionary-labelled files, kept where today's gazetteers do not disagree.

silver-s800 is left out: its abstracts are S1000's, test split included.
"""

from collections.abc import Iterator

from kgbot.text.tokens import tokenize
from kgbot.training.corpora.gold import botanical_ner, without_animals, without_trailing_authors
from kgbot.training.corpora.layers import unknown
from kgbot.training.corpora.sources import Sources
from kgbot.training.distant.words import lexicon
from kgbot.training.sentences import Mark, Sentence, label_tokens
from kgbot.training.spacing import marked_text

SILVER = {
    "de": ("wiki", "textberg", "plantblog", "botlit"),
    "en": ("wiki", "textberg", "plantblog"),
}


def silver(sources: Sources, language: str, name: str) -> Iterator[Sentence]:
    words = lexicon(language)
    doubted = words["mostly_other_sense"] | words["other_sense"]
    botanical = name != "textberg"
    for sentence in botanical_ner(sources.data, language, f"silver-{name}"):
        text, listed = marked_text(without_animals(without_trailing_authors(sentence), sources))
        tokens = tokenize(text)
        distant = sources.distant_marks(tokens, language, botanical)
        # In the Alpine Club's yearbooks, "Winde" are winds and "Buchs" is a town.
        listed = [m for m in listed if botanical or text[m.start : m.end].lower() not in doubted]
        kept = [
            mark
            for mark in listed
            if text[mark.start : mark.end].lower() not in doubted
            and not any(_contradicts(other, mark) for other in distant)
        ]
        missed = [mark for mark in distant if not any(_overlap(mark, other) for other in kept)]
        yield from label_tokens(tokens, [*kept, *unknown(listed), *unknown(missed)])


def _overlap(one: Mark, other: Mark) -> bool:
    return one.start < other.end and other.start < one.end


def _contradicts(distant: Mark, listed: Mark) -> bool:
    """The dictionary's commonest fault is to find only a part of a name."""
    return _overlap(distant, listed) and (distant.start < listed.start or distant.end > listed.end)
