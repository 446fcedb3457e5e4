import json
import re
from pathlib import Path

import pytest
import zstandard
from marisa_trie import RecordTrie

from kgbot.training.corpora import documents
from kgbot.training.corpora.catalogue import CORPORA, Corpora
from kgbot.training.corpora.gold import gold_part, without_animals, without_trailing_authors
from kgbot.training.corpora.held_out import HeldOut, held_out
from kgbot.training.corpora.ppr import ppr
from kgbot.training.corpora.s1000 import s1000
from kgbot.training.corpora.sources import Sources
from kgbot.training.corpora.taxpub import taxpub
from kgbot.training.corpora.wikipedia import foreign_abstracts, plant_abstracts
from kgbot.training.sentences import Sentence, entities, label_text

PLANT = (
    "<p><i><b>Bellis fictiva</b></i>, the <b>lawn spangle</b>, is in the <b>spangle</b> family"
    " Asteraceae. Lawn spangles are eaten by <i>Helix pomatia</i>, unlike <i>B. sylvestris</i>.</p>"
)
ANIMAL = (
    "<p>The <b>oak eggar</b> (<i>Oenanthe fictiva</i>) is one of the Muscicapidae."
    " The oak eggar nests in <i>Quercus robur</i>.</p>"
)
EXCLUDED = "<p><i><b>Rosa secreta</b></i> is in the test data.</p>"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def sources(tmp_path):
    """A data folder with NCBI's files in it: 10 to 12 are plants, and 20 is an animal."""
    parents = {10: 33090, 11: 33090, 12: 33090, 20: 1}
    pages = {10: PLANT, 11: EXCLUDED, 12: EXCLUDED, 20: ANIMAL}
    texts = "".join(f"{page}\n" for page in pages.values())
    tries = {
        "taxa": RecordTrie("IBBB", [(str(id_), (up, 0, 0, 0)) for id_, up in parents.items()]),
        "sn2taxid": RecordTrie("I", [("Bellis", (10,))]),
        "description": RecordTrie("I", [(str(id_), (texts.index(p),)) for id_, p in pages.items()]),
    }
    for name, trie in tries.items():
        trie.save(str(tmp_path / f"{name}.marisa"))
    (tmp_path / "description.zstd").write_bytes(zstandard.compress(texts.encode()))
    write(tmp_path / "botanical-ner/en/excluded-ncbi-ids.txt", "12\n")
    return Sources(tmp_path, tmp_path)


def labels(sentences):
    """The spans, and then the unknown words."""
    sentences = list(sentences)
    spans = [
        f"{' '.join(w[a:b])}|{label}" for w, tags in sentences for a, b, label in entities(tags)
    ]
    return spans, [word for each in sentences for word, tag in zip(*each, strict=True) if not tag]


def test_wikipedia_is_labelled_from_its_type_and_an_excluded_page_stays_out(sources):
    assert labels(plant_abstracts(sources)) == (
        [
            "Bellis fictiva|lat_species",
            "lawn spangle|en_species",
            "spangle family|en_fam",
            "Asteraceae|lat_fam",
            "Lawn spangles|en_species",
            "B . sylvestris|lat_species",
        ],
        [],
    )


def test_an_animal_is_no_plant_even_under_the_names_of_plants(sources):
    assert labels(foreign_abstracts(sources)) == (["Quercus robur|lat_species"], [])


def test_s1000_goes_by_lineage(sources):
    folder = sources.data / "labelled/s1000/entire-corpus/train"
    text = "Tobacco mosaic virus harms tomato and Bellis perennis (Asteraceae), but no ferns."
    lines = []
    for n, (name, id_) in enumerate(
        [("Tobacco mosaic virus", 20), ("tomato", 11), ("Bellis perennis", 99)]
    ):
        lines += [f"T{n}\tSpecies {text.index(name)} {text.index(name) + len(name)}\t{name}"]
        lines += [f"N{n}\tReference T{n} Taxonomy:{id_}\t{name}"]
    write(folder / "1.txt", text)
    write(folder / "1.ann", "\n".join(lines))
    assert labels(s1000(sources, "train")) == (
        ["tomato|en_species", "Bellis perennis|lat_species", "Asteraceae|lat_fam"],
        ["ferns"],
    )


def test_ppr_loses_its_authors_and_the_codes_of_extracts(sources):
    write(
        sources.data / "labelled/ppr/PPR_train_corpus.txt",
        "1_1\tMorus alba L. (MAE) and garlic ease asthma.\n1\t0\t13\tMorus alba L.\tPlant\n"
        "1\t15\t18\tMAE\tPlant\n1\t24\t30\tgarlic\tPlant\n1\t36\t42\tasthma\tNegative_phenotype\n",
    )
    assert labels(ppr(sources)) == (["Morus alba|lat_species", "garlic|en_species"], [])


def test_taxpub_parts_a_name_whose_tags_have_no_space_between(sources):
    part = "<tp:taxon-name-part>{}</tp:taxon-name-part>".format
    name = f"<tp:taxon-name>{part('M.')}{part('fictiva')}</tp:taxon-name>"
    write(
        sources.data / "documents/phytokeys-taxpub/a.xml",
        f'<article xmlns:tp="urn:tp"><p>We name ({name}) Smith here.</p></article>',
    )
    assert labels(taxpub(sources)) == (["M . fictiva|lat_species"], [])


@pytest.mark.parametrize(
    ("span", "kept"),
    [
        ("Zea mays L.", 2),
        ("Ononis spinosa agg.", 2),
        ("Atropa Belladonna", 2),
        ("Helleborus lividus Aiton subsp. corsicus", 5),
        ("Rosa L.", 1),
    ],
)
def test_a_gold_span_ends_with_its_last_epithet(span, kept):
    words = tuple(span.split())
    sentence = Sentence(words, ("B-lat_species",) + ("I-lat_species",) * (len(words) - 1))
    assert entities(without_trailing_authors(sentence).tags) == [(0, kept, "lat_species")]


def test_a_labelled_animal_is_not_trained_on(sources):
    tags = ("B-de_species", "B-lat_genus")
    assert without_animals(Sentence(("Karpfen", "Cyprinus"), tags), sources).tags == ("O", "O")
    assert without_animals(Sentence(("Eiche", "Quercus"), tags), sources).tags == tags


def test_a_held_out_sentence_is_known_in_any_spelling_and_inside_a_longer_one():
    long = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    held_out = HeldOut([f"It grows to 25 cm, on rock-ledges. So {long} it is."])
    for text, known in [
        ("IT grows to 00 cm on rock ledges", True),
        (f"Count {long} and stop.", True),
        ("It grows to 25 cm on walls.", False),
    ]:
        assert (label_text(text, [])[0] in held_out) is known


@pytest.fixture(scope="module")
def corpora(data, tmp_path_factory):
    return Corpora(data, data, tmp_path_factory.mktemp("cache"))


def letters(text):
    return re.sub(r"[^a-z]", "", text.lower())


def test_gold_train_loses_what_it_shares_with_s1000s_test_split(data, corpora):
    test = letters(
        "".join(f.read_text() for f in (data / "labelled/s1000").glob("ent*/test/*.txt"))
    )

    def leaked(sentences):
        return [s for s in sentences if len(s.words) > 8 and letters("".join(s.words)) in test]

    assert leaked(gold_part(data, "en", dev=False))
    training = corpora.load("en/gold-train")
    assert not leaked(training)
    assert len(training) > 1000
    assert corpora.load("en/gold-train") == training
    assert set(training).isdisjoint(corpora.load("en/gold-dev"))


@pytest.mark.parametrize(
    ("book", "lowest", "highest"),
    [
        ("documents/formats/riviera.html", 0, 0.01),
        ("documents/formats/flower-fields.html", 0, 0.01),
        (documents.SCORED_BOOKS[2], 0, 0.01),
        (documents.NOVELS["en"], 0.45, 0.55),
    ],
)
def test_evaluation_text_that_a_corpus_took_in_would_be_dropped(
    data, corpora, monkeypatch, book, lowest, highest
):
    sentences = [s for s in label_text(documents.book_text(data, book), []) if len(s.words) > 20]
    monkeypatch.setitem(CORPORA, "en/careless", lambda _: sentences)
    assert lowest <= len(corpora.make("en/careless")) / len(sentences) <= highest


def test_a_case_is_held_out_also_as_a_template(data):
    cases = (Path(__file__).parent.parent / "cases/names.jsonl").read_text("utf-8").splitlines()
    (sentence,) = label_text(json.loads(cases[0])["text"], [])
    refilled = sentence._replace(words=(*sentence.words[:-2], "noon", "."))
    assert held_out(data).cleared([sentence, refilled]) == []
