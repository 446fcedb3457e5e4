import pytest

from kgbot.backbone.checklists import read_file, store
from kgbot.backbone.lookup import open_backbone

USAGES = """\
col:ID|col:parentID|col:status|col:scientificName|col:authorship|col:rank
S1|A1|synonym|Bellis perennis|L.|species
A1|G1|accepted|Bellidium perenne|(L.) Nemo|species
G1|F1|accepted|Bellidium|Nemo|genus
F1|P|accepted|Asteraceae||family
P||accepted|Plantae||kingdom
G2|F1|accepted|Achillea|L.|genus
A2|G2|provisionally accepted|Achillea millefolium|L.|species
A3|G2|accepted|Achillea ficta|Primus|species
A4|G2|accepted|Achillea ficta|Secundus|species
A5|A2|accepted|Achillea millefolium nana||variety
M1|A2|misapplied|Achillea nobilis|auct. non L.|species
S2|A3|ambiguous synonym|Ptarmica dubia||species
S3|A2|ambiguous synonym|Ptarmica dubia||species
B1||bare name|Achillea nuda||species
N||accepted|Animalia||kingdom
G3|N|accepted|Oenanthe|Vieillot|genus
A6|G3|accepted|Oenanthe oenanthe|(Linnaeus, 1758)|species
S4|A6|synonym|Motacilla oenanthe|Linnaeus, 1758|species
C||accepted|Chromista||kingdom
O|C|accepted|Ochrophyta||phylum
A7|O|accepted|Fucus fictus||species
R|C|accepted|Foraminifera||phylum
A8|R|accepted|Ammonia ficta||species
"""


@pytest.fixture(scope="session")
def shipped():
    return open_backbone()


@pytest.fixture
def coldp(tmp_path):
    """An invented release, which renames the daisy."""
    folder = tmp_path / "release"
    folder.mkdir()
    (folder / "NameUsage.tsv").write_text(USAGES.replace("|", "\t"), encoding="utf-8")
    (folder / "VernacularName.tsv").write_text(
        "taxonID\tname\tlanguage\nA2\tTausendblattkraut\tdeu\nA2\tcivanperçemi\ttur\n"
        "A6\tSteinschmätzer\tdeu\n",
        encoding="utf-8",
    )
    (folder / "metadata.yaml").write_text("title: Catalogue of Life\nversion: 2031-01-01\n")
    return folder


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "kg"


@pytest.fixture
def add(workspace):
    """Add a file to the workspace, and give the report."""

    def add_file(path, **options):
        imported = read_file(path, workspace, lambda *step: None, **options)
        store(imported, workspace)
        return imported.report

    return add_file
