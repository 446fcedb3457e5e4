"""The training of the stage `uses`, in small."""

from random import Random

import numpy as np
import pytest

from kgbot.extract.uses.candidates import find_candidates
from kgbot.extract.uses.network import STATED
from kgbot.records import CATEGORIES
from kgbot.training.corpora.held_out import HeldOut
from kgbot.training.uses.gate import with_gate
from kgbot.training.uses.recipe import book_lessons, guarded, with_entries_missed
from kgbot.training.uses.trainer import train_network
from kgbot.training.uses.words import known_words
from kgbot.training.uses.written import written_entries, written_text
from kgbot.training.vectors import Vectors


def book(seed, held_out=()):
    return guarded("en", *written_text("en", 2, Random(seed)), HeldOut(held_out))


@pytest.fixture(scope="module")
def words():
    return known_words(Vectors({}, np.zeros((1, 4), np.float32)), [book(1).clauses] * 3)


@pytest.fixture(scope="module")
def network(words):
    lessons = book_lessons(book(1), words, is_complete=True)
    return with_gate(
        train_network(words, lambda random: random.sample(lessons, len(lessons)), 15), lessons, 200
    )


def test_the_gate_spares_the_network_clauses_without_a_use(network):
    unseen = book(2)
    heads = unseen.clauses.bounds[:-1]
    is_read = network.read(unseen.clauses)[heads, 0] > -20
    uses = [use.start for passage in unseen.passages for use in passage.uses]
    is_use = np.isin(unseen.clauses.tokens.starts[heads], uses)

    assert is_read[is_use].mean() > 0.7
    assert is_read[~is_use].mean() < is_read[is_use].mean() - 0.1


def test_a_missed_entry_is_part_of_the_one_before():
    whole = guarded("en", *written_entries("en", 1, Random(1)), HeldOut(()))
    names, spoilt = whole.clauses.entry_names, with_entries_missed(whole).clauses.entry_names

    assert 0.3 < (names != spoilt).mean() < 0.7
    assert (spoilt <= names).all()


def test_the_exported_network_has_learnt_which_clauses_state_a_remedy(network):
    unseen = book(2)
    said = find_candidates(unseen.clauses, network.read(unseen.clauses)).said[:, STATED]
    starts = unseen.clauses.tokens.starts[unseen.clauses.bounds[:-1]]
    remedies = [u.start for p in unseen.passages for u in p.uses if u.category == "medicine"]
    odds, is_remedy = said[:, CATEGORIES.index("medicine")], np.isin(starts, remedies)
    assert (odds[is_remedy][:, None] > odds[~is_remedy]).mean() > 0.8


def test_held_out_sentences_are_not_taught(words):
    whole = book(1)
    half = book(1, [whole.clauses.tokens.text[: len(whole.clauses.tokens.text) // 2]])
    taught = [sum(len(each.rows) for each in book_lessons(b, words)) for b in (whole, half)]

    assert taught[1] < 0.55 * taught[0]


@pytest.mark.parametrize("language", ["en", "de", "fr"])
def test_a_written_entry_is_headed_by_the_plant_of_its_uses(language):
    clauses, passages = written_entries(language, 1, Random(1))
    plants = {mention.start: mention.accepted_name for mention in clauses.analysis.mentions}

    agree = [
        (plants[entry.name.start],) in {use.taxon for use in passage.uses}
        for entry, passage in zip(clauses.analysis.entries, passages, strict=True)
        if passage.uses
    ]
    assert np.mean(agree) > 0.95
