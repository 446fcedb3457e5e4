import random

import pyshacl
import pytest
import rdflib
from pyoxigraph import Store
from rdflib import SH, Literal, URIRef

from kgbot.errors import InputError, KgbotError
from kgbot.publish import validation
from kgbot.publish.dumps import export
from kgbot.publish.shapes import Shapes
from kgbot.publish.validation import validate_dump, validate_workspace
from kgbot.shipped import shipped

SKOS = "@prefix : <http://www.w3.org/2004/02/skos/core#> . "


def test_a_built_graph_conforms(built):
    report = validate_workspace(built)
    assert report.triples > 1000
    assert not report.counts


@pytest.mark.parametrize("seed", range(2))
def test_damage_is_found_where_pyshacl_finds_it(built, tmp_path, monkeypatch, seed):
    export(built, path := tmp_path / "graph.nt", documents=["mountain-tour.txt", "flora.txt"])
    graph, chance = rdflib.Graph().parse(path), random.Random(seed)
    triples = sorted(graph)
    wrong = [Literal("x"), Literal("x", lang="de"), Literal(-1), Literal(10**6), URIRef("urn:x")]
    for subject, predicate, value in chance.sample(triples, len(triples) // 25):
        if (kind := chance.randrange(3)) < 2:
            graph.remove((subject, predicate, value))
        if kind > 0:
            graph.add((subject, predicate, chance.choice(wrong)))
    graph.serialize(path, "nt", encoding="utf-8")
    shapes = rdflib.Graph().parse(shipped("ontology") / "shapes.ttl")
    results = pyshacl.validate(graph, shacl_graph=shapes)[1]
    theirs = {results.value(r, SH.focusNode).n3() for r in results.objects(None, SH.result)}
    monkeypatch.setattr(validation, "_EXAMPLES", len(triples))
    examples = validate_dump(path).examples
    assert len(theirs) > 20
    assert {node for rule in examples if " sh:" in f" {rule}" for node in examples[rule]} == theirs


@pytest.mark.parametrize(
    ("turtle", "rule"),
    [
        ("<a> a :Concept, :ConceptScheme .", "S9"),
        ('<a> :prefLabel "x"@en ; :hiddenLabel "x"@en .', "S13"),
        ('<a> :prefLabel "x"@en, "y"@en .', "S14"),
        ("<a> :broader <b> ; :related <c> . <c> :narrower <b> .", "S27"),
        ("<a> :exactMatch <b> ; :broadMatch <b> .", "S46"),
        ("<a> :broader <b> . <b> :broader <a> .", "broader than itself"),
    ],
)
def test_skos_conditions(tmp_path, turtle, rule):
    (tmp_path / "a.ttl").write_text(SKOS + turtle)
    [broken] = validate_dump(tmp_path / "a.ttl").counts
    assert rule in broken


@pytest.mark.parametrize(("name", "content"), [("a.ttl", "<a> <b"), ("a.nt", ""), ("a.nt.gz", "x")])
def test_an_unreadable_dump_is_an_error(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=name):
        validate_dump(tmp_path / name)


def test_an_unknown_constraint_is_not_passed_over(tmp_path):
    (tmp_path / "s.ttl").write_text(f"<urn:s> <{SH}targetClass> <urn:c> ; <{SH}closed> true .")
    with pytest.raises(KgbotError, match="sh:closed"):
        Shapes(tmp_path / "s.ttl", Store())
