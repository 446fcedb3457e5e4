import re

import pytest

from kgbot.backbone.lookup import open_backbone
from kgbot.errors import InputError
from kgbot.text.tokens import tokenize
from kgbot.training.distant.annotator import Annotator

MARKED = re.compile(r"\[(.+?)\|(.+?)\]", re.DOTALL)


def check(annotator, language, marked):
    """The text is written with what should be found: "[name|label]", or "[words|?]"."""
    text = MARKED.sub(r"\1", marked)
    marks = annotator.marks(tokenize(text), language)
    assert [(text[a:b], label or "?") for a, b, label in marks] == MARKED.findall(marked)


@pytest.fixture(scope="module")
def partial():
    return Annotator(open_backbone(), partial=True)


@pytest.mark.parametrize(
    "marked",
    [
        "[Quercus robur|lat_species] L. and _[Q. petraea|lat_species]_ are [Fagaceae|lat_fam].",
        "It is [Beta vulgaris L. subsp. maritima|lat_species] (L.) Arcang. on the shore.",
        "We dried [Mentha × piperita|lat_species] and [Achillea mille-\nfolium|lat_species].",
        "See [Atropa Belladonna|lat_species] and [Pópulus trémula|lat_species].",
        "The [Salix|lat_genus] species, and the unlisted [Carex robusta|lat_species].",
        "Neither Vulpes vulpes of the Canidae nor the Enterobacteriaceae are wanted.",
        "The [rose family|en_fam] has [strawberries|en_species] and [red clover|en_species] not.",
        "The [Showy Parsnip|en_species] is a name, but a [hairy parsnip|?] may be none.",
        "Petals pale violet or pink, chestnut-brown when dry (Fig. 12), in California.",
        "They stood by the [ash|?].",
    ],
)
def test_english(partial, marked):
    check(partial, "en", marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Die Wurzeln des [Gelben Enzians|de_species] und der [Doldenblütler|de_fam].",
        "Hier wächst die [Krause Schafgarbe|de_species], dort die [Ufererle|de_species].",
        "Eine hohe [Eiche|de_species] im Umkreis, mit Anis-Geruch; wir suchen und buchen.",
        "[Zitter-P.|de_species], [P. trémula|lat_species] L.",
        "Wir sahen ein [Rhododendron|?] und die [Winde|?].",
    ],
)
def test_german(partial, marked):
    check(partial, "de", marked)


def test_outside_botany_only_unmistakable_names_count():
    annotator = Annotator(open_backbone(), partial=True, botanical=False)
    check(annotator, "de", "Erika trotzte in Buchs dem Winde unter [Tannen|de_species].")
    check(annotator, "en", "Rosa rose from the [oak|en_species] by the bay.")


def test_each_paragraph_is_read_in_its_own_language():
    marked = (
        "The [yarrow|en_species] is in the field.\n\nDie [Schafgarbe|de_species] ist auf dem Feld."
    )
    check(Annotator(open_backbone()), None, marked)


@pytest.fixture
def lists(tmp_path):
    files = {
        "lat_species": "Eugenia floccosa Bedd.\n",
        "de_fam": "Sauergrasgewächse  # sedges\n\n",
        "de_species": "Vogel-Sternmiere\r\nJohannisbeere, Schwarze\r\nHahnenfuß\r\nWinde\r\n",
        "en_species": "poppy\n",
    }
    for label, names in files.items():
        (tmp_path / f"{label}.txt").write_bytes(names.encode("cp1252"))
    return tmp_path


@pytest.mark.parametrize(
    ("language", "label", "forms"),
    [
        ("de", "lat_species", "E. floccosa; Eugenia floccosa L. var. minor"),
        ("de", "de_fam", "Sauergrasgewächsen; Sauergras-Gewächs"),
        ("de", "de_species", "Vogelsternmiere; Vogel-Sternmieren; Sternmiere"),
        ("de", "de_species", "Schwarze Johannisbeere; Schwarzen Johannisbeeren; Johannisbeere"),
        ("de", "de_species", "Hahnenfuss; Gold-Hahnenfuß; Wolliger Hahnenfuß"),
        ("en", "en_species", "poppies; plume-poppy"),
    ],
)
def test_a_list_needs_one_form_of_each_name(lists, language, label, forms):
    for form in forms.split("; "):
        check(Annotator(None, [lists]), language, f"Ich winde mich um [{form}|{label}] herum.")


def test_a_list_wins_a_tie_with_the_backbone(tmp_path):
    (tmp_path / "crop.txt").write_text("clover\nwheat\n")
    marked = "Sow [wheat|crop] after [red clover|en_species]."
    check(Annotator(open_backbone(), [tmp_path / "crop.txt"]), "en", marked)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("my names.txt", "oak", "label"),
        ("tree.txt", "# none\n", "no names"),
        ("a.doc", "", "no name lists"),
    ],
)
def test_a_list_that_cannot_work_is_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        Annotator(None, [tmp_path])


def test_a_table_is_a_list_only_with_one_column(tmp_path):
    table = tmp_path / "crop.csv"
    table.write_text('Name\nwheat\n"clover, red"\n')
    check(Annotator(None, [table]), "en", "Name [wheat|crop] and [red clover|crop].")
    table.write_text("wheat;Triticum\nclover;Trifolium\n")
    with pytest.raises(InputError, match="several columns"):
        Annotator(None, [table])


@pytest.mark.parametrize("command", ["corpus", "annotate", "evaluate"])
def test_a_mistyped_workspace_is_refused(cli, tmp_path, command):
    (tmp_path / "a.iob").write_text("oak\tB-en_species\n")
    done = cli(command, tmp_path / "a.iob", "-w", tmp_path / "none")
    assert (done.returncode, "There is no workspace" in done.stderr) == (1, True)


def test_lemma_and_pos_come_from_a_spacy_pipeline(cli, tmp_path):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"ORTH": "oaks"}]], {"LEMMA": "oak", "TAG": "NNS"})
    nlp.to_disk(tmp_path / "pipeline")
    done = cli("annotate", "-", "--lang", "en", "--spacy", tmp_path / "pipeline", stdin="Two oaks")
    assert done.stdout == "Two\t_\t_\tO\noaks\toak\tNNS\tB-en_species\n\n"


def test_a_bad_file_costs_no_other(cli, tmp_path):
    (tmp_path / "good.txt").write_text("The oak")
    done = cli("annotate", tmp_path / "missing.txt", tmp_path / "good.txt")
    assert (done.returncode, done.stdout) == (1, "The\tO\noak\tB-en_species\n\n")
    assert "missing.txt" in done.stderr
