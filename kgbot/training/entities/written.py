"""Short texts from the passages in `data/ranges.toml`, whose head explains their notation.

The labelled books have few layouts and no text of one sentence. These teach the forests both.
"""

import re
from random import Random

from kgbot.backbone.gazetteers.labelled import read_rows
from kgbot.backbone.precedence import RECALLED
from kgbot.extract.places.pairings import STATUSES
from kgbot.text.wordlists import data_table
from kgbot.training.entities.invented import Inventor
from kgbot.training.passages import LabelledName, Passage, Range

_CHOICE = re.compile("<([^<>]*)>")
_SLOT = re.compile(r"\{([PQRV])\}|\[(?:([PQR]+):([ncif]))?(1)?\]")
_STATUS_OF = dict(zip("ncif", STATUSES, strict=True))
# How prose names a plant, of which these are the scientific and the vernacular name.
_PROSE_STYLES = ("{0}", "{0}", "{0}", "{1}", "{1}", "{1} ({0})", "{1} ({0})", "{0} ({1})")
_TOWN_SHARE, _PEAK_SHARE, _STATE_SHARE = 0.3, 0.1, 0.15


class RangeWriter:
    def __init__(self, language: str, inventor: Inventor, random: Random) -> None:
        self._language, self._inventor, self._random = language, inventor, random
        self._table = data_table(__package__, "ranges")[language]
        self.frames: list[str] = self._table["passages"].strip().split("\n")
        self._plants = [
            (row["scientific"], re.split("[;,]", row[language])[0])
            for row in read_rows(RECALLED)
            if row[language][:1].isalpha() and row["scientific"].count(" ") == 1
        ]

    def write(self, frame: str) -> tuple[str, list[Passage]]:
        """A text of this frame, often followed by others. Each is a passage."""
        random, text, passages = self._random, "", []
        for each in [frame, *random.sample(self.frames, random.choice((0, 0, 1, 3)))]:
            text, passage = self._append(text, self._chosen(each))
            passages.append(passage)
            text += random.choice(("\n\n", "\n\n", " "))
        return text, passages

    def _chosen(self, frame: str) -> str:
        choose, sentences = self._random.choice, self._table["text"].strip().split("\n")
        frame = _CHOICE.sub(lambda options: choose(options[1].split("|")), frame)
        frame = re.sub("{text}", lambda _: choose(sentences), frame)
        return re.sub(" ?¶ ?", "\n\n", " ".join(frame.split()))

    def _append(self, text: str, frame: str) -> tuple[str, Passage]:
        random, start, done = self._random, len(text), 0
        plants = dict(zip("PQR", random.sample(self._plants, 3), strict=True))
        is_prose = "\n" not in frame and "{V}" not in frame
        style = random.choice(_PROSE_STYLES) if is_prose else "{0}"
        names, ranges, places = [], [], list[tuple[int, int]]()
        for slot in _SLOT.finditer(frame):
            text, done = text + frame[done : slot.start()], slot.end()
            if slot[1]:
                scientific, common = plants[slot[1].replace("V", "P")]
                name = common if slot[1] == "V" else style.format(scientific, common)
                names.append(LabelledName(len(text), len(text) + len(name), taxon=(scientific,)))
                text += name[0].upper() + name[1:] if len(text) == start else name
                continue
            text, spans = self._with_places(text, 1 if slot[4] else random.choice((1, 1, 2, 3, 4)))
            places += spans
            ranges += [Range(_STATUS_OF[slot[3]], spans, plants[p][:1]) for p in slot[2] or ""]
        text += frame[done:]
        return text, Passage(
            start, len(text), "", names=tuple(names), ranges=tuple(ranges), places=tuple(places)
        )

    def _with_places(self, text: str, count: int) -> tuple[str, tuple[tuple[int, int], ...]]:
        chance, spans = self._random.random(), []
        slot = "town" if chance < _TOWN_SHARE else "region"
        slot = "peak" if text.endswith((" the ", " dem ")) or chance < _PEAK_SHARE else slot
        slot = "state" if self._language == "en" and chance > 1 - _STATE_SHARE else slot
        for number in range(count):
            if number:
                text += (
                    f" {self._random.choice(self._table['and'])} " if number == count - 1 else ", "
                )
            name = self._inventor.name(slot, self._language)
            spans.append((len(text), len(text) + len(name)))
            text += name
        return text, tuple(spans)
