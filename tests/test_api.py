import doctest
import subprocess
import sys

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


def test_wrong_calls_name_their_cause(tmp_path):
    with pytest.raises(kgbot.KgbotError, match="not bytes"):
        kgbot.tag(b"Bellis perennis")
    with pytest.raises(kgbot.KgbotError, match="not a language"):
        kgbot.tag("Bellis perennis", "Klingon")
    with pytest.raises(kgbot.KgbotError, match="no stage 'birds'"):
        kgbot.analyse("Bellis perennis", stages="people,birds")
    with pytest.raises(kgbot.KgbotError, match="typo"):
        kgbot.link("Bellis perennis", workspace=tmp_path / "typo")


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
    stages = {f"kgbot.extract.{stage}" for stage in ("people", "places", "traits")}
    assert "kgbot.recognize.plants" in loaded
    assert not {"torch", "spacy", "requests", "rdflib", "typer", "pydantic", *stages} & loaded
    assert {name for name in loaded if name.startswith("kgbot.cli.commands.")} == commands
