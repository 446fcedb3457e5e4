"""What the shipped network is trained on: each epoch, a fresh and varied sample of every corpus."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

from kgbot.backbone.gazetteers.labelled import read_rows
from kgbot.backbone.precedence import RECALLED, USUAL_SENSES
from kgbot.recognize.features import LANGUAGES
from kgbot.recognize.plants import ANY_LANGUAGE
from kgbot.training.augmentation import Augmenter, NamePool
from kgbot.training.sentences import OUTSIDE, Sentence

_ABOVE_GENUS = ("ae", "ales", "phyta", "opsida", "cota", "Fungi")
_WITH_SECOND_SENSES = ("/written", "/words", "/pages")
_PREFIXES = tuple(f"{language}_" for language in LANGUAGES)


class Mixture:
    """`corpora` and `settings["tokens"]` are keyed by language and name, such as "de/passages"."""

    def __init__(
        self, corpora: Mapping[str, Sequence[Sentence]], settings: Mapping[str, Any], data: Path
    ) -> None:
        self._corpora = {name: corpus for name, corpus in corpora.items() if corpus}
        self._settings = settings
        self._random = Random(settings["options"].get("seed", 1))
        self._augmenters = {code: self._augmenter(code, data) for code in (*LANGUAGES, "la")}
        self._weights = {
            name: list(accumulate(_interest(sentence, name) for sentence in corpus))
            for name, corpus in corpora.items()
        }

    def __call__(self, epoch: int) -> list[Sentence]:
        """The last epochs lean on the complete labels. The sentences come language by language."""
        settings = self._settings
        late = epoch >= settings["options"]["epochs"] * (1 - settings["late_share"])
        sentences = []
        for name in sorted(self._corpora):
            language, _, corpus = name.partition("/")
            swap = settings["swap"].get(corpus, settings["swap"]["other"])
            sample = self._sample(name, 1000 * settings["tokens"][name][late])
            sentences += [_neutral(self._augmenters[language].vary(s, swap)) for s in sample]
        return sentences

    def _augmenter(self, language: str, data: Path) -> Augmenter:
        own = (corpus for name, corpus in self._corpora.items() if name.startswith(language))
        pool = NamePool(sentence for corpus in own for sentence in corpus)
        listed = data / "botanical-ner" / "names" / f"{language}_species.txt"
        names = listed.read_text(encoding="utf-8").splitlines() if listed.exists() else []
        pool.add(f"{language}_species", self._random.sample(names, min(len(names), 5000)))
        pool.add(f"{language}_species", table_names(language))
        pool.add(
            "lat_species", [r["scientific"] for r in read_rows(RECALLED) if " " in r["scientific"]]
        )
        return Augmenter(language, pool, self._random)

    def _sample(self, name: str, tokens: int) -> list[Sentence]:
        sample: list[Sentence] = []
        while tokens > 0:
            sample += (
                more := self._random.choices(
                    self._corpora[name], cum_weights=self._weights[name], k=20
                )
            )
            tokens -= sum(len(sentence.words) for sentence in more)
        return sample


def table_names(language: str) -> list[str]:
    """The names of genera and species in the project's own tables."""
    cells = (
        (row.get(language) or "").replace(";", ",")
        for source in (USUAL_SENSES, RECALLED)
        for row in read_rows(source)
        if " " in row["scientific"] or not row["scientific"].endswith(_ABOVE_GENUS)
    )
    return [name.strip() for names in cells for name in names.split(",") if name.strip()]


def _interest(sentence: Sentence, corpus: str) -> int:
    """A sentence with a name is drawn more often. In some corpora the others are as telling."""
    has_name = any(tag not in (None, OUTSIDE) for tag in sentence.tags)
    return 3 if has_name or corpus.endswith(_WITH_SECOND_SENSES) else 1


def _neutral(sentence: Sentence) -> Sentence:
    """One label serves the vernacular names of all four languages."""
    tags = (
        f"{tag[:2]}{ANY_LANGUAGE}{tag[5:]}" if tag and tag[2:].startswith(_PREFIXES) else tag
        for tag in sentence.tags
    )
    return Sentence(sentence.words, tuple(tags))
