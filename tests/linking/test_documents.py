"""Names settled by their document."""

FAR = " And so on." * 400


def test_abbreviation_takes_the_nearest_genus_that_has_the_species(accepted):
    text = "We saw <Salix caprea> and <Sinapis arvensis>, then <S. alba> and <S. cinerea>."
    assert accepted(text)[2:] == ["Sinapis alba", "Salix cinerea"]


def test_abbreviation_needs_an_antecedent(accepted):
    assert accepted("First <S. alba>, then <Salix>.")[0] is None


def test_abbreviation_finds_its_full_name_anywhere(accepted):
    text = f"On <Arabidopsis thaliana>.{FAR} With <Allium cepa> and <A. thaliana>."
    assert accepted(text)[-1] == "Arabidopsis thaliana"


def test_a_heading_shuts_out_earlier_genera(accepted):
    text = "1. <POPULUS>.\n\n1. <P. alba>.\n\n2. <PETALOSTEMON>.\n\n1. <P. tremula>."
    assert accepted(text)[1::2] == ["Populus alba", None]


def test_a_pair_defines_an_unknown_name_for_the_whole_document(accepted):
    text = f"Das {{Schellchruut}} (<Chelidonium majus>).{FAR} Des {{Schellchruuts}} Saft."
    assert set(accepted(text, "de")) == {"Chelidonium majus"}


def test_a_pair_narrows_an_everyday_word(accepted):
    text = "The {oak} (<Quercus robur>) is old. This {oak} fell."
    assert accepted(text) == ["Quercus robur"] * 3


def test_other_species_in_the_passage_keep_the_word_at_its_genus(accepted):
    text = "The {oak} (<Quercus robur>) and <Quercus ilex> differ. Every {oak} has acorns."
    assert accepted(text)[-1] == "Quercus"


def test_a_pair_overrules_the_usual_sense(accepted):
    assert accepted("We picked {cowslip} (<Caltha palustris>).")[0] == "Caltha palustris"


def test_a_rust_is_no_equivalent_of_its_host(accepted):
    host = accepted("Rost der {Birne} (<Gymnosporangium sabinae>).", "de")[0]
    assert host != "Gymnosporangium sabinae"


def test_the_host_of_a_rust_keeps_its_link(accepted):
    assert accepted("Rost der {Birne} (<Gymnosporangium sabinae>).", "de")[0] == "Pyrus communis"


def test_hosts_and_examples_are_no_equivalents(accepted):
    assert accepted("It grows on {apple} (<Viscum album>).")[0] in ("Malus domestica", "Malus")
    assert accepted("Some {grasses} (<Poa annua>) grow.")[0] == "Poaceae"
    assert accepted("A {tree} (<Quercus robur>) and a {tree}.")[::2] == [None, None]
    assert accepted("Sow {wheat} or {rye} (<Secale cereale>).")[0].startswith("Triticum")


def test_a_scientific_name_elsewhere_settles_an_ambiguous_word(accepted):
    assert accepted(f"<Tsuga canadensis> grew.{FAR} A {{hemlock}} fell.")[1] == "Tsuga"
    assert accepted("<Conium maculatum> grew. The {hemlock} stank.")[1] == "Conium maculatum"


def test_a_word_with_both_its_senses_near_stays_open(accepted):
    assert accepted("<Conium maculatum> and <Tsuga> are both {hemlock}.")[2] is None


def test_an_abbreviated_german_name_takes_the_species_in_its_line(accepted):
    text = "<Populus>\n\n{Schwarz-P.}, <P. nigra|L.>"
    assert accepted(text, "de")[1:] == ["Populus nigra", "Populus nigra"]


def test_a_stated_synonym_links_an_unknown_name(accepted):
    assert accepted("Of <Fictia nova> (syn. <Bellis perennis>) we know.") == ["Bellis perennis"] * 2


def test_a_long_list_is_linked_throughout(accepted):
    names = accepted("<Quercus robur>, {holm oak} (<Q. ilex>), {tree}, " * 2000)
    assert names == ["Quercus robur", "Quercus ilex", "Quercus ilex", None] * 2000


def test_a_heading_that_the_tagger_missed_still_counts(accepted):
    text = "1. <Cynoglossum>.\n\n2. _Cerínthe_ L.\n\n<C. minor>, <C. officinale>."
    assert accepted(text, "de")[1:] == ["Cerinthe minor", None]


def test_a_classical_name_in_brackets_is_no_genus(accepted):
    assert accepted("Die {Kolbenhirse} (<Milium>) der Römer.", "de")[0] != "Milium"


def test_a_pair_with_an_adjective_leaves_the_plain_word_alone(accepted):
    text = (
        "Die süße {Kartoffel} (<Ipomoea batatas>) ist keine {Kartoffel}. Vgl. <Solanum tuberosum>."
    )
    assert accepted(text, "de")[::2] == ["Ipomoea batatas", "Solanum tuberosum"]


def test_a_word_with_a_commoner_meaning_links_beside_its_partner(accepted):
    text = "We pulled {mercury} (<Mercurialis annua>)."
    assert accepted(text) == ["Mercurialis annua", "Mercurialis annua"]


def test_a_subspecies_does_not_take_over_the_name_of_its_species(accepted):
    text = "Indischer {Hanf} (<Cannabis indica>) wächst hier nicht, aber {Hanf} schon."
    assert accepted(text, "de")[-1] == "Cannabis sativa"


def test_a_sunk_genus_does_not_widen_its_partner(accepted):
    assert accepted("Die {Tomate} (<Lycopersicon>) reift.", "de")[0] == "Solanum lycopersicum"


def test_a_list_of_other_names_ends_where_other_plants_begin(accepted):
    text = "Take {chicory}, commonly called {blueweedling}, {plantain}, {hartsblade}."
    assert accepted(text) == ["Cichorium intybus", "Cichorium intybus", "Plantago", None]


def test_the_name_beside_an_abbreviation_gives_its_genus_in_an_old_spelling_too(accepted):
    text = "We saw <Filipendula ulmaria> and, on the hill, the {beech} (<F. silvatica>)."
    assert accepted(text)[1:] == ["Fagus sylvatica", "Fagus sylvatica"]
