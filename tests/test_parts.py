from pathlib import Path
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from kgbot.parts import BATCH_LENGTH, batched, join, split
from kgbot.pipeline import Settings, load_pipeline
from kgbot.records import Document, Span

EXAMPLES = Path(__file__).parent.parent / "examples"


@given(st.text("ab .\n\r🌿", max_size=200), st.integers(2, 40))
def test_parts_cover_the_text_once_and_keep_to_their_length(text, length):
    parts = list(split(Document("d", text), length))
    assert "".join(part.text for part in parts) == text
    assert all(0 < len(part.text) <= length for part in parts)
    assert all(text.startswith(part.text, part.offset) for part in parts)


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 20)), max_size=5), st.integers(2, 70))
def test_ignored_spans_are_blanked_across_cuts_and_overlaps(spans, length):
    ignored = tuple(Span(start, min(start + size, 60)) for start, size in spans)
    parts = split(Document("d", "x" * 60, ignored=ignored), length)
    expected = "".join(
        " " if any(s.start <= i < s.end for s in ignored) else "x" for i in range(60)
    )
    assert "".join(part.readable() for part in parts) == expected


@given(st.lists(st.integers(0, 2 * BATCH_LENGTH) | st.integers(0, BATCH_LENGTH // 3)))
def test_batches_keep_the_order_and_only_a_lone_item_is_too_long(lengths):
    batches = list(batched(lengths, int))
    assert [length for batch in batches for length in batch] == lengths
    assert all(len(batch) == 1 or 0 < sum(batch) + len(batch) <= BATCH_LENGTH for batch in batches)


def test_documents_keep_their_own_language_and_stages_in_a_batch():
    texts = ["Prof. Heer found edelweiss near Zermatt.", "", "Die Linde blüht bei Bern."]
    documents = [
        Document("d", text, language=code) for text in texts for code in (None, "de", "fr")
    ]
    pipeline = load_pipeline(Settings(stages=("people", "places", "traits")))
    together = pipeline.analyse_all(documents)
    assert together == list(map(pipeline.analyse, documents))
    assert together[0].people and together[-2].mentions


def test_no_text_in_a_batch_bears_on_the_links_of_another():
    books = [path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.txt"))]
    random = Random(1)
    texts = [
        book[start : start + random.choice((60, 300, 1500))]
        for book in books * 12
        for start in [random.randrange(len(book))]
    ]
    documents, pipeline = [Document("d", text) for text in texts], load_pipeline(Settings())
    together = pipeline.analyse_all(documents)
    assert together == list(map(pipeline.analyse, documents))
    assert any(each.entries for each in together) and any(each.pairs for each in together)


def test_a_document_in_parts_has_the_offsets_of_the_whole():
    text = "The bank is white with yarrow (Achillea millefolium) in July.\n\n" * 6
    document, pipeline = Document("d", text, language="en"), load_pipeline(Settings())
    whole = pipeline.analyse(document)
    parted = join(pipeline.analyse_parts(split(document, 140)))
    assert len(whole.mentions) == 12
    assert [(m.start, m.end, m.sentence) for m in parted.mentions] == [
        (m.start, m.end, m.sentence) for m in whole.mentions
    ]
    assert parted.pairs == whole.pairs


def test_a_name_across_a_page_mark_keeps_the_documents_text():
    text = "They steep Achillea [Pg 12] millefolium for fevers."
    mark = Span(text.index("["), text.index("]") + 1)
    [mention] = load_pipeline(Settings()).analyse(Document("d", text, ignored=(mark,))).mentions
    assert mention.text == text[mention.start : mention.end] == "Achillea [Pg 12] millefolium"
    assert mention.accepted_name == "Achillea millefolium"
