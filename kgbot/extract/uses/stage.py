"""The stage `uses`."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from kgbot.extract.uses.candidates import find_candidates, plant_chances
from kgbot.extract.uses.clauses import Clauses
from kgbot.extract.uses.network import Network, load_network
from kgbot.extract.uses.reports import UseReports
from kgbot.inference import Forest, load_forest
from kgbot.records import Analysis, Use
from kgbot.shipped import file_fingerprint, shipped
from kgbot.text.tokens import Tokens

NETWORK_FILE = shipped("models") / "uses.npz"
FOREST_FILE = shipped("models") / "uses-plants.onnx"
LIKELY = 0.55


class Stage:
    """A network finds the clauses that state a use, and a forest says which plants have it.

    It reads German, English and French, and finds no use of a plant whose name was not found.
    """

    def __init__(self, workspace: Path | None = None) -> None:
        self._models = load_network(NETWORK_FILE), load_forest(FOREST_FILE)
        self.fingerprint = f"uses {file_fingerprint(NETWORK_FILE)} {file_fingerprint(FOREST_FILE)}"

    def run(self, tokens: Tokens, languages: Sequence[str], analysis: Analysis) -> Analysis:
        if not analysis.mentions:
            return analysis
        uses = find_uses(Clauses(tokens, languages, analysis), *self._models)
        return replace(analysis, uses=tuple(uses))


def find_uses(
    clauses: Clauses, network: Network, forest: Forest, likely: float = LIKELY
) -> list[Use]:
    if clauses.languages[0] < 0:
        return []
    answers = network.read(clauses)
    candidates = find_candidates(clauses, answers)
    chances = plant_chances(candidates, forest)
    return _without_vague(list(UseReports(clauses, answers, candidates, chances, likely)), clauses)


def _without_vague(uses: list[Use], clauses: Clauses) -> list[Use]:
    """That a plant is medicinal adds nothing to a paragraph that says what it is good for."""
    firsts = clauses.tokens.starts.searchsorted([use.start for use in uses])
    plants = clauses.plants[clauses.wording.starts.searchsorted([u.subject.start for u in uses])]
    places = list(zip(clauses.paragraph_of(firsts).tolist(), plants.tolist(), strict=True))
    pairs = list(zip(uses, places, strict=True))
    specific = {place for use, place in pairs if use.purpose and use.category == "medicine"}
    return [
        use
        for use, place in pairs
        if use.purpose or use.denied or use.category != "medicine" or place not in specific
    ]
