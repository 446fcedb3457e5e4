import csv
import re
import zipfile
from string import capwords

import pytest
import yaml
from coldp import COLDP
from dwca.read import DwCAReader
from msgspec.structs import replace

import kgbot
from kgbot.backbone.lookup import open_backbone
from kgbot.publish.archives import Contribution, write_coldp, write_dwca
from kgbot.publish.names.attestations import Attestation
from kgbot.publish.names.forms import with_proper_capitals
from kgbot.publish.names.languages import three_letter_code, wikidata_code
from kgbot.publish.names.proposals import gather
from kgbot.publish.names.vetting import Vetting
from kgbot.records import FolkName, Link, Mention, Span
from kgbot.workspace.curation import vouches_for
from kgbot.workspace.workspace import Workspace

NEW = {"Tausendblattkraut", "Zauberglöckchenkraut"}
PAIRED = {"Gänseblümchen", "Spitzwegerich", *NEW}


@pytest.fixture(scope="module")
def judge():
    backbone = open_backbone()

    def run(before, name, scientific, language="de", basis="paired"):
        taxon = backbone.scientific(scientific)[0].taxon
        link, span = Link(taxon, "exact", 1.0), Span(0, 1)
        mention = Mention(0, 1, name, name, f"{language}_species", 0.99, language, span, link=link)
        partner = Mention(0, 1, scientific, scientific, "lat_species", 1, language, span, link=link)
        use = Attestation(mention, taxon, basis, partner, None, None, "", before)
        return Vetting(backbone).judge(use)

    return run


@pytest.mark.parametrize(
    ("before", "written", "scientific", "form"),
    [
        ("des", "Korianders", "Coriandrum sativum", "Koriander"),
        ("der", "Wassernüsse", "Trapa natans", "Wassernuss"),
        ("des", "Zitwerbeifußes", "Artemisia cina", "Zitwerbeifuß"),
        ("die", "Elfenpalmen", "Roystonea regia", "Elfenpalme"),
        ("der", "Himmlische Elfenbaum", "Ailanthus altissima", "Himmlischer Elfenbaum"),
        ("der", "japanischen Mispel", "Eriobotrya japonica", "Japanische Mispel"),
        ("den", "Birkengewächsen", "Betulaceae", "Birkengewächse"),
        ("", "Doldengewächse", "Umbelliferae", "Doldengewächse"),
        ("", "Froschbißgewächse", "Hydrocharitaceae", "Froschbissgewächse"),
        ("die", "Herbſtzeitloſe", "Colchicum autumnale", "Herbstzeitlose"),
    ],
)
def test_a_name_is_proposed_in_its_base_form(judge, before, written, scientific, form):
    assert judge(before, written, scientific)[:2] == (form, None)


@pytest.mark.parametrize(
    ("before", "written", "scientific", "doubt"),
    [
        ("", "Zitter-P.", "Populus tremula", "abbreviated"),
        ("", "Zit1erpappel", "Populus tremula", "damaged"),
        ("", "Huflattig", "Tussilago farfara", "spelling"),
        ("", "Tannen", "Abies religiosa", "wider group"),
        ("", "Aleppokiefer", "Pinus pinaster", "another taxon"),
        ("", "Ahorngewächse", "Aceraceae", "synonym"),
        ("die", "Elfenrinde", "Cinchona officinalis", "part or product"),
        ("äthiopische", "Elfenpalme", "Borassus aethiopum", "only the end"),
        ("der", "Bunten Elfendistel", "Scolymus maculatus", "base form"),
        ("die", "Elfenkräuter", "Achillea millefolium", "base form"),
        ("die", "Forsythia", "Forsythia", "scientific"),
    ],
)
def test_a_doubtful_name_is_held_back(judge, before, written, scientific, doubt):
    assert doubt in judge(before, written, scientific).doubt


def test_english_names(judge):
    assert judge("the", "Daisies", "Bellis perennis", "en").form == "daisy"
    assert judge("", "ELFIN YARROWS", "Achillea millefolium", "en")[:2] == ("elfin yarrow", None)


@pytest.mark.parametrize(
    "name",
    [
        "English oak",
        "common yarrow",
        "sweet William",
        "St. John's-wort",
        "star of Bethlehem",
        "male fern",
        "Queen Anne's lace",
    ],
)
@pytest.mark.parametrize("case", [capwords, lambda name: name[0].upper() + name[1:], str])
def test_in_english_only_proper_nouns_have_capitals(name, case):
    assert with_proper_capitals(case(name), open_backbone()) == name


@pytest.mark.parametrize(
    ("code", "wikidata", "coldp"),
    [
        *(("swe", "sv", "swe"), ("sv", "sv", "swe"), ("cze", "cs", "ces"), ("no", "no", "nor")),
        *(("tl", "tl", "tgl"), ("tgl", "tl", "tgl"), ("grc", "grc", "grc"), ("tpw", None, "tpw")),
    ],
)
def test_each_service_gets_its_own_language_codes(code, wikidata, coldp):
    assert (wikidata_code(code), three_letter_code(code)) == (wikidata, coldp)


def test_a_curator_settles_meaning_but_not_form(judge):
    assert judge("", "Tannen", "Abies religiosa", basis="curated")[:2] == ("Tanne", None)
    assert judge("", "Zitter-P.", "Populus tremula", basis="curated").doubt


def names(folder, **choices):
    return {proposal.name.replace("z-W", "zw") for proposal in gather(folder, **choices).fit}


def test_decisions_add_and_remove_names(herb_book):
    assert names(herb_book) == PAIRED
    assert names(herb_book, unpaired=True) == {*PAIRED, "Rotbuche"}
    workspace = Workspace.open(herb_book)
    document = workspace.document("herbs.txt")
    mentions = {mention.name: mention for mention in workspace.analysis("herbs.txt").mentions}
    workspace.decisions.confirm(document, mentions["Rotbuche"], "A. Curator")
    workspace.decisions.reject(document, mentions["Tausendblattkraut"], "A. Curator")
    workspace.decisions.withhold_name("Zauberglöckchenkraut", "A. Curator")
    assert names(herb_book) == {*PAIRED, "Rotbuche"} - NEW
    assert names(herb_book, curated_only=True) == {"Rotbuche"}
    assert names(herb_book, taxa=["Asteraceae"]) == {"Gänseblümchen"}
    workspace.decisions.withhold_document("herbs.txt", "A. Curator")
    assert gather(herb_book)[:2] == ([], [])


@pytest.fixture
def archive(herb_book, tmp_path, cli):
    def write(kind):
        options = "--creator", "A & B <Library>", "--title", "Kr\udce4uter \uffff"
        done = cli("enrich", kind, "-w", herb_book, *options, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return tmp_path / f"{kind}.zip"

    return write


def assert_kgbot_reads(path, herb_book, cli):
    assert cli("backbone", "add", path, "-w", herb_book).returncode == 0
    link = kgbot.link("Zauberglöckchenkraut", "de", workspace=herb_book)
    assert link.taxon.key == kgbot.link("Atropa belladonna").taxon.key


@pytest.mark.filterwarnings("ignore")
def test_coldp(archive, herb_book, tmp_path, cli):
    zipfile.ZipFile(path := archive("coldp")).extractall(tmp_path / "package")
    package = COLDP("package", str(tmp_path))
    assert "Achillea millefolium" in set(package.names["scientificName"])
    rows = package.initialise_dataframe(str(tmp_path / "package"), "vernacularname", [])
    assert set(rows["name"]) == NEW
    assert set(rows["language"]) == {"deu"}
    assert set(rows["taxonID"]) <= set(package.taxa["ID"])
    assert set(package.taxa["parentID"]) - {""} <= set(package.taxa["ID"])
    assert package.get_reference(rows["referenceID"][0])["doi"] == "10.1234/kraut"
    assert yaml.safe_load((tmp_path / "package/metadata.yaml").read_text())["license"] == "cc by"
    assert_kgbot_reads(path, herb_book, cli)


def test_darwin_core(archive, herb_book, tmp_path, cli):
    terms = "http://rs.tdwg.org/dwc/terms/"
    with DwCAReader(str(path := archive("dwca"))) as reader:
        rows = [
            (r, e) for r in reader for e in r.extensions if e.rowtype.endswith("VernacularName")
        ]
        found = {e.data[f"{terms}vernacularName"]: (r, e) for r, e in rows}
        assert reader.metadata.findtext(".//organizationName") == "A & B <Library>"
    assert set(found) == NEW
    taxon, name = found["Tausendblattkraut"]
    assert taxon.data[f"{terms}scientificName"].startswith("Achillea millefolium")
    assert name.data["http://purl.org/dc/terms/source"].startswith("A. Muster (1911). =Kräuter")
    assert_kgbot_reads(path, herb_book, cli)


@pytest.fixture
def with_kew_ids(herb_book_built):
    """One name, of a taxon with the ids that WCVP gives, and no creator."""
    proposals, ids = gather(herb_book_built), (("powo", "123-1"), ("ipni", "123-1"), ("ncbi", "7"))
    first = proposals.fit[0]
    proposal = first._replace(taxon=replace(first.taxon, ids=ids))
    return Contribution([proposal], proposals.backbone, "Names", None, "CC0", True)


def test_coldp_has_what_its_schema_requires_and_whole_powo_ids(with_kew_ids, tmp_path):
    """The rules are those of ColDP's metadata.json."""
    write_coldp(with_kew_ids, tmp_path / "a.zip")
    package = zipfile.Path(tmp_path / "a.zip")
    metadata = yaml.safe_load((package / "metadata.yaml").read_text("utf-8"))
    assert all(isinstance(metadata[key], str) for key in ("title", "issued", "license"))
    assert re.fullmatch(r"[12]\d{3}-\d\d-\d\d", metadata["issued"])
    [creator] = metadata["creator"]
    assert creator.keys() & {"family", "organisation", "email"}
    *_, species = csv.DictReader((package / "NameUsage.csv").read_text("utf-8").splitlines())
    assert species["alternativeID"] == "powo:urn:lsid:ipni.org:names:123-1,ipni:123-1,ncbi:7"


def test_darwin_core_carries_outside_ids(with_kew_ids, tmp_path):
    write_dwca(with_kew_ids, tmp_path / "a.zip")
    with DwCAReader(str(tmp_path / "a.zip")) as reader:
        *_, species = reader
        kind = "http://rs.gbif.org/terms/1.0/Identifier"
        rows = [row.data for row in species.extensions if row.rowtype == kind]
    name_id = species.data["http://rs.tdwg.org/dwc/terms/scientificNameID"]
    assert name_id == "urn:lsid:ipni.org:names:123-1"
    assert [row["http://purl.org/dc/terms/identifier"] for row in rows] == [
        "https://powo.science.kew.org/taxon/urn:lsid:ipni.org:names:123-1",
        "https://www.ipni.org/n/123-1",
        "http://purl.obolibrary.org/obo/NCBITaxon_7",
    ]


def test_a_withheld_name_is_not_cited_in_a_title(herb_book):
    Workspace.open(herb_book).decisions.withhold_name("Wurzeln", "A. Curator")
    titles = {use.document.title for found in gather(herb_book).fit for use in found.evidence}
    assert titles == {"=Kräuter & <███████>"}


def test_an_archive_does_not_replace_a_book(herb_book_built, cli):
    book = herb_book_built.parent / "herbs.txt"
    done = cli("enrich", "dwca", "-w", herb_book_built, "-o", book)
    assert (done.returncode, book.read_bytes()[:4]) == (2, b"Das ")


@pytest.mark.parametrize(
    ("name", "foreign", "region", "doubt"),
    [
        ("stinking clove", None, "Devon", None),
        ("bawang", "tl", None, None),
        ("bawang", "und", None, "a foreign name of unknown language"),
        ("thum", "ar", "Arabs", "a transcription from another script"),
        ("stinking clove", None, "Germans", "a translation of another people's name"),
        ("real garlic", None, None, "a description"),
    ],
)
def test_a_folk_name_needs_no_partner_but_its_own_language(name, foreign, region, doubt):
    backbone, span = open_backbone(), Span(0, 1)
    taxon = backbone.scientific("Allium sativum")[0].taxon
    link = Link(taxon, "context", 0.95)
    mention = Mention(0, 1, name, name, "en_species", 0.99, "en", span, link=link, foreign=foreign)
    record = FolkName(0, 1, span, region)
    use = Attestation(mention, taxon, "given", None, None, None, "", "", record)
    assert Vetting(backbone).judge(use).doubt == doubt


@pytest.mark.parametrize(
    ("match", "vouches"), [("synonym", True), ("context", False), ("pair", False)]
)
def test_a_scientific_name_that_is_linked_by_its_surroundings_vouches_for_none(match, vouches):
    link, span = Link(open_backbone().scientific("Allium sativum")[0].taxon, match, 0.9), Span(0, 1)
    name, partner = (
        Mention(0, 1, "", "", label, 1, "en", span, link=link)
        for label in ("en_species", "lat_species")
    )
    assert vouches_for(partner, name) == vouches
