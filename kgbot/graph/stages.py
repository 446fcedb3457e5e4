"""Triples of what the optional stages find: people, places, their relations, heights and traits."""

from collections import Counter

from kgbot.graph.emission import Emission
from kgbot.graph.ntriples import decimal, literal, lookup_form, node, optional, term, typed
from kgbot.records import Analysis, Elevation, PersonMention, PlaceMention, Relation, Span, Trait

_GEONAMES = "https://sws.geonames.org/"


def emit_stages(out: Emission, analysis: Analysis) -> None:
    for person in analysis.people:
        _person(out, person)
    if analysis.places or analysis.elevations or analysis.traits:
        facts = _Facts(out, analysis)
        for relation in analysis.relations:
            facts.relation(relation)
        for elevation in analysis.elevations:
            facts.elevation(elevation)
        for trait in analysis.traits:
            facts.trait(trait)


def _person(out: Emission, mention: PersonMention) -> None:
    subject = _mention(out, "person", mention)
    person = node(out.iris.person_named(mention, out.document.key))
    out.own.say(subject, ("kg:person", person), ("kg:title", optional(mention.title)))
    if out.count(person):
        out.describe_person(person, mention.name)


def _place(out: Emission, mention: PlaceMention) -> str:
    place = mention.place
    subject = node(out.iris.place(place, out.document.key))
    out.own.say(_mention(out, "place", mention), ("kg:place", subject))
    if out.count(subject):
        out.shared.say(
            subject,
            ("a", term("kg:Place")),
            ("rdfs:label", literal(place.name)),
            ("kg:lookupName", literal(lookup_form(place.name))),
            ("kg:placeKind", optional(place.kind)),
            ("dwc:countryCode", optional(place.country)),
            ("geo:lat", decimal(place.latitude)),
            ("geo:long", decimal(place.longitude)),
            ("geo:alt", decimal(place.elevation)),
            ("dwc:georeferenceSources", optional(place.source)),
            ("owl:sameAs", f"<{_GEONAMES}{place.geonames_id}/>" if place.geonames_id else None),
        )
    out.shared.say(subject, ("kg:lookupName", literal(lookup_form(mention.text))))
    return subject


def _mention(out: Emission, kind: str, mention: PersonMention | PlaceMention) -> str:
    subject = node(out.iris.mention(out.document.key, mention, f"{kind}-mention"))
    sentence = out.sentence(mention.sentence, mention.language)
    out.mention(subject, f"kg:{kind.title()}Mention", mention, mention.confidence, sentence)
    return subject


class _Facts:
    """What the text states of plant and place mentions."""

    def __init__(self, out: Emission, analysis: Analysis) -> None:
        self._out = out
        self._plants = {mention.start: mention for mention in analysis.mentions}
        self._places = {mention.start: _place(out, mention) for mention in analysis.places}
        self._made: Counter[str] = Counter()

    def relation(self, relation: Relation) -> None:
        out, places = self._out, [self._places[span.start] for span in relation.places]
        is_report = relation.kind == "reported_from"
        subject = self._new("report" if is_report else "relation", relation.subject)
        about = self._about(relation.subject, is_report)
        out.own.say(
            subject,
            ("a", term("kg:Report" if is_report else "kg:SpatialRelation")),
            ("kg:relation", None if is_report else literal(relation.kind)),
            ("kg:rangeStatus", optional(relation.status)),
            ("kg:document", out.node),
            ("kg:sentence", out.sentence(relation.sentence)),
            *about,
            *(("kg:location", place) for place in places),
        )
        if is_report and (taxon := dict(about)["kg:about"]):
            out.shared.say(taxon, *(("kg:reportedFrom", place) for place in places))

    def elevation(self, elevation: Elevation) -> None:
        out = self._out
        upper = elevation.metres if elevation.upper_metres is None else elevation.upper_metres
        out.own.say(
            self._new("elevation", elevation),
            ("a", term("kg:Elevation")),
            ("kg:document", out.node),
            ("kg:sentence", out.sentence(elevation.sentence)),
            ("dwc:minimumElevationInMeters", decimal(elevation.metres)),
            ("dwc:maximumElevationInMeters", decimal(upper)),
            *self._about(elevation.subject, elevation.subject.start not in self._places),
        )

    def trait(self, trait: Trait) -> None:
        out, subject = self._out, self._new("trait", trait)
        out.passage(subject, "kg:Trait", trait)
        out.own.say(
            subject,
            *self._about(trait.subject, True),
            ("kg:structure", literal(trait.structure)),
            ("kg:partOf", optional(trait.part_of)),
            ("kg:character", literal(trait.character)),
            ("kg:value", literal(trait.value)),
            ("kg:modifier", optional(trait.modifier)),
            ("kg:negated", typed("true", "xsd:boolean") if trait.negated else None),
            ("kg:minimum", decimal(trait.minimum)),
            ("kg:maximum", decimal(trait.maximum)),
            ("kg:unit", optional(trait.unit)),
        )

    def _about(self, span: Span, is_plant: bool) -> tuple[tuple[str, str | None], ...]:
        """The mention that a fact is stated of, and its taxon or place."""
        out = self._out
        if is_plant:
            taxon = self._plants[span.start].link.taxon
            mention = out.mention_node(span)
            about = node(out.iris.taxon(taxon.key)) if taxon else None
        else:
            mention = node(out.iris.mention(out.document.key, span, "place-mention"))
            about = self._places[span.start]
        return ("kg:mention", mention), ("kg:about", about)

    def _new(self, kind: str, span: Span) -> str:
        """Several facts may rest on one span, so they are numbered."""
        stem = self._out.iris.mention(self._out.document.key, span, kind)
        self._made[stem] += 1
        return node(f"{stem}.{self._made[stem]}")
