import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Store

from kgbot.graph.saved import saved_queries
from kgbot.graph.vocabulary import PREFIXES
from kgbot.server.sparql.syntax import find_mistake


def mistake_in(query):
    with pytest.raises(SyntaxError) as refusal:
        Store().query(query, prefixes=PREFIXES)
    return find_mistake(query, str(refusal.value))


@pytest.mark.parametrize(
    ("query", "line", "word", "message"),
    [
        ("SELECT * {\r\n?a ?b ?c\r\n?d ?e ?f }", 3, "?d", "A dot seems to be missing"),
        ("SELECT * { ?a kg:start 1 kg:end ?b }", 1, "kg:end", "A semicolon"),
        ('SELECT * { ?a ?b "🌿 # {" ; sko:broader ?c }', 1, "sko:broader", "mean “skos:”"),
        ("# {\nSELECT * { ?a foaf:name ?c }", 2, "foaf:name", "Declare it with PREFIX"),
        ('SELECT * { ?a ?b "rose }', 1, '"rose', "quotation mark is not closed"),
        ("SELECT * { ?a ?b ?c FILTER(?a > 1 }", 1, "}", "A “)” seems to be missing"),
        ("SELECT * { ?a ?b ?c", 1, "?c", "A “{” is never closed"),
        ("SELEKT * {}", 1, "SELEKT", "cannot stand here"),
        ("SELECT ?a (COUNT(*) AS ?n) { ?a ?b ?c }", 1, "}", "GROUP BY"),
        ("", 1, "", "incomplete"),
    ],
)
def test_a_mistake_is_found_at_its_word(query, line, word, message):
    found = mistake_in(query)
    marked = query.split("\n")[found.line - 1][found.column - 1 :][: found.length]
    assert (found.line, marked) == (line, word)
    assert message in found.message


@pytest.mark.parametrize("name", saved_queries())
def test_nothing_is_blamed_before_the_mistake(name):
    query = saved_queries()[name].bind() + "]"
    assert mistake_in(query).line == query.count("\n") + 1


@given(
    st.lists(st.sampled_from(["ASK", "{", "}", "(", '"', "?a", "x:", "#", "\n", " ", "\\", "<"]))
)
def test_any_text_gets_a_place_inside_it(pieces):
    query = "".join(pieces)
    found = find_mistake(query, "")
    assert found.column - 1 <= len(query.split("\n")[found.line - 1])
