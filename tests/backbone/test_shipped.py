from collections import Counter
from itertools import islice

import pytest

import kgbot
from kgbot.backbone.compiling import compile_table
from kgbot.backbone.gazetteers import labelled
from kgbot.backbone.precedence import load_precedence, shipped_table, shipped_table_path
from kgbot.backbone.roles import Role
from kgbot.names.authors import same_author
from kgbot.names.scientific import scientific_key
from kgbot.names.vernacular import vernacular_key


def taxon(backbone, name):
    [meant] = {usage.taxon for usage in backbone.scientific(name)}
    return meant


def test_a_species_has_its_lineage_author_and_ids(shipped):
    daisy = taxon(shipped, "Bellis perennis")
    assert (daisy.key, daisy.authorship) == ("Plantae/species/Bellis_perennis", "L.")
    assert dict(daisy.ids) == {"ncbi": "41492", "wikidata": "Q26158"}
    lineage = [ancestor.name for ancestor in shipped.ancestors(daisy)]
    assert lineage[:3] == ["Bellis", "Asteraceae", "Asterales"]
    assert lineage[-1] == "Plantae"
    assert shipped.taxon(daisy.key) == daisy
    assert shipped.taxon("Plantae/genus/Bellis_perennis") is None
    assert shipped.prior(daisy) > shipped.prior(taxon(shipped, "Bellis annua")) > 0


@pytest.mark.parametrize(
    ("name", "accepted"),
    [
        ("Mentha x piperita", "Mentha × piperita"),
        ("Fatshedera lizei", "× Fatshedera lizei"),
        ("Beta vulgaris ssp. maritima", "Beta vulgaris subsp. maritima"),
        ("Rosmarinus officinalis", "Salvia rosmarinus"),
        ("Quercus pedunculata", "Quercus robur"),
        ("Compositae", "Asteraceae"),
        ("Fucus vesiculosus", "Fucus vesiculosus"),
        ("Saccharomyces cerevisiae", "Saccharomyces cerevisiae"),
    ],
)
def test_names_lead_to_the_accepted_one(shipped, name, accepted):
    assert taxon(shipped, name).name == accepted


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Anemone nemorosa", "Anemonoides nemorosa"),
        ("Prunus dulcis", "Prunus amygdalus"),
        ("Lens culinaris", "Vicia lens"),
        ("Senecio jacobaea", "Jacobaea vulgaris"),
    ],
)
def test_one_plant_is_one_taxon_with_an_ncbi_id(shipped, one, other):
    assert taxon(shipped, one) == taxon(shipped, other)
    assert "ncbi" in dict(taxon(shipped, one).ids)


@pytest.mark.parametrize(
    "name", ["Nesogordonia tricarpellata", "Aconitum soyaense", "Callisia graminea"]
)
def test_a_shared_epithet_alone_joins_no_two_plants(shipped, name):
    assert taxon(shipped, name).name == name


def test_an_inferred_synonym_is_credited_to_kgbot(shipped):
    assert {usage.source for usage in shipped.scientific("Prosopis ferox")} == {"inferred"}
    assert kgbot.link("Prosopis ferox").reasons == (
        "kgbot infers that Prosopis ferox is Strombocarpa ferox; no checklist says so.",
    )
    assert "GenomeInfoDbData" in kgbot.link("Agaricus brunnescens").reasons[0]


def test_authors_and_old_genera_are_listed(shipped):
    assert taxon(shipped, "Croton elliottii").authorship == "Chapm."
    [old] = shipped.scientific("Anemonella")
    assert (old.taxon.name, old.status) == ("Thalictrum", "synonym")
    assert shipped.scientific("Floribunda") == ()
    assert shipped.vernacular("fenouil tortu", "fr")[0].taxon.name == "Seseli tortuosum"


def test_a_packager_s_licence_is_not_that_of_the_names(shipped):
    licences = {source.licence for source in shipped.sources if "iNaturalist" in source.title}
    assert licences == {"not stated"}


@pytest.mark.parametrize("name", ["Canis lupus", "Escherichia coli", "Plasmodium falciparum"])
def test_other_organisms_are_known_only_as_foreign(shipped, name):
    assert shipped.scientific(name) == ()
    assert shipped.foreign(name.split()[0])


def test_a_genus_can_be_foreign_and_a_plant(shipped):
    assert shipped.foreign("Oenanthe")
    assert taxon(shipped, "Oenanthe").kingdom == "Plantae"
    assert not shipped.foreign("Quercus")


@pytest.mark.parametrize(
    ("name", "language", "accepted"),
    [
        ("Gelben Enzians", "de", "Gentiana lutea"),
        ("English oaks", "en", "Quercus robur"),
        ("chênes rouvres", "fr", "Quercus petraea"),
        ("abete bianco", "it", "Abies alba"),
    ],
)
def test_vernacular_names_work_both_ways(shipped, name, language, accepted):
    usage = shipped.vernacular(name, language)[0]
    assert usage.taxon.name == accepted
    assert usage in shipped.names(usage.taxon)
    assert usage.source in {source.key for source in shipped.sources}


def test_word_roles(shipped):
    words = ["Quercus", "robur", "Fagaceae", "Gelben", "Eichen", "Fantasie-Eiche", "gestern"]
    roles = shipped.words_roles(words, "de")
    expected = Role.GENUS, Role.EPITHET, Role.FAMILY, Role.FIRST_WORD, Role.VERNACULAR
    assert all(found & role for found, role in zip(roles, expected, strict=False))
    assert roles[5] == Role.COMPOUND
    assert not roles[6] & Role.VERNACULAR
    assert roles == [shipped.word_roles(word, "de") for word in words]
    assert shipped.starts_vernacular(["lily", "of", "the"], "en")
    assert not shipped.starts_vernacular(["of", "the"], "en")


@pytest.mark.parametrize("text", ["", " ", "×", "x", "\0", "a\ud800b", "/", "a/b/c/d", "é" * 5000])
def test_odd_text_is_no_name(shipped, text):
    assert not shipped.scientific(text) + shipped.vernacular(text, "de")
    assert not shipped.word_roles(text, "de") & Role.GENUS
    assert shipped.taxon(text) is None
    assert len(shipped.complete(text, 1)) <= 1


def test_genera_epithets_and_completion(shipped):
    assert "lycopersicon" in shipped.genera()
    assert "perennis" in shipped.epithets("Bellis")
    assert "rosmarinus" in shipped.genera_with("officinalis")
    assert shipped.complete("Quercus rob", 3)[0].name == "Quercus robur"
    assert shipped.complete("Gänsebl", 3)[0].name == "Gänseblümchen"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Mill.", "Miller", True),
        ("L.", "Linné", True),
        ("(L.) DC.", "de Candolle", True),
        ("HBK.", "Kunth", True),
        ("Mchx.", "(Aiton) Michx.", True),
        ("L.", "Lam.", False),
        ("Mill.", "(Aiton) Michx.", False),
        ("Pers. non Fr.", "Fr.", False),
    ],
)
def test_same_author(one, other, same):
    assert same_author(one, other) == same_author(other, one) == same


def test_the_tables_are_as_large_as_promised():
    counts = sum((Counter(t.header.counts) for t in load_precedence(None).taxonomic), Counter())
    least = {"accepted": 400_000, "synonym": 45_000, "en": 75_000, "de": 9_000, "fr": 1_000}
    assert all(counts[kind] >= number for kind, number in least.items()), counts


def test_the_tables_were_compiled_with_todays_keys():
    for table in load_precedence(None).taxonomic:
        for language in (None, *table.languages):
            name = f"vernacular {language}" if language else "scientific"
            index = table.index(name)
            for key in islice(index.keys.iterkeys(), 6000) if index else ():
                spelt = table.entries(name, key)[0].name
                assert key == (
                    vernacular_key(spelt, language) if language else scientific_key(spelt)
                )


@pytest.mark.parametrize("source", labelled.TEXT_FILES)
def test_text_tables_are_compiled(source, tmp_path):
    """If this fails, run `python -m kgbot.backbone.gazetteers`."""
    sources = shipped_table(source).header.sources
    entries, packed = labelled.read_entries(source, []), labelled.PACKED.get(source, ())
    compile_table(entries, sources, tmp_path / "table", (), True, packed)
    assert (tmp_path / "table").read_bytes() == shipped_table_path(source).read_bytes()
