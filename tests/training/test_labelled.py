import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.errors import InputError
from kgbot.training.labelled import read_labelled, write_iob
from kgbot.training.sentences import Entity, Mark, Sentence, entities, label_text, span_tags
from kgbot.training.spacing import detokenize, retokenize

WORDS = ("Pick", "Bellis", "perennis", "and", "sage")
TAGS = ("O", "B-lat", "I-lat", "O", "B-en")


def rows(tags, line="{word}\t{tag}"):
    pairs = enumerate(zip(WORDS, tags.split(), strict=True), 1)
    return "".join(line.format(n=n, word=word, tag=tag) + "\n" for n, (word, tag) in pairs)


def read(tmp_path, content):
    path = tmp_path / "data.iob"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_labelled(path)


@pytest.mark.parametrize(
    "content",
    [
        rows("O B-lat I-lat O B-en"),
        rows("O I-lat I-lat O I-en"),
        rows("O B-lat E-lat O S-en"),
        rows("O B-lat L-lat O U-en"),
        rows("o B-lat i-lat O b-en"),
        rows("O B-lat I-lat O B-en", "{word}\t<unknown>\tNN\t{tag}\t"),
        rows("O B-lat I-lat O B-en", "{word} NN B-NP {tag}") + "   \n",
        "#\ta source\n" + rows("O B-lat I-lat O B-en", "{n}\t{word}\t{tag}\tO"),
        "-DOCSTART- -X- O\n\n" + rows("O B-lat I-lat O B-en").replace("\n", "\r\n"),
        "Word\tTag\n" + rows("O B-lat I-lat O B-en", '"{word}"\t"{tag}"'),
        rows("O B-lat I-lat O B-en").encode("utf-16"),
        rows("O B-lat I-lat O B-en").encode("utf-8-sig"),
    ],
)
def test_every_variant_of_the_columns_reads_the_same(tmp_path, content):
    assert read(tmp_path, content) == [Sentence(WORDS, TAGS)]


def test_a_hash_sign_or_question_mark_can_be_a_word(tmp_path):
    assert read(tmp_path, "#\tO\n?\tO\nrose\t?\n") == [(("#", "?", "rose"), ("O", "O", None))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a\tO\nsage\n", "line 2"),
        ("a\tO\nsage\tplant\n", "line 2.*sage"),
        ("Just a sentence.", "line 1"),
        ("\n\n", "no labelled sentences"),
        (b"\x89PNG\0\0\0\1", "data.iob.*binary"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


_SPANS = st.one_of(
    st.sampled_from([["O"], [None]]),
    st.builds(span_tags, st.integers(1, 3), st.sampled_from(["a", "de_species"])),
)


@given(st.lists(_SPANS, min_size=1, max_size=8), st.data())
def test_what_is_written_reads_back(tmp_path_factory, spans, data):
    tags = tuple(tag for span in spans for tag in span)
    words = tuple(data.draw(st.text("aÄß#?-O1.", min_size=1, max_size=4)) for _ in tags)
    stream = io.StringIO()
    write_iob([Sentence(words, tags)] * 2, stream)
    assert read(tmp_path_factory.mktemp("iob"), stream.getvalue()) == [(words, tags)] * 2


def brat(tmp_path, text, annotations):
    (tmp_path / "a.txt").write_bytes(text.encode())
    (tmp_path / "a.ann").write_text(annotations)
    return read_labelled(tmp_path)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_brat_spans_may_wrap_nest_and_be_discontinuous(tmp_path, line_end):
    [sentence] = brat(
        tmp_path,
        f"Salix{line_end}alba, red and white clover",
        "T1\tlat 0 5;6 10\tSalix alba\nT2\tgenus 0 5\tSalix\nT3\ten 12 15;26 32\tred clover\n"
        "T4\ten 20 32\twhite clover\n#1\tAnnotatorNotes T1\ta willow\nR1\tSame Arg1:T1 Arg2:T2\n",
    )
    assert sentence.tags == ("B-lat", "I-lat", "O", None, "O", "B-en", "I-en")


def test_brat_offsets_that_miss_their_words_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"T1 do not point at 'Salix'"):
        brat(tmp_path, "The Salix grows.", "T1\tlat 0 5\tSalix\n")


def test_brat_needs_its_text(tmp_path):
    (tmp_path / "a.ann").write_text("")
    with pytest.raises(InputError, match=r"a\.txt is missing"):
        read_labelled(tmp_path)


def test_no_sentence_ends_inside_a_span():
    [sentence] = label_text("It is Mt. Xyzzy. Plugh grass here", [Mark(10, 28, "en")])
    assert [sentence.words[a:b] for a, b, _ in entities(sentence.tags)] == [
        ("Xyzzy", ".", "Plugh", "grass")
    ]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ('The " false - rue " ( Ann \'s ) , too .', 'The "false-rue" (Ann\'s), too.'),
        ("Die „ Echte Nelke “ oder « Nägeli » !", "Die „Echte Nelke“ oder «Nägeli»!"),
        ("It “ went west ” ; ( so ) - yes", "It “went west”; (so) - yes"),
    ],
)
def test_spacing_is_restored(words, text):
    spaced = detokenize(words.split())
    assert spaced.text == text
    assert [text[a:b] for a, b in zip(spaced.starts, spaced.ends, strict=True)] == words.split()


def test_labels_survive_a_change_of_tokens():
    [sentence] = retokenize([Sentence(("Die", "Stiel-Eiche", "Q.", "x"), ("O", "B-de", None, "O"))])
    assert sentence.words == ("Die", "Stiel", "-", "Eiche", "Q", ".", "x")
    assert entities(sentence.tags) == [Entity(1, 4, "de")]
    assert sentence.tags[4:] == (None, None, "O")
