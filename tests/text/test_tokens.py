import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbot.text.batch import Batch
from kgbot.text.joints import few_words
from kgbot.text.language import sentence_languages
from kgbot.text.sentences import MAX_SENTENCE_TOKENS
from kgbot.text.tokens import tokenize


def words(text):
    tokens = tokenize(text)
    return tokens.words(0, len(tokens))


def sentences(text):
    tokens = tokenize(text)
    spans = map(tokens.sentence_span, range(len(tokens.sentences) - 1))
    return [text[span.start : span.end] for span in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Achillea mille-\nfolium", "Achillea millefolium"),
        ("_Achillea mille-_\r\n   _folium_", "Achillea millefolium"),
        ("RANUNCU-\nLACEAE", "RANUNCULACEAE"),
        ("Wiesen-\nSalbei", "Wiesen - Salbei"),
        ("Mittel-\nund Südeuropa", "Mittel - und Südeuropa"),
        ("lanceo\u00adlata\u00a0L.", "lanceolata L ."),
        ("<i>Melissa</i> *Tilia* ~Rosa~ +Acer+ =Ulmus=", "Melissa Tilia Rosa Acer Ulmus"),
        ("yarrow = Achillea", "yarrow = Achillea"),
        ("Cratægus ſylveſtris", "Crataegus sylvestris"),
        ("Isoe\u0308tes", "Isoëtes"),
        ("lady’s l'ortie", "lady 's l ' ortie"),
        ("robur¹ alba12 3.5", "robur ¹ alba 12 3.5"),
    ],
)
def test_forms(text, expected):
    assert words(text) == expected.split()


def test_a_word_is_read_across_a_blanked_running_head():
    assert words("Achillea mille-\n         \nfolium") == ["Achillea", "millefolium"]


@pytest.mark.parametrize(
    "parts",
    [
        ["B. perennis L. subsp. alba (Mill.) Druce, syn. Bellis hortensis, is rare.", "It is."],
        ["Am 21. Juni blüht z. B. die Linde.", "Dann nicht mehr!", "Oder doch?"],
        ["It grows up to 3800 m.", "The hut is at 20 m. above the lake."],
        ['He said "Go."', "She went."],
        ["A hard-wrapped\nLine goes on."],
    ],
)
def test_sentences(parts):
    assert sentences(" ".join(parts)) == parts


def test_a_blank_line_ends_a_sentence():
    assert sentences("Heading\r\n\r\nbody text") == ["Heading", "body text"]


def test_an_endless_list_is_cut_between_names():
    parts = sentences("Salix alba, " * 1000)
    assert len(parts) > 10
    assert all(part.startswith("Salix") for part in parts)


@given(st.text() | st.text(" \n-_.aBſ<i>\u00ad\u0301'") | st.text("a.", min_size=500))
def test_offsets_and_sentences_are_ordered_and_bounded(text):
    tokens = tokenize(text)
    assert (tokens.starts < tokens.ends).all()
    assert (tokens.ends[:-1] <= tokens.starts[1:]).all()
    assert all(tokens.forms)
    assert tokens.sentences[0] == 0 and tokens.sentences[-1] == len(tokens)
    lengths = np.diff(tokens.sentences)
    assert ((lengths > 0) & (lengths <= MAX_SENTENCE_TOKENS)).all()
    assert len(sentence_languages(tokens)) == len(lengths)


@given(st.text("Aaüéßs0(),.&'× -", max_size=12))
def test_the_short_cut_agrees_with_the_tokenizer(text):
    assert few_words(text) == (words(text), (tokenize(text).gaps == 0).tolist())


@given(st.lists(st.text("abcÄöß", min_size=1), max_size=20))
def test_offsets_give_back_the_words(expected):
    text = " \n".join(expected)
    tokens = tokenize(text)
    assert [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)] == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Der Kümmel gehört zu den Doldenblütlern."),
        ("de", "Wiesensalbei"),
        ("en", "Sow basil and thyme next to the tomatoes."),
        ("en", "Bellis perennis"),
        ("fr", "La pâquerette pousse dans les prés."),
        ("it", "La salvia cresce nei prati della valle."),
        ("la", "Folia ovata, glabra. Corolla alba."),
        ("und", "Langs de sloot staat het riet."),
        ("und", "Ромашка растёт в поле."),
    ],
)
def test_language(language, text):
    assert set(sentence_languages(tokenize(text))) == {language}


def test_a_quotation_keeps_its_language_and_a_fragment_takes_its_neighbours():
    german = "Die Linde ist ein Baum, der im Juni blüht. "
    text = german * 3 + "The lime is a tree that flowers in the summer. " + german + "Tilia."
    assert sentence_languages(tokenize(text)) == ["de", "de", "de", "en", "de", "de"]


def test_a_given_language_wins():
    assert sentence_languages(tokenize("The lime. The oak."), "de") == ["de", "de"]


def test_a_blank_line_within_a_broken_word_ends_no_paragraph():
    assert sentences("Thalic-\n\ntrum minus") == ["Thalic-\n\ntrum minus"]


@given(st.lists(st.text("ab", min_size=7, max_size=18) | st.text("aſſɡ", min_size=1, max_size=2)))
def test_words_that_nearly_agree_keep_their_own_forms(expected):
    # ɡ and a differ only above their lowest eight bits.
    assert words(" ".join(expected * 2)) == [word.replace("ſ", "s") for word in expected * 2]


EDGES = st.sampled_from([*"\n\r .-'\"1mB_", "\n\n", "\r\r", "und", "der", "the", "<i>", "Nr"])


@given(st.lists(st.lists(EDGES, max_size=8).map("".join), min_size=1, max_size=5))
def test_texts_are_read_the_same_in_a_batch(texts):
    batch = Batch(texts)
    languages = batch.languages([None] * len(texts))
    for text, tokens, codes in zip(texts, batch, languages, strict=True):
        alone = tokenize(text)
        assert (tokens.text, tokens.spelt) == (text, alone.spelt)
        for field in ("starts", "ends", "gaps", "sentences"):
            assert getattr(tokens, field).tolist() == getattr(alone, field).tolist()
        assert codes == sentence_languages(alone)


def test_a_text_in_more_letters_than_a_byte_can_number():
    distinct = [f"ab{chr(code)}" for code in range(0x4E00, 0x4E00 + 300)]
    text = " ".join([*distinct, "，", *distinct])
    assert words(text) == text.split()
