"""What a clause has stated so far, which its next words may still limit."""

from collections.abc import Iterable, Sequence

from kgbot.extract.traits.lists import lists
from kgbot.extract.traits.predicates import Predicate
from kgbot.extract.traits.structures import PLANT, Structure

Statement = tuple[Structure, Predicate]

_ENDS = lists("organs")["ends"]
_LONGEST_CIRCUMSTANCE = 4


def character_of(structure: Structure, predicate: Predicate) -> str:
    """A size without a direction is a plant's height, and the length of anything else."""
    return predicate.character or ("height" if structure.noun == PLANT.noun else "length")


class Findings:
    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self._open = 0

    def add(self, structures: Iterable[Structure], predicate: Predicate) -> None:
        self.statements += [(structure, predicate) for structure in structures]

    def close(self) -> None:
        """Later words do not limit what has been stated."""
        self._open = len(self.statements)

    def has(self, structure: Structure, character: str) -> bool:
        return any(s == structure and character_of(s, p) == character for s, p in self.statements)

    def ends_with_size_of_other(self, structures: Sequence[Structure]) -> bool:
        return any(p.unit and s not in structures for s, p in self.statements[-1:])

    def hedge(self, first: int, frequency: str) -> None:
        """In "rarely with red hairs", the hairs are not red as a rule."""
        self.statements[first:] = [(s, p.limited(frequency)) for s, p in self.statements[first:]]

    def limit(self, words: Sequence[str]) -> None:
        """Applies "at apex" or "on vein" to the open statements."""
        at_end = len(words) == 2 and words[0] == "at" and words[1] in _ENDS
        for number in range(self._open, len(self.statements)):
            structure, predicate = self.statements[number]
            if at_end and predicate.character in ("shape", "colour"):
                self.statements[number] = Structure(words[1], "", structure.name), predicate
            elif len(words) <= _LONGEST_CIRCUMSTANCE and words[0] != "except":
                self.statements[number] = structure, predicate.limited(" ".join(words))

    def ends_with_marking(self) -> bool:
        is_open = len(self.statements) > self._open
        return is_open and self.statements[-1][1].character == "marking"

    def colour_marking(self, colours: Sequence[Predicate]) -> None:
        """Makes "tinged", the last statement, the modifier of the colours after "with"."""
        structure, marking = self.statements.pop()
        words = " ".join(filter(None, [marking.modifier, marking.value, "with"]))
        for colour in colours:
            if colour.character == "colour":
                marked = colour._replace(character="marking", negated=marking.negated)
                self.add([structure], marked.limited(words))
