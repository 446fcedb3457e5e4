import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch

from kgbot.backbone.lookup import open_backbone
from kgbot.errors import InputError, UsageError
from kgbot.recognize.model import Shape, load_model
from kgbot.recognize.plants import NETWORK, PlantRecognizer
from kgbot.text.tokens import tokenize
from kgbot.training.augmentation import Augmenter, NamePool
from kgbot.training.batches import UNKNOWN, retokenize
from kgbot.training.export import trained_weights
from kgbot.training.labelled import write_iob
from kgbot.training.network import Network
from kgbot.training.plants import Choices, check_destination, train_model
from kgbot.training.sentences import Sentence, entities
from kgbot.training.vectors import read_vectors
from kgbot.training.written.templates import written_sentences

TOOLS = ["spade", "rake", "hoe", "sickle", "trowel", "scythe"]
SENTENCES = [
    Sentence(
        (*before.split(), tool, *after.split()),
        (*["O"] * len(before.split()), "B-tool", *["O"] * len(after.split())),
    )
    for tool in TOOLS
    for before, after in (("He took the", "home ."), ("Her old", "is lost ."), ("A", "lay there ."))
]
QUICK = {"language": "en", "epochs": 4}


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    torch.set_num_threads(1)


def trained(sentences=SENTENCES, **choices):
    return train_model(sentences, open_backbone(), Choices(**QUICK | choices))


def tagged(model, text):
    tokens = tokenize(text)
    mentions = PlantRecognizer(open_backbone(), model).find(tokens, ["en"] * text.count("."))
    return [(mention.text, mention.label) for mention in mentions]


def test_the_command_trains_a_model_that_tag_uses(cli, tmp_path):
    with (tmp_path / "tools.iob").open("w") as stream:
        write_iob(SENTENCES, stream)
    done = cli("train", "tools.iob", "-o", "m", "--epochs", 4, "--dev", "tools.iob", cwd=tmp_path)
    assert "F1 on tools.iob: 100.00" in done.stderr
    arguments = ("tag", "-", "--model", "m", "--format", "jsonl")
    found = json.loads(cli(*arguments, stdin="He took the rake home.", cwd=tmp_path).stdout)
    assert (found["text"], found["label"]) == ("rake", "tool")


def test_a_model_of_the_first_release_tags_as_it_did():
    """Trained by version 0.1.0 on SENTENCES. It has not learnt the features added since."""
    model = load_model(Path(__file__).with_name("format-1.kgmodel"))
    assert model.card.features == "plants-1"
    for text in ("He took the rake home.", "He took the _rake_ home."):
        assert tagged(model, text) == [("rake", "tool")]


def test_the_seed_settles_the_model():
    first, again, other = (trained(seed=seed, epochs=1).fingerprint for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    "choices",
    [{"gate": True}, {"shape": Shape(character=0, capitalisation=0), "gazetteers": False}],
)
def test_other_networks_learn_too(choices):
    assert tagged(trained(**choices), "Her old hoe is lost.") == [("hoe", "tool")]


def test_partial_labels_do_not_teach_that_an_unlabelled_name_is_none():
    gaps = [Sentence(words, ("O",) * len(words)) for words, _ in SENTENCES]
    sentences = SENTENCES + gaps * 2
    assert tagged(trained(sentences), "A rake lay there.") == []
    assert tagged(trained(sentences, partial=True), "A rake lay there.") == [("rake", "tool")]


def test_a_shipped_model_keeps_its_labels_and_learns_a_new_one():
    model = trained(start="en", epochs=3)
    assert tagged(model, "He took the rake home. It is a genus of the family Rosaceae.") == [
        ("rake", "tool"),
        ("Rosaceae", "lat_fam"),
    ]


def test_character_layers_are_shared_across_languages():
    german = trained_weights(load_model(NETWORK))["convolution_weight"]
    ours = trained_weights(trained(characters_from="de", epochs=1))["convolution_weight"]
    assert np.corrcoef(german.ravel(), ours.ravel())[0, 1] > 0.9
    with pytest.raises(UsageError, match="character dimension"):
        trained(characters_from="de", shape=Shape(character=5))


def test_vectors_carry_a_label_to_a_word_that_training_never_saw(tmp_path):
    others = ["coat", "hat", "shoe", "sock", "scarf", "glove"]
    lines = [f"{word} 1 0" for word in [*TOOLS, "xq"]] + [f"{w} 0 1" for w in [*others, "xz"]]
    (tmp_path / "v.vec").write_text("14 2\r\n" + " \r\n".join(lines))
    plain = [Sentence(("A", word, "lay", "there", "."), ("O",) * 5) for word in others]
    only_vectors = {"vectors": tmp_path / "v.vec", "gazetteers": False, "shape": Shape(character=0)}
    model = trained(SENTENCES + plain, epochs=10, **only_vectors)
    assert tagged(model, "A xq lay there. A xz lay there.") == [("xq", "tool")]


@pytest.mark.parametrize("content", [b"", b"a 1 2\nb 1\n", b"a nan\n", b"\x00\xba\x16O/"])
def test_bad_vectors_are_refused(tmp_path, content):
    (tmp_path / "v.vec").write_bytes(content)
    with pytest.raises(InputError, match="vector"):
        read_vectors(tmp_path / "v.vec", 8)


def test_data_without_labels_is_refused():
    with pytest.raises(InputError, match="no labelled span"):
        trained([Sentence(("a", "b"), ("O", None))])


def test_training_overwrites_only_a_model(tmp_path):
    (tmp_path / "data.iob").write_text("a\tO\n")
    for path in (tmp_path / "data.iob", tmp_path, tmp_path / "missing" / "m"):
        with pytest.raises(InputError):
            check_destination(path)


def test_the_parts_of_a_word_continue_its_span():
    sentence = Sentence(("Stiel-Eiche", "z.B.", "ja"), ("B-x", None, "O"))
    assert retokenize([sentence], ["x"]).tags.tolist() == [1, 2, 2, *[UNKNOWN] * 4, 0]


@pytest.mark.parametrize("language", ["de", "en", "fr", "it"])
def test_templates_fill_and_augmentation_keeps_their_labels(language):
    pool, random = NamePool([]), Random(1)
    for label in ("lat_species", "lat_genus", "lat_fam", f"{language}_species"):
        pool.add(label, ["Poa annua" if label == "lat_species" else "Poa"])
    sentences = written_sentences(language, 1, random)
    assert not any({"{", "[", "<"} & set(words) for words, _ in sentences)
    augmenter = Augmenter(language, pool, random)
    varied = [augmenter.vary(sentence, 0.5) for sentence in sentences]
    assert varied != sentences
    for before, after in zip(sentences, varied, strict=True):
        assert len(after.words) == len(after.tags)
        assert {e.label for e in entities(before.tags)} == {e.label for e in entities(after.tags)}


def test_the_sum_over_paths_agrees_with_pytorch_crf():
    network = Network(Shape(), 2, 3, torch.zeros(1, 1), 0.0)
    emissions, tags = torch.randn(5, 2, 5), torch.zeros(5, 2, dtype=torch.long)
    mask = torch.tensor([[True, True]] * 3 + [[True, False]] * 2)
    only_o = emissions.masked_fill(torch.arange(5) > 0, -1e4)
    ours = network._log_sums(only_o, mask) - network._log_sums(emissions, mask)
    assert torch.allclose(ours, network.crf(emissions, tags, mask, reduction="none"), atol=1e-4)
