import pytest


@pytest.fixture
def shelf(tmp_path):
    """A small collection, in which each text has a plant of its own."""
    folder = tmp_path / "shelf"
    folder.mkdir()
    texts = {
        "daisy.txt": "On the lawn grows Bellis perennis L., and beside it Salvia pratensis.",
        "yarrow.txt": "The yarrow (Achillea millefolium) grows with Salvia pratensis in meadows.",
        "larch.txt": "Die Lärche (Larix decidua) wächst bis zur Waldgrenze.",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture
def kg(tmp_path):
    return tmp_path / "kg"
