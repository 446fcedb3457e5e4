"""Train the shipped forests. Each learns from what the one before it finds."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, starmap
from pathlib import Path
from random import Random

from kgbot.backbone.lookup import open_backbone
from kgbot.inference import Forest
from kgbot.linking import choice, rivals
from kgbot.linking.evidence import TRENDS as LINK_TRENDS
from kgbot.linking.linker import Linker
from kgbot.linking.usage import USAGE, BookUsage
from kgbot.recognize import plants
from kgbot.recognize.evidence import TRENDS as NAME_TRENDS
from kgbot.recognize.features import LANGUAGES
from kgbot.recognize.plants import PlantRecognizer
from kgbot.structure.entries import ENTRY_FOREST, OTHER_FOREST
from kgbot.structure.wording import Wording
from kgbot.training.corpora.held_out import held_out
from kgbot.training.examples import (
    LinkCase,
    Text,
    book_usage,
    disguised,
    heading_examples,
    link_case,
    name_examples,
    pieces,
    sentences_alone,
    tagged,
    worded,
)
from kgbot.training.folk_names import train_folk_name_forests
from kgbot.training.forests import joined, train_forest
from kgbot.training.material import FOLDS, SETTINGS, Material
from kgbot.training.passage_scores import accepted_names
from kgbot.training.passages import Passage
from kgbot.training.written.layouts import Library
from kgbot.training.written.templates import written_sentences

_FORESTS = SETTINGS["forests"]
_LINK_FOLDS = 3
_WRITTEN_WEIGHT, _PASSAGE_HEADINGS = 1.5, 0.3
# For each book or file of pages, its texts and then their pieces, each with its network's fold.
Tagged = list[list[tuple[Text, int]]]
# The same, with the names found in each.
Worded = list[list[tuple[Text, Wording]]]


def train_forests(material: Material) -> None:
    """This writes the forests' files, and the usage of names."""
    books = tagged_books(material)
    forest = train_name_forest(material, books)
    _write([plants.FOREST], [forest])
    recognizers, libraries = material.recognizers(forest), material.libraries(material.passages)
    found = [[worded(text, recognizers[fold]) for text, fold in book] for book in books]
    made_up = made_up_books(libraries, recognizers[0])
    headings = train_heading_forests(material, [*found, *made_up])
    _write((ENTRY_FOREST, OTHER_FOREST), headings)
    with_senses = [[(with_words(t, material.senses), w) for t, w in book] for book in found]
    cases = link_cases(with_senses, made_up, headings, libraries)
    _write(choice.FOREST_FILES, train_link_forests(cases))
    train_folk_name_forests(chain(*found), held_out(material.data), _FORESTS["folk_names"])


def tagged_books(material: Material) -> Tagged:
    recognizers, random, books = material.recognizers(), Random(1), []
    for text, passages in material.training_texts():
        fold = material.fold(passages[0].book)
        books.append([(tagged(text, passages, recognizers[fold]), fold)])
    books += [
        [
            (tagged(text, [passage], recognizers[at % FOLDS], _FORESTS["page_weight"]), at % FOLDS)
            for at, (text, passage) in enumerate(file)
        ]
        for file in material.pages
    ]
    return [
        [
            *book,
            *((p, fold) for text, fold in book for p in pieces(text, recognizers[fold], random)),
        ]
        for book in books
    ]


def with_words(text: Text, words: Mapping[str, Sequence[Passage]]) -> Text:
    """A whole book with its singly labelled words as further passages."""
    further = () if text.is_piece else words.get(text.book, ())
    return text._replace(passages=[*text.passages, *further])


def train_name_forest(material: Material, books: Tagged) -> Forest:
    recognizers, guard = material.recognizers(), held_out(material.data)
    texts = [(text, recognizers[fold]) for book in books for text, fold in book]
    texts += [
        (text._replace(passages=material.words[text.book]), recognizer)
        for text, recognizer in texts
        if not text.is_piece and text.book in material.words
    ]
    for fold, recognizer in enumerate(recognizers):
        modern = chain.from_iterable(map(material.corpora.load, _FORESTS["modern"]))
        written = guard.cleared(
            sentence
            for language in LANGUAGES
            for sentence in written_sentences(language, 1, Random(3), slice(fold, None, FOLDS))
        )
        texts += [(text, recognizer) for text in sentences_alone(modern, recognizer)]
        texts += [(t, recognizer) for t in sentences_alone(written, recognizer, _WRITTEN_WEIGHT)]
    return train_forest(joined(starmap(name_examples, texts)), _FORESTS["names"], NAME_TRENDS)


def made_up_books(libraries: Mapping[str, Library], recognizer: PlantRecognizer) -> Worded:
    random = Random(2)
    books = [
        worded(tagged(text, [passage], recognizer, _FORESTS["made_up_weight"]), recognizer)
        for language, library in libraries.items()
        for _ in range(_FORESTS["made_up"][language])
        for text, passage in [library.book(random, random.choice((1, 2, 6, 12, 25)))]
    ]
    return [books[start::_LINK_FOLDS] for start in range(_LINK_FOLDS)]


def link_cases(
    books: Worded, made_up: Worded, headings: Sequence[Forest], libraries: Mapping[str, Library]
) -> list[list[LinkCase]]:
    """Each book is linked with what the other books mean by its names. This writes their usage."""
    backbone, random = open_backbone(), Random(1)
    accepted = accepted_names(Linker(backbone, usage=BookUsage.of({}, {})))
    wholes = [[text for text, _ in book if not text.is_piece] for book in books]
    trie = book_usage(wholes, accepted).trie
    trie.save(str(USAGE))
    groups = [[*book, *(disguised(*pair, libraries, random) for pair in book)] for book in books]
    cases = []
    for number, group in enumerate([*groups, *made_up]):
        linker = Linker(backbone, usage=BookUsage(trie, without=number))
        cases.append(
            list(filter(None, (link_case(*pair, linker, headings, accepted) for pair in group)))
        )
    return cases


def train_heading_forests(material: Material, books: Worded) -> list[Forest]:
    """The stretches count most: in the passages, headings were labelled by the way."""
    lines = []
    for text, wording in (pair for pair in chain(*books) if pair[1].mentions):
        weight = _PASSAGE_HEADINGS if text.passages[0].sha256 else _WRITTEN_WEIGHT
        lines.append(heading_examples(text._replace(weight=text.weight * weight), wording))
        if not text.is_piece and (stretches := material.stretches.get(text.book)):
            lines.append(heading_examples(text._replace(passages=stretches), wording))
    return [train_forest(joined(e), _FORESTS["headings"]) for e in zip(*lines, strict=True)]


def train_link_forests(books: Sequence[Sequence[LinkCase]]) -> choice.Forests:
    """The second look learns from a first forest's answers on books that it has not seen."""
    books = list(filter(None, books))
    examples, later = [joined(case.first_examples() for case in book) for book in books], []
    for fold in range(_LINK_FOLDS):
        others = joined(e for at, e in enumerate(examples) if at % _LINK_FOLDS != fold)
        forest = train_forest(others, _FORESTS["links"], LINK_TRENDS)
        later += [case.second_examples(forest) for case in chain(*books[fold::_LINK_FOLDS])]
    right, true = (
        train_forest(joined(e), _FORESTS["second_look"], rivals.TRENDS)
        for e in zip(*later, strict=True)
    )
    first = train_forest(joined(examples), _FORESTS["links"], LINK_TRENDS)
    return choice.Forests(first, right, true)


def _write(paths: Iterable[Path], forests: Iterable[Forest]) -> None:
    for path, forest in zip(paths, forests, strict=True):
        path.write_bytes(forest.graph)
