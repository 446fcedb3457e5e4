"""Model-written sentences for what the labelled books have too little of, a file a language.

In a line, [...] is a vernacular name, [[...]] that of a family, and <...> a scientific name.
{slot} is filled from the line "@slot a, b, c" of the same file, {Slot} with a capital and {SLOT} in
capitals. {plant} and {genus} are filled from the tables, in lines where they are no names.
"""

import re
from functools import cache
from importlib.resources import files
from random import Random

from kgbot.backbone.gazetteers.labelled import read_rows
from kgbot.backbone.precedence import RECALLED, USUAL_SENSES
from kgbot.text.tokens import tokenize
from kgbot.training.layout import with_layout
from kgbot.training.sentences import Mark, Sentence, mark_tags
from kgbot.training.written.pages import scientific_label

_LONGEST_FILLER = 9
_PIECE = re.compile(r"\{(?P<slot>\w+)\}|\[\[(?P<fam>.+?)\]\]|\[(?P<species>.+?)\]|<(?P<lat>.+?)>")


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
    return {slot: fillers.split(", ") for slot, _, fillers in rows} | {
        "plant": [name for name in everyday if name.isalpha() and len(name) < _LONGEST_FILLER],
        "genus": [
            name
            for row in read_rows(RECALLED)
            if len(name := row["scientific"]) < _LONGEST_FILLER and name.isalpha()
        ],
    }


def written_sentences(
    language: str, rounds: int, random: Random, chosen: slice = slice(None)
) -> list[Sentence]:
    """Each of the `chosen` lines so many times, with its slots filled anew."""
    lines = [line for line in _lines(language) if not line.startswith("@")]
    return [_filled(line, language, random) for line in lines[chosen] * rounds]


def _filled(line: str, language: str, random: Random) -> Sentence:
    text, marks, done = "", [], 0
    for piece in _PIECE.finditer(line):
        text, done = text + line[done : piece.start()], piece.end()
        kind = piece.lastgroup or ""
        words = piece[kind]
        if kind == "slot":
            filler = random.choice(slots(language)[words.lower()])
            filler = filler[0].upper() + filler[1:] if words[0].isupper() else filler
            text += filler.upper() if words.isupper() else filler
        else:
            label = scientific_label(words) if kind == "lat" else f"{language}_{kind}"
            marks.append(Mark(len(text), len(text) + len(words), label))
            text += words
    tokens = tokenize(text + line[done:])
    tags = mark_tags(tokens.starts.tolist(), tokens.ends.tolist(), marks)
    return Sentence(tuple(with_layout(tokens)), tuple(tags))
