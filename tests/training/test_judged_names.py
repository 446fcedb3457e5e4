"""What a verdict on one name teaches the models of people and places."""

import json

import pytest

from kgbot.errors import InputError
from kgbot.extract.entities.reading import Reading
from kgbot.text.tokens import tokenize
from kgbot.training.corpora.held_out import HeldOut
from kgbot.training.entities.judged import judged_sentences, read_judged, with_repeats
from kgbot.training.passages import Books, text_hash
from kgbot.training.sentences import Mark

TEXT = (
    "This was seen by Quarmby near Ely. The root, says Quarmby, is bitter. "
    "It was drawn by Anna Quarmby in June. We hold with Quarmby that the seed is harmless."
)
FIRST = Mark(17, 24, "person")


def judged(marks, held_out=()):
    tokens = tokenize(TEXT)
    reading = Reading(tokens, ["en"] * len(tokens.sentences), [])
    return reading, with_repeats(reading, marks, [], HeldOut(held_out))


def sentences_of(reading, names):
    return [reading.sentence(name.first) for name in names]


def test_a_verdict_holds_for_repeats_that_are_no_part_of_a_longer_name():
    assert sentences_of(*judged([FIRST])) == [0, 1, 3]


def test_a_word_with_two_senses_has_no_repeats():
    assert sentences_of(*judged([FIRST, Mark(50, 57, "place")])) == [0, 1]


def test_held_out_sentences_are_not_taught():
    held_out = ["We hold with Quarmby that the seed is harmless."]
    assert sentences_of(*judged([FIRST], held_out)) == [0, 1]


def test_a_name_that_was_not_judged_stays_unknown():
    tags = dict(zip(*judged_sentences(*judged([FIRST]))[0], strict=True))
    assert (tags["Quarmby"], tags["near"], tags["Ely"]) == ("B-person", "O", None)


def test_verdicts_on_another_text_are_refused(tmp_path):
    (tmp_path / "book.txt").write_text(TEXT, "utf-8")
    line = {"book": "book.txt", "sha256": text_hash(TEXT), "person": [[17, 24]]}
    (tmp_path / "judged.jsonl").write_text(json.dumps(line), "utf-8")
    assert read_judged(tmp_path, Books(tmp_path)) == {"book.txt": [FIRST]}

    (tmp_path / "book.txt").write_text(f"Preface. {TEXT}", "utf-8")
    with pytest.raises(InputError, match="not the text that was labelled"):
        read_judged(tmp_path, Books(tmp_path))
