import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Store
from rdflib.plugins.sparql import prepareQuery

from kgbot.errors import QueryError, UsageError
from kgbot.graph.result import Result
from kgbot.graph.saved import find_query, parse_parameters, parse_query, saved_queries

PIECES = ['"', "'", "\\", "\\u0022", "\n", "\r", "}", "$b", "#", ">", '"""', "ä", "🌿", " "]


def run(sparql):
    return Result(lambda: Store().query(sparql))


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_parameter_stays_one_value(text):
    query = parse_query("SELECT ($a AS ?x) ($b AS ?y) {}")
    assert run(query.bind({"a": text, "b": 2})).rows == [(text, 2)]


def test_a_dollar_in_a_string_iri_or_comment_is_no_parameter():
    query = parse_query("# it's $a\nSELECT ('$a' AS ?x) (<urn:$a> AS ?y) (1<$a&&$a>0 AS ?z) {}")
    assert run(query.bind({"a": 2.5})).rows == [("$a", "urn:$a", True)]


@pytest.mark.parametrize("name", saved_queries())
def test_each_saved_query_is_a_question_in_standard_sparql(name):
    query = saved_queries()[name]
    assert query.question.endswith("?")
    assert "$" not in query.bind().partition("PREFIX")[2]
    prepareQuery(query.bind())


@pytest.mark.parametrize(
    ("values", "message"),
    [({"before": "1900) } #"}, "whole number"), ({"year": 1}, "it has before, plant")],
)
def test_a_wrong_parameter_is_named(values, message):
    with pytest.raises(UsageError, match=message):
        find_query("who-wrote-of").bind(values)


def test_typed_in_parameters_get_their_types():
    typed = parse_parameters(["a=12", 'b="12"', "c=1.5", "d=x=y", "e=007"])
    assert typed == {"a": 12, "b": "12", "c": 1.5, "d": "x=y", "e": "007"}


def test_a_wrong_query_gets_one_sentence():
    with pytest.raises(QueryError, match="did you mean commonest-plants"):
        find_query("commonest-plant")
    with pytest.raises(QueryError, match="not valid SPARQL") as error:
        run("SELECT * WHERE { ?s ?p }")
    assert len(str(error.value)) < 160


def test_results_read_naturally():
    result = run('SELECT ?name ?count { VALUES (?name ?count) { ("<b>" 2) ("x" UNDEF) } }')
    assert [(row.name, row.count, row["count"]) for row in result] == [
        ("<b>", 2, 2),
        ("x", None, None),
    ]
    assert dict(result[0]) == {"name": "<b>", "count": 2}
    assert result.to_pandas()["count"].sum() == 2
    assert "<td>&lt;b&gt;</td>" in result._repr_html_()
    assert len(list(result.raw())) == len(result) == 2
    assert run("ASK {}")
    assert not run("ASK { ?s ?p ?o }")
    assert run("CONSTRUCT { <a:s> <a:p> 1 } {}").rows == [("a:s", "a:p", 1)]
