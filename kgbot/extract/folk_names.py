"""Folk names: which names a text gives for a plant, in which language, and whose they are.

Three forests decide. The first finds the words that say whose a name is ("in Tagalog", "by the
Arabs", "in Devon"). With that, one tells the foreign names from those in the sentence's language,
and one the names that the text gives ("also called ...") from those that it merely uses.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from kgbot.backbone.lookup import Backbone
from kgbot.extract.naming import PADDING, Naming, pair_starts, vernacular_rows
from kgbot.extract.speakers import UNKNOWN, Speaker, Speakers, listed
from kgbot.inference import Forest, Scores, load_forest
from kgbot.recognize.ditto import DITTO
from kgbot.records import Analysis, FolkName, Mention, Span
from kgbot.shipped import shipped
from kgbot.structure.wording import Joined, Kind, Wording
from kgbot.text.word_types import Indices, nonzero

FOREST_FILES: tuple[Path, ...] = tuple(
    shipped("models") / f"folk-names-{question}.onnx" for question in ("cues", "foreign", "given")
)
_LIKELY_CUE, _LIKELY_REGION, _LIKELY_FOREIGN, _LIKELY_GIVEN = 0.5, 0.5, 0.4, 0.8
# The cue on one side of a name must be so much likelier than the one on its other side.
_CLEAR_LEAD = 0.2
# A name that may or may not be in its sentence's language makes no record.
_POSSIBLY_FOREIGN = 0.3
# Below this, "the French name" that a text gives is taken for a translation.
_TRANSLATED = 0.2
_UNMISTAKABLE_LETTERS = 10
_MANY_NAMES, _ANNOUNCED_WITHIN = 40, 10
_TABLE_LANGUAGES = ("en", "de", "fr", "it")
# A quotation takes so many tokens on each side of a name.
_QUOTED = 16
_IS_ABBREVIATED = re.compile(r"^\w\.|^-|[-.]$").search


class Forests(NamedTuple):
    cues: Forest
    foreign: Forest
    given: Forest


def with_folk_names(
    wordings: Sequence[Wording],
    analyses: Sequence[Analysis],
    backbone: Backbone,
    forests: Forests | None = None,
) -> list[Analysis]:
    """The linked `analyses` with their folk names, and with the languages of their foreign names.

    No text bears on another. A name that is given but has no taxon is among the folk names, since
    a curator may yet link it. `forests` stand in for the shipped ones when those are measured.
    """
    if not (naming := find_namings(wordings, analyses, backbone)):
        return list(analyses)
    wording, mentions = naming.wording, list(naming.mentions)
    forests = forests or Forests(*map(load_forest, FOREST_FILES))
    chances = cue_chances(naming, forests.cues)
    evidence, count = naming.evidence(chances), len(naming.rows)
    foreignness = forests.foreign.probabilities(evidence, count)
    foreign = foreignness >= _LIKELY_FOREIGN
    given = forests.given.probabilities(evidence, count) >= _LIKELY_GIVEN
    given &= wording.in_body(naming.firsts)
    tongues = _speakers(naming, chances, slice(0, 2), _LIKELY_CUE, foreign | given)
    regions = _speakers(naming, chances, slice(2, 4), _LIKELY_REGION, given)
    doubtful = ~foreign & (foreignness >= _POSSIBLY_FOREIGN)
    for row, cue in tongues.items():
        # A people's name is often given in translation, and a language's seldom.
        if not cue.region:
            is_own = cue.language == mentions[naming.rows[row]].name_language
            foreign[row] = foreignness[row] >= _TRANSLATED
            doubtful[row] = not (foreign[row] or is_own)
    given &= ~doubtful
    stated = {naming.names.item(row): tongues[row].language for row in tongues if foreign[row]}
    for row in np.flatnonzero(foreign).tolist():
        at = naming.rows.item(row)
        language = tongues[row].language if row in tongues else stated.get(naming.names.item(row))
        mentions[at] = _in_language(mentions[at], language, backbone)
    folk_names = defaultdict(list)
    for row in np.flatnonzero(given).tolist():
        mention, text = mentions[at := naming.rows.item(row)], wording.text.item(at)
        if not (is_description(mention) or _is_damaged(mention.text)):
            cues = [speakers[row] for speakers in (regions, tongues) if row in speakers]
            region = next((cue.region for cue in cues if cue.region), None)
            quoted, subject = _quotation(wording, at, cues), Span(mention.start, mention.end)
            folk_names[text].append(FolkName(quoted.start, quoted.end, subject, region))
    remaining = iter(mentions)
    return [
        replace(
            analysis,
            mentions=tuple(islice(remaining, len(analysis.mentions))),
            folk_names=tuple(folk_names[text]),
        )
        for text, analysis in enumerate(analyses)
    ]


def find_naming(wording: Wording, analysis: Analysis, backbone: Backbone) -> Naming | None:
    """None for a text with no vernacular name, or with nothing that could announce one."""
    return find_namings([wording], [analysis], backbone)


def find_namings(
    wordings: Sequence[Wording], analyses: Sequence[Analysis], backbone: Backbone
) -> Naming | None:
    """The same for many texts. Only those that may give names have rows in it."""
    if all(mention.scientific for wording in wordings for mention in wording.mentions):
        return None
    speakers = Speakers(wording := Joined(wordings, PADDING))
    rows = vernacular_rows(wording, speakers)
    rows = rows[_may_give_names(wording, analyses, speakers, rows)[wording.text[rows]]]
    return Naming(wording, analyses, speakers, rows, backbone) if len(rows) else None


def _may_give_names(
    wording: Joined, analyses: Sequence[Analysis], speakers: Speakers, rows: Indices
) -> NDArray[np.bool_]:
    """A value for each text. This spares most short ones the forests."""
    may = np.bincount(texts := wording.text[rows], minlength=len(analyses)) >= _MANY_NAMES
    if any(analysis.pairs for analysis in analyses):
        paired = wording.starts.searchsorted(pair_starts(wording, analyses))
        is_row = np.bincount(rows, minlength=len(wording.starts)) > 0
        may[wording.text[paired[0, is_row[paired].all(axis=0)]]] = True
    signs = np.concatenate([nonzero(wording.kinds == Kind.NAMING), speakers.tongues])
    signs.sort()
    around = wording.firsts[rows] - _ANNOUNCED_WITHIN, wording.stops[rows] + _ANNOUNCED_WITHIN // 2
    may[texts[signs.searchsorted(around[0]) < signs.searchsorted(around[1])]] = True
    return may


def cue_chances(naming: Naming, forest: Forest) -> Scores:
    """How likely each of `naming.cues` is its series'."""
    slots, series, evidence = naming.cue_evidence()
    chances = np.zeros(naming.cues.shape, np.float32)
    chances[slots, series] = forest.probabilities(evidence, len(series))
    return chances


def is_description(mention: Mention) -> bool:
    """Whether the words describe a plant ("real ivy", "dwarf ditto"), and are no listed name."""
    if mention.name.endswith(DITTO):
        return True
    first, _, rest = mention.name.partition(" ")
    matched = (mention.link.matched_name or "").lower()
    return bool(rest) and first.lower() in listed("describers") and matched[:3] != first[:3].lower()


def _is_damaged(text: str) -> bool:
    """Whether a name is cut short, or has words too many, so that italics begin or end in it."""
    return bool(_IS_ABBREVIATED(text)) or any(text.count(mark) % 2 for mark in "_~")


def _speakers(
    naming: Naming, chances: Scores, slots: slice, likely: float, wanted: NDArray[np.bool_]
) -> dict[int, Speaker]:
    """For each wanted row, the cue before it or the one after it, if one is clearly its own."""
    before, after = chances[slots][:, naming.series]
    is_clear = (np.maximum(before, after) >= likely) & (abs(before - after) >= _CLEAR_LEAD)
    rows = np.flatnonzero(wanted & is_clear)
    cues = naming.cues[slots][(after > before)[rows].astype(np.intp), naming.series[rows]].tolist()
    found = {at: naming.speakers.speaker(at) for at in set(cues)}
    return {row: found[at] for row, at in zip(rows.tolist(), cues, strict=True)}


def _in_language(mention: Mention, stated: str | None, backbone: Backbone) -> Mention:
    """Where the text does not state a foreign name's language, a name table may.

    A short word is often in one table by chance.
    """
    language = stated or UNKNOWN
    if language == UNKNOWN and len(mention.name) >= _UNMISTAKABLE_LETTERS:
        listing = [code for code in _TABLE_LANGUAGES if backbone.is_vernacular(mention.name, code)]
        language = listing[0] if len(listing) == 1 else UNKNOWN
    return mention if language == mention.name_language else replace(mention, foreign=language)


def _quotation(wording: Joined, mention: int, cues: list[Speaker]) -> Span:
    """The name and its cues, with the nearest words of their sentence, as a span of their text."""
    text = wording.text.item(mention)
    tokens, offset = wording.wordings[text].tokens, wording.token_offsets.item(text)
    first, stop = wording.firsts.item(mention) - offset, wording.stops.item(mention) - offset
    sentences = tokens.sentence_of(np.array([first, stop - 1]))
    start = max(first - _QUOTED, tokens.sentences.item(sentences[0]))
    end = min(stop + _QUOTED, tokens.sentences.item(sentences[1] + 1))
    # It neither begins nor ends within a word such as "bull's-eye".
    while start < first and start > 0 and not tokens.gaps[start]:
        start += 1
    while stop < end < len(tokens) and not tokens.gaps[end]:
        end -= 1
    return tokens.span(
        min([start, *(cue.first - offset for cue in cues)]),
        max([end, *(cue.stop - offset for cue in cues)]),
    )
