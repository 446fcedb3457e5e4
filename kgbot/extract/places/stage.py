"""The stage `places`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from kgbot.extract.entities.reading import Reading, model_fingerprint
from kgbot.extract.entities.spotting import spot
from kgbot.extract.places.candidates import find_candidates
from kgbot.extract.places.elevations import find_elevations
from kgbot.extract.places.gazetteer import Gazetteer
from kgbot.extract.places.grounding import Grounding, ground
from kgbot.extract.places.index import Entry
from kgbot.extract.places.pairings import Pairings
from kgbot.extract.places.ranges import find_ranges
from kgbot.extract.places.referents import Referent, join_mentions
from kgbot.extract.places.relations import find_relations
from kgbot.extract.places.statements import Placed
from kgbot.recognize.tagger import Tagged
from kgbot.records import Analysis, Place, PlaceMention, Relation, Span
from kgbot.text.tokens import Tokens


class Stage:
    """Finds place names, grounds them, and reads what the text states of them."""

    def __init__(self, workspace: Path | None = None) -> None:
        self._gazetteer = Gazetteer(workspace)
        self.fingerprint = f"places {model_fingerprint()} {self._gazetteer.fingerprint}"

    def run(self, tokens: Tokens, languages: Sequence[str], analysis: Analysis) -> Analysis:
        if not len(tokens):
            return analysis
        reading, _, names = spot(tokens, languages, analysis.mentions)
        mentions = place_mentions(reading, names, self._gazetteer)
        places = [
            Placed(name.first, name.stop, Span(mention.start, mention.end), mention.place.kind)
            for name, mention in zip(names, mentions, strict=True)
        ]
        ranges = list(find_ranges(Pairings(reading, mentions, analysis.entries)))
        relations = [*find_relations(reading, places), *ranges]
        return replace(
            analysis,
            places=_with_stated_countries(mentions, relations),
            relations=tuple(sorted(relations, key=lambda relation: relation.subject.start)),
            elevations=tuple(find_elevations(reading, places, ranges)),
        )


def place_mentions(
    reading: Reading, names: list[Tagged], gazetteer: Gazetteer
) -> list[PlaceMention]:
    """The names, each with the place that it means in this text."""
    referents = join_mentions(reading, names, gazetteer)
    candidates = [find_candidates(referent, gazetteer) for referent in referents]
    groundings = ground(referents, candidates, [reading.sentence(name.first) for name in names])
    mentions: dict[int, PlaceMention] = {}
    for referent, grounding in zip(referents, groundings, strict=True):
        place, rivals = _place(referent, grounding), tuple(map(_listed, grounding.rivals))
        for number in referent.mentions:
            first, stop, _, confidence = names[number]
            span = reading.tokens.span(first, stop)
            mentions[number] = PlaceMention(
                span.start,
                span.end,
                reading.tokens.text[span.start : span.end],
                place,
                confidence,
                reading.language(first),
                reading.sentence_span(first),
                rivals,
            )
    return [mentions[number] for number in range(len(names))]


def _place(referent: Referent, grounding: Grounding) -> Place:
    if grounding.entry:
        return _listed(grounding.entry)
    kinds = {rival.kind for rival in grounding.rivals}
    shared = kinds.pop() if len(kinds) == 1 and len(grounding.rivals) > 1 else None
    return Place(referent.name, referent.likely_kind or shared)


def _listed(entry: Entry) -> Place:
    position = entry.latitude, entry.longitude, entry.country, entry.elevation
    return Place(
        entry.name, entry.kind, entry.id if entry.id > 0 else None, *position, entry.source
    )


def _with_stated_countries(
    mentions: Sequence[PlaceMention], relations: Iterable[Relation]
) -> tuple[PlaceMention, ...]:
    """A glacier that the text puts in the Valais, and in no other country, is in Switzerland."""
    places = {mention.start: mention.place for mention in mentions}
    stated: dict[Place, set[str]] = {}
    for relation in relations:
        if relation.kind == "in" and (country := places[relation.places[0].start].country):
            stated.setdefault(places[relation.subject.start], set()).add(country)
    located = {
        place: replace(place, country=countries.pop())
        for place, countries in stated.items()
        if len(countries) == 1 and not place.source
    }
    return tuple(replace(m, place=located[m.place]) if m.place in located else m for m in mentions)
