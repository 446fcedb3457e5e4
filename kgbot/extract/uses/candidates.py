"""Which plants a clause may state a use of, with the evidence from which a forest chooses."""

from typing import NamedTuple

import numpy as np

from kgbot.extract.uses.clauses import Clauses
from kgbot.extract.uses.network import OF_CLAUSE, PURPOSE, STATED, TOPIC, UNNAMED, USED
from kgbot.inference import Columns, Forest, Scores
from kgbot.records import CATEGORIES
from kgbot.structure.wording import Count, Kind
from kgbot.text.word_types import Indices

_POSSIBLE = -1.2
# So many mentions before a sentence may be its "it", and so many of its own are looked at.
_EARLIER, _OWN = 6, 40
_NEIGHBOURS, _RECENT = 2, 10
# In tokens.
_NEAR, _FAR, _LIST_GAP = 120, 600, 6
# More of these can only favour a use (1), or only speak against it (-1).
TRENDS = {
    **dict.fromkeys(("stated", "lead", "used", "used_lead", "used_at_all", "link_score"), 1),
    **dict.fromkeys(("beside", "recent", "is_entry", "is_title", "in_clause"), 1),
    **dict.fromkeys(("confidence", "same_genus", "purpose", "opens_paragraph"), 1),
    **dict.fromkeys(("topic", "topic_lead", "used_in_list"), 1),
    **{
        name + lead: 1
        for name in ("near_topic", "far_topic", "paragraph_topic", "before", "after")
        for lead in ("", "_lead")
    },
    **dict.fromkeys(("sentences_back", "paragraphs_back", "plants_between", "rival_used"), -1),
    **dict.fromkeys(("titles_between", "rivals"), -1),
}


class Candidates(NamedTuple):
    """Row by row: a clause, the number of a category, and that of a mention. In text order.

    `said` has a row for every clause of the text, with the network's answers on it as a whole.
    """

    clauses: Indices
    categories: Indices
    mentions: Indices
    evidence: Columns
    said: Scores


def _clause_answers(clauses: Clauses, answers: Scores) -> Scores:
    return np.log(np.add.reduceat(np.exp(answers[:, :OF_CLAUSE]), clauses.bounds[:-1]))


def find_candidates(clauses: Clauses, answers: Scores) -> Candidates:
    """One for each plant that is named in or shortly before a possible statement, or heads it."""
    wording, plants = clauses.wording, clauses.plants
    said = _clause_answers(clauses, answers)
    stated, used = said[:, STATED], answers[wording.firsts, USED]
    clause, category = np.nonzero(stated > _POSSIBLE)
    statement, mention = _possible_mentions(clauses, clause)
    clause, category = clause[statement], category[statement]
    first, stop, at = clauses.bounds[clause], clauses.bounds[clause + 1], wording.firsts[mention]
    distance = np.maximum(np.maximum(first - at, at - stop + 1), 0)
    # Of a plant's mentions, the nearest stands for it, and in the clause the likeliest.
    order = np.lexsort((-used[mention, category], distance, plants[mention], statement))
    kept = order[np.diff(statement[order] * len(plants) + plants[mention[order]], prepend=-1) != 0]
    statement, clause, category, mention, first, at, distance = (
        each[kept] for each in (statement, clause, category, mention, first, at, distance)
    )
    evidence = {
        **_of_statements(clauses, answers, said, clause, category),
        **_of_mentions(clauses, mention, first),
        "used": (own := used[mention, category]),
        "topic": (topic := answers[at, TOPIC]),
        "topic_lead": topic - _greatest(topic, statement),
        "used_at_all": (at_all := used.max(axis=1)[mention]),
        "in_clause": (inside := distance == 0),
        "distance": np.where(at < first, -distance, distance),
        "rivals": np.bincount(statement)[statement] - 1,
        "named_plants": np.bincount(statement, inside)[statement],
        "used_lead": own - (best := _greatest(np.where(inside, own, -10), statement)),
        "rival_used": np.where(inside, -10, best),
        "used_in_list": _greatest(used.max(axis=1), _lists(clauses))[mention],
        "rival_at_all": _greatest(np.where(inside, at_all, -10), statement),
    }
    for name, values in _prominence(clauses, answers, mention, first).items():
        evidence |= {name: values, f"{name}_lead": values - _greatest(values, statement)}
    return Candidates(clause, category, mention, evidence, said)


def plant_chances(candidates: Candidates, forest: Forest) -> Scores:
    """An "it" means one plant, so one that the clause does not name must be the likeliest."""
    chances = forest.probabilities(candidates.evidence, len(candidates.clauses))
    statements = candidates.clauses * len(CATEGORIES) + candidates.categories
    is_best = chances == _greatest(chances, statements)
    return np.asarray(chances * (is_best | np.asarray(candidates.evidence["in_clause"])))


def _possible_mentions(clauses: Clauses, clause: Indices) -> tuple[Indices, Indices]:
    """Pairs of a place in `clause` and a mention."""
    firsts, first = clauses.wording.firsts, clauses.bounds[clause]
    sentence = clauses.sentence_of(first)
    own = firsts.searchsorted(first)
    low = np.maximum(firsts.searchsorted(clauses.sentences[sentence]) - _EARLIER, own - _OWN)
    high = np.minimum(firsts.searchsorted(clauses.sentences[sentence + 1]), own + _OWN)
    counts = high - low.clip(0)
    statement = np.repeat(np.arange(len(clause)), counts)
    mention = np.arange(counts.sum()) + np.repeat(high - counts.cumsum(), counts)
    opening = firsts.searchsorted(clauses.paragraphs[clauses.paragraph_of(first)])
    title = clauses.title_name_before(first)
    title[first - firsts[title] > 2 * _FAR] = -1
    further = np.hstack([clauses.entry_names[first], np.where(opening < own, opening, -1), title])
    statement = np.append(statement, np.tile(np.arange(len(clause)), 3)[further >= 0])
    return statement, np.append(mention, further[further >= 0])


def _of_statements(
    clauses: Clauses, answers: Scores, said: Scores, clause: Indices, category: Indices
) -> Columns:
    """A use is likelier among others of its category."""
    stated = said[:, STATED]
    chances = 1 / (1 + np.exp(-stated))
    before = np.vstack([np.zeros(chances.shape[1]), chances.cumsum(axis=0)])

    low, high = (clause - _NEIGHBOURS).clip(0), (clause + _NEIGHBOURS + 1).clip(max=len(clauses))
    total = before[high, category] - before[low, category] - chances[clause, category]
    return {
        "stated": stated[clause, category],
        "lead": stated[clause, category] - stated.max(axis=1)[clause],
        "unnamed": said[clause, UNNAMED],
        "purpose": np.maximum.reduceat(answers[:, PURPOSE], clauses.bounds[:-1])[clause],
        "beside": total / (2 * _NEIGHBOURS),
        "length": np.diff(clauses.bounds)[clause],
    }


def _of_mentions(clauses: Clauses, mention: Indices, first: Indices) -> Columns:
    """What each mention is, and how it stands to the clause that begins at the `first` token."""
    wording, plants, mentions = clauses.wording, clauses.plants, clauses.analysis.mentions
    at, entry, plant = wording.firsts[mention], clauses.entry_names[first], plants[mention]
    genera = clauses.genera
    ranks, title = (
        [taxon and taxon.rank for taxon in clauses.taxa],
        clauses.title_name_before(first),
    )
    is_linked = np.array([rank is not None for rank in ranks])
    is_binomial = np.array([" " in name for name in clauses.plant_names])[plant]
    titles = clauses.titles.searchsorted(first)
    following = wording.firsts.searchsorted(first)
    recent = following[:, None] - np.arange(1, _RECENT + 1)
    is_same = (plants[recent.clip(0)] == plant[:, None]) & (recent >= 0)
    changes = np.append(0, plants[1:] != plants[:-1]).cumsum()
    paragraph, sentence = clauses.paragraph_of(at), clauses.sentence_of(at)
    opening = wording.firsts.searchsorted(clauses.paragraphs[clauses.paragraph_of(first)])
    return {
        "link_score": (np.array([m.link.score for m in mentions]) * is_linked)[mention],
        "confidence": np.array([m.confidence for m in mentions])[mention],
        "is_species": is_binomial & is_linked[mention],
        "is_genus": np.array([rank == "genus" for rank in ranks])[mention],
        "rank": wording.ranks[mention],
        "in_entry": entry >= 0,
        "is_entry": (entry >= 0) & (plant == plants[entry]),
        "same_genus": (entry >= 0) & (genera[mention] == genera[entry]),
        "into_entry": np.where(entry >= 0, first - wording.firsts[entry], -1),
        "is_title": (title >= 0) & (genera[mention] == genera[title]),
        "after_title": np.where(title >= 0, first - wording.firsts[title], 10 * _FAR),
        "titles_after_title": titles - clauses.titles.searchsorted(wording.firsts[title], "right"),
        "title_after_entry": (title > entry) & (genera[title] != genera[entry]),
        "titles_between": titles - clauses.titles.searchsorted(at, "right"),
        "recent": is_same.sum(axis=1),
        "plants_between": (changes[following - 1] - changes[mention]) * (mention < following),
        "sentences_back": clauses.sentence_of(first) - sentence,
        "paragraphs_back": clauses.paragraph_of(first) - paragraph,
        "opens_paragraph": plant == plants.take(opening, mode="clip"),
        "into_sentence": at - clauses.sentences[sentence],
        "into_paragraph": at - clauses.paragraphs[paragraph],
    }


def _prominence(
    clauses: Clauses, answers: Scores, mention: Indices, first: Indices
) -> dict[str, Scores]:
    """How much the text around the `first` token of a clause speaks of each mention's plant."""
    firsts, length = clauses.wording.firsts, len(clauses.tokens)
    order = np.argsort(clauses.plants, kind="stable")
    places, own = (clauses.plants * length + firsts)[order], clauses.plants[mention] * length
    topics = 1 / (1 + np.exp(-answers[firsts[order], TOPIC]))
    topics = np.append(0, topics.cumsum(dtype=np.float64))

    def number(at: Indices) -> Indices:
        return np.asarray(places.searchsorted(own + at.clip(0, length)))

    here, start = number(first), clauses.paragraphs[clauses.paragraph_of(first)]
    is_named = here > number(0 * first)
    found = {
        "near_topic": topics[here] - topics[number(first - _NEAR)],
        "far_topic": topics[here] - topics[number(first - _FAR)],
        "paragraph_topic": topics[here] - topics[number(start)],
        "unmentioned": np.where(is_named, own + first - places[here - 1], 10 * _FAR),
        "before": here - number(first - _FAR),
        "after": number(first + 2 * _NEAR) - here,
    }
    return {name: values.astype(np.float32) for name, values in found.items()}


def _lists(clauses: Clauses) -> Indices:
    """Numbers the runs of mentions that have little more than commas between them."""
    wording = clauses.wording
    words = Count((wording.kinds == Kind.WORD) | (wording.kinds == Kind.STOP))
    stops, firsts = wording.stops[:-1], wording.firsts[1:]
    return np.append(0, (words(stops, firsts) > 1) | (firsts - stops > _LIST_GAP)).cumsum()


def _greatest(values: Scores, groups: Indices) -> Scores:
    """For each value the greatest of its group."""
    greatest = np.full(groups.max(initial=0) + 1, -np.inf, np.float32)
    np.maximum.at(greatest, groups, values.astype(np.float32))
    return greatest[groups]
