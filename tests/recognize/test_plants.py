"""Further cases of each kind in cases/names.jsonl. Brackets mark the names to be found."""

import re

import pytest

import kgbot

SCIENTIFIC = """
The border holds [Geranium × magnificum] and [Platanus ×hispanica].
We planted [Salix x rubens] ([S. alba] x [S. fragilis]) there.
The cross [Salix alba] × [Salix fragilis] is common, and so is [Quercus robur] × [petraea].
A hedge of [× Cupressocyparis leylandii] hides the road.
[Ximenia americana] and [Carex xerantica] were pressed.
[Acer palmatum] 'Bloodgood' and [Rosa gallica] ‘Tuscany Superb’ stand by the pond.
[Nothofagus antarctica] (G.Forst.) Oerst. and [Impatiens tinctoria] Hook. f. were sown.
[Daucus carota L. subsp. sativus] (Hoffm.) Arcang. is eaten raw.
[Pinus nigra J.F.Arnold var. maritima] covers the dunes.
[Fagus sylvatica f. purpurea] shades the lawn.
[Echinocactus grusonii] Hildm. and [Opuntia basilaris] Britton & Rose need sun.
[Lamium album], [L. purpureum] and [L.amplexicaule] are weeds.
Only [P. major] was noted on the third day.
They dig [Taraxacum offici-⏎nale] in spring.
They dig [Tarax-⏎acum officinale] in spring.
[Œnothera biennis] and [Pæonia officinalis] were in flower.
[Fagus ſylvatica] in ſylvis creſcit.
The moor was all [Cаlluna vulgaris].
[Prunus Padus] and [Daphne Mezereum] grew by the wall.
we made tea from [urtica dioica] last week
[QUERCUS ROBUR] L.
12. [A. hirsùta], Scop. Rough, strictly erect.
[Pópulus trémula] L. wächst an Waldrändern.
[Quercns robur] and [Achillea rnillefolium] were noted.
[Prunella] ([Lamiaceae]) fills the lawn, chiefly [Prunella vulgaris].
[Viola] is a large genus, and [Viola odorata] is the best known.
Vi såg [Anemone nemorosa] och [Convallaria majalis] i skogen.
Syrup of <em>[Sambucus nigra]</em> or _[Rosa canina]_ is sold.
We describe [Impatiens fictirupestris] sp. nov. from one cliff.
[Fictanthus montanus] gen. et sp. nov. ([Orchidaceae]) is described.
[Taraxacum officinale] agg. and [Alchemilla] spp. cover the pasture.
We collected [Carex cf. flava] there.
Plot 7⇥[Quercus]/[Carpinus]/[Tilia]⇥40%
The fen has [Carex flava], [flacca] and [panicea].
[P. crispus], [lucens]
Hybrids: [P. perfoliatus] × [nitens].
[Glomus intraradices] lives in roots. A new [G. intraradices] gene was found.
Morus bassanus and Prunella modularis were seen among [Silene vulgaris] and [Armeria maritima].
It is the sister of [Fusarium asiaticum]+[F. graminearum].
[Prunus avium] is grown here, and so is the var. Juliana of the gardens, like var. Cerasus.
Present in plot 4: x⏎⏎[Carex flava] is rare.
[Amanita muscaria] and [Fucus vesiculosus] were drawn.
"""
VERNACULAR = """
Die Blätter des [Spitzwegerichs] heilen.
Der [Löwenzahn] wird auch [Kuhblume], [Chrottepösche] oder [Pusteblume] genannt.
Der [Löwenzahn] wird auch [Kuhblume] oder [Weiefäcke] genannt.
It is also called [turkey berry], [tekokak], [pendejera] and [pea eggplant].
[Tansy] ([Tanacetum vulgare]) is strewn on the floor.
The diary mentions [nightshade] and no more.
Plant [parsley] and [chives] beside the [potatoes].
The [forget-me-nots] and the [lily-of-the-valley] were in flower.
An oil is made from [St. John's wort].
She picked a [rose] from the bush.
Die Blüten des [Holunders] werden getrocknet.
Auf den Feldern wachsen [Weizen] und [Hafer].
Am Ufer blüht ein [Hahnenfuß].
Die Knollen des [Blauen Eisenhuts] sind giftig.
Der [Salbei] gehört zu den [Lippenblütlern].
Das [Chatzeschwänzli] ([Equisetum arvense]) wächst am Bahndamm.
Der [Wiesen-Salbei] oder [Wiesensalbei] blüht im Mai.
Man hängt nach altem Brauch [Stechpalmen] auf.
Die Blätter des [Spitzwegerichs] heilen.
Der [Epheu] und die [Rothbuche] wachsen im Thale.
Blätter rundlich, kahl. [Zitter-P.], [P. trémula] L.
Dans les prés on trouve le [pissenlit] et la [pâquerette].
Nei boschi della valle crescono il [faggio] e il [castagno].
"""
NO_NAMES = """
Victoria and Daphne wrote to Rose after dinner.
She rose early and put on an orange dress.
Caulis erectus, pilosus. Petala lutea. Semina nigra.
Passer domesticus and P. montanus nest under the roof.
The wheatear, Oenanthe oenanthe, winters in Africa.
Cultures of E. coli and S. aureus were grown overnight.
The tobacco mosaic virus was purified.
The bark is cinnamon-brown near San Antonio, as Fig. 3 shows.
Wie PFEFFER in seinem Buche zeigt, steigt der Druck.
We picked nothing for Mr. Primrose.
Kalte Winde trieben uns ins Gasthaus Alpenrose.
Erika fuhr mit dem Zug nach Buchs.
Die Salbe hat einen starken Kampfer-Geruch.
Die Kühe stehen auf der Weide.
"""


@pytest.mark.parametrize("marked", re.findall(".+", SCIENTIFIC + VERNACULAR + NO_NAMES))
def test_spans(find, marked):
    marked = marked.replace("⏎", "\n").replace("⇥", "\t")
    found = find(re.sub(r"[\[\]]", "", marked))
    assert [mention.text for mention in found] == re.findall(r"\[([^]]+)]", marked)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Healers scrape Aloe vera (L.) Burm.f. over it.", {"authorship": "(L.) Burm.f."}),
        ("3. Bellis perennis, L. Stem short.", {"authorship": "L."}),
        ("Bellis perennis L. Die Pflanze ist klein.", {"authorship": "L."}),
        ("Man weiß, dass Salix alba Wasser braucht.", {"authorship": None}),
        ("It is like Salix alba (White Willow) Hedges.", {"authorship": None}),
        ("Poa ficta Y.Li & Wu, sp. nov.", {"authorship": "Y.Li & Wu", "act": "sp. nov."}),
        ("Poa annua (L.) Smithers, comb. nov.", {"act": "comb. nov."}),
        ("We grow Lavandula angustifolia ‘Hidcote’ here.", {"cultivar": "Hidcote"}),
        ("We saw Carex cf. flava.", {"name": "Carex flava", "qualifier": "cf."}),
        ("Rubus fruticosus agg. is there.", {"qualifier": "agg."}),
        ("Beta vulgaris L. ssp. maritima grows.", {"name": "Beta vulgaris subsp. maritima"}),
        ("PÓPULUS TRÉMULA", {"name": "Populus tremula", "label": "lat_species"}),
        ("It is one of the Rosaceae.", {"label": "lat_fam"}),
        ("Dort blüht der Wiesen-\nSalbei.", {"name": "Wiesen-Salbei", "label": "de_species"}),
        ("Le pissenlit pousse dans les prés.", {"label": "fr_species", "language": "fr"}),
    ],
)
def test_fields(find, text, fields):
    mention = find(text)[0]
    assert {field: getattr(mention, field) for field in fields} == fields


def test_a_defined_abbreviation_is_followed(find):
    found = find("WS is old. Withania somnifera (WS) was dried. Mice were given WS and DMSO.")
    assert [(m.text, m.name) for m in found] == [
        ("Withania somnifera", "Withania somnifera"),
        *[("WS", "Withania somnifera")] * 2,
    ]


def test_an_unlisted_name_is_tagged_throughout(find):
    text = "Das Schellchruut (Chelidonium majus) wächst an Mauern. Mit Schellchruut ging er heim."
    assert [mention.text for mention in find(text)].count("Schellchruut") == 2


def test_a_mention_lies_in_its_sentence(find):
    text = "It rained. Then we found Bellis perennis by the gate. It was late."
    (mention,) = find(text)
    assert text[mention.sentence.start : mention.sentence.end].startswith("Then we found")
    assert 0.9 < mention.confidence <= 1


@pytest.mark.parametrize("text", ["", " \n", ".", "×", "-", "A.", "x x x", "(", "Rosa cf."])
def test_scraps_raise_nothing(find, text):
    assert {mention.text for mention in find(text)} <= {"Rosa"}


def test_a_users_names_are_found_without_retraining(cli, tmp_path):
    rows = (
        "scientific name,vernacular name,language\nBellis perennis,Quirksel,de\nPoa annua,rose,en\n"
    )
    (tmp_path / "names.csv").write_text(rows)
    assert cli("backbone", "add", "names.csv", "-w", "kg", cwd=tmp_path).returncode == 0
    text = "Gestern hat uns Quirksel sehr gefreut.\n\nThen she rose from the chair."
    assert kgbot.tag(text) == []
    found = kgbot.tag(text, workspace=tmp_path / "kg")
    assert [(m.text, m.accepted_name) for m in found] == [("Quirksel", "Bellis perennis")]


def test_ditto_stands_for_the_noun_of_the_line_above(find):
    text = (
        "1 Sambucus nigra     Common Elder\n2 Sambucus Ebulus     Dwarf ditto\n"
        "3 Sambucus racemosa     Red-berried ditto\n"
    )
    names = [mention.name for mention in find(text, "en") if not mention.scientific]
    assert names == ["Common Elder", "Dwarf Elder", "Red-berried Elder"]


def test_a_dash_stands_for_the_genus_of_the_line_above(find):
    text = (
        "Carex nigra Reich.\n— flava L.\n— Davalliana Sm.\nJuncus effusus L.\n"
        "12 ------ bufonius\nThe meadow — pratensis to some — lies beyond.\n— panicea L.\n"
    )
    names = [mention.name for mention in find(text, "en") if mention.label == "lat_species"]
    assert names == [
        *("Carex nigra", "Carex flava", "Carex davalliana"),
        *("Juncus effusus", "Juncus bufonius"),
    ]
