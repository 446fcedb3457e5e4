import pytest

from kgbot.errors import InputError
from kgbot.training.evaluation import Score, evaluate, folds, mean_and_standard_error
from kgbot.training.prediction import align
from kgbot.training.sentences import Sentence


def sentence(words, tags):
    return Sentence(tuple(words.split()), tuple(None if t == "?" else t for t in tags.split()))


def test_only_the_exact_span_with_its_label_is_right():
    gold = sentence(
        "Salix alba , red clover , Acer , yew , rose , oak",
        "B-lat_species I-lat_species O B-en_species I-en_species O B-lat_genus O B-en_species O O O"
        " B-en_species",
    )
    found = (
        "B-lat_species I-lat_species O O B-en_species O B-en_species O O O B-en_species O"
        " B-en_species"
    )
    result = evaluate([gold], [found.split()])
    assert result.overall == Score(right=2, found=5, wanted=5)
    assert (result.scientific, result.vernacular) == (Score(1, 1, 2), Score(1, 4, 3))
    assert result.by_label["lat_genus"].f1 == 0
    assert (result.scientific.precision, result.scientific.recall) == (100, 50)
    assert result.scientific.f1 == pytest.approx(66.67, abs=0.01)
    assert result.token_accuracy == pytest.approx(100 * 8 / 13)
    assert [m.kind for m in result.mistakes] == ["boundary", "label", "missed", "spurious"]


def test_a_span_on_unknown_words_does_not_count():
    result = evaluate([sentence("a rose and yew", "O ? O B-x")], [["O", "B-x", "O", "B-x"]])
    assert (result.overall, result.tokens) == (Score(1, 1, 1), 3)


def test_every_sentence_is_tested_once_and_never_trained_on_in_that_fold():
    sentences = [sentence(f"w{n % 20}", "O") for n in range(30)]
    parts = folds(sentences, 4, seed=1)
    assert sorted(s for _, test in parts for s in test) == sorted(sentences)
    assert all(set(train).isdisjoint(test) and len(train + test) == 30 for train, test in parts)
    assert parts == folds(sentences, 4, seed=1) != folds(sentences, 4, seed=2)


def test_standard_error():
    assert mean_and_standard_error([90, 92, 94, 96]) == pytest.approx((93, 1.291), abs=0.001)


def test_two_files_are_compared_whatever_their_tokens_and_sentences():
    gold = [sentence("Die Stiel-Eiche .", "O B-x O"), sentence("Q. robur", "B-y I-y")]
    other = [sentence("Die Stiel - Eiche . Q . robur", "O B-x I-x I-x O O O B-y")]
    assert align(gold, other) == [["O", "B-x", "O"], ["O", "B-y"]]


def test_files_of_different_texts_are_not_compared():
    gold = [sentence("A yew .", "O B-x O"), sentence("An oak", "O B-x")]
    with pytest.raises(InputError, match=r"sentence 2 .*'oak' against 'elm'"):
        align(gold, [gold[0], sentence("An elm", "O B-x")])
