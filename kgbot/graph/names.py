"""The names that texts use, as triples. A name is one spelling in one sense, linked or not."""

from functools import lru_cache

from kgbot.backbone.lookup import Backbone
from kgbot.extract.folk_names import is_description
from kgbot.graph.emission import Emission
from kgbot.graph.iris import Iris
from kgbot.graph.ntriples import Statements, literal, node, optional, term
from kgbot.graph.taxa import alternative_name
from kgbot.records import Mention, Taxon, Usage
from kgbot.workspace.curation import Curated

_CACHED = 1 << 12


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
        is_unauthored = form in self._unauthored
        name, lines = _described(
            self._backbone, out.iris.base, form, language, taxon, is_unauthored
        )
        if out.count(name, "kg:attestedIn", times=0):
            out.shared += lines
        if label and taxon and name not in self._labels:
            self._labels.add(name)
            out.shared += _as_label(out.iris.base, name, label, language, taxon)
            for author in out.authors:
                out.shared.say(author, ("kg:usesVernacularName", name))
        return name, bool(label)

    def cite(self, name: str, mention: Mention) -> None:
        """State the authors and the nomenclatural act that the text prints after the name."""
        out, act = self._out, mention.act
        out.shared.say(name, ("kg:citedAuthorship", optional(mention.authorship)))
        if act and is_of_act(mention):
            out.shared.say(name, ("kg:nomenclaturalAct", literal(act)), ("kg:actIn", out.node))


@lru_cache(_CACHED)
def _described(
    backbone: Backbone,
    base: str,
    form: str,
    language: str | None,
    taxon: Taxon | None,
    is_unauthored: bool,
) -> tuple[str, Statements]:
    """The node of a name and its triples, which every block that uses it states."""
    iris, out = Iris(base), Statements()
    name = node(iris.name(form, language, taxon.key if taxon else None))
    usages = backbone.vernacular(form, language) if language else backbone.scientific(form)
    usage = next((each for each in usages if taxon and each.taxon.key == taxon.key), None)
    if not usage and taxon and not language and form == taxon.name:  # It was matched online.
        usage = Usage(form, taxon, "accepted", "")
    status = usage.status if usage else "unresolved" if usages and not taxon else "unlisted"
    source, author = (usage.source, usage.authorship) if usage else (None, None)
    out.say(
        name,
        ("a", term("kg:Name")),
        ("rdfs:label", literal(form, language)),
        ("dwc:scientificName", None if language else literal(form)),
        ("kg:taxon", node(iris.taxon(taxon.key)) if taxon else None),
        ("dwc:taxonomicStatus", f'"{status}"'),
        ("dcterms:source", node(iris.source(source)) if source else None),
        ("dwc:scientificNameAuthorship", None if is_unauthored else optional(author)),
    )
    return name, out


@lru_cache(_CACHED)
def _as_label(base: str, name: str, form: str, language: str | None, taxon: Taxon) -> Statements:
    out = Statements()
    out.say(
        name,
        ("a", term("skosxl:Label")),
        ("skosxl:literalForm", literal(form, language)),
        ("kg:hasScientificName", literal(taxon.name)),
    )
    concept = node(Iris(base).taxon(taxon.key))
    out.say(concept, ("skosxl:altLabel", name), *alternative_name(taxon, form, language))
    return out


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
