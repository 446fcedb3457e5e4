"""Labelled passages, which point into books by offsets."""

import json
from pathlib import Path
from random import Random

import numpy as np
import pytest

from kgbot.backbone.lookup import open_backbone
from kgbot.errors import InputError
from kgbot.training.corpora import documents
from kgbot.training.forests import examples_of, train_forest
from kgbot.training.passages import Books, read_passages, read_sentences, text_hash
from kgbot.training.word_labels import read_words, word_sentences
from kgbot.training.written.layouts import Library, Piece

LABELS = Path(__file__).parents[2] / "labels"
TEXT = "Preface.\n\nThe _yarrow_ grows by Bellis perennis and the oak. Add pepper to it.\n"


def name(text, label, *taxon, **more):
    start = TEXT.index(text)
    return {"start": start, "end": start + len(text), "label": label, "taxon": taxon, **more}


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "book.txt").write_text(TEXT)
    names = [
        name("yarrow", "en_species", "Achillea millefolium"),
        name("Bellis perennis", "lat_species", "Bellis perennis"),
        name("oak", "en_species", "Fagus"),
        name("pepper", "en_species", optional=True),
    ]
    passage = {"book": "book.txt", "sha256": text_hash(TEXT), "start": 10, "end": len(TEXT)}
    (path := tmp_path / "labels.jsonl").write_text(json.dumps(passage | {"names": names}) + "\r\n")
    return path


def test_passages_become_sentences_with_their_layout(labels):
    first, second = read_sentences([labels], Books(labels.parent))
    assert first.words[:2] == ("The", "_yarrow_")
    assert first.tags[:6] == ("O", "B-en_species", "O", "O", "B-lat_species", "I-lat_species")
    assert second.tags[:3] == ("O", None, "O")


def test_evaluate_scores_links_in_the_whole_book(cli, labels):
    done = cli("evaluate", labels, "--books", labels.parent, "--format", "json", "--errors")
    result = json.loads(done.stdout)
    figures = result["scores"]["all"]
    assert (figures["names"], figures["right"], figures["span F1"]) == (3, 66.7, 100)
    assert [error["error"] for error in result["errors"]] == ["wrong"]


def test_train_takes_passages(cli, labels):
    done = cli("train", labels, "--epochs", 1, "-o", "m", cwd=labels.parent)
    assert "with the labels en_species, lat_species" in done.stderr


def test_a_changed_or_missing_book_is_refused(labels):
    (book := labels.parent / "book.txt").write_text(" " + TEXT)
    with pytest.raises(InputError, match="not the text that was labelled"):
        read_sentences([labels], Books(labels.parent))
    book.unlink()
    with pytest.raises(InputError, match="--books"):
        read_sentences([labels], Books(labels.parent))


@pytest.mark.parametrize(
    "line",
    [
        "{",
        '{"book": "b"}',
        '{"book": "b", "start": 0, "end": 2, "names": [{"start": 1, "end": 3, "label": "x"}]}',
    ],
)
def test_a_bad_line_is_named(tmp_path, line):
    (path := tmp_path / "bad.jsonl").write_text(f"\n{line}\n")
    with pytest.raises(InputError, match="line 2"):
        read_passages(path)


def test_the_projects_labels_fit_their_books_and_spare_the_evaluation_texts(data):
    books = Books(data)
    single = LABELS / "single"
    stretches = read_passages(single / "headings.jsonl")
    words = (*read_words(single / "words.jsonl"), *read_words(single / "senses.jsonl"))
    for passage in (*read_passages(LABELS), *stretches, *words):
        assert passage.book not in documents.EVALUATION_BOOKS + documents.SCORED_BOOKS
        length = len(books.document(passage).text)
        assert passage.end <= (length // 2 if passage.book in documents.HALVED_BOOKS else length)


def test_a_single_word_teaches_nothing_about_its_neighbours(tmp_path):
    yarrow, pepper = (name(word, "en_species") for word in ("yarrow", "pepper"))
    book = {"book": "book.txt", "sha256": text_hash(TEXT)}
    book["names"] = [[yarrow["start"], yarrow["end"], "en_species"]]
    book["others"] = [[pepper["start"], pepper["end"]]]
    (file := tmp_path / "words.jsonl").write_text(json.dumps(book) + "\n")
    sentences = word_sentences(TEXT, list(read_words(file)))
    known = [(w, t) for s in sentences for w, t in zip(s.words, s.tags, strict=True) if t]
    assert known == [("_yarrow_", "B-en_species"), ("pepper", "O")]


def test_a_made_up_books_labels_lie_on_its_names():
    library = Library("en", [[Piece("Sow the "), Piece("pea", "own"), Piece(".")]], open_backbone())
    for seed in range(30):
        text, passage = library.book(Random(seed), 6)
        spelt = [text[name.start : name.end] for name in passage.names]
        assert all(word and word == word.strip(" _=\n") for word in spelt)
        assert {name.label[:2] for name in passage.names} <= {"en", "la"}


def test_a_forest_answers_in_onnxruntime_as_it_was_taught():
    random = np.random.default_rng(1)
    columns = {"a": random.random(2000), "b": random.random(2000), "constant": 1}
    answers = (columns["a"] > 0.5) & (columns["b"] < 0.3)
    forest = train_forest(examples_of(columns, answers.tolist()), {"num_iterations": 60})
    asked = {"constant": 1, "b": [0.1, 0.1, 0.9], "a": [0.9, 0.1, 0.9]}
    assert forest.probabilities(asked, 3).round().tolist() == [1, 0, 0]
