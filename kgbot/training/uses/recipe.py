"""Train the shipped models of the stage `uses`, and measure them on books that they have not seen.

python -m kgbot.training.uses.recipe DATA SPACY

SPACY holds the folders of spaCy's en_core_web_lg, de_core_news_lg and fr_core_news_md.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from kgbot.extract.uses.candidates import TRENDS, Candidates, find_candidates, plant_chances
from kgbot.extract.uses.clauses import Clauses
from kgbot.extract.uses.network import STATED, Network
from kgbot.extract.uses.spelling import LANGUAGES, word_keys
from kgbot.extract.uses.stage import FOREST_FILE, LIKELY, NETWORK_FILE
from kgbot.pipeline import Pipeline, Settings
from kgbot.records import CATEGORIES
from kgbot.shipped import shipped
from kgbot.text.language import sentence_languages
from kgbot.text.tokens import tokenize
from kgbot.training.corpora.held_out import HeldOut, held_out
from kgbot.training.forests import Examples, examples_of, joined, train_forest
from kgbot.training.passage_scores import Accepted, accepted_names
from kgbot.training.passages import Books, Passage, read_passages
from kgbot.training.uses.gate import with_gate
from kgbot.training.uses.lessons import (
    BY_REMEDY,
    SINGLE_CLAUSES,
    Lesson,
    lessons_of,
    stating_clauses,
    token_range,
)
from kgbot.training.uses.scores import figures, labels_for, tally
from kgbot.training.uses.trainer import train_network
from kgbot.training.uses.vectors import aligned_vectors
from kgbot.training.uses.words import Words, key_counts, known_words, listed_words
from kgbot.training.uses.written import written_entries, written_recipes, written_text

LABELS = shipped("models").parent / "labels"
PIPELINES = {"en": "en_core_web_lg", "de": "de_core_news_lg", "fr": "fr_core_news_md"}
FOLDS, EPOCHS = 3, 36
_FOREST = {"num_iterations": 220, "learning_rate": 0.06, "num_leaves": 14, "min_data_in_leaf": 40}
_ROUNDS, _RECIPES = 40, 200
# The shares that each epoch draws: of whole passages with and without a use, of clauses that state
# one, of clauses that only seem to, and of written paragraphs.
_SHARES = (0.2, 0.04, 0.8, 0.25, 0.14)
# This share of the clauses with fewer tokens than that is joined to one that states no use.
_JOINED, _SHORT = 0.3, 30


class Book(NamedTuple):
    """`allowed` says of each clause whether it may be learnt from."""

    name: str
    clauses: Clauses
    passages: list[Passage]
    allowed: NDArray[np.bool_]

    @property
    def whole(self) -> list[Passage]:
        """The passages that were not chosen for their uses."""
        return [each for each in self.passages if each.drawn not in SINGLE_CLAUSES]


def guarded(name: str, clauses: Clauses, passages: list[Passage], guard: HeldOut) -> Book:
    allowed, tokens = np.ones(len(clauses), np.bool_), clauses.tokens
    for passage in passages:
        for span in guard.spans(tokens.text[passage.start : passage.end]):
            held = token_range(clauses, (passage.start + span.start, passage.start + span.end))
            allowed[clauses.clause_of(np.r_[held])] = False
    return Book(name, clauses, passages, allowed)


def labelled_books(data: Path, pipeline: Pipeline, guard: HeldOut) -> Iterator[Book]:
    """Each is tagged whole."""
    books, labelled = Books(data), defaultdict(list)
    for passage in (*read_passages(LABELS), *read_passages(LABELS / "uses")):
        if passage.language in LANGUAGES and passage.section == "body":
            labelled[passage.book].append(passage)
    for name, passages in labelled.items():
        document = books.document(passages[0])
        tokens, analysis = tokenize(document.text), pipeline.analyse(document)
        yield guarded(name, Clauses(tokens, sentence_languages(tokens), analysis), passages, guard)


def book_lessons(book: Book, words: Words, is_complete: bool = False) -> list[Lesson]:
    rows = words.vocabulary.rows(book.clauses)
    listed, allowed = words.could_be_roles(rows), book.allowed.repeat(np.diff(book.clauses.bounds))
    return list(lessons_of(book.clauses, book.passages, rows, listed, allowed, is_complete))


def written_lessons(words: Words, guard: HeldOut) -> Iterator[Lesson]:
    for language in LANGUAGES:
        book = guarded(language, *written_text(language, _ROUNDS, Random(1)), guard)
        yield from book_lessons(book, words, is_complete=True)


def trained(words: Words, lessons: Sequence[Lesson], written: Sequence[Lesson]) -> Network:
    """Most clauses come without their neighbours, or the network would go by a book's style."""
    whole = [lesson for lesson in lessons if lesson.states_use]
    clauses = [clause for lesson in lessons for clause in lesson.clauses()]
    short = [lesson for lesson in lessons if lesson.begins.sum() == 1 and not lesson.states_use]
    stating = [clause for clause in clauses if clause.states_use]
    others = [clause for clause in clauses if not clause.states_use]
    without = [lesson for lesson in lessons if not lesson.states_use]
    hard = [c for c in others if words.suggest_use(c.rows)]
    plain = defaultdict[bool, list[Lesson]](list)
    for clause in others:
        if 4 < len(clause.rows) < _SHORT and clause.weights[0, STATED].all():
            plain[clause.is_german].append(clause)

    def padded(lesson: Lesson, random: Random) -> Lesson:
        """A use counts just as much at the end of a description, so some are joined to one."""
        if lesson.begins.sum() != 1 or len(lesson.rows) >= _SHORT or random.random() >= _JOINED:
            return lesson
        comma = words.vocabulary.keys["de ," if lesson.is_german else "en ,"] + 1
        return lesson.beside(random.choice(plain[lesson.is_german]), comma, random.random() < 0.4)

    def draw(random: Random) -> list[Lesson]:
        drawn = list(short)
        for kind, share in zip((whole, without, stating, hard, written), _SHARES, strict=True):
            drawn += random.sample(kind, int(share * len(kind)))
        drawn = [padded(lesson, random) for lesson in drawn]
        random.shuffle(drawn)
        return drawn

    return with_gate(train_network(words, draw, EPOCHS), [*lessons, *written[::5]])


def folds_of(books: Sequence[Book]) -> dict[str, int]:
    """Each fold gets some of the books that are rich in uses, in each language."""

    def rank(book: Book) -> tuple[str | None, int]:
        return book.whole[0].language, sum(len(passage.uses) for passage in book.whole)

    ranked = sorted(books, key=rank)
    return {book.name: at % FOLDS for at, book in enumerate(ranked)}


def passage_rows(book: Book, candidates: Candidates) -> Iterator[tuple[Passage, int, str, str]]:
    """The candidates in labelled passages that have a taxon: row, accepted name and category."""
    clauses = book.clauses
    starts = clauses.tokens.starts[clauses.bounds[candidates.clauses]]
    for passage in (each for each in book.passages if each.drawn != BY_REMEDY):
        for row in range(*starts.searchsorted([passage.start, passage.end])):
            if plant := clauses.analysis.mentions[candidates.mentions[row]].accepted_name:
                yield passage, row, plant, CATEGORIES[candidates.categories[row]]


def forest_examples(book: Book, candidates: Candidates, accepted: Accepted) -> Examples:
    """A use that the passage labels in another clause may or may not be stated in this one."""
    answers: list[bool | None] = [None] * len(candidates.clauses)
    weights, evidence = np.ones(len(answers)), candidates.evidence
    plain, named = np.asarray(evidence["stated"]) > 0, np.asarray(evidence["in_clause"])
    stating = cache(partial(stating_clauses, book.clauses))
    for passage, row, plant, category in passage_rows(book, candidates):
        clause, labels = candidates.clauses[row], labels_for(plant, category, passage, accepted)
        if labels is None and passage.drawn in SINGLE_CLAUSES:
            labels = []  # Its plant is none that was found, as with a medicine of many ingredients.
        if labels is None or not book.allowed[clause]:
            continue
        others = [use for use in passage.uses if use.category == category and use not in labels]
        if any(clause in stating(use) for use in labels):
            answers[row] = True
        elif not labels or (not named[row] and any(clause in stating(use) for use in others)):
            answers[row] = False
        elif plain[row] and (named[row] or not others):
            answers[row], weights[row] = True, 0.5
    # In a long list, the labels take some of the plants and leave others.
    weights /= np.maximum(np.asarray(evidence["named_plants"]) / 4, 1)
    return examples_of(evidence, answers, weights)


def entry_examples(network: Network, guard: HeldOut, accepted: Accepted) -> Examples:
    """The labelled books have few entries that name their plant only once, so some are written."""
    books = [guarded(code, *written_entries(code, 2, Random(1)), guard) for code in LANGUAGES]
    books.append(guarded("recipes", *written_recipes(_RECIPES, Random(1)), guard))
    found = ((book, find_candidates(book.clauses, network.read(book.clauses))) for book in books)
    return joined(forest_examples(*pair, accepted) for pair in found)


def with_entries_missed(book: Book) -> Book:
    """As if half of the entries' headings were not found, so that the entry before runs on."""
    clauses, names = copy(book.clauses), book.clauses.entry_names
    heads = np.unique(names[names >= 0])
    is_missed = np.isin(names, heads[np.random.default_rng(1).random(len(heads)) < 0.5])
    clauses.entry_names = names[np.maximum.accumulate(np.arange(len(names)) * ~is_missed)]
    return book._replace(clauses=clauses)


def book_examples(book: Book, network: Network, accepted: Accepted) -> tuple[Candidates, Examples]:
    """A book's candidates, and what the forest learns from it, also with its entries spoilt."""
    answers, spoilt = network.read(book.clauses), with_entries_missed(book)
    found = find_candidates(book.clauses, answers)
    more = forest_examples(spoilt, find_candidates(spoilt.clauses, answers), accepted)
    own = forest_examples(book, found, accepted)
    return found, joined([own, more._replace(weights=more.weights * np.float32(0.5))])


def scored(
    book: Book, candidates: Candidates, chosen: NDArray[np.bool_], accepted: Accepted
) -> Counter[str]:
    found = defaultdict[int, list[tuple[str, str]]](list)
    for passage, row, plant, category in passage_rows(book, candidates):
        found[passage.start] += [(plant, category)] if chosen[row] else []
    return sum((tally(found[p.start], p, accepted) for p in book.whole), Counter())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "spacy"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    pipeline, guard = Pipeline(Settings()), held_out(arguments.data)
    books = list(labelled_books(arguments.data, pipeline, guard))
    counts = key_counts(book.clauses for book in books)[0]
    wanted = {
        code: [key[3:] for key, count in counts.items() if count > 1 and key.startswith(code)]
        + word_keys([word for _, word in listed_words(code)], code)
        for code in LANGUAGES
    }
    pipelines = {code: arguments.spacy / name for code, name in PIPELINES.items()}
    words = known_words(aligned_vectors(pipelines, wanted), (book.clauses for book in books))
    lessons = {book.name: book_lessons(book, words) for book in books}
    written, folds = list(written_lessons(words, guard)), folds_of(books)

    def trained_without(fold: int | None) -> Network:
        own = [each for book in books if folds[book.name] != fold for each in lessons[book.name]]
        return trained(words, own, written)

    networks, accepted = list(map(trained_without, range(FOLDS))), accepted_names(pipeline.linker)
    pairs = (book_examples(book, networks[folds[book.name]], accepted) for book in books)
    found, examples = zip(*pairs, strict=True)
    entries, tallies = entry_examples(networks[0], guard, accepted), Counter[str]()
    for fold in range(FOLDS):
        others = (e for book, e in zip(books, examples, strict=True) if folds[book.name] != fold)
        forest = train_forest(joined([*others, entries]), _FOREST, TRENDS)
        for book, own in zip(books, found, strict=True):
            if folds[book.name] == fold:
                tallies += scored(book, own, plant_chances(own, forest) >= LIKELY, accepted)
    print(f"On books that a fold has not seen: {figures(tallies)}")
    FOREST_FILE.write_bytes(train_forest(joined([*examples, entries]), _FOREST, TRENDS).graph)
    np.savez_compressed(NETWORK_FILE, allow_pickle=False, **trained_without(None).arrays)


if __name__ == "__main__":
    main()
