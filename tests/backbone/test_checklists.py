import gzip
import json
import shutil
import signal
import subprocess
import sys

import pytest

from kgbot.backbone.checklist_entry import Entry
from kgbot.backbone.installed import add_checklist, installed_checklists, remove_checklist
from kgbot.backbone.lookup import open_backbone
from kgbot.errors import InputError, UsageError, WorkspaceError
from kgbot.records import Source

OWN = Source("own", "Own", "CC0-1.0")


def meanings(backbone, name):
    return [(usage.status, usage.taxon.name) for usage in backbone.scientific(name)]


def test_a_checklist_is_the_authority_and_inherits_names_and_ids(add, coldp, workspace, shipped):
    add(coldp)
    backbone = open_backbone(workspace)
    [usage] = backbone.scientific("Bellis perennis")
    daisy = usage.taxon
    assert (usage.status, daisy.name, daisy.source) == ("synonym", "Bellidium perenne", "col")
    assert dict(daisy.ids) == {"col": "A1", "ncbi": "41492", "wikidata": "Q26158"}
    assert backbone.vernacular("Gänseblümchen", "de")[0].taxon == daisy
    assert {"Bellis perennis", "Gänseblümchen"} <= {u.name for u in backbone.names(daisy)}
    assert [taxon.name for taxon in backbone.ancestors(daisy)] == [
        "Bellidium",
        "Asteraceae",
        "Plantae",
    ]
    old = shipped.scientific("Bellis perennis")[0].taxon
    assert backbone.prior(daisy) == shipped.prior(old)
    assert (backbone.taxon(old.key), backbone.successor(old.key)) == (None, daisy)
    assert meanings(backbone, "Quercus robur") == [("accepted", "Quercus robur")]
    assert backbone.sources[0].version == "2031-01-01"


def test_homonyms_misapplied_names_and_other_kingdoms(add, coldp, workspace):
    report = add(coldp)
    backbone = open_backbone(workspace)
    homonyms = [usage.taxon for usage in backbone.scientific("Achillea ficta")]
    assert [taxon.key.rpartition("/")[2] for taxon in homonyms] == ["Primus", "Secundus"]
    assert [backbone.taxon(taxon.key) for taxon in homonyms] == homonyms
    dubious = {usage.taxon.authorship for usage in backbone.scientific("Ptarmica dubia")}
    assert dubious == {"Primus", "L."}
    assert meanings(backbone, "Achillea nobilis") == [
        ("accepted", "Achillea nobilis"),
        ("misapplied", "Achillea millefolium"),
    ]
    assert backbone.scientific("Achillea millefolium nana")[0].name.endswith("var. nana")
    assert backbone.scientific("Fucus fictus")[0].taxon.kingdom == "Chromista"
    for name in ("Oenanthe oenanthe", "Motacilla oenanthe", "Ammonia ficta", "Achillea nuda"):
        assert not backbone.is_scientific(name)
    assert backbone.vernacular("civanperçemi", "tr")[0].taxon.name == "Achillea millefolium"
    assert not backbone.vernacular("Steinschmätzer", "de")
    assert report.rows == 23 + 3


def test_the_newest_checklist_wins_until_it_is_removed(add, coldp, workspace, tmp_path, shipped):
    add(coldp)
    with_catalogue = open_backbone(workspace).fingerprint
    flora = tmp_path / "flora.csv"
    flora.write_text(
        "scientificName;taxonomicStatus;acceptedNameUsage\n"
        "Bellis perennis L.;accepted;\nBellidium perenne;synonym;Bellis perennis L.\n"
    )
    add(flora)
    backbone = open_backbone(workspace)
    assert meanings(backbone, "Bellidium perenne") == [("synonym", "Bellis perennis")]
    daisy = backbone.scientific("Bellis perennis")[0].taxon
    assert (daisy.source, daisy.parent) == ("flora", "Plantae/genus/Bellis")
    remove_checklist(workspace, "flora")
    assert open_backbone(workspace).fingerprint == with_catalogue
    remove_checklist(workspace, "col")
    assert open_backbone(workspace).fingerprint == shipped.fingerprint
    with pytest.raises(UsageError, match="no checklist 'col'"):
        remove_checklist(workspace, "col")


def test_a_stream_lends_ids_and_names_without_changing_a_taxon(workspace):
    entries = [
        Entry("Rosmarinus officinalis", "identifier", ids=(("gbif", "7"),)),
        Entry("Salvia rosmarinus", "identifier", ids=(("ipni", "8"),)),
        Entry("Meertau", "vernacular", language="de", target="Rosmarinus officinalis"),
    ]
    add_checklist(workspace, OWN, iter(entries))
    rosemary = open_backbone(workspace).vernacular("Meertaus", "de")[0].taxon
    assert (rosemary.name, rosemary.source) == ("Salvia rosmarinus", "inaturalist")
    assert dict(rosemary.ids)["ipni"] == "8"


def test_a_stored_name_outlives_an_author_that_the_tables_gain(workspace):
    cited = {"target": "Keniochloa hedbergii", "target_authorship": "Nemo"}
    add_checklist(workspace, OWN, [Entry("Berggras", "vernacular", language="de", **cited)])
    backbone = open_backbone(workspace)
    [listed] = backbone.scientific("Keniochloa hedbergii")
    assert listed.authorship == "Melderis"
    assert backbone.vernacular("Berggras", "de")[0].taxon == listed.taxon


def test_an_import_that_fails_changes_nothing(add, coldp, workspace):
    add(coldp)
    before = sorted(workspace.rglob("*")), open_backbone(workspace).fingerprint

    def entries():
        yield Entry("Meertau", "vernacular", language="de", target="Salvia")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        add_checklist(workspace, Source("col", "Other", "CC0-1.0"), entries())
    assert (sorted(workspace.rglob("*")), open_backbone(workspace).fingerprint) == before


KILLED_IMPORT = """
import os, pathlib, signal, sys
from kgbot.backbone.installed import add_checklist
from kgbot.records import Source
add_checklist(
    pathlib.Path(sys.argv[1]),
    Source("col", "Other", "CC0-1.0"),
    (os.kill(os.getpid(), signal.SIGKILL) for _ in "a"),
)
"""


def test_a_killed_import_changes_nothing_and_is_tidied_later(add, coldp, workspace):
    add(coldp)
    before = open_backbone(workspace).fingerprint
    killed = subprocess.run([sys.executable, "-c", KILLED_IMPORT, workspace])
    assert killed.returncode == -signal.SIGKILL
    assert open_backbone(workspace).fingerprint == before
    add(coldp, name="col")
    assert len(list(workspace.glob("checklists/checklist-*"))) == 1


def test_a_table_of_other_keys_is_compiled_again(add, coldp, workspace, tmp_path):
    add(coldp)
    before = open_backbone(workspace).fingerprint
    copy = shutil.copytree(workspace, tmp_path / "copy")
    (installed_checklists(copy)[0].folder / "names.table").write_bytes(b"kgbot names 0.0")
    assert open_backbone(copy).fingerprint == before


def test_the_first_format_opens(workspace):
    """Written out by hand, so that a change of the stored form cannot pass unnoticed."""
    folder = workspace / "checklists" / "checklist-a"
    folder.mkdir(parents=True)
    source = {"key": "own", "title": "Own", "licence": "CC0-1.0"}
    manifest = {"source": source, "taxonomy": True, "folder": "checklist-a", "counts": {}}
    listing = folder.parent / "checklists.json"
    listing.write_text(json.dumps({"format": 1, "checklists": [manifest]}))
    lines = (
        '{"name":"Bellis ficta","status":"accepted","rank":"species","kingdom":"Plantae",'
        '"authorship":"Nemo","target":"Bellis","target_rank":"genus","ids":[["col","X"]]}\n'
        '{"name":"Trugblume","status":"vernacular","language":"de","target":"Bellis ficta"}\n'
    )
    (folder / "entries.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    taxon = open_backbone(workspace).vernacular("Trugblumen", "de")[0].taxon
    assert (taxon.parent, taxon.ids) == ("Plantae/genus/Bellis", (("col", "X"),))
    listing.write_text('{"format": 2}')
    with pytest.raises(WorkspaceError, match="newer version"):
        open_backbone(workspace)


@pytest.mark.parametrize(
    ("name", "tables", "accepted", "sample"),
    [
        ("coldp-spec", 32, 21, ("Leontodon saxatilis", "Leontodon taraxacoides")),
        ("coldp-cycads", 785, 404, ("Aulacophyllum lindenii", "Zamia lindenii")),
        ("col-dwca-mini", 79 + 19, 23, None),
        (
            "vascan-dwca",
            33_304 + 32_687,
            10_705,
            ("Aster novae-angliae", "Symphyotrichum novae-angliae"),
        ),
        ("wcvp-extract", 5155, 1581, ("Poa x nannfeldtii", "Poa × nannfeldtii")),
        ("wfo-sample", 100, 30, None),
    ],
)
def test_real_checklists(add, data, workspace, name, tables, accepted, sample):
    report = add(data / "checklists" / name)
    assert report.rows == tables
    # A better grammar of names may take a few more of VASCAN's hybrid formulas.
    assert accepted <= report.taken["accepted names"] <= accepted * 1.005
    if sample:
        usage = open_backbone(workspace).scientific(sample[0])[0]
        assert usage.taxon.name == sample[1]
        assert usage.source == installed_checklists(workspace)[0].manifest.source.key
        assert open_backbone(workspace).ancestors(usage.taxon)[-1].name == "Plantae"


def test_a_checklist_without_plants_is_refused(add, data, workspace):
    with pytest.raises(InputError, match="holds no plants"):
        add(data / "checklists" / "col-nameusage-sample")
    assert not workspace.exists()


def test_an_import_of_mostly_malformed_rows_fails(cli, tmp_path, workspace):
    flora = tmp_path / "flora.tsv"
    flora.write_text(
        "taxonID\tscientificName\ttaxonRank\ttaxonomicStatus\tacceptedNameUsageID\tkingdom\n"
        "1\tCarex\tgenus\taccepted\t\tPlantae\n2\t<<Carex_ficta>>\tspecies\taccepted\t\tPlantae\n"
        "3\tCarex vana\tspecies\tsynonym\t2\tPlantae\n"
    )
    run = cli("backbone", "add", flora, "-w", workspace)
    assert run.returncode
    assert "flora.tsv: most of its names are malformed" in run.stderr
    assert not workspace.exists()


def test_a_title_that_only_begins_like_the_catalogue_s_is_another(add, coldp, workspace):
    (coldp / "metadata.yaml").write_text("title: Catalogue of Life China\n")
    add(coldp)
    taxon = open_backbone(workspace).scientific("Fucus fictus")[0].taxon
    assert (taxon.source, taxon.ids) == ("release", ())


def test_wcvp_as_kew_zips_it(add, tmp_path, workspace):
    folder = tmp_path / "kew"
    folder.mkdir()
    (folder / "wcvp_distribution.csv").write_text("plant_name_id|area\n1|Here\n")
    (folder / "wcvp_names.csv").write_text(
        "plant_name_id|taxon_rank|taxon_status|family|taxon_name|taxon_authors|"
        'accepted_plant_name_id|remark\n1|Species|Accepted|Poaceae|Fictopoa alta|Nemo|1|"sic\n'
        "2|Species|Illegitimate|Poaceae|Poa fictiva|Nemo|1|\n"
        "3|Species|Unplaced|Poaceae|Poa vaga|||\n"
    )
    report = add(tmp_path / shutil.make_archive(folder, "zip", folder))
    backbone = open_backbone(workspace)
    taxon = backbone.scientific("Poa fictiva")[0].taxon
    assert [ancestor.name for ancestor in backbone.ancestors(taxon)][:2] == ["Fictopoa", "Poaceae"]
    assert report.reasons() == ["1 with the status 'unplaced' (Poa vaga)"]
