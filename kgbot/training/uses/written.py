"""Model-written paragraphs that state uses, or seem to, in `data/LANGUAGE.txt`.

A line's sentences are parted by " // ". Each begins with its labels: a letter of `_LETTERS` for
each category or "-" for none, then "!" if the use is denied and "?" if it is hearsay. Without
labels, a sentence has those of the last line that begins with "=". "¶" ends a paragraph.

{P}, {Q} and {R} are plants that have the use, and the other `_PLANTS` do not; {s} is the
scientific name of {P}. Any other {slot} is filled from the lines that begin with "@slot", or
with "@slot:p" if all its fillers have that role. [p:...] is a purpose, [t:...] a part,
[z:...] a preparation, [u:...] the users and [a:...] an authority. Of <a|b|c>, one is taken.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from random import Random

from kgbot.backbone.gazetteers.labelled import read_rows
from kgbot.backbone.precedence import RECALLED
from kgbot.extract.uses.clauses import Clauses
from kgbot.records import CATEGORIES, Analysis, BookEntry, Link, Mention, Span, Taxon
from kgbot.text.tokens import tokenize
from kgbot.training.passages import LabelledName, Passage, Purpose, Use

_LETTERS = dict(zip("mfotpre", CATEGORIES, strict=True))
_LABELS = re.compile(r"(?:([mfotpre-]+[!?]*): )?(.*)")
_PLANTS = "PQRONABCDE"
_TRIES = 5
_HEADINGS = ("{s}.", "{P}.", "{P} ({s}).")
_CHOICE = re.compile("<([^<>]*)>")
_SLOT = re.compile(r"\{(\w\w+)\}")
_OPEN_SLOT = re.compile(r"\{(?:cures|harms?|helps|brings|causing)\}")  # These have many fillers.
_PIECE = re.compile(r"\{(\w)\}|\[(\w):|(\])")


def written_text(language: str, rounds: int, random: Random) -> tuple[Clauses, list[Passage]]:
    """Each line some `rounds` times, more often the more it can vary, as a passage each."""
    writer = _Writer(language, random)
    for labels, line in writer.lines():
        ways = line.count("|") + 6 * len(_OPEN_SLOT.findall(line))
        for _ in range(rounds * min(1 + ways // 6, 5)):
            writer.write(line, labels)
    return writer.book()


def written_entries(language: str, rounds: int, random: Random) -> tuple[Clauses, list[Passage]]:
    """Each line `rounds` times, as the end of a short entry on its plant."""
    writer = _Writer(language, random)
    lines = list(writer.lines())
    plain = [line.replace("{O}", "{P}") for labels, line in lines if labels == "-"]
    plain += 3 * [line for line in plain if "{N}" in line]
    for labels, line in random.sample(lines * rounds, len(lines) * rounds):
        opening = [f"-: {each}" for each in random.sample(plain, random.randrange(4))]
        writer.write(" // ".join([*opening, line]), labels, random.choice(_HEADINGS))
    return writer.book()


def written_recipes(rounds: int, random: Random) -> tuple[Clauses, list[Passage]]:
    """The English lines of several paragraphs: medicines that are named after one ingredient."""
    writer = _Writer("en", random)
    for labels, line in [pair for pair in writer.lines() if "¶" in pair[1]] * rounds:
        writer.write(line + "¶", labels)
    return writer.book()


class _Writer:
    def __init__(self, language: str, random: Random) -> None:
        self._language, self._random = language, random
        source = files("kgbot.training.uses") / "data" / f"{language}.txt"
        self._source = list(filter(None, source.read_text(encoding="utf-8").splitlines()))
        self._slots = defaultdict[str, list[str]](list)
        for line in self._source:
            if line.startswith("@"):
                slot, _, fillers = line[1:].partition(" ")
                slot, _, role = slot.partition(":")
                self._slots[slot] += [f"[{role}:{f}]" if role else f for f in fillers.split(", ")]
        self._plants = [
            (row["scientific"], re.split("[;,]", row[language])[0])
            for row in read_rows(RECALLED)
            if ";" in row[language][1:]
        ]
        self.text = ""
        self.mentions: list[Mention] = []
        self.entries: list[BookEntry] = []
        self.passages: list[Passage] = []

    def book(self) -> tuple[Clauses, list[Passage]]:
        tokens = tokenize(self.text)
        analysis = Analysis(tuple(self.mentions), entries=tuple(self.entries))
        languages = [self._language] * (len(tokens.sentences) - 1)
        return Clauses(tokens, languages, analysis), self.passages

    def lines(self) -> Iterator[tuple[str, str]]:
        labels = "-"
        for line in self._source:
            if line.startswith("= "):
                labels = line[2:]
            elif not line.startswith("@"):
                yield labels, line

    def write(self, line: str, usual: str, heading: str | None = None) -> None:
        start = len(self.text)
        plants = dict(zip(_PLANTS, self._random.sample(self._plants, len(_PLANTS)), strict=True))
        names: list[LabelledName] = []
        uses: list[Use] = []
        people: list[tuple[int, int]] = []
        if heading:
            self._append(heading, plants, names)
            head, name = Span(start, len(self.text)), Span(start, names[0].end)
            self.text += "\n\n"
        for sentence in line.split(" // "):
            labels, template = _LABELS.findall(sentence)[0]
            # An entry mostly calls its plant "it".
            fillings = [self._filled(template) for _ in range(_TRIES if heading else 1)]
            template = min(fillings, key=lambda text: text.count("{P}") - text.count("{N}"))
            labels, first = labels or usual, len(self.text)
            roles = self._append(template.removesuffix("¶"), plants, names)
            people += roles["a"]
            used = [plants[key][0] for key in "PQR" if f"{{{key}}}" in template] or [plants["P"][0]]
            uses += [
                Use(
                    *(first, len(self.text), _LETTERS[letter], (taxon,)),
                    tuple(Purpose(*span, "") for span in roles["p"]),
                    part=_in_turn(roles["t"], at),
                    preparation=_in_turn(roles["z"], at),
                    users=_in_turn(roles["u"], at),
                    denied="!" in labels,
                    hearsay="?" in labels,
                )
                for letter in labels.strip("-!?")
                for taxon in used
                # A label has room for one part, one preparation and one user.
                for at in range(max(1, *(len(roles[role]) for role in "tzu")))
            ]
            is_last = template.endswith("¶") or (heading and self._random.random() < 0.3)
            self.text += "\n\n" if is_last else " "
        if heading:
            self.entries.append(BookEntry(start, len(self.text), head, name))
        fields = {"names": tuple(names), "uses": tuple(uses), "people": tuple(people)}
        self.passages.append(Passage(start, len(self.text), self._language, **fields))  # type: ignore[arg-type]
        self.text += "\n\n" if heading else self._random.choice(("\n\n", "", ""))

    def _filled(self, template: str) -> str:
        while _SLOT.search(template) or _CHOICE.search(template):
            template = _CHOICE.sub(lambda m: self._random.choice(m[1].split("|")), template)
            template = _SLOT.sub(lambda m: self._random.choice(self._slots[m[1]]), template)
        return re.sub(r" +([ ,.])", r"\1", template.strip())

    def _append(
        self, template: str, plants: dict[str, tuple[str, str]], names: list[LabelledName]
    ) -> defaultdict[str, list[tuple[int, int]]]:
        """Write a sentence, and give the spans of each role."""
        roles, opened, done, offset, text = defaultdict(list), [], 0, len(self.text), ""
        for piece in _PIECE.finditer(template):
            text, done = text + template[done : piece.start()], piece.end()
            at = offset + len(text)
            if piece[2]:
                opened.append((piece[2], at))
            elif piece[3]:
                role, start = opened.pop()
                roles[role].append((start, at))
            else:
                taxon, name = plants["P" if piece[1] == "s" else piece[1]]
                is_latin = piece[1] == "s" or self._random.random() < 0.12
                name = taxon if is_latin else name.title() if self._random.random() < 0.3 else name
                label = "lat_species" if is_latin else f"{self._language}_species"
                link, span = (
                    Link(Taxon(taxon, taxon, "species", "Plantae"), score=0.95),
                    Span(at, at + len(name)),
                )
                names.append(LabelledName(span.start, span.end, label, (taxon,)))
                self.mentions.append(
                    Mention(
                        span.start, span.end, name, name, label, 1, self._language, span, link=link
                    )
                )
                text += name
        text += template[done:]
        self.text += text[0].upper() + text[1:]
        return roles


def _in_turn(spans: list[tuple[int, int]], turn: int) -> tuple[int, int] | None:
    return spans[turn % len(spans)] if spans else None
