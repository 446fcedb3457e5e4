from hypothesis import given
from hypothesis import strategies as st

from kgbot.records import Document, Span
from kgbot.workspace.anchors import anchor_at, locate

WORDS = st.lists(st.sampled_from(["rose", "the", "wild", "grew", "(a+b)"]), min_size=1, max_size=60)


def span_of(words, index, gap):
    start = sum(len(word) + len(gap) for word in words[:index])
    return Span(start, start + len(words[index]))


@given(WORDS, st.data())
def test_a_passage_is_found_after_the_text_is_wrapped_anew(words, data):
    index = data.draw(st.integers(0, len(words) - 1))
    anchor = anchor_at(Document("d", " ".join(words)), span_of(words, index, " "))
    assert locate(anchor, "\r\n  ".join(words)) == span_of(words, index, "\r\n  ")


def test_a_passage_is_found_when_one_side_changes_but_not_elsewhere():
    text = "The sun rose over the hill, and we saw a rose in the hedge by the old mill."
    anchor = anchor_at(Document("d", text), Span(41, 45))
    assert locate(anchor, "Then a rose in the hedge by the old mill.") == Span(7, 11)
    assert locate(anchor, "The sun rose over the hill.") is None


def test_a_passage_that_overlaps_an_earlier_match_is_found():
    text = "Mad Mad Mad is no plant"
    assert locate(anchor_at(Document("d", text), Span(4, 11)), text) == Span(4, 11)
