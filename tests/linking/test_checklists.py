"""Homonyms, misapplied names and users' own tables, in a workspace's checklists."""

import pytest

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.installed import add_checklist
from kgbot.backbone.lookup import open_backbone
from kgbot.linking.linker import Linker
from kgbot.linking.texts import read_text
from kgbot.records import Source
from kgbot.structure.wording import Wording
from kgbot.text.tokens import tokenize
from kgbot.workspace.workspace import Workspace

TAXA = [
    Entry("Fictia", "accepted", "genus", "Plantae", "L.", target="Rosaceae"),
    Entry("Fictia", "accepted", "genus", "Fungi", "Fr.", target="Agaricaceae"),
    Entry("Fictia alba", "accepted", "species", "Plantae", "Mill.", target="Fictia"),
    Entry("Fictia nigra", "accepted", "species", "Plantae", "L.", target="Fictia"),
    Entry("Fictia alba", "synonym", "species", "Plantae", "(Aiton) Michx.", target="Fictia nigra"),
    Entry("Fictia rubra", "misapplied", "species", "Plantae", target="Fictia nigra"),
    Entry("Fictia dubia", "synonym", "species", "Plantae", "Lam.", target="Fictia alba"),
    Entry("Fictia dubia", "synonym", "species", "Plantae", "DC.", target="Fictia nigra"),
    Entry("Fictia vetus", "synonym", "species", "Plantae", "Lam.", target="Fictia alba"),
    Entry("Fictia vetus", "synonym", "species", "Plantae", target="Fictia nigra", homonym=True),
    # As a full checklist has them, with homonyms that nobody uses.
    Entry("Picea excelsa", "synonym", "species", "Plantae", "(Lam.) Link", target="Picea abies"),
    Entry("Picea excelsa", "synonym", "species", "Plantae", "Wender.", target="Abies alba"),
    Entry("Melilotus alba", "synonym", "species", "Plantae", "Medik.", target="Melilotus albus"),
    Entry("Scorpiurus vermiculata", "misapplied", "species", "Plantae", target="Fictia alba"),
    Entry("Fictia perennis", "synonym", "species", "Plantae", "Nemo", target="Bellis perennis"),
    Entry("Fictia perennis", "synonym", "species", "Plantae", "Alter", target="Fictia alba"),
    Entry("Fictia petraea", "synonym", "species", "Plantae", "Nemo", target="Quercus robur"),
    Entry("Fictia petraea", "synonym", "species", "Plantae", "Alter", target="Fagus sylvatica"),
]
NAMES = [
    Entry("Lärche", "vernacular", language="de", target="Larix decidua"),
    Entry("Söiblueme", "vernacular", language="gsw", target="Taraxacum officinale"),
]


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = Workspace.create(tmp_path_factory.mktemp("linking") / "kg").folder
    add_checklist(folder, Source("taxa", "Test taxa", "CC0"), TAXA, taxonomy=True)
    add_checklist(folder, Source("names", "Test names", "CC0"), NAMES)
    return Linker(open_backbone(folder))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Fictia alba", "Fictia alba"),
        ("Fictia alba Miller", "Fictia alba"),
        ("Fictia alba Michaux", "Fictia nigra"),
        ("Fictia alba Willd.", None),
        ("Fictia rubra", None),
        ("Fictia dubia", None),
        ("Fictia dubia de Candolle", "Fictia nigra"),
        ("Fictia vetus", "Fictia alba"),
        ("Picea excelsa", "Picea abies"),
        ("Picea excelsa Wender.", "Abies alba"),
        ("Picea excelsa auct.", None),
        ("Melilotus alba Desr.", "Melilotus albus"),
        ("Scorpiurus vermiculata", "Scorpiurus vermiculatus"),
        ("Fictia perennis", "Bellis perennis"),
        ("Fictia petraea", None),
        ("Lärchen", "Larix decidua"),
        ("Söiblueme", "Taraxacum officinale"),
    ],
)
def test_names(own, name, expected):
    assert own.link_names([name])[0].accepted_name == expected


@pytest.mark.parametrize(
    ("paired", "expected"), [("beech", "Fagus sylvatica"), ("English oak", "Quercus robur")]
)
def test_a_homonym_is_settled_by_its_vernacular_name(own, analysed, paired, expected):
    text = f"The {{{paired}}} (<Fictia petraea>) is a large tree of our woods."
    assert analysed(text, linker=own).mentions[1].accepted_name == expected


def test_a_genus_of_two_kingdoms_is_settled_by_author_or_by_its_species(own, analysed):
    bare, cited = own.link_names(["Fictia", "Fictia Fr."])
    assert (bare.taxon, len(bare.candidates), cited.taxon.kingdom) == (None, 2, "Fungi")
    genus, _ = analysed("<Fictia> includes <Fictia nigra>.", linker=own).mentions
    assert genus.link.taxon.kingdom == "Plantae"


def test_a_species_holds_those_that_a_checklist_puts_under_it(tmp_path):
    folder = Workspace.create(tmp_path / "kg").folder
    entries = [
        Entry("Fictia", "accepted", "genus", "Plantae", target="Rosaceae"),
        Entry("Fictia lata", "accepted", "species", "Plantae", target="Fictia"),
        Entry("Fictia parva", "accepted", "species", "Plantae", target="Fictia lata"),
        *(
            Entry("zogberry", "vernacular", language="en", target=f"Fictia {e}")
            for e in ("parva", "lata")
        ),
    ]
    add_checklist(folder, Source("taxa", "Test taxa", "CC0"), entries, taxonomy=True)
    [link] = Linker(open_backbone(folder)).link_names(["zogberry"])
    assert link.accepted_name == "Fictia lata"


def test_what_the_labelled_books_show_of_a_plant_follows_its_new_name(tmp_path, marked, linker):
    folder = Workspace.create(tmp_path / "kg").folder
    entries = [
        Entry("Fictia", "accepted", "genus", "Plantae", target="Asteraceae"),
        Entry("Fictia millefolium", "accepted", "species", "Plantae", target="Fictia"),
        Entry("Achillea millefolium", "synonym", "species", "Plantae", target="Fictia millefolium"),
    ]
    add_checklist(folder, Source("taxa", "Test taxa", "CC0"), entries, taxonomy=True)
    text, mentions = marked("The {yarrow} grows here.")
    texts = [read_text(Wording(tokenize(text), mentions))]
    before, after = (each.doubts(texts) for each in (linker, Linker(open_backbone(folder))))
    old, new = (doubts.readings[0].options[0] for doubts in (before, after))
    assert (new.taxon.name, new.share) == ("Fictia millefolium", old.share) and old.share > 0
    assert after.candidates.taxa.books[1] == before.candidates.taxa.books[1] > 0
