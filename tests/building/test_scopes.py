"""Decisions of every scope, by two curators, against a simple model of which one holds."""

import random
from collections import Counter
from dataclasses import dataclass

import pytest

import kgbot
from benchmarks.workspaces import triples
from kgbot.backbone.lookup import open_backbone
from kgbot.building.build import build
from kgbot.building.snapshot import apply_decisions
from kgbot.errors import UsageError
from kgbot.records import Span
from kgbot.workspace import blocks
from kgbot.workspace.decisions import alike_for, judgement, parse_decisions
from kgbot.workspace.ledger import Ledger
from kgbot.workspace.namesakes import namesakes
from kgbot.workspace.workspace import Workspace

NAME = "Salvia imaginaria"
HEADINGS = """Bellis perennis, Larix decidua, Urtica dioica, Arnica montana, Poa annua, Fagus
sylvatica, Quercus robur, Hedera helix, Taxus baccata, Viscum album, Daucus carota, Abies alba"""
WORDS = "morning evening path bridge chapel meadow valley summit lake mill barn stone rain wind"
WIDTH = {"passage": 0, "entry": 1, "book": 2, "queue": 3, "all": 3}


@dataclass(frozen=True)
class Place:
    """One mention of the name. An entry is known by the plant in its heading."""

    book: int
    entry: str
    number: int


@dataclass
class Made:
    place: Place
    scope: str
    meaning: str | None

    def spans(self, place):
        same = {"passage": place == self.place, "entry": place.entry == self.place.entry}
        return same.get(self.scope, self.scope != "book" or place.book == self.place.book)


class Curators:
    def __init__(self, folder, seed):
        self.chance, self.shelf, self.kg = random.Random(seed), folder / "shelf", folder / "kg"
        self.unused = [" ".join(name.split()) for name in HEADINGS.split(",")]
        self.files, self.places, self.made, self.withheld = [], [], {}, {}
        self.backbone = open_backbone()
        self.shelf.mkdir()
        self.add_book()
        self.add_book()
        self.workspace = Workspace.open(self.kg)

    def sentence(self, plant):
        before, after = (" ".join(self.chance.sample(WORDS.split(), 5)) for _ in range(2))
        return f"By the {before} we saw {plant} near the {after}."

    def holders(self):
        """The id of the decision that holds for each place that is not withheld, or None."""
        held = {place: None for place in self.places if place.entry not in self.withheld.values()}
        for number, made in self.made.items():
            for place in filter(made.spans, held):
                earlier = self.made.get(held[place])
                is_narrower = earlier and WIDTH[earlier.scope] < WIDTH[made.scope]
                if place == made.place or not is_narrower:
                    held[place] = number
        return held

    def add_book(self):
        if not self.unused:
            return
        book, paragraphs = len(self.files), []
        for number in (1, 2, 3):
            plant = self.unused.pop()
            self.places += [Place(book, plant, 2 * number - 2), Place(book, plant, 2 * number - 1)]
            paragraphs += [f"{number}. {plant} L.", "Leaves wrinkled; flowers blue."]
            paragraphs += [self.sentence(f"{NAME} L.") for _ in range(2)]
        self.files.append(self.shelf / f"book{book}.txt")
        self.files[book].write_text("\n\n".join(paragraphs))
        build(self.shelf, self.kg, jobs=1)

    def edit(self):
        file = self.chance.choice(self.files)
        file.write_text(f"{self.sentence('nothing')}\n\n{file.read_text()}")
        build(self.shelf, self.kg, jobs=1)

    def rename(self):
        book = self.chance.randrange(len(self.files))
        self.files[book] = self.files[book].rename(self.shelf / f"x{self.files[book].name}")
        build(self.shelf, self.kg, jobs=1)

    def decide(self):
        place, scope = self.chance.choice(list(self.holders())), self.chance.choice(list(WIDTH))
        meaning = self.chance.choice([None, "Salvia verbenaca", "Salvia glutinosa"])
        taxon = meaning and self.backbone.scientific(meaning)[0].taxon
        key = f"shelf/{self.files[place.book].name}"
        mention = [m for m in self.workspace.analysis(key).mentions if m.name == NAME][place.number]
        action, curator = "relink" if taxon else "reject", self.chance.choice("AB")
        draft = judgement(action, mention, taxon, curator, alike_for(scope))
        promised = sum(
            len(own.reach(draft, mention if other == key else None).taken)
            for other, own in namesakes(self.workspace, NAME, self.backbone, key).items()
            if other == key or draft.is_everywhere
        )
        decision = self.workspace.decisions.append_at(draft, self.workspace.document(key), mention)
        self.made[decision.id] = Made(place, scope, meaning)
        assert promised == list(self.holders().values()).count(decision.id)

    def withhold(self):
        if len(self.withheld) < 2:
            plant = self.chance.choice(self.places).entry
            self.withheld[self.workspace.decisions.withhold_name(plant, "A").id] = plant
            self.apply()

    def undo(self):
        if numbers := [*self.made, *self.withheld]:
            self.workspace.decisions.undo(number := self.chance.choice(numbers), "B")
            self.made.pop(number, None)
            if self.withheld.pop(number, None):
                self.apply()

    def apply(self):
        apply_decisions(self.kg)
        holders = list(self.holders().values())
        meanings = [self.made[number].meaning if number else "unlinked" for number in holders]
        query = f"""SELECT ?plant {{ ?mention a kg:Mention ; kg:text "{NAME}"
                    OPTIONAL {{ ?mention kg:taxon/skos:prefLabel ?plant }} }}"""
        found = Counter(row.plant or "unlinked" for row in kgbot.open(self.kg).query(query))
        assert found == Counter(filter(None, meanings))
        counted = Counter()
        for version in Ledger(self.workspace).current():
            for effect in version.recipe.outcome.effects if version.recipe.outcome else ():
                counted[effect.decision] += effect.mentions
        assert +counted == Counter(filter(None, holders))


STEPS = "decide decide decide decide decide undo apply apply edit rename add_book withhold"


@pytest.mark.parametrize("seed", range(3))
def test_any_history_of_scopes_gives_what_the_model_says(tmp_path, seed, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_LENGTH", 150)
    curators = Curators(tmp_path, seed)
    for _ in range(35):
        getattr(curators, curators.chance.choice(STEPS.split()))()
    curators.apply()
    clean = Workspace.create(tmp_path / "clean")
    clean.decisions.merge(parse_decisions("".join(curators.workspace.decisions.export()).encode()))
    build(curators.shelf, clean.folder, jobs=1)
    assert triples(clean.folder) == triples(curators.kg)


def marked(kg, text):
    apply_decisions(kg)
    query = """SELECT ?start ?label ?plant { ?m kg:text $text ; kg:start ?start ; kg:label ?label
               OPTIONAL { ?m kg:taxon/skos:prefLabel ?plant } } ORDER BY ?start"""
    return kgbot.open(kg).query(query, text=text).rows


def test_a_name_added_everywhere_stays_out_of_hyphenated_words(tmp_path, kg):
    text = "A zorb, a Devil's-zorb, a zorb-\nfield, a wild-\n zorb, a zorb--no more; the zorb's."
    (tmp_path / "a.txt").write_text(text)
    build(tmp_path / "a.txt", kg)
    workspace = Workspace.open(kg)
    workspace.decisions.add(workspace.document("a.txt"), Span(2, 6), "en_species", None, "A", True)
    starts = [row.start for row in marked(kg, "zorb")]
    assert starts == [2, text.index("zorb--"), text.index("zorb's")]


def test_an_entry_of_the_queue_spares_the_mentions_that_were_linked_otherwise(tmp_path, kg):
    (tmp_path / "a.txt").write_text("We saw Salvia pratensis L., then S. pratensis again.")
    (tmp_path / "b.txt").write_text("We saw Succisa pratensis Moench, then S. pratensis again.")
    build([tmp_path / "a.txt", tmp_path / "b.txt"], kg)
    workspace = Workspace.open(kg)
    passage = workspace.document("a.txt"), workspace.analysis("a.txt").mentions[1]
    workspace.decisions.reject(*passage, "A", alike="queue")
    assert [row.plant for row in marked(kg, "S. pratensis")] == ["Succisa pratensis"]
    with pytest.raises(UsageError, match="shelf"):
        workspace.decisions.reject(*passage, "A", alike="shelf")
