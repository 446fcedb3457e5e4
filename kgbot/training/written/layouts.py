"""Made-up field guides and plant lists, each set in a layout of its own.

The labelled books show only a score of ways to set a heading, and the tables know nearly all their
names. These have random layouts, and names that only the layout explains. Their prose is sentences
of the labelled passages, in which the entry's plant is given the heading's name.
"""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import pairwise
from random import Random
from string import capwords
from typing import NamedTuple

from kgbot.backbone.gazetteers.labelled import read_rows
from kgbot.backbone.lookup import Backbone
from kgbot.backbone.precedence import RECALLED, USUAL_SENSES
from kgbot.text.tokens import tokenize
from kgbot.training.passages import Books, Heading, LabelledName, Passage, tagged_sentences
from kgbot.training.sentences import OUTSIDE, Sentence

PIECES = tomllib.loads((files(__package__) / "layouts.toml").read_text(encoding="utf-8"))
_ROMAN = ("II", "III", "IV", "VI", "IX", "XII", "XIV", "XXI", "XXXV")
_TYPEFACES = ("{}", "{}", "{}", "_{}_", "_{}_", "={}=")


class Piece(NamedTuple):
    """Some text. With a `label` it is a name, and with `heading` a heading begins there."""

    text: str
    label: str = ""
    taxon: tuple[str, ...] = ()
    optional: bool = False
    heading: tuple[str, ...] | None = None


class Plant(NamedTuple):
    """`names` are the table's standard ones and then its further ones."""

    scientific: str
    names: Sequence[str]
    family: str | None


# A sentence in pieces. A name of the plant whose entry it stood in has the label "own".
Prose = Sequence[Piece]


def prose_of(passages: Iterable[Passage], books: Books) -> dict[str, list[Prose]]:
    """Each language's ordinary sentences."""
    found: dict[str, list[Prose]] = defaultdict(list)
    for passage in passages:
        if passage.section != "body" or passage.headings:
            continue
        text = books.text(passage)
        tokens = tokenize(text)
        for first, stop in pairwise(tokens.sentences[1:-1].tolist()):
            span, pieces = tokens.span(first, stop), list[Piece]()
            done = span.start
            for name in passage.names:
                start, end = name.start - passage.start, name.end - passage.start
                if span.start <= start and end <= span.end:
                    own = name.taxon and name.taxon == passage.entry and name.label[:2] != "la"
                    label = "own" if own else name.label
                    pieces += (
                        Piece(text[done:start]),
                        Piece(text[start:end], label, name.taxon, name.optional),
                    )
                    done = end
            if (
                8 < stop - first < 60
                and len(pieces) < 8
                and not any(n.given for n in passage.names)
            ):
                found[passage.language or ""].append([*pieces, Piece(text[done : span.end])])
    return found


class Library:
    """The plants and sentences of one language, from which any number of books are made."""

    def __init__(self, language: str, prose: Sequence[Prose], backbone: Backbone) -> None:
        self.language, self.prose = language, prose
        self.own = [s for s in prose if any(piece.label == "own" for piece in s)]
        cells = {
            row["scientific"]: row[language].replace(";", ",").split(",")
            for row in read_rows(RECALLED)
        }
        self.names = {
            taxon: [n.strip() for n in names if n.strip()] for taxon, names in cells.items()
        }
        self.plants = []
        for name in filter(lambda name: name.count(" ") == 1, self.names):
            line = backbone.line(backbone.scientific(name)[0].taxon)
            family = next((taxon.name for taxon in line if taxon.rank == "family"), None)
            self.plants.append(Plant(name, self.names[name], family))
        self.all_names = [name for plant in self.plants for name in plant.names]
        self._of_genus: dict[str, list[str]] = defaultdict(list)
        for taxon, names in self.names.items():
            self._of_genus[taxon.split()[0]] += [name for name in names[:1] if " " not in name]
        usual = {n for row in read_rows(USUAL_SENSES) for n in (row[language] or "").split(", ")}
        self.rare_names = [name for name in self.all_names if name not in usual]
        self.long_names = [name for name in self.all_names if " " in name]

    def names_of_kin(self, species: str) -> list[str]:
        """The one-word standard names of a species' genus, and of the other species in that."""
        return self._of_genus[species.split()[0]]

    def book(self, random: Random, entries: int) -> tuple[str, Passage]:
        text, names, headings = "", [], []
        for piece in _Book(self, random).pieces(entries):
            start, end = len(text), len(text) + len(piece.text)
            if piece.heading is not None:
                headings.append(Heading(start, start + 1, piece.heading))
            if piece.label:
                names.append(LabelledName(start, end, piece.label, piece.taxon, piece.optional))
            text += piece.text
        return text, Passage(
            0, len(text), "", language=self.language, names=tuple(names), headings=tuple(headings)
        )


def made_up_sentences(text: str, passage: Passage) -> Iterator[Sentence]:
    """A made-up book's headings and lists for the network, which has its prose already."""
    for sentence in tagged_sentences(text, passage):
        if sum(tag != OUTSIDE for tag in sentence.tags) * 4 > len(sentence.tags):
            yield sentence


class _Book:
    """One book keeps to the layout that it draws at the start."""

    def __init__(self, library: Library, random: Random) -> None:
        self._library, self._random = library, random
        self._words, self._label = PIECES[library.language], f"{library.language}_species"
        pick, chance = random.choice, random.random
        self._is_list = chance() < 0.25
        self._is_running = not self._is_list and chance() < 0.25
        self._order = pick(("vs", "vs", "vs", "sv", "sv", "sv", "v" if not self._is_list else "sv"))
        joints = [joint for joint in PIECES["joints"] if not (self._is_list and "\n" in joint)]
        self._joint, self._number = (
            pick(joints),
            pick(PIECES["numbers"][: 8 if self._is_list else None]),
        )
        self._opening = pick(
            ("\n", "\n", ".\n", "\n\n", "; ", ". ") if self._is_list else PIECES["openings"]
        )
        self._remark = pick(PIECES["remarks"]) if self._is_list else ""
        self._case = pick((str.upper, capwords, capwords, _sentence_case))
        self._latin_case = pick((str, str, str, capwords, str.upper, _genus_in_capitals))
        self._typefaces = pick(_TYPEFACES), pick(_TYPEFACES)
        self._author = pick(("", " {}", ", {}"))
        self._several, self._family = chance() < 0.4 and not self._is_list, chance() < 0.25
        self._between = pick((", ", ". ", "; ", f" {self._words['and'][1]} "))
        self._list, self._lists = pick(self._words["lists"]), pick((0, 0.3, 0.9))
        self._subheading = pick(("", "", "{}.--", "_{}._ ", "{}: ", "{}.\n\n"))
        self._subheading *= not self._is_running
        self._caption, self._pictured = pick(PIECES["captions"]), pick((0, 0, 0.2, 0.6))
        self._see, self._referring = pick(self._words["see"]), pick((0, 0, 0.25))
        self._defined: list[Piece] = []
        self._genera = Counter[str]()

    def pieces(self, entries: int) -> list[Piece]:
        random, plants, pieces = self._random, self._library.plants, []
        at = random.randrange(len(plants))
        for number in range(1, entries + 1):
            # The table is in the order of the alphabet, so a small step often stays in the genus.
            at = (at + random.choice((1, 1, 2, random.randrange(len(plants))))) % len(plants)
            numbers = {"n": number, "roman": random.choice(_ROMAN)}
            if random.random() < 0.08 and entries > 3:
                chapter = random.choice(self._words["chapters"]).format(**numbers)
                pieces += [Piece("\n\n"), Piece(f"{chapter}\n\n", heading=())]
                pieces += self._paragraph(None)
            if self._is_running:
                pieces += self._in_running_text(plants[at])
            elif random.random() < self._referring and not self._is_list:
                pieces += self._cross_reference(plants[at])
            else:
                pieces += self._entry(plants[at], self._number.format(**numbers))
        if self._defined and self._order != "v" and random.random() < 0.3:
            # General chapters go on using a name as its entry has defined it.
            kin = [
                n
                for n in self._defined
                if n.text in self._library.names_of_kin(n.taxon[0].split()[0])
            ]
            self._defined = (kin or self._defined)[:2]
            chapter = random.choice(self._words["chapters"]).format(n=1, roman="II")
            pieces.append(Piece(f"{chapter}\n\n", heading=()))
            pieces += [
                piece for _ in range(random.randint(3, 15)) for piece in self._paragraph(None)
            ]
        return pieces

    def _entry(self, plant: Plant, number: str) -> list[Piece]:
        random, taxon = self._random, (plant.scientific,)
        if self._order == "v" and not plant.names:
            return []
        count = random.choice((1, 1, 2, 3)) if self._several else 1
        names = [
            Piece(self._name(plant) if self._order != "v" else plant.names[0], self._label, taxon)
        ]
        names += [Piece(self._name(plant), self._label, taxon) for _ in range(count - 1)]
        vernacular = _joined(
            [name._replace(text=self._case(name.text)) for name in names], self._between
        )
        parts = {"v": _set_in(self._typefaces[0], vernacular), "s": self._scientific(plant)}
        first, *second = (parts[kind] for kind in self._order)
        pieces = [
            Piece(number, heading=taxon),
            *first,
            *(_set_in(self._joint, *second) if second else ()),
        ]
        if self._family and plant.family and not self._is_list:
            name = random.choice([plant.family, *self._library.names.get(plant.family, ())[:1] * 2])
            label = "lat_fam" if name == plant.family else self._label.replace("species", "fam")
            pieces += Piece(". "), Piece(capwords(name), label, (plant.family,))
        pieces.append(Piece(self._remark + self._opening))
        if self._is_list:
            return pieces
        paragraphs = [self._paragraph(names[0]) for _ in range(random.randint(1, 3))]
        if random.random() < self._lists:
            paragraphs.insert(random.choice((0, 0, len(paragraphs))), self._other_names(plant))
        if random.random() < self._pictured:
            caption = self._caption.format(n=random.randint(2, 90), roman=random.choice(_ROMAN))
            shown = [*parts["v"], *_set_in(random.choice(PIECES["pairs"]), parts["s"])]
            paragraphs.insert(random.randint(1, len(paragraphs)), _set_in(caption + "\n\n", shown))
        self._define(names[0])
        return pieces + [piece for paragraph in paragraphs for piece in paragraph]

    def _cross_reference(self, plant: Plant) -> list[Piece]:
        """It is set like a heading and ends the entry above, but opens none."""
        name, other = (Piece(self._case(self._name(plant)), self._label) for _ in range(2))
        return [
            Piece("", heading=()),
            *_set_in(self._typefaces[0], [name]),
            *_set_in(self._see + "\n\n", [other]),
        ]

    def _define(self, name: Piece) -> None:
        """A genus's name goes on meaning the genus, above all if several species have entries."""
        genus = name.taxon[0].split()[0]
        self._genera[genus] += 1
        if name.text in self._library.names.get(genus, ())[:1]:
            name = name._replace(taxon=(genus, *name.taxon))
        self._defined = [
            n._replace(taxon=(genus,)) if n.taxon[0] == genus and self._genera[genus] > 1 else n
            for n in (*self._defined, name)
        ]

    def _in_running_text(self, plant: Plant) -> list[Piece]:
        """A paragraph without a heading, whose first sentence gives both names of its plant."""
        random, library = self._random, self._library
        name = Piece(self._name(plant), self._label, (plant.scientific,))
        first, second = (
            random.sample([[name], self._scientific(plant)], 2)
            if random.random() < 0.4
            else ([name], self._scientific(plant))
        )
        pair = [*first, *_set_in(random.choice(PIECES["pairs"]), second)]
        pieces: list[Piece] = []
        for piece in random.choice(library.own or [[Piece("", "own"), Piece(".")]]):
            pieces += pair if piece.label == "own" else [piece]
            pair = [name] if piece.label == "own" else pair
        self._define(name)
        pieces.append(Piece(" "))
        if random.random() < 0.5:
            self._list = random.choice([form for form in self._words["lists"] if " {}" in form])
            return pieces + self._other_names(plant)
        return pieces + (self._paragraph(name) if random.random() < 0.6 else [Piece("\n\n")])

    def _scientific(self, plant: Plant) -> list[Piece]:
        """Now and then under a name that no checklist has, as old books do."""
        name = plant.scientific
        if self._random.random() < 0.1:
            other = self._random.choice(self._library.plants).scientific
            name = f"{name.split()[0]} {other.split()[1]}"
        taxon = (name,) if name == plant.scientific else ()
        pieces = _set_in(self._typefaces[1], [Piece(self._latin_case(name), "lat_species", taxon)])
        return [
            *pieces,
            Piece(self._author.format(self._random.choice(PIECES["authors"])).rstrip(".")),
        ]

    def _name(self, plant: Plant) -> str:
        """A listed name of the plant, a new one made from its genus's, or one of another plant."""
        library, pick, chance = self._library, self._random.choice, self._random.random()
        genus = library.names.get(plant.scientific.split()[0]) or plant.names
        if chance < 0.4 and plant.names:
            return pick(plant.names)
        if chance < 0.5 and (kin := library.names_of_kin(plant.scientific)):
            return pick(kin)
        if chance < 0.85:
            head = (genus[0] if chance < 0.72 and genus else pick(library.all_names)).split()
            other = pick(library.long_names).split()
            noun_first = library.language in ("fr", "it")
            return " ".join([head[0], *other[1:]] if noun_first else [*other[:-1], head[-1]])
        return pick(library.all_names if chance > 0.97 else library.rare_names)

    def _other_names(self, plant: Plant) -> list[Piece]:
        random = self._random
        names = dict.fromkeys(self._name(plant) for _ in range(random.choice((1, 2, 3, 5, 8, 16))))
        case, typeface = (
            random.choice((str, str, capwords)),
            random.choice(("{}", "{}", "_{}_", '"{}"')),
        )
        items = [
            _set_in(typeface, [Piece(case(n), self._label, (plant.scientific,))]) for n in names
        ]
        last = random.choice((", ", *(f" {word} " for word in self._words["and"])))
        pieces = [
            p
            for at, item in enumerate(items)
            for p in (Piece((last if at == len(items) - 1 else ", ") * bool(at)), *item)
        ]
        return _set_in(self._list + "\n\n", pieces)

    def _paragraph(self, own: Piece | None) -> list[Piece]:
        """Prose in which the entry's plant has the name `own`, and earlier ones' names recur."""
        random, library = self._random, self._library
        pieces = [
            Piece(self._subheading.format(random.choice(self._words["subheadings"])) * bool(own))
        ]
        for _ in range(random.randint(1, 4)):
            sentence = random.choice(
                library.own if library.own and random.random() < 0.25 else library.prose
            )
            earlier = (
                random.choice(self._defined)
                if self._defined and (not own or random.random() < 0.15)
                else None
            )
            for piece in sentence:
                if piece.label == "own":
                    piece = earlier or own or piece._replace(label=self._label)
                pieces.append(piece)
            pieces.append(Piece(" "))
        return [*pieces, Piece("\n\n")]


def _set_in(pattern: str, pieces: Sequence[Piece]) -> list[Piece]:
    before, _, after = pattern.partition("{}")
    return [Piece(before), *pieces, Piece(after)]


def _joined(pieces: Sequence[Piece], between: str) -> list[Piece]:
    return [each for piece in pieces for each in (Piece(between), piece)][1:]


def _sentence_case(name: str) -> str:
    return name[0].upper() + name[1:]


def _genus_in_capitals(name: str) -> str:
    genus, _, epithet = name.partition(" ")
    return f"{genus.upper()} {epithet}"
