"""Choose each mention's taxon among its candidates, or none, and say why."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgbot.inference import Columns, Forest, Scores, load_forest
from kgbot.linking.candidates import SOURCES, Candidates
from kgbot.linking.evidence import link_evidence
from kgbot.linking.lineage import distinct
from kgbot.linking.readings import Origin, Readings
from kgbot.linking.rivals import second_look
from kgbot.linking.taxa import GENUS, SPECIES, Kinship
from kgbot.linking.vernacular import Standing
from kgbot.records import Link, Match, Taxon
from kgbot.shipped import shipped
from kgbot.text.word_types import Indices, nonzero

FOREST_FILES = tuple(
    shipped("models") / f"links-{name}.onnx" for name in ("first", "right", "true")
)

# A wrong link is worse than none, so a link must be this likely to be true. More is asked in an
# index, where little shows what a name means. Less will do for the species that a name's own
# heading gives or that is its only and usual sense, and for a scientific name that is listed.
_LIKELY, _LIKELY_OUTSIDE_BODY, _LIKELY_IF_DEFINED = 0.84, 0.95, 0.75
_LIKELY_LISTED_SPECIES, _LIKELY_LISTED_GROUP = 0.3, 0.6
# A link to only the genus does not get a score that stands for the very plant.
_SUREST_GENUS = 0.85
# Below this a taxon is not worth showing as a candidate: for a word, and for a species' own name.
_POSSIBLE, _POSSIBLE_FOR_SPECIES = 0.2, 0.5
_MOST_CANDIDATES = 5
_VARIETY_HANDICAP = 0.3

# The sources that are given as reasons, the most telling first.
_REASONS: tuple[tuple[str, Match, str], ...] = (
    ("partner", "pair", "The text gives it as a name of {other}."),
    ("entry", "context", "It stands in the entry on {other}."),
    ("defined", "pair", "The document gives it as a name of {taxon} elsewhere."),
    ("scientific_after", "context", "The text names {other} just after it."),
    ("scientific_before", "context", "The text names {other} before it."),
    ("list_opener", "context", "It is listed with “{other}”."),
    ("before_list", "context", "It follows “{other}”."),
    ("previous", "context", "It follows “{other}”."),
    ("next", "context", "It stands beside “{other}”."),
)


class Forests(NamedTuple):
    """`first` and then `right` give the chance that a candidate is the very taxon that is meant.

    `true` gives the chance that it is that, or the genus of the species that is meant.
    """

    first: Forest
    right: Forest
    true: Forest


class Choice(NamedTuple):
    """A mention's row among the candidates, and how likely its taxon is."""

    row: int
    score: float
    only_genus: bool = False


def chosen_links(
    candidates: Candidates,
    readings: Sequence[Readings | None],
    forests: Forests | None = None,
) -> Iterator[tuple[int, Link]]:
    """The number and link of each mention that has candidates.

    Of the taxa that are likely enough to be true, the one likeliest to be right is chosen.
    """
    if not len(candidates.mention):
        return
    forests = forests or Forests(*map(load_forest, FOREST_FILES))
    evidence = link_evidence(candidates)
    first = forests.first.probabilities(evidence, len(candidates.mention))
    rows, columns = second_look(candidates, evidence, first)
    right = forests.right.probabilities(columns, len(rows))
    true = right.copy()
    if len(genera := nonzero(np.asarray(columns["level"]) == GENUS)):
        of_genera = {name: np.asarray(column)[genera] for name, column in columns.items()}
        true[genera] = np.maximum(right[genera], forests.true.probabilities(of_genera, len(genera)))
    mention = candidates.mention[rows]
    safe = true >= _needed(columns, candidates.texts.of_any_species()[mention])
    # The forests count a variety as its species, so one needs a word for it from name or text.
    vouched = [np.asarray(evidence[name])[rows] for name in ("default", "is_partner", "is_entry")]
    unvouched = candidates.taxa.below_species[candidates.taxon[rows]] * ~np.any(vouched, axis=0)
    ranked = np.lexsort((_VARIETY_HANDICAP * unvouched - right, ~safe, mention))
    bounds = nonzero(np.concatenate([[True], mention[1:] != mention[:-1], [True]]))
    same = np.array([evidence[f"{name}_kinship"] for name, _, _ in _REASONS]) == Kinship.SAME
    explain = _Explanation(candidates, np.where(same.any(axis=0), same.argmax(axis=0), -1))
    best = ranked[bounds[:-1]]
    table = bounds[:-1], bounds[1:], mention[best], rows[best], safe[best], right[best], true[best]
    for start, stop, at, row, is_safe, is_right, is_true in zip(
        *(c.tolist() for c in table), strict=True
    ):
        own = readings[at]
        assert own is not None
        if not is_safe:
            yield at, explain.doubt(own, rows[ranked[start:stop]], right[ranked[start:stop]])
        elif is_right >= is_true / 2:
            yield at, explain.link(at, own, Choice(row, max(is_right, min(is_true, _SUREST_GENUS))))
        else:
            yield at, explain.link(at, own, Choice(row, min(is_true, _SUREST_GENUS), True))


def _needed(columns: Columns, of_any_species: NDArray[np.bool_]) -> Scores:
    """How likely each row must be.

    The forest never links a species' scientific name to its genus, nor "oak sp." to a species.
    """
    rank, level = np.asarray(columns["rank"]), np.asarray(columns["level"])
    default = np.asarray(columns["default"]) > 0
    in_body = np.asarray(columns["in_body"])
    needed = np.where(in_body, _LIKELY, _LIKELY_OUTSIDE_BODY)
    is_headed = np.asarray(columns["in_heading"]) & (columns["entry_kinship"] == Kinship.SAME)
    # A name's readings include the genus of its species.
    is_only = (
        default & (columns["standing"] == Standing.USUAL) & (np.asarray(columns["senses"]) < 3)
    )
    needed[(is_headed | is_only & in_body) & (level == SPECIES)] = _LIKELY_IF_DEFINED
    needed[default & (rank > 1) & in_body] = _LIKELY_LISTED_GROUP
    needed[default & (rank == 1)] = _LIKELY_LISTED_SPECIES
    barred = np.where(level > SPECIES, (rank == 1) & ~default, of_any_species)
    return np.where(barred, 2, needed).astype(np.float32)


class _Explanation:
    """Makes the links. `sources` has for each row the first of `_REASONS` that agrees, or -1."""

    def __init__(self, candidates: Candidates, sources: Indices) -> None:
        self._candidates, self._sources = candidates, sources
        self._mentions = candidates.texts.mentions

    def link(self, at: int, own: Readings, choice: Choice) -> Link:
        candidates, score = self._candidates, round(choice.score, 2)
        taxon, option = self._taxon(choice.row), candidates.option.item(choice.row)
        reading = own.options[option] if option >= 0 else None
        is_default = bool(reading and reading.origins & Origin.DEFAULT)
        if is_default and self._mentions[at].scientific:
            return Link(taxon, own.link.match, score, own.link.matched_name, (), own.link.reasons)
        match: Match = "vernacular" if reading and not self._mentions[at].scientific else "context"
        reasons: tuple[str, ...] = (reading.reason,) if reading else ()
        source = self._sources.item(choice.row)
        if source >= 0 and (source < 2 or not is_default):
            name, how, wording = _REASONS[source]
            if (other := candidates.suggesters.item(SOURCES.index(name), at)) != at:
                match = how if how == "pair" or not reading else match
                reasons = (
                    wording.format(other=self._mentions[other].name, taxon=taxon.name),
                    *reasons,
                )
        if choice.only_genus:
            reasons = (f"The species is uncertain here, but it is one of {taxon.name}.", *reasons)
        reasons = reasons or (f"Of its genus, the document most often names {taxon.name}.",)
        return Link(taxon, match, score, reading.matched_name if reading else None, (), reasons)

    def doubt(self, own: Readings, rows: Indices, chances: Scores) -> Link:
        """No taxon is likely enough. `rows` are the mention's, the likeliest first."""
        least = _POSSIBLE_FOR_SPECIES if own.genus else _POSSIBLE
        possible = [self._taxon(row) for row in rows[chances >= least].tolist()]
        reasons = () if own.link.taxon else own.link.reasons
        if possible or own.link.taxon:
            likeliest = self._taxon(rows.item(0)).name
            reasons += (
                f"The likeliest taxon here, {likeliest}, has a chance of only {chances[0]:.0%}.",
            )
        listed = (own.link.taxon,) if own.link.taxon else own.link.candidates
        return Link(candidates=distinct([*possible[:_MOST_CANDIDATES], *listed]), reasons=reasons)

    def _taxon(self, row: int) -> Taxon:
        taxon: Taxon | None = self._candidates.taxa.all[self._candidates.taxon.item(row)]
        assert taxon is not None
        return taxon
