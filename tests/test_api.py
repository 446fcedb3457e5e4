import doctest
import subprocess
import sys
from itertools import pairwise
from random import Random

import pandas
import pytest

import kgbot
import kgbot.api


def test_the_examples_in_the_docstrings_hold():
    failed, tried = doctest.testmod(kgbot.api)
    assert (failed, tried > 0) == (0, True)


def test_build_then_open_and_query(examples, tmp_path):
    report = kgbot.build(examples, tmp_path / "kg", jobs=1)
    assert report.added == len(list(examples.iterdir()))
    names = kgbot.open(tmp_path / "kg").query(
        "SELECT ?name { ?taxon kg:mentionedIn [] ; skos:prefLabel ?name }"
    )
    assert "Achillea millefolium" in {row.name for row in names}


@pytest.mark.parametrize("lang", ["de", "DE", "de-CH", "deu", "German"])
def test_a_language_may_be_spelt_in_the_usual_ways(lang):
    assert kgbot.link("Bärlauch", lang).accepted_name == "Allium ursinum"


@pytest.mark.parametrize("text", ["", " \n", "\ufeff", "..."])
def test_a_text_without_words_has_no_mentions(text):
    assert kgbot.tag(text) == []


def test_many_texts_are_tagged_as_each_is_alone(examples):
    text = " ".join(path.read_text("utf-8") for path in sorted(examples.rglob("*.txt")))
    cuts = [0, *sorted(Random(1).sample(range(len(text)), 60)), len(text)]
    texts = [text[start:end] for start, end in pairwise(cuts)]
    together = kgbot.tag_all(texts)
    assert together == [kgbot.tag(text) for text in texts]
    assert sum(map(len, together)) > 50


@pytest.mark.parametrize(
    "text",
    [
        "We saw Quercus |robur there.",
        "Quercus alba and Q.| robur",
        "Quercus alba and Q|. robur",
        "We saw Mentha |x piperita there.",
        "We saw Achillea mille-\n|folium there.",
        "a field of St|. John's wort",
        "a field of lady|'s mantle",
        "Der Spitz|-Wegerich wächst hier.",
        "Die Linde blüht im Juni und im Juli. |Tilia",
    ],
)
def test_no_text_is_read_with_its_neighbour(text):
    texts = [*text.split("|"), "", " "]
    assert kgbot.tag_all(texts) == [kgbot.tag(text) for text in texts]


def test_a_column_of_texts_may_have_gaps():
    for dtype in (object, "string"):
        column = pandas.Series(["Bellis perennis", None, float("nan")], dtype=dtype)
        assert list(map(len, kgbot.tag_all(column))) == [1, 0, 0]


def test_wrong_calls_name_their_cause(tmp_path):
    with pytest.raises(kgbot.KgbotError, match="not bytes"):
        kgbot.tag(b"Bellis perennis")
    with pytest.raises(kgbot.KgbotError, match="not bytes"):
        kgbot.tag_all([b"Bellis perennis"])
    with pytest.raises(kgbot.KgbotError, match="several texts"):
        kgbot.tag_all("Bellis perennis")
    with pytest.raises(kgbot.KgbotError, match="not a language"):
        kgbot.tag("Bellis perennis", "Klingon")
    with pytest.raises(kgbot.KgbotError, match="no stage 'birds'"):
        kgbot.analyse("Bellis perennis", stages="people,birds")
    with pytest.raises(kgbot.KgbotError, match="typo"):
        kgbot.link("Bellis perennis", workspace=tmp_path / "typo")


def test_tagging_starts_no_telemetry(tmp_path):
    """onnxruntime's uploader has a thread, and keeps a queue and a device id in the cache."""
    program = "import kgbot, psutil; kgbot.tag('Bellis'); print(psutil.Process().num_threads())"
    bare = {"HOME": str(tmp_path), "OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run([sys.executable, "-c", program], env=bare, capture_output=True, check=True)
    assert (int(run.stdout), list(tmp_path.iterdir())) == (1, [])


@pytest.mark.parametrize(
    ("call", "commands"),
    [
        ("kgbot.tag(input())", set()),
        ("from kgbot.cli.main import main; main()", {"kgbot.cli.commands.tag"}),
    ],
)
def test_tagging_loads_no_heavy_library_and_no_further_stage(call, commands):
    program = f"import atexit, sys, kgbot; atexit.register(lambda: print(*sys.modules)); {call}"
    run = subprocess.run(
        [sys.executable, "-c", program, "tag", "-"],
        input="Bellis perennis grows here.",
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = set(run.stdout.split())
    stages = {f"kgbot.extract.{stage}" for stage in ("people", "places", "traits", "uses")}
    assert "kgbot.recognize.plants" in loaded
    assert not {"torch", "spacy", "requests", "rdflib", "typer", "pydantic", *stages} & loaded
    assert {name for name in loaded if name.startswith("kgbot.cli.commands.")} == commands
