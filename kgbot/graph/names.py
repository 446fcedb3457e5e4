"""The names that texts use, as triples. A name is one spelling in one sense, linked or not."""

from kgbot.backbone.lookup import Backbone
from kgbot.extract.folk_names import is_description
from kgbot.graph.emission import Emission
from kgbot.graph.ntriples import literal, node, optional, term
from kgbot.graph.taxa import alternative_name
from kgbot.records import Mention, Taxon, Usage
from kgbot.workspace.curation import Curated


class NameEmitter:
    """Describes each name of a block once, with what the checklists say of it."""

    def __init__(self, out: Emission, curated: Curated, backbone: Backbone) -> None:
        self._out = out
        self._unauthored = curated.unauthored
        self._backbone = backbone
        self._labels: set[str] = set()

    def name(self, mention: Mention) -> tuple[str, bool]:
        """The name that the mention uses, and whether it is a vernacular label of its taxon."""
        out, taxon = self._out, mention.link.taxon
        language = None if mention.scientific else mention.name_language
        label = taxon and language and _label(mention, taxon)
        form = name_form(mention)
        name = node(out.iris.name(form, language, taxon.key if taxon else None))
        if out.count(name, "kg:attestedIn", times=0):
            self._describe(name, form, language, taxon)
        if label and taxon and name not in self._labels:
            self._labels.add(name)
            self._describe_label(name, label, language, taxon)
        return name, bool(label)

    def cite(self, name: str, mention: Mention) -> None:
        """State the authors and the nomenclatural act that the text prints after the name."""
        out, act = self._out, mention.act
        out.shared.say(name, ("kg:citedAuthorship", optional(mention.authorship)))
        if act and is_of_act(mention):
            out.shared.say(name, ("kg:nomenclaturalAct", literal(act)), ("kg:actIn", out.node))

    def _describe(self, name: str, form: str, language: str | None, taxon: Taxon | None) -> None:
        out, backbone = self._out, self._backbone
        usages = backbone.vernacular(form, language) if language else backbone.scientific(form)
        usage = next((each for each in usages if taxon and each.taxon.key == taxon.key), None)
        if not usage and taxon and not language and form == taxon.name:  # It was matched online.
            usage = Usage(form, taxon, "accepted", "")
        status = usage.status if usage else "unresolved" if usages and not taxon else "unlisted"
        source, author = (usage.source, usage.authorship) if usage else (None, None)
        out.shared.say(
            name,
            ("a", term("kg:Name")),
            ("rdfs:label", literal(form, language)),
            ("dwc:scientificName", None if language else literal(form)),
            ("kg:taxon", node(out.iris.taxon(taxon.key)) if taxon else None),
            ("dwc:taxonomicStatus", f'"{status}"'),
            ("dcterms:source", node(out.iris.source(source)) if source else None),
            (
                "dwc:scientificNameAuthorship",
                None if form in self._unauthored else optional(author),
            ),
        )

    def _describe_label(self, name: str, form: str, language: str | None, taxon: Taxon) -> None:
        out = self._out
        out.shared.say(
            name,
            ("a", term("skosxl:Label")),
            ("skosxl:literalForm", literal(form, language)),
            ("kg:hasScientificName", literal(taxon.name)),
        )
        concept = node(out.iris.taxon(taxon.key))
        out.shared.say(concept, ("skosxl:altLabel", name), *alternative_name(taxon, form, language))
        for author in out.authors:
            out.shared.say(author, ("kg:usesVernacularName", name))


def name_form(mention: Mention) -> str:
    """The spelling of the name that a mention uses."""
    taxon = None if mention.scientific else mention.link.taxon
    return (taxon and _label(mention, taxon)) or mention.full_name


def is_of_act(mention: Mention) -> bool:
    """Whether a nomenclatural act follows the name, and is about it.

    "Satyria sp. nov." is a species that has no name yet, and says nothing of the genus.
    """
    act = mention.act or ""
    return bool(act) and not (act.startswith("sp") and mention.name.split()[-1].istitle())


def _label(mention: Mention, taxon: Taxon) -> str | None:
    """The vernacular name in its base form, unless the text only abbreviates or describes it."""
    # The listed name that a foreign one resembles is in another language.
    form = (None if mention.foreign else mention.link.matched_name) or mention.name
    if form.endswith((".", "-")) or form.startswith("-") or form == taxon.name:
        return None
    return None if is_description(mention) else form
