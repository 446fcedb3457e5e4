"""Label a text with gazetteers: from left to right, the longest match at each word."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

from kgbot.backbone.lookup import Backbone
from kgbot.text.language import sentence_languages
from kgbot.text.tokens import Tokens
from kgbot.training.distant.english import EnglishNames
from kgbot.training.distant.german import GermanNames
from kgbot.training.distant.lists import NameLists, read_lists
from kgbot.training.distant.scientific import GENUS, SPECIES, ScientificNames
from kgbot.training.distant.vernacular import VernacularNames
from kgbot.training.distant.words import Hit, Word, paragraphs
from kgbot.training.sentences import OUTSIDE, Mark

_WITH_PATTERNS = {"de": GermanNames, "en": EnglishNames}


class Gazetteer(Protocol):
    def match(self, words: Sequence[Word], at: int) -> Hit | None: ...


class Annotator:
    """Labels from the backbone, if one is given, and from name lists, which win a tie.

    A doubtful name is left unknown if `partial`; otherwise it gets the best guess, or none.
    """

    def __init__(
        self,
        backbone: Backbone | None,
        lists: Iterable[Path] = (),
        partial: bool = False,
        botanical: bool = True,
    ) -> None:
        self._backbone = backbone
        self._lists = list(read_lists(lists))
        self._partial = partial
        self._botanical = botanical
        self._scientific = [ScientificNames(backbone, botanical)] if backbone else []
        self._gazetteers = cache(self._open_gazetteers)

    def marks(self, tokens: Tokens, language: str | None) -> list[Mark]:
        """Without a language, each paragraph is taken in that of its middle sentence."""
        languages = sentence_languages(tokens, language)
        starts = tokens.starts[tokens.sentences[:-1]].tolist()
        marks = []
        for words in paragraphs(tokens):
            middle = bisect_right(starts, words[len(words) // 2].start) - 1
            for hit in _hits(words, self._gazetteers(languages[middle])):
                label = hit.label if hit.sure or not self._partial else None
                if hit.label != OUTSIDE and (label or self._partial):
                    marks.append(Mark(words[hit.first].start, words[hit.stop - 1].end, label))
        return marks

    def _open_gazetteers(self, language: str) -> list[Gazetteer]:
        gazetteers: list[Gazetteer] = [NameLists(self._lists, language)] if self._lists else []
        if self._backbone:
            vernacular = _WITH_PATTERNS.get(language, VernacularNames)
            gazetteers += [*self._scientific, vernacular(self._backbone, language, self._botanical)]
        return gazetteers


def _hits(words: Sequence[Word], gazetteers: Sequence[Gazetteer]) -> Iterator[Hit]:
    at = 0
    while at < len(words):
        rivals = [(hit, each) for each in gazetteers if (hit := each.match(words, at))]
        if not rivals:
            at += 1
            continue
        best, source = max(rivals, key=lambda rival: (rival[0].stop, rival[0].sure))
        if not best.sure and best.stop > at + 1 and _species_at(words, at + 1, gazetteers):
            at += 1
            continue
        # "Rhododendron" is a genus and a vernacular name, and only its context tells which.
        labels = {hit.label for hit, _ in rivals}
        contested = best.stop == at + 1 and GENUS in labels and len(labels) > 1
        yield best._replace(sure=False) if contested and not isinstance(source, NameLists) else best
        at = best.stop


def _species_at(words: Sequence[Word], at: int, gazetteers: Sequence[Gazetteer]) -> bool:
    """A guess such as "See Acacia" must not take the genus away from "Acacia dealbata"."""
    hits = (gazetteer.match(words, at) for gazetteer in gazetteers)
    return any(hit and hit.sure and hit.label == SPECIES for hit in hits)
