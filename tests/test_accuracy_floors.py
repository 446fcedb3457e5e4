"""Floors a little under the measured figures, so that a worse product fails."""

import json
from collections import Counter

import pytest

from benchmarks.checks.recognition import Suite
from benchmarks.checks.uses import tallies

# The least `right` and span F1, and the most `wrong`.
PASSAGE_FLOORS = {
    "all": (78.5, 93, 3.2),
    "de": (76.5, 92, 4),
    "en": (81, 94, 3.2),
    "fr": (66, 90, 7.5),
}


@pytest.mark.parametrize(("language", "floor"), [("de", 94.5), ("en", 90)])
def test_gold_f1(data, language, floor):
    as_published = next(Suite(data, None).gold(language, dev=False))
    assert as_published.evaluation.overall.f1 >= floor


def test_passages_of_books(data, cli):
    labels = data.parent / "passages/labels.jsonl"
    done = cli("evaluate", labels, "--books", data / "shelf", "--format", "json")
    scores = json.loads(done.stdout)["scores"]
    for group, (right, span_f1, wrong) in PASSAGE_FLOORS.items():
        assert scores[group]["right"] >= right, group
        assert scores[group]["span F1"] >= span_f1, group
        assert scores[group]["wrong"] <= wrong, group


def test_uses_in_passages_of_books(data):
    counts = sum(tallies(data.parent / "passages/labels.jsonl", data / "shelf").values(), Counter())
    assert counts["right"] / counts["found"] >= 0.83
    assert counts["met"] / counts["demanded"] >= 0.62
