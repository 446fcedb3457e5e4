import zipfile

import pytest

from kgbot.extract.places.dumps import add_dump
from kgbot.pipeline import Settings, load_pipeline
from kgbot.records import Document

# Ids from 90,000,000 on are invented; the positions are rounded from common knowledge.
FEATURES = [
    ("Matterhorn", "Cervin,Mont Cervin,Monte Cervino", 45.98, 7.66, "T", "MT", 4478),
    ("Gornergrat", "", 45.98, 7.78, "T", "RDGE", 3135),
    ("Gornergletscher", "", 45.97, 7.80, "H", "GLCR", ""),
    ("Riffelhorn", "", 45.98, 7.76, "T", "PK", 2928),
    ("Weisshorn", "", 46.10, 7.72, "T", "MT", 4506),
    ("Weisshorn", "", 46.79, 9.64, "T", "MT", 2653),
    ("Jungfrau", "Yungfrau", 46.54, 7.96, "T", "MT", 4158),
    ("Mönch", "Monch,Moench", 46.56, 8.00, "T", "MT", 4107),
    ("Eiger", "Ejger", 46.58, 8.01, "T", "MT", 3967),
    ("Randa", "", 46.10, 7.78, "P", "PPL", 1406),
    ("Hotel Matterhorn", "Matterhorn", 47.37, 8.54, "S", "HTL", ""),
]


@pytest.fixture(scope="session")
def rows():
    return [
        f"{90_000_000 + number}\t{name}\t\t{others}\t{north}\t{east}\t{group}\t{code}\tCH"
        f"\t\tVS\t\t\t\t0\t{height}\t0\tEurope/Zurich\t2026-01-01\n"
        for number, (name, others, north, east, group, code, height) in enumerate(FEATURES)
    ]


@pytest.fixture(scope="session")
def dump(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("dump") / "CH.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("readme.txt", "The columns are these.")
        archive.writestr("CH.txt", "".join(rows))
    return path


@pytest.fixture(scope="session")
def analyse(tmp_path_factory, dump):
    """The real pipeline with both stages; with `alps`, the small dump is added."""
    workspace = tmp_path_factory.mktemp("workspace")
    add_dump(dump, workspace)

    def run(text, alps=False):
        settings = Settings(workspace=workspace if alps else None, stages=("people", "places"))
        return load_pipeline(settings).analyse(Document("text", text))

    return run
