import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.backbone.lookup import open_backbone
from kgbot.errors import InputError
from kgbot.recognize.crf import Chain
from kgbot.recognize.features import PlantFeatures
from kgbot.recognize.model import load_model
from kgbot.recognize.plants import NETWORK
from kgbot.recognize.tagger import Tagger
from kgbot.text.tokens import tokenize


def test_marginals_are_those_of_all_paths():
    random = np.random.default_rng(1)
    chain = Chain(random.random((3, 3)), random.random(3), random.random(3))
    emissions = random.normal(size=(6, 3)).astype(np.float32)
    opens = np.array([1, 0, 0, 0, 1, 0], bool)
    expected = np.zeros((4, 3))
    for path in itertools.product(range(3), repeat=4):
        weight = (
            chain.start[path[0]] * chain.end[path[-1]] * np.exp(emissions[range(4), path].sum())
        )
        expected[range(4), path] += weight * chain.transitions[path[:-1], path[1:]].prod()
    _, _, marginals = chain.marginals(emissions, opens)
    assert marginals[:4] == pytest.approx(expected / expected[0].sum(), rel=1e-5)


def test_a_sentence_is_tagged_the_same_alone_and_in_a_batch(examples):
    text = "\n\n".join(path.read_text("utf-8") for path in sorted(examples.rglob("*.txt")))
    tokens = tokenize(text)
    bits = PlantFeatures(open_backbone(), "en")(tokens)
    model = load_model(NETWORK)
    together = Tagger(model).tag(tokens, bits)
    tagger, sentences = (
        Tagger(model),
        [np.arange(*run) for run in itertools.pairwise(tokens.sentences)],
    )
    alone = [span for at in sentences[::-1] for span in tagger.tag(tokens.select(at), bits[at], at)]
    assert len(together) > 20
    assert sorted(alone) == together


WORDS = "Rosa canina L . × x - var ( ) , Gelber Enzian der und the rose oak 's cf sp nov Q \n\n"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=40), st.sampled_from([" ", ""]))
def test_mentions_are_ordered_and_match_the_text(find, words, space):
    text = space.join(words)
    for language in ("de", "en", "fr"):
        mentions = find(text, language)
        assert all(text[m.start : m.end] == m.text and 0 < m.confidence <= 1 for m in mentions)
        assert all(m.sentence.start <= m.start < m.end <= m.sentence.end for m in mentions)
        assert all(a.end <= b.start for a, b in itertools.pairwise(mentions))


@pytest.mark.parametrize("keep", [0, 10, 100_000])
def test_a_damaged_model_is_refused(tmp_path, keep):
    path = tmp_path / "cut.kgmodel"
    path.write_bytes(NETWORK.read_bytes()[:keep])
    with pytest.raises(InputError, match="not a model"):
        load_model(path)
