from hypothesis import given
from hypothesis import strategies as st

from kgbot.recognize.spans import filled, overlaid
from kgbot.recognize.tagger import Tagged

SPANS = st.lists(
    st.builds(
        lambda first, length, label: Tagged(first, first + length, label, 1.0),
        *(st.integers(0, 15), st.integers(1, 4), st.sampled_from("ab")),
    ),
    max_size=8,
)


def first_come(spans):
    kept = []
    for span in spans:
        if all(span.stop <= other.first or other.stop <= span.first for other in kept):
            kept.append(span)
    return sorted(kept)


@given(SPANS.map(first_come), SPANS)
def test_of_spans_that_overlap_the_right_one_stays(spans, others):
    assert list(filled(spans, others)) == first_come([*spans, *others])
    assert list(overlaid(spans, others)) == first_come([*others, *spans])
