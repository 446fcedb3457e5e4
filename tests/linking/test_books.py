"""What a name means by its entry, its book, and the book's place and time."""

import pytest

from kgbot.linking.setting import Setting, find_setting, region_of
from kgbot.text.tokens import tokenize

PROSE = "It is common in damp places, and flowers late in the summer. The stem is round and hollow."
GUIDE = f"""ORDER <RANUNCULACEAE>.

Herbs with an acrid juice, and with many stamens. {PROSE}

1. <CALTHA>.

The sepals are coloured, and there are no petals. {PROSE}

1. <Caltha palustris|L.> {{Meadow Lantern}}.

{PROSE} The {{meadow lantern}} is often found with {{watercress}}.

Local names: {{bull's-eye}}, {{cowslip}}, {{water gollan}}, {{soldier's buttons}}.

2. <Caltha natans|Pall.> {{Floating Lantern}}.

{PROSE}

ORDER <PAPAVERACEAE>.

Herbs with a milky juice. {PROSE} None is so early as the {{meadow lantern}}.
"""


def test_entries_nest_by_their_plants(analysed, marked):
    text, entries = marked(GUIDE)[0], analysed(GUIDE).entries
    plants = {entry.heading: entry.taxon.name for entry in entries}
    assert [(entry.taxon.name, plants.get(entry.parent)) for entry in entries] == [
        ("Ranunculaceae", None),
        ("Caltha", "Ranunculaceae"),
        ("Caltha palustris", "Caltha"),
        ("Caltha natans", "Caltha"),
        ("Papaveraceae", None),
    ]
    assert entries[0].end == entries[1].end == entries[3].end < entries[4].start
    assert text[entries[2].start : entries[2].end].endswith("soldier's buttons.")


def test_an_entry_defines_its_names_but_not_those_of_other_plants(analysed):
    links = {m.text: m.link for m in analysed(GUIDE).mentions if not m.scientific}
    assert links.pop("watercress").accepted_name == "Nasturtium officinale"
    assert links.pop("Floating Lantern").accepted_name == "Caltha natans"
    assert {link.accepted_name for link in links.values()} == {"Caltha palustris"}
    assert all(link.reasons and 0 < link.score <= 1 for link in links.values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In Yorkshire a {sycamore} shades every farm.", "Acer pseudoplatanus"),
        ("In Indiana a {sycamore} shades every farm.", "Platanus occidentalis"),
    ],
)
def test_a_word_has_the_sense_of_the_places_in_the_text(accepted, text, expected):
    assert accepted(text) == [expected]


def test_a_stated_region_overrides_the_texts(accepted):
    text = "A letter from Yorkshire asks about our {sycamore}."
    assert accepted(text, region="US") == ["Platanus occidentalis"]


@pytest.mark.parametrize(
    ("place", "region"),
    [("GB", "europe"), ("Ohio", "america"), ("New Zealand", "australasia"), ("Peru", None)],
)
def test_a_region_is_read_as_users_write_it(place, region):
    assert region_of(place) == region


def test_the_period_is_stated_or_shown_by_spelling():
    old = tokenize("It groweth in Sussex, and hath a long root.")
    assert find_setting(old) == Setting("europe", 1700)
    assert find_setting(old, date="1850-03") == Setting("europe", 1850)
    assert find_setting(tokenize("It grows here.")) == Setting()


def test_a_shared_last_part_completes_a_name(accepted):
    assert accepted("Dort stehen {Berg-} und {Spitzahorn}.", "de") == [
        "Acer pseudoplatanus",
        "Acer platanoides",
    ]


def test_an_inverted_name_is_read_in_its_usual_order(accepted):
    assert accepted("{Nightshade, Deadly}, 14.") == ["Atropa bella-donna"]


def test_an_old_spelling_finds_todays_name(accepted):
    assert accepted("Nim {Lybstoeckel} vnd koch es.", "de") == ["Levisticum officinale"]


def test_a_genus_that_serves_as_an_epithet_is_no_misspelling(accepted):
    assert accepted("It is named <Taraxacum leontodon>.") != ["Taraxacum leptodon"]


def test_a_heading_that_repeats_its_plant_opens_no_new_entry(analysed):
    text = GUIDE.replace("Local names:", f"<Caltha palustris|L.>\n\n{PROSE}\n\nLocal names:")
    whole, once = (analysed(each).entries for each in (text, GUIDE))
    assert [entry.taxon for entry in whole] == [entry.taxon for entry in once]
    assert whole[2].end - whole[2].start > once[2].end - once[2].start + len(PROSE)


def test_a_caption_is_no_entry(analysed):
    caption = "[Illustration: Plate 3.\n\n3. <Ficaria verna|Huds.> {Pilewort}.\n\nLife size.]\n\n"
    entries = analysed(GUIDE.replace("Local names:", f"{caption}Local names:")).entries
    assert [entry.taxon for entry in entries] == [entry.taxon for entry in analysed(GUIDE).entries]


def test_the_name_before_an_abbreviation_shows_its_genus(accepted):
    assert accepted("The {larch} (<L. decidua>) is tall.")[1] == "Larix decidua"
    text = "<Sambucus nigra> is common. The {willow} (<S. nigra>) is not, nor {oak} (<S. ebulus>)."
    assert accepted(text)[2::2] == ["Salix nigra", "Sambucus ebulus"]
    assert accepted("<Sambucus nigra> is common. The {willow} (<S. ebulus>) is rare.")[2] is None


def test_the_items_of_a_list_are_not_one_heading(analysed):
    items = "{Tansy}", "{Mugwort}", "{Yarrow} (<Achillea millefolium>)", "{Comfrey}", "{Betony}"
    text = "Dealers buy these:\n\n" + "\n".join(f"  {item}--The Herb." for item in items)
    plants = [entry.taxon.name.split()[0] for entry in analysed(text).entries]
    assert plants[-3:] == ["Achillea", "Symphytum", "Betonica"]


def test_an_entry_goes_on_under_a_heading_that_keeps_to_its_plant(analysed, marked):
    markup = (
        f"1. {{Hemp}}.\n\n{{Hemp}} (<Cannabis sativa|L.>) is tall. {PROSE}\n\n\n"
        f"CHAPTER II.\n\nThe {{hemp}} is pulled by hand. {PROSE} The {{hemp}} is steeped.\n\n\n"
        f"CHAPTER III.\n\nThe barn must be dry. {PROSE}"
    )
    (entry,) = analysed(markup).entries
    assert marked(markup)[0][: entry.end].endswith("is steeped.")


def test_a_heading_that_names_a_genus_and_one_of_its_species_is_on_the_species(analysed):
    (entry,) = analysed(f"{{BLACKTHORN}}. <Prunus>.\n\n{PROSE}\n\n{PROSE}").entries
    assert entry.taxon.name == "Prunus spinosa"


def test_a_cross_reference_is_no_entry(analysed):
    headings = "{BETONY}.", "{BLUEBOTTLE}, see {Cornflower}.", "{BORAGE}.", "{BURDOCK}."
    text = "\n\n\n".join(h if "see" in h else f"{h}\n\n{PROSE} {PROSE}" for h in headings)
    assert [entry.taxon.name.split()[0] for entry in analysed(text).entries] == [
        *("Betonica", "Borago", "Arctium")
    ]


def test_before_linnaeus_a_binomial_is_less_sure_to_be_todays(analysed):
    text = "It is called <Viola montana> by some."
    old, new = (analysed(text, date=date).mentions[0].link for date in ("1620", "1880"))
    assert old.score < new.score


def test_a_word_leans_to_the_plant_that_its_chapter_speaks_of(analysed):
    def chance_of_black_mustard(other):
        text = f"The {{{other}}} is sown in spring. {PROSE}\n\n" * 4 + "Then the {mustard} is cut."
        link = analysed(text).mentions[-1].link
        return link.score * (link.accepted_name == "Mutarda nigra")

    assert chance_of_black_mustard("black mustard") > chance_of_black_mustard("white mustard") == 0


def test_an_old_name_that_ncbi_keeps_apart_is_todays_species(accepted):
    assert accepted("<Cardamine laciniata> flowers early.") == ["Cardamine concatenata"]
