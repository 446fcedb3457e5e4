"""Train the forests that find folk names, and measure them on books that they have not seen.

Besides the labelled books they learn from `written/folk_names.txt`. Each line there begins with its
language, and ¶ parts paragraphs. {plant} and {sci} are one plant's names, {other} is another plant,
{given} a further name and {foreign} one in another language. {region}, {people}, {language} and
{short} are filled from the lines that begin with @. Slots with the same number belong together.
Of <a|b|c>, one is taken.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from random import Random
from typing import Any, NamedTuple, cast

import numpy as np

from kgbot.backbone.gazetteers.labelled import read_rows
from kgbot.backbone.lookup import Backbone, open_backbone
from kgbot.backbone.precedence import RECALLED
from kgbot.extract.folk_names import FOREST_FILES, Forests, cue_chances, find_naming
from kgbot.extract.naming import TRENDS, Naming
from kgbot.extract.speakers import Speaker
from kgbot.inference import Scores
from kgbot.linking.linker import Linker
from kgbot.linking.texts import read_text
from kgbot.recognize.plants import Proposal
from kgbot.records import Analysis, Mention
from kgbot.structure.wording import Wording
from kgbot.text.tokens import tokenize
from kgbot.training.corpora.held_out import HeldOut
from kgbot.training.examples import Text
from kgbot.training.forests import Examples, examples_of, joined, train_forest
from kgbot.training.passage_scores import overlapping
from kgbot.training.passages import LabelledName, Passage

_FOLDS = 3
_FILLINGS = 12
_WRITTEN_WEIGHT = 0.5
_NO_PROPOSAL = cast(Proposal, None)
_CHOICE = re.compile("<(.*?)>")
_SLOT = re.compile(r"\{(\w+)(?: (\d))?\}")
_SYLLABLES = [
    c + v for c in (*"bdgklmnprstvyz", "ch", "sh", "") for v in (*"aaiou", "an", "ur", "el")
]


class Case(NamedTuple):
    """A linked text. `truth` has for each labelled row of `naming` its label, if it is a name."""

    book: str
    wording: Wording
    analysis: Analysis
    naming: Naming
    truth: dict[int, LabelledName | None]
    weight: float


def train_folk_name_forests(
    texts: Iterable[tuple[Text, Wording]],
    guard: HeldOut,
    settings: Mapping[str, Any],
) -> None:
    """Learn from the tagged `texts` as the shipped linker links them, and write the forests."""
    forests = trained(folk_name_cases(texts, open_backbone(), guard), settings)
    for path, forest in zip(FOREST_FILES, forests, strict=True):
        path.write_bytes(forest.graph)


def folk_name_cases(
    texts: Iterable[tuple[Text, Wording]],
    backbone: Backbone,
    guard: HeldOut,
) -> list[Case]:
    """Those of the `texts`, whose passages have passed the `guard`, and of the written ones."""
    written = (
        _marked(text, passage)
        for text, passage in written_passages(Random(1))
        if not guard.spans(text)
    )
    linker = Linker(backbone)
    cases = (_case(*pair, linker, backbone) for pairs in (texts, written) for pair in pairs)
    return list(filter(None, cases))


def _marked(text: str, passage: Passage) -> tuple[Text, Wording]:
    """A written text with its labelled names as the mentions."""
    tokens, mentions = tokenize(text), []
    for name in passage.names:
        words, first = text[name.start : name.end], tokens.starts.searchsorted([name.start])
        sentence = tokens.sentence_span(tokens.sentence_of(first).item())
        language = passage.language or ""
        mentions.append(
            Mention(name.start, name.end, words, words, name.label, 1, language, sentence)
        )
    labelled = Text(passage.book, tokens, (), _NO_PROPOSAL, [passage], (), _WRITTEN_WEIGHT)
    return labelled, Wording(tokens, mentions)


def _case(text: Text, wording: Wording, linker: Linker, backbone: Backbone) -> Case | None:
    if not wording.mentions:
        return None
    (analysis,) = linker.link_texts([read_text(wording)])
    return linked_case(text, wording, analysis, backbone)


def linked_case(
    text: Text, wording: Wording, analysis: Analysis, backbone: Backbone
) -> Case | None:
    if not (naming := find_naming(wording, analysis, backbone)):
        return None
    own = [analysis.mentions[at] for at in naming.rows.tolist()]
    names = {
        row: overlapping(passage, own[row])
        for row, passage in text.labelled(own)
        if passage.section == "body"
    }
    # The guard leaves a name optional and without a taxon.
    truth = {row: n for row, n in names.items() if not n or n.taxon or not n.optional}
    return Case(text.book, wording, analysis, naming, truth, text.weight)


def trained(cases: Sequence[Case], settings: Mapping[str, Any]) -> Forests:
    """The later forests learn from a first one's answers on books that it has not seen."""
    folds = {book: at % _FOLDS for at, book in enumerate(dict.fromkeys(c.book for c in cases))}
    cues, later = list(map(_cue_examples, cases)), []
    for fold in range(_FOLDS):
        others = (e for case, e in zip(cases, cues, strict=True) if folds[case.book] != fold)
        forest = train_forest(joined(others), settings["cues"], TRENDS)
        later += [
            _name_examples(case, cue_chances(case.naming, forest))
            for case in cases
            if folds[case.book] == fold
        ]
    foreign, given = (
        train_forest(joined(e), settings["names"], TRENDS) for e in zip(*later, strict=True)
    )
    return Forests(train_forest(joined(cues), settings["cues"], TRENDS), foreign, given)


def true_language(name: LabelledName) -> str:
    return plain_language(name.language or name.label.partition("_")[0])


def plain_language(code: str) -> str:
    """The labels do not always tell ancient from modern Greek, and have two codes for Latin."""
    return {"el": "grc", "lat": "la"}.get(code, code)


def is_its_region(name: LabelledName, region: str | None) -> bool:
    """The labels spell a region as today, and may leave out some of its words."""
    stems = (
        {w[1:4] for w in re.findall(r"\w{4,}", (r or "").lower())} for r in (name.region, region)
    )
    return bool(set.intersection(*stems))


def _cue_examples(case: Case) -> Examples:
    """A cue is a series' if it is that of most of its labelled names."""
    naming, names = case.naming, defaultdict(list)
    for row, name in case.truth.items():
        names[naming.series.item(row)].append(name)
    slots, series, evidence = naming.cue_evidence()
    answers = []
    for number, at in zip(series.tolist(), naming.cues[slots, series].tolist(), strict=True):
        votes = Counter(_is_its_cue(name, naming.speakers.speaker(at)) for name in names[number])
        answers.append(None if votes[True] == votes[False] else votes[True] > votes[False])
    return examples_of(evidence, answers, case.weight)


def _is_its_cue(name: LabelledName | None, speaker: Speaker) -> bool | None:
    if not name:
        return None
    if is_its_region(name, speaker.region):
        return True
    language = plain_language(speaker.language or "")
    if speaker.language == "und" and not speaker.region and name.region:
        return name.region.startswith("Ind")
    if language != true_language(name):
        return False
    # The labels do not show whether "in English" belongs to an English name.
    return True if name.language else (None if name.given else False)


def _name_examples(case: Case, chances: Scores) -> tuple[Examples, Examples]:
    """Is a name foreign? Is it given?"""
    naming, count = case.naming, len(case.naming.rows)
    foreign: list[bool | None] = [None] * count
    given: list[bool | None] = [None] * count
    for row, name in case.truth.items():
        given[row] = bool(name and name.given)
        if name:
            foreign[row] = _is_foreign(name, case.analysis.mentions[naming.rows[row]])
    # A book's habits should not outweigh the other books.
    repeats = Counter(naming.names[list(case.truth)].tolist())
    weights = case.weight * np.array([repeats[n] or 1 for n in naming.names.tolist()]) ** -0.25
    evidence = naming.evidence(chances)
    return examples_of(evidence, foreign, weights), examples_of(evidence, given, weights)


def _is_foreign(name: LabelledName, mention: Mention) -> bool | None:
    """A Latin name that was taken for a vernacular one may be either, as "Geranium" is."""
    language = true_language(name)
    return None if language == "la" and not name.given else language != mention.name_language


def written_passages(random: Random) -> Iterator[tuple[str, Passage]]:
    """Each written line several times, with its slots filled anew."""
    source = files("kgbot.training.written") / "folk_names.txt"
    lines = [line for line in source.read_text(encoding="utf-8").splitlines() if line]
    rows = (line[1:].partition(" ") for line in lines if line.startswith("@"))
    fillers = {slot: choices.split(", ") for slot, _, choices in rows}
    plants = [row for row in read_rows(RECALLED) if " " in row["scientific"]]
    for number, line in enumerate(line for line in lines if line[0] not in "@#"):
        language, _, template = line.replace("¶", "\n\n").partition(" ")
        named = [row for row in plants if ";" in row[language][1:]]
        for _ in range(_FILLINGS * (1 + template.count("<"))):
            text, names = _Filling(language, named, fillers, random).filled(template)
            yield text, Passage(0, len(text), f"written {number}", language=language, names=names)


class _Filling:
    """The words for one use of a written line."""

    def __init__(
        self,
        language: str,
        plants: Sequence[dict[str, str]],
        fillers: Mapping[str, list[str]],
        random: Random,
    ) -> None:
        self._language, self._plants, self._fillers = language, plants, fillers
        self._random, self._plant = random, random.choice(plants)
        self._italic = random.choice(((), (), ("foreign",), ("foreign", "given", "sci")))

    def filled(self, template: str) -> tuple[str, tuple[LabelledName, ...]]:
        template = _CHOICE.sub(lambda m: self._random.choice(m[1].split("|")), template)
        cues = {
            number: (slot, *self._cue(slot))
            for slot, number in _SLOT.findall(template)
            if number and f"{self._language}.{slot}" in self._fillers
        }
        text, names, done = "", [], 0
        for match in _SLOT.finditer(template):
            text, done, slot = text + template[done : match.start()], match.end(), match[1].lower()
            kind, cue, language = cues.get(match[2], ("", None, None))
            if f"{self._language}.{slot}" in self._fillers:
                text += cue or self._cue(slot)[0]
                continue
            name = self._name(slot, language)
            if match[1][0].isupper():
                name = name.upper() if match[1].isupper() else name[0].upper() + name[1:]
            mark = "_" * (slot in self._italic)
            text += mark
            label = "lat_species" if slot == "sci" else f"{self._language}_species"
            names.append(
                LabelledName(
                    *(len(text), len(text) + len(name), label),
                    given=slot in ("given", "foreign"),
                    language=language,
                    region=cue if kind in ("region", "people") else None,
                )
            )
            text += name + mark
        return text + template[done:], tuple(names)

    def _cue(self, slot: str) -> tuple[str, str | None]:
        words, _, code = self._random.choice(self._fillers[f"{self._language}.{slot}"]).partition(
            "="
        )
        return words, code or None

    def _name(self, slot: str, foreign: str | None) -> str:
        random, plant, language = self._random, self._plant, foreign or self._language
        if slot == "sci":
            return plant["scientific"]
        if slot == "other" or (slot == "given" and random.random() < 0.6):
            plant = random.choice(self._plants)
        names = [n.strip() for n in re.split("[;,]", plant.get(language, "")) if n.strip()]
        if not names:
            return "".join(random.choices(_SYLLABLES, k=random.randint(2, 4)))
        return names[0] if slot in ("plant", "other") else random.choice(names[1:] or names)
