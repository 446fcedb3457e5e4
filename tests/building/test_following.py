"""Decisions follow their text through edits, renames and backups, and no text is lost."""

import random
import shutil
from dataclasses import dataclass, field

import pytest

import kgbot
from benchmarks.workspaces import triples
from kgbot.building import snapshot
from kgbot.building.build import build, remove
from kgbot.building.snapshot import apply_decisions
from kgbot.workspace.workspace import Workspace


def plants(kg):
    return {row.plant: row.mentions for row in kgbot.open(kg).query("commonest-plants")}


def reject(kg, key, name):
    workspace = Workspace.open(kg)
    mention = next(m for m in workspace.analysis(key).mentions if m.name == name)
    return workspace.decisions.reject(workspace.document(key), mention, "Ada")


def test_a_withheld_document_stays_so_after_an_edit_and_a_rename(shelf, kg):
    build(shelf, kg)
    Workspace.open(kg).decisions.withhold_document("shelf/larch.txt", "Ada")
    with (shelf / "larch.txt").open("a") as file:
        file.write("\nMore.")
    build(shelf, kg)
    (shelf / "larch.txt").rename(shelf / "tree.txt")
    (shelf / "larch.txt").write_text("An unrelated page on Poa annua.")
    build(shelf, kg)
    assert ("Larix decidua" in plants(kg), "Poa annua" in plants(kg)) == (False, True)


def test_a_renamed_file_or_folder_is_there_once_and_keeps_its_decisions(shelf, kg):
    build(shelf, kg)
    reject(kg, "shelf/daisy.txt", "Bellis perennis")
    (shelf / "daisy.txt").rename(shelf / "lawn.txt")
    assert build(shelf, kg).contents.documents == 3
    report = build(shelf.rename(shelf.with_name("cupboard")), kg)
    assert (report.added, report.updated, report.contents.documents) == (0, 3, 3)
    assert "Bellis perennis" not in plants(kg)


def test_decisions_stay_with_their_rows(tmp_path, kg):
    table, rows = tmp_path / "rows.csv", ["Poa annua", "Larix decidua", "Arnica montana"]

    def write():
        table.write_text("text\n" + "".join(f"By the old road we saw {row}.\n" for row in rows))
        return build(table, kg)

    write()
    Workspace.open(kg).decisions.withhold_document("rows.csv#1", "Ada")
    reject(kg, "rows.csv#2", "Larix decidua")
    rows.insert(0, "Urtica dioica")
    assert not write().lapsed
    assert plants(kg).keys() == {"Urtica dioica", "Arnica montana"}
    rows.remove("Poa annua")
    assert [decision.id for decision in write().lapsed] == [1]
    assert plants(kg).keys() == {"Urtica dioica", "Arnica montana"}


def test_a_decision_that_lapses_is_reported(cli, shelf, kg):
    build(shelf, kg)
    reject(kg, "shelf/daisy.txt", "Bellis perennis")
    (shelf / "daisy.txt").write_text("All is new but Bellis perennis, which stays.")
    for said in (cli("build", shelf, "-w", kg).stderr, cli("status", "-w", kg).stdout):
        assert "1 decision lapsed" in said
        assert "- 1: reject Bellis perennis (shelf/daisy.txt)" in said


def test_after_an_older_log_is_put_back_decisions_take_effect(shelf, kg, tmp_path):
    build(shelf, kg)
    decisions = Workspace.open(kg).decisions
    reject(kg, "shelf/daisy.txt", "Salvia pratensis")
    shutil.copy(kg / "decisions.sqlite", tmp_path / "backup")
    decisions.withhold_document("shelf/yarrow.txt", "Ada")
    reject(kg, "shelf/daisy.txt", "Bellis perennis")
    apply_decisions(kg)
    (tmp_path / "backup").replace(kg / "decisions.sqlite")
    assert decisions.withhold_document("shelf/larch.txt", "Ada").id == 4
    assert plants(kg) == {"Bellis perennis": 1}


def test_a_namesake_folder_with_one_file_in_common_replaces_nothing(tmp_path, kg):
    for year, name in (("2023", "Bellis perennis"), ("2024", "Larix decidua")):
        (folder := tmp_path / year / "notes").mkdir(parents=True)
        (folder / "README.txt").write_text("Notes from the field.")
        (folder / "may.txt").write_text(f"We saw {name}.")
        build(folder, kg)
        shutil.rmtree(folder)
    assert plants(kg).keys() == {"Bellis perennis", "Larix decidua"}


SPECIES = """Bellis perennis, Larix decidua, Urtica dioica, Arnica montana, Poa annua, Salvia
pratensis, Fagus sylvatica, Quercus robur, Hedera helix, Taxus baccata, Viscum album, Daucus carota,
Plantago major, Trifolium repens, Caltha palustris, Calluna vulgaris, Abies alba, Olea europaea,
Ficus carica, Zea mays, Vitis vinifera, Juglans regia, Sambucus nigra, Ilex aquifolium"""
WORDS = "morning evening path bridge chapel meadow valley summit lake mill barn stone rain wind"


@dataclass
class Text:
    """A file, or with no `name` a row. Each of its two paragraphs has a plant of its own."""

    plants: list[str]
    body: str
    name: str | None
    built: tuple[str, str] | None = None  # its key and body at the last build


@dataclass
class Model:
    """What must be in the graph, told without keys, hashes or anchors."""

    texts: list[Text] = field(default_factory=list)
    # By id: the plants that a decision hides, and whether it is a withholding.
    decisions: dict[int, tuple[list[str], bool]] = field(default_factory=dict)

    def plants(self):
        hidden = {plant for plants, _ in self.decisions.values() for plant in plants}
        shown = (plant for text in self.texts if text.built for plant in text.plants)
        return {plant: 1 for plant in shown if plant not in hidden}


class Curator:
    """Does things at random to a real workspace and to the model."""

    def __init__(self, folder, seed):
        self.chance, self.model = random.Random(seed), Model()
        self.shelf, self.kg, self.copy = folder / "shelf", folder / "kg", folder / "backup"
        self.unused = [" ".join(name.split()) for name in SPECIES.split(",")]
        self.saved, self.steps = None, 0
        self.shelf.mkdir()
        for name in ("a.txt", "b.txt", None, None, None):
            self.add(name)
        self.build()

    def sentence(self, plant=""):
        words = [self.chance.sample(WORDS.split(), 4) for _ in range(2)]
        return "By the {} we saw {} near the {}.".format(
            " ".join(words[0]), plant, " ".join(words[1])
        )

    def any_text(self, is_file=None):
        texts = [t for t in self.model.texts if t.built and is_file in (None, bool(t.name))]
        return self.chance.choice(texts) if texts else None

    def add(self, name=None):
        if self.unused:
            plants = [self.unused.pop(), self.unused.pop()]
            self.model.texts.insert(0, Text(plants, "\n\n".join(map(self.sentence, plants)), name))

    def edit(self):
        # At most one edit between builds, so that the text can still be recognised.
        if (text := self.any_text()).body == text.built[1]:
            text.body += f"\n\n{self.sentence('nothing')}"

    def rename(self):
        if text := self.any_text(is_file=True):
            text.name = f"page{self.steps}.txt"

    def rename_folder(self):
        self.build()
        self.shelf = self.shelf.rename(self.shelf.with_name(f"shelf{self.steps}"))
        self.build(write=False)

    def remove(self):
        self.build()
        text = self.any_text()
        if sum(bool(other.name) == bool(text.name) for other in self.model.texts) > 1:
            self.model.texts.remove(text)
            if text.name:
                remove(text.built[0], self.kg)
            self.build()

    def reject(self):
        text = self.any_text()
        plant = self.chance.choice(text.plants)
        self.model.decisions[reject(self.kg, text.built[0], plant).id] = [plant], False

    def withhold_document(self):
        text, decisions = self.any_text(), Workspace.open(self.kg).decisions
        self.model.decisions[decisions.withhold_document(text.built[0], "A").id] = text.plants, True

    def withhold_name(self):
        plant, decisions = self.any_text().plants[0], Workspace.open(self.kg).decisions
        self.model.decisions[decisions.withhold_name(plant, "A").id] = [plant], True

    def undo(self):
        if self.model.decisions:
            number = self.chance.choice(sorted(self.model.decisions))
            Workspace.open(self.kg).decisions.undo(number, "A")
            del self.model.decisions[number]

    def back_up(self):
        if (self.kg / "decisions.sqlite").exists():
            shutil.copy(self.kg / "decisions.sqlite", self.copy)
            self.saved = dict(self.model.decisions)

    def restore(self):
        """The log is as it was, but no withholding in the graph is lost."""
        if self.saved is not None:
            apply_decisions(self.kg)
            shutil.copy(self.copy, self.kg / "decisions.sqlite")
            withheld = {n: made for n, made in self.model.decisions.items() if made[1]}
            self.model.decisions = self.saved | withheld

    def apply(self):
        apply_decisions(self.kg)
        assert plants(self.kg) == self.model.plants()

    def build(self, write=True):
        texts = self.model.texts
        rows = [text for text in texts if not text.name]
        if write:
            for path in self.shelf.iterdir():
                path.unlink()
            for text in (text for text in texts if text.name):
                (self.shelf / text.name).write_text(text.body)
            (self.shelf / "rows.csv").write_text("text\n" + "".join(f'"{t.body}"\n' for t in rows))
        assert not build(self.shelf, self.kg, jobs=1).problems
        for text in texts:
            key = f"{self.shelf.name}/{text.name or f'rows.csv#{rows.index(text) + 1}'}"
            if text.name and text.built and text.built[0] != key and text.built[1] != text.body:
                # A file that was edited and renamed at once is not replaced on a guess.
                remove(text.built[0], self.kg)
            text.built = key, text.body
        assert plants(self.kg) == self.model.plants()
        assert len(Workspace.open(self.kg).documents()) == len(texts)


STEPS = """add edit edit rename rename_folder remove reject reject withhold_document withhold_name
undo back_up restore apply build build"""


@pytest.mark.parametrize("seed", range(4))
def test_any_history_of_decisions_gives_what_the_model_says(tmp_path, seed, monkeypatch):
    monkeypatch.setattr(snapshot, "_SHARE_TO_START_AFRESH", 1000)
    curator = Curator(tmp_path, seed)
    for curator.steps in range(40):
        getattr(curator, curator.chance.choice(STEPS.split()))()
    curator.build()
    clean = Workspace.create(tmp_path / "clean").folder
    shutil.copy(curator.kg / "decisions.sqlite", clean)
    build(curator.shelf, clean, jobs=1)
    assert triples(clean) == triples(curator.kg)
