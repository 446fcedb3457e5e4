"""Each place with the plants whose range it might be, and what speaks for each such pair."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from kgbot.extract.entities.reading import Reading
from kgbot.extract.places.terms import table
from kgbot.inference import Columns
from kgbot.records import BookEntry, PlaceMention, RangeStatus
from kgbot.text.sentences import Gap
from kgbot.text.word_types import Indices, numbered

STATUSES: tuple[RangeStatus, ...] = get_args(RangeStatus)

# The plants before and after a place that are considered: how many, and within how many tokens.
_BEFORE, _AFTER = 5, 3
_REACH_BEFORE, _REACH_AFTER = 250, 30
# A plant among the first tokens of a paragraph may be its subject, and that of the next ones.
_LEAD_INDENT, _LEAD_REACH = 3, 800
_FAR = 60
# So many plant mentions before a place show what the text is about.
_WIDE = 32
_SHORTEST_STEM, _ENDING_LENGTHS = 4, (3, 6)
_LONGEST_REMARK = 8
# A passage on crops goes on about them, also where one sentence has no word for it.
_CONTEXT = 200
# The next place of a list follows within so many tokens.
_LIST_GAP = 5
_LARGE_KINDS = ("country", "continent", "region", "island")


class Pairings:
    """Row by row, `place` and `plant` have the numbers of a place mention and a plant mention.

    Of a taxon's mentions around a place, only the closest makes a row, and one in a later sentence
    only if there is no other.
    """

    def __init__(
        self, reading: Reading, places: Sequence[PlaceMention], entries: Sequence[BookEntry]
    ) -> None:
        self.reading, self.places = reading, places
        tokens, plants = reading.tokens, reading.plants
        self._firsts = tokens.ends.searchsorted([place.start for place in places], "right")
        self._stops = tokens.starts.searchsorted([place.end for place in places])
        self._taxa = numbered(plant.accepted_name or plant.name for plant in plants)[0]
        self._next_plant = reading.plant_firsts.searchsorted(self._stops)
        self._entry_plant = self._plants_of_entries(entries)
        self._paragraphs = np.append(0, np.flatnonzero(tokens.gaps == Gap.PARAGRAPH))
        self._lead_plant = self._leading_plants()
        rows = np.array(list(self._pairs()), np.intp).reshape(-1, 2)
        self.place, self.plant = rows.T

    def _plants_of_entries(self, entries: Sequence[BookEntry]) -> Indices:
        """For each place, the mention that names the innermost entry around it, or -1."""
        numbers = {plant.start: at for at, plant in enumerate(self.reading.plants)}
        starts = np.array([place.start for place in self.places], np.intp)
        found = np.full(len(starts), -1)
        for entry in entries:
            first, stop = starts.searchsorted([entry.start, entry.end])
            found[first:stop] = numbers.get(entry.name.start, -1)
        return found

    def _leading_plants(self) -> Indices:
        """For each place, the last mention that opens a paragraph as a heading would, or -1."""
        firsts = self.reading.plant_firsts
        into = firsts - self._paragraphs[self._paragraphs.searchsorted(firsts, "right") - 1]
        leads = np.append(-1, np.flatnonzero(into <= _LEAD_INDENT))
        found = leads[firsts[leads[1:]].searchsorted(self._firsts)]
        near = self._firsts - np.append(firsts, 0)[found] <= _LEAD_REACH
        return np.where(near, found, -1)

    def _pairs(self) -> Iterator[tuple[int, int]]:
        reading, taxa = self.reading, self._taxa.tolist()
        firsts, bounds = reading.plant_firsts.tolist(), reading.tokens.sentences
        ends = bounds[reading.sentences[self._firsts] + 1].tolist()
        columns = np.stack([self._firsts, self._next_plant, self._entry_plant, self._lead_plant])
        for number, (at, following, *subjects) in enumerate(columns.T.tolist()):
            near = range(max(following - _BEFORE, 0), min(following + _AFTER, len(firsts)))
            near_by = [n for n in near if -_REACH_BEFORE <= firsts[n] - at <= _REACH_AFTER]
            near_by.sort(key=lambda n: abs(firsts[n] - at) * (1 + (n >= following)), reverse=True)
            later = [n for n in near_by if firsts[n] >= ends[number]]
            ranked = later + subjects + [n for n in near_by if n not in later]
            closest = {taxa[n]: n for n in ranked if n >= 0}
            yield from ((number, plant) for plant in sorted(closest.values()))

    @cached_property
    def lists(self) -> Indices:
        """For each place, the number of its list: the places that follow each other closely."""
        gaps, sentences = self._firsts[1:] - self._stops[:-1], self.reading.sentences[self._firsts]
        return np.append(0, (gaps > _LIST_GAP) | (np.diff(sentences) > 0)).cumsum()

    @cached_property
    def evidence(self) -> Columns:
        of_places = {name: np.asarray(own)[self.place] for name, own in self._of_places.items()}
        return {**of_places, **self._of_plants(), **self._between()}

    def status_evidence(self, rows: Indices) -> Columns:
        """These rows once for each of the `STATUSES` in turn, with its own cues set apart."""
        of_places = {
            name: np.asarray(own)[self.place[rows]] for name, own in self._of_places.items()
        }
        columns = {name: np.tile(own, len(STATUSES)) for name, own in of_places.items()}
        for number, status in enumerate(STATUSES):
            columns[f"is_{status}"] = np.arange(len(STATUSES)).repeat(len(rows)) == number
        for side in ("before", "after"):
            distances = np.stack([of_places[f"{status}_{side}"] for status in STATUSES])
            columns[f"own_{side}"] = distances.ravel()
            columns[f"own_{side}_lag"] = (distances - distances.min(axis=0)).ravel()
        return columns

    @cached_property
    def _cues(self) -> dict[str, Indices]:
        """The tokens of each kind of cue, in and just before the sentences that name a place."""
        tokens, sentences = self.reading.tokens, self.reading.sentences
        wanted = np.zeros(len(tokens.sentences), np.bool_)
        wanted[sentences[self._firsts]] = wanted[sentences[self._firsts] - 1] = True
        at = np.flatnonzero(wanted[sentences])
        types, inverse = np.unique(tokens.types[at], return_inverse=True)
        forms = (tokens.forms[each] for each in types.tolist())
        bits = np.fromiter(map(_cue_bits, forms), np.intp, len(types))[inverse]
        at, bits = at[bits > 0], bits[bits > 0]
        cues = {name: at[bits >> n & 1 > 0] for n, name in enumerate(table("ranges"))}
        # "Not rare" denies nothing.
        return cues | {"denial": np.setdiff1d(cues["denial"], cues["abundance"] - 1)}

    @cached_property
    def _of_places(self) -> Columns:
        """A place in a list has the cues of the list, so distances count from the list's ends."""
        reading, firsts, stops = self.reading, self._firsts, self._stops
        sentences = reading.sentences[firsts]
        begin, end = (reading.tokens.sentences[sentences + side] for side in (0, 1))
        lists, opens = self.lists, np.diff(self.lists, prepend=-1) > 0
        list_first, list_stop = firsts[opens][lists], stops[np.append(opens[1:], True)][lists]
        paragraphs = self._paragraphs
        paragraph = paragraphs.searchsorted(firsts, "right")
        paragraph_end = np.append(paragraphs, len(reading.words))[paragraph]
        in_sentence = np.diff(reading.plant_firsts.searchsorted([begin, end]), axis=0)[0]
        columns: dict[str, ArrayLike] = {
            "place_confidence": [each.confidence for each in self.places],
            "large": [each.place.kind in _LARGE_KINDS for each in self.places],
            "town": [each.place.kind == "settlement" for each in self.places],
            "abbreviated": [each.text.endswith(".") for each in self.places],
            "list_length": np.bincount(lists)[lists],
            "sentence_length": end - begin,
            "places_in_sentence": np.bincount(sentences)[sentences],
            "plants_in_sentence": in_sentence,
            "density": np.bincount(sentences, stops - firsts + 1)[sentences] / (end - begin),
            "into_sentence": list_first - begin,
            "left_of_sentence": end - list_stop,
            "into_paragraph": list_first - paragraphs[paragraph - 1],
            "left_of_paragraph": paragraph_end - list_stop,
            "in_entry": self._entry_plant >= 0,
        }
        for name, cues in self._cues.items():
            padded = np.concatenate([[-1], cues, [len(reading.words)]])
            before, after = padded[cues.searchsorted(firsts)], padded[cues.searchsorted(stops) + 1]
            distance = np.maximum(list_first - before, 1)
            # "Distribution." is a sentence of its own.
            since = paragraphs[paragraph - 1] if name == "heading" else begin
            columns[f"{name}_before"] = np.where(before >= since, distance.clip(max=_FAR - 1), _FAR)
            distance = np.maximum(after - list_stop, 0)
            columns[f"{name}_after"] = np.where(after < end, distance.clip(max=_FAR - 1), _FAR)
        for name in (*STATUSES, "trade"):
            around = self._cues[name].searchsorted([begin - _CONTEXT, end + _CONTEXT // 4])
            columns[f"{name}_around"] = around[1] - around[0]
        return columns

    def _of_plants(self) -> Columns:
        plants, taxa = self.reading.plants, self._taxa
        numbers, at = np.unique(self.plant, return_inverse=True)
        own = [plants[number] for number in numbers.tolist()]
        entry, following = self._entry_plant[self.place], self._next_plant[self.place]
        is_entry = (entry >= 0) & (taxa[entry] == taxa[self.plant])
        genera = numbered(
            (plant.accepted_name or plant.name).partition(" ")[0] for plant in plants
        )[0]
        around = (following[:, None] + np.arange(-2 * _BEFORE, _AFTER)).clip(0, len(plants) - 1)
        wide = (following[:, None] + np.arange(-_WIDE, _WIDE // 4)).clip(0, len(plants) - 1)
        lead = self._lead_plant[self.place]
        is_lead = (lead >= 0) & (taxa[lead] == taxa[self.plant])
        return {
            "scientific": np.array([plant.scientific for plant in own])[at],
            "species": np.array([" " in (plant.accepted_name or "") for plant in own])[at],
            "higher": np.array([not plant.label.endswith("species") for plant in own])[at],
            "authored": np.array([bool(plant.authorship) for plant in own])[at],
            "link_score": np.array([plant.link.score for plant in own])[at],
            "plant_confidence": np.array([plant.confidence for plant in own])[at],
            "aside": np.array([self._is_aside(number) for number in numbers.tolist()])[at],
            "bracketed": np.array([self._bracketed(number) for number in numbers.tolist()])[at],
            "is_entry": is_entry,
            "of_entrys_genus": (entry >= 0) & (genera[entry] == genera[self.plant]) & ~is_entry,
            "is_lead": is_lead,
            "lead_is_entry": (lead >= 0) & (entry >= 0) & (taxa[lead] == taxa[entry]),
            "since_lead": np.where(lead >= 0, following - lead, _FAR),
            "genus_around": (genera[wide] == genera[self.plant, None]).sum(axis=1),
            "taxon_around": (taxa[wide] == taxa[self.plant, None]).sum(axis=1),
            "rank": self.plant - following,
            "mentions_around": (taxa[around] == taxa[self.plant, None]).sum(axis=1),
            "rivals": np.bincount(self.place)[self.place],
        }

    def _between(self) -> Columns:
        """What stands between the plant and the place, and just around the plant."""
        reading, at = self.reading, self._firsts[self.place]
        first, stop = reading.plant_firsts[self.plant], reading.plant_stops[self.plant]
        low, high = np.minimum(stop, self._stops[self.place]), np.maximum(first, at)
        paragraphs = self._paragraphs
        sentences = reading.sentences[at] - reading.sentences[first]
        rival_sentence = np.append(reading.sentences[reading.plant_firsts], -1)
        following = self._next_plant[self.place]
        next_firsts = np.append(reading.plant_firsts[1:], len(reading.words) + _FAR)
        columns: dict[str, ArrayLike] = {
            "distance": np.where(first < at, 1, -1) * (high - low + 1),
            "sentences": sentences,
            "plants_between": abs(self.plant - following + (first < at)),
            "paragraphs": paragraphs.searchsorted(high, "right") - paragraphs.searchsorted(low),
            "places_between": self._firsts.searchsorted(high) - self._firsts.searchsorted(low),
            "plant_into_sentence": first - reading.tokens.sentences[reading.sentences[first]],
            "plant_into_paragraph": first - paragraphs[paragraphs.searchsorted(first, "right") - 1],
            "plant_earlier_in_sentence": rival_sentence[following - 1] == reading.sentences[at],
            "since_plant": first - np.append(-_FAR, reading.plant_stops)[self.plant],
            "until_plant": next_firsts[self.plant] - stop,
        }
        for name, cues in self._cues.items():
            columns[f"{name}_between"] = cues.searchsorted(high) - cues.searchsorted(low)
        return columns

    def _is_aside(self, plant: int) -> bool:
        """Whether the words before a plant make it a host, a comparison or a reference."""
        first, bit = (
            self.reading.plant_firsts.item(plant),
            1 << list(table("ranges")).index("aside"),
        )
        word, earlier = self.reading.word(first - 1), self.reading.word(first - 2)
        return bool(_cue_bits(word) & bit or (len(word) <= 3 and _cue_bits(earlier) & bit))

    def _bracketed(self, plant: int) -> int:
        """How far into brackets a plant stands: 1 as a gloss, more in a remark, and 0 outside."""
        first = self.reading.plant_firsts.item(plant)
        for back in range(1, _LONGEST_REMARK):
            if (word := self.reading.word(first - back)) in "()[]":
                return back * (word in "([")
        return 0


@lru_cache(maxsize=1 << 17)
def _cue_bits(form: str) -> int:
    (words, stems), word = _cue_words(), "0" * len(form) if form.isdigit() else form.lower()
    bits = words.get(word, 0)
    for length in _ENDING_LENGTHS:
        bits |= words.get(f"*{word[-length:]}", 0)
    for stem, bit in stems.get(word[:_SHORTEST_STEM], ()):
        bits |= bit * word.startswith(stem)
    return bits


@cache
def _cue_words() -> tuple[dict[str, int], dict[str, list[tuple[str, int]]]]:
    """The kinds of cue, as bits: of words and endings, and of stems by their first letters."""
    words: dict[str, int] = {}
    stems: dict[str, list[tuple[str, int]]] = {}
    for number, listed in enumerate(table("ranges").values()):
        for word in listed.split():
            if word.endswith("*"):
                stems.setdefault(word[:_SHORTEST_STEM], []).append((word[:-1], 1 << number))
            else:
                words[word] = words.get(word, 0) | 1 << number
    return words, stems
