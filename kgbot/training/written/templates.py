"""Model-written sentences for what the labelled books have too little of, a file a language.

In a line, [...] is a vernacular name, [[...]] that of a family, and <...> a scientific name.
{slot} is filled from the line "@slot a, b, c" of the same file, {Slot} with a capital and {SLOT} in
capitals. {plant} (an everyday word), {name} (any vernacular name), {genus} and {species} are filled
from the tables. Outside the brackets they are no names.
"""

import re
from functools import cache
from importlib.resources import files
from random import Random

from kgbot.backbone.gazetteers.labelled import read_rows
from kgbot.backbone.precedence import RECALLED, USUAL_SENSES
from kgbot.text.tokens import tokenize
from kgbot.training.layout import with_layout
from kgbot.training.mixture import table_names
from kgbot.training.sentences import Mark, Sentence, mark_tags
from kgbot.training.written.pages import scientific_label

_LONGEST_FILLER = 9
_SLOT = re.compile(r"\{(\w+)\}")
_NAME = re.compile(r"\[\[(?P<fam>.+?)\]\]|\[(?P<species>.+?)\]|<(?P<lat>.+?)>")


@cache
def _lines(language: str) -> list[str]:
    lines = (files(__package__) / f"{language}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("# ")]


@cache
def slots(language: str) -> dict[str, list[str]]:
    rows = (line[1:].partition(" ") for line in _lines(language) if line.startswith("@"))
    everyday = (
        row[language].partition(",")[0] for row in read_rows(USUAL_SENSES) if row.get(language)
    )
    scientific = [row["scientific"] for row in read_rows(RECALLED)]
    return {slot: fillers.split(", ") for slot, _, fillers in rows} | {
        "plant": [name for name in everyday if name.isalpha() and len(name) < _LONGEST_FILLER],
        "name": [name for name in table_names(language) if name.count(" ") < 2],
        "genus": [name for name in scientific if len(name) < _LONGEST_FILLER and name.isalpha()],
        "species": [name for name in scientific if name.count(" ") == 1],
    }


def written_sentences(
    language: str, rounds: int, random: Random, chosen: slice = slice(None)
) -> list[Sentence]:
    """Each of the `chosen` lines so many times, with its slots filled anew."""
    lines = [line for line in _lines(language) if not line.startswith("@")]
    return [_filled(line, language, random) for line in lines[chosen] * rounds]


def _filled(line: str, language: str, random: Random) -> Sentence:
    def filler(slot: re.Match[str]) -> str:
        words = random.choice(slots(language)[slot[1].lower()])
        if slot[1].isupper():
            return words.upper()
        return words[0].upper() + words[1:] if slot[1][0].isupper() else words

    line = _SLOT.sub(filler, line)
    text, marks, done = "", [], 0
    for name in _NAME.finditer(line):
        text, done = text + line[done : name.start()], name.end()
        kind = name.lastgroup or ""
        label = scientific_label(name[kind]) if kind == "lat" else f"{language}_{kind}"
        marks.append(Mark(len(text), len(text) + len(name[kind]), label))
        text += name[kind]
    tokens = tokenize(text + line[done:])
    tags = mark_tags(tokens.starts.tolist(), tokens.ends.tolist(), marks)
    return Sentence(tuple(with_layout(tokens)), tuple(tags))
