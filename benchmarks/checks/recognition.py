"""The evaluation sets for recognition, each with its rules of scoring.

"Gold tokens" tags each sentence on its own, in its known language, and scores whole tokens.
"Raw text" goes through the pipeline of `kgbot tag` with nothing given, and scores characters.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.checks.without_fungi import backbone_without_fungi
from kgbot.pipeline import Settings, load_pipeline
from kgbot.recognize.plants import PlantRecognizer
from kgbot.records import Document, Mention
from kgbot.training.corpora.gold import botanical_ner, gold_part, without_trailing_authors
from kgbot.training.corpora.ncbi import Group, Taxonomy
from kgbot.training.corpora.ppr import is_acronym, read_ppr
from kgbot.training.corpora.s1000 import Abstract, read_s1000
from kgbot.training.evaluation import Evaluation, evaluate
from kgbot.training.prediction import predict
from kgbot.training.sentences import OUTSIDE, Mark, MarkedText, Sentence, entities, mark_tags
from kgbot.training.spacing import marked_text

_BARE_WORDS = ("fungus", "fungi", "mushroom", "mushrooms")
_GENUS_OR_BELOW = re.compile(r"(?:sub)?(?:genus|section|species|variety|form)|hybrid|complex")
_BEFORE_AUTHOR = re.compile(
    r"[A-Z][a-z]*\.? ?(?:[x×] )?[a-z-]{3,}(?:.* (?:var|subsp|ssp)\.? [a-z-]{3,})?(?=,? [A-Z(]|$)"
)
_ANY = "plant"


class Row(NamedTuple):
    """`judged` has each mention's confidence, and whether it was right."""

    name: str
    evaluation: Evaluation
    labelled: bool = True
    judged: Sequence[tuple[float, bool]] = ()


class Suite:
    def __init__(self, data: Path, model: Path | None) -> None:
        self._data = data
        self._model = model
        self._pipeline = load_pipeline(Settings(model=model))

    def gold(self, language: str, dev: bool) -> Iterator[Row]:
        """Span and label must be right. As published, the few spans with an author count as missed.

        The raw text is one file with a sentence a paragraph, its spacing restored.
        """
        name = f"gold-{'dev' if dev else 'test'} {language}"
        published = (
            gold_part(self._data, language, dev=True)
            if dev
            else botanical_ner(self._data, language, "gold-test")
        )
        gold = [without_trailing_authors(sentence) for sentence in published]
        predicted = predict(self._pipeline.recognizer, gold, language)
        yield Row(f"{name}, gold tokens, as published", evaluate(published, predicted))
        yield Row(f"{name}, gold tokens, authors aside", evaluate(gold, predicted))
        text, wanted = _as_document([marked_text(sentence) for sentence in gold])
        scoring = Scoring(labelled=True)
        scoring.add(text, wanted, self._tag(text))
        yield scoring.row(f"{name}, raw text, authors aside *")

    def fungi(self) -> Iterator[Row]:
        """As published. The bare words count neither as wanted nor as found.

        The backbone lists fungi. The last rows take them out of it; the networks stay as they
        are, and have seen fungi in training.
        """
        gold = {code: botanical_ner(self._data, code, "fungi-test") for code in ("de", "en")}
        for code, sentences in gold.items():
            predicted = predict(self._pipeline.recognizer, sentences, code)
            yield Row(
                f"fungi-test {code}, bare words aside", _without_bare_words(sentences, predicted)
            )
            yield Row(f"fungi-test {code}, all words", evaluate(sentences, predicted))
        with TemporaryDirectory() as folder:
            unaided = PlantRecognizer(backbone_without_fungi(Path(folder)), self._model)
            for code, sentences in gold.items():
                scores = _without_bare_words(sentences, predict(unaided, sentences, code))
                yield Row(f"fungi-test {code}, bare words aside, no fungi listed", scores)

    def s1000(self, split: str, ncbi: Path) -> Iterator[Row]:
        """Raw text; the span must be right, since S1000 does not tell our labels apart.

        Wanted are the species and genera under Viridiplantae and Fungi. Ignored are mentions on
        their strains, on their discontinuous names, and on the algae of other kingdoms, which
        kgbot reports by design. S1000 marks no rank above the genus, so a mention on unmarked
        words is ignored if kgbot links it to such a rank; the strict row ignores only those
        labelled as a family or higher. All else counts against us: every animal, bacterium or
        virus, and a plant inside a virus's name.
        """
        usual, strict = Scoring(labelled=False), Scoring(labelled=False)
        for abstract in read_s1000(self._data, split, Taxonomy(ncbi)):
            wanted, mentions = _s1000_marks(abstract), self._tag(abstract.text)
            marked = [span for each, _ in abstract.organisms for span in each.fragments]
            unmarked = [
                m for m in mentions if not any(a < m.end and m.start < b for a, b in marked)
            ]
            higher = [m for m in unmarked if _links_above_genus(m)]
            usual.add(abstract.text, wanted, [m for m in mentions if m not in higher])
            higher = [m for m in higher if not m.label.endswith(("_species", "_genus"))]
            strict.add(abstract.text, wanted, [m for m in mentions if m not in higher])
        yield usual.row(f"S1000 {split} *")
        yield strict.row(f"S1000 {split}, strict")._replace(judged=())

    def ppr(self) -> Iterator[Row]:
        """Raw text, an abstract at a time; spans without labels, trailing authors aside.

        PPR marks the codes of extracts ("GBE") as plants, so the second row ignores them. It marks
        no families, and neither row counts ours.
        """
        everything, names = Scoring(labelled=False), Scoring(labelled=False)
        for sentences in read_ppr(self._data, "dev"):
            text, marks = _as_document(sentences, " ")
            mentions = [m for m in self._tag(text) if m.label.endswith(("_species", "_genus"))]
            wanted = [without_author(text, mark) for mark in marks]
            everything.add(text, wanted, mentions)
            codes = [mark for mark in wanted if is_acronym(text[mark.start : mark.end])]
            names.add(text, [m._replace(label=None) if m in codes else m for m in wanted], mentions)
        yield everything.row("PPR dev")._replace(judged=())
        yield names.row("PPR dev, extracts' codes aside")._replace(judged=())

    def _tag(self, text: str) -> Sequence[Mention]:
        return self._pipeline.analyse(Document("benchmark", text)).mentions


class Scoring:
    """Scores by character offsets. A mark without a label is a stretch that does not count."""

    def __init__(self, labelled: bool) -> None:
        self._labelled = labelled
        self._evaluation = Evaluation()
        self._judged: list[tuple[float, bool]] = []

    def add(self, text: str, wanted: Sequence[Mark], mentions: Sequence[Mention]) -> None:
        found = [Mark(m.start, m.end, m.label if self._labelled else _ANY) for m in mentions]
        if not self._labelled:
            wanted = [mark._replace(label=mark.label and _ANY) for mark in wanted]
        # Words are cut at every boundary, so a span that is one letter off is wrong.
        cuts = {at for word in re.finditer(r"\S+", text) for at in word.span()}
        cuts.update(at for mark in (*wanted, *found) for at in mark[:2])
        pieces = [(a, b) for a, b in pairwise(sorted(cuts)) if text[a:b].strip()]
        starts, ends = zip(*pieces, strict=True)
        gold = Sentence(tuple(text[a:b] for a, b in pieces), tuple(mark_tags(starts, ends, wanted)))
        self._evaluation.add(gold, mark_tags(starts, ends, found))
        ignored, right = [mark for mark in wanted if mark.label is None], set(wanted)
        self._judged += [
            (mention.confidence, mark in right)
            for mention, mark in zip(mentions, found, strict=True)
            if not any(other.start < mark.end and mark.start < other.end for other in ignored)
        ]

    def row(self, name: str) -> Row:
        return Row(name, self._evaluation, self._labelled, self._judged)


def _as_document(sentences: Sequence[MarkedText], between: str = "\n\n") -> MarkedText:
    text, marks = "", []
    for sentence in sentences:
        marks += [Mark(a + len(text), b + len(text), label) for a, b, label in sentence.marks]
        text += sentence.text + between
    return MarkedText(text, marks)


def _without_bare_words(
    gold: Sequence[Sentence], predicted: Sequence[Sequence[str | None]]
) -> Evaluation:
    def cleared(words: Sequence[str], tags: Sequence[str | None]) -> tuple[str | None, ...]:
        bare = {a for a, b, _ in entities(tags) if " ".join(words[a:b]).lower() in _BARE_WORDS}
        return tuple(OUTSIDE if at in bare else tag for at, tag in enumerate(tags))

    return evaluate(
        [Sentence(words, cleared(words, tags)) for words, tags in gold],
        [cleared(words, tags) for (words, _), tags in zip(gold, predicted, strict=True)],
    )


def _s1000_marks(abstract: Abstract) -> list[Mark]:
    marks = []
    for annotation, group in abstract.organisms:
        if group in (Group.PLANT_OR_FUNGUS, Group.OTHER_ALGA):
            wanted = group is Group.PLANT_OR_FUNGUS and annotation.label != "Strain"
            marks += annotation.marks(annotation.label if wanted else None)
    return marks


def _links_above_genus(mention: Mention) -> bool:
    taxa = [mention.link.taxon] if mention.link.taxon else mention.link.candidates
    return bool(taxa) and not any(_GENUS_OR_BELOW.fullmatch(taxon.rank) for taxon in taxa)


def without_author(text: str, mark: Mark) -> Mark:
    """After a binomial, whatever follows its last lower-case epithet is the author."""
    name = _BEFORE_AUTHOR.match(text[mark.start : mark.end])
    return mark._replace(end=mark.start + name.end()) if name else mark
