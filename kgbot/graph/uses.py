"""A document's uses as triples, with the SKOS concepts that they cite."""

from functools import cache

from kgbot.extract.uses.concepts import NO_ADVICE, Scheme, concepts
from kgbot.extract.uses.spelling import LANGUAGES
from kgbot.graph.emission import Emission
from kgbot.graph.iris import Iris
from kgbot.graph.ntriples import (
    Statements,
    fraction,
    literal,
    lookup_form,
    node,
    optional,
    term,
    typed,
)
from kgbot.records import Analysis
from kgbot.text.wordlists import data_table

_TRUE = typed("true", "xsd:boolean")
_OLD = "An old term, kept in its wording. It may not be what any one term means today."
_CLASSES = {"purpose": "kg:Purpose", "plant-part": "kg:PlantPart", "category": "kg:UseCategory"}
_TITLES = {
    "purpose": "The categories and purposes of uses",
    "plant-part": "The parts of plants that are used",
    "tdwg": "States of the Economic Botany Data Collection Standard (Cook 1995, TDWG)",
    "icpc-2": "Chapters of the International Classification of Primary Care, ICPC-2 (WONCA)",
}


def emit_uses(out: Emission, analysis: Analysis) -> None:
    iris, key, cited = out.iris, out.document.key, set[tuple[str, str]]()

    def cite(kind: str, name: str | None) -> str | None:
        cited.update([(kind, name)] if name else ())
        return name and node(iris.concept(kind, name))

    for use, taxon in analysis.uses_with_taxa():
        subject = node(f"{iris.mention(key, use, 'use')}.{use.number}")
        person = use.authority
        authority = node(iris.mention(key, person, "person-mention")) if person else None
        out.passage(subject, "kg:Use", use)
        out.own.say(
            subject,
            ("kg:mention", out.mention_node(use.subject)),
            ("kg:about", node(iris.taxon(taxon.key)) if taxon else None),
            ("kg:confidence", fraction(use.confidence)),
            ("kg:category", cite("category", use.category)),
            ("kg:purpose", cite("purpose", use.purpose_term)),
            ("kg:purposeText", optional(use.purpose)),
            ("kg:plantPart", cite("plant-part", use.part_term)),
            ("kg:partText", optional(use.part)),
            ("kg:preparation", optional(use.preparation)),
            ("kg:usedBy", optional(use.users)),
            ("kg:authority", authority),
            ("kg:denied", _TRUE if use.denied else None),
            ("kg:hearsay", _TRUE if use.hearsay else None),
            ("kg:corrected", _TRUE if use.corrected else None),
        )
        if taxon and use.purpose_term and not use.denied:
            out.own.say(subject, ("kg:summary", _summary(out, taxon.key, use.purpose_term)))
    for kind, name in sorted(cited):
        out.shared += _description(iris.base, kind, name)


def _summary(out: Emission, taxon: str, purpose: str) -> str:
    """One node for a plant and a purpose, so that comparing books need not read every use."""
    subject = node(out.iris.use_summary(taxon, purpose))
    out.shared.say(
        subject,
        ("a", term("kg:UseSummary")),
        ("kg:usedPlant", node(out.iris.taxon(taxon))),
        ("kg:usedFor", node(out.iris.concept("purpose", purpose))),
        ("kg:affirmedIn", out.node),
    )
    return subject


@cache
def _description(base: str, kind: str, name: str) -> Statements:
    """A concept, and all that it refers to."""
    vocabulary = _Vocabulary(Iris(base))
    if kind == "category":
        vocabulary.category(name)
    else:
        vocabulary.concept(kind, name)
    return vocabulary.out


class _Vocabulary:
    """Each method describes one concept, and returns its node."""

    def __init__(self, iris: Iris) -> None:
        self.out, self._iris = Statements(), iris
        self._tables = data_table("kgbot.extract.uses", "schemes")

    def category(self, name: str) -> str:
        category = self._tables["categories"][name]
        subject = self._labelled("category", name, [(label,) for label in category["labels"]])
        self._place(subject, "purpose", [])
        self.out.say(subject, *(("skos:narrowMatch", self._state(s)) for s in category["tdwg"]))
        return subject

    def concept(self, kind: str, name: str) -> str:
        scheme: Scheme = "purposes" if kind == "purpose" else "parts"
        concept = concepts(scheme)[name]
        subject = self._labelled(kind, name, list(concept.wordings))
        above = [self.concept(kind, concept.broader)] if concept.broader else []
        above += [self.category(concept.category)] if concept.category else []
        self._place(subject, kind, above)
        self.out.say(
            subject,
            ("skos:broadMatch", concept.tdwg and self._state(concept.tdwg)),
            ("skos:broadMatch", concept.icpc and self._chapter(concept.icpc)),
            ("skos:scopeNote", literal(_OLD, "en") if concept.old else None),
        )
        return subject

    def _state(self, path: str) -> str:
        above, _, name = path.rpartition(": ")
        subject = self._outside("tdwg", path, name)
        self._place(subject, "tdwg", [self._state(above)] if above else [])
        return subject

    def _chapter(self, letter: str) -> str:
        subject = self._outside("icpc-2", letter, self._tables["icpc"][letter])
        self.out.say(subject, ("skos:notation", literal(letter)))
        self._place(subject, "icpc-2", [])
        return subject

    def _outside(self, kind: str, key: str, label: str) -> str:
        """Neither standard has IRIs of its own."""
        subject = node(self._iris.concept(kind, key))
        self.out.say(subject, ("a", term("skos:Concept")), ("skos:prefLabel", literal(label, "en")))
        return subject

    def _labelled(self, kind: str, name: str, wordings: list[tuple[str, ...]]) -> str:
        subject = node(self._iris.concept(kind, name))
        self.out.say(
            subject,
            ("a", term("skos:Concept")),
            ("a", term(_CLASSES[kind])),
            ("rdfs:label", literal(name)),
        )
        for language, words in zip(LANGUAGES, wordings, strict=True):
            self.out.say(
                subject,
                *(("skos:prefLabel", literal(word, language)) for word in words[:1]),
                *(("kg:lookupTerm", literal(lookup_form(word))) for word in words),
            )
        return subject

    def _place(self, subject: str, kind: str, above: list[str]) -> None:
        """Put a concept into its scheme, below the concepts `above` it, nearest first."""
        scheme = node(f"{self._iris.scheme}/{kind}")
        self.out.say(
            subject,
            ("skos:inScheme", scheme),
            ("skos:broader", above[0]) if above else ("skos:topConceptOf", scheme),
            *(("skos:broaderTransitive", each) for each in above),
        )
        self.out.say(
            scheme,
            ("a", term("skos:ConceptScheme")),
            ("dcterms:title", literal(_TITLES[kind], "en")),
            ("rdfs:comment", literal(NO_ADVICE, "en") if kind == "purpose" else None),
        )
