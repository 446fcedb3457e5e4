import doctest
import pickle
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

spacy = pytest.importorskip("spacy")


def test_the_manuals_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    result = doctest.testfile("docs/python.md", module_relative=False, encoding="utf-8")
    assert result.attempted > 20
    assert not result.failed


def test_other_entities_stay_unless_they_overlap():
    nlp = spacy.blank("en")
    patterns = [{"label": "PERSON", "pattern": name} for name in ("Anna", "Bellis")]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("kgbot")
    doc = nlp("Anna picked Bellis perennis.")
    assert [(e.text, e._.accepted_name) for e in doc.ents] == [
        ("Anna", None),
        ("Bellis perennis", "Bellis perennis"),
    ]
    assert not nlp("").ents


def test_links_and_settings_survive_saving(tmp_path):
    nlp = spacy.blank("de")
    nlp.add_pipe("kgbot", config={"lang": "de"})
    nlp.to_disk(tmp_path)
    doc = pickle.loads(pickle.dumps(spacy.load(tmp_path)))("Das Gänseblümchen blüht.")
    copy = spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert copy.ents[0]._.link.taxon.name == "Bellis perennis"
