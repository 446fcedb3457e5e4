"""What the graph says of itself, in VoID and PROV, and the licence that users give it."""

from collections.abc import Iterable, Mapping

from kgbot import __version__
from kgbot.errors import UsageError
from kgbot.graph.iris import Iris
from kgbot.graph.ntriples import Statements, address, integer, literal, node, optional, term, typed
from kgbot.graph.vocabulary import PREFIXES
from kgbot.records import Source

_VOCABULARIES = ("kg", "skos", "skosxl", "dwc", "dcterms", "bibo", "prov")
_COMMONS = "https://creativecommons.org/"
_KNOWN = {
    "CC0": f"{_COMMONS}publicdomain/zero/1.0/",
    **{
        f"CC-{terms.upper()}": f"{_COMMONS}licenses/{terms}/4.0/"
        for terms in ("by", "by-sa", "by-nc", "by-nc-sa", "by-nd", "by-nc-nd")
    },
}


def describe_dataset(
    iris: Iris, sources: Iterable[Source], sizes: Mapping[str, int], licence: str | None = None
) -> Statements:
    """`sizes` gives the number of resources of some classes. `licence` is an address."""
    out, dataset = Statements(), node(iris.dataset)
    out.say(
        dataset,
        ("a", term("void:Dataset")),
        ("a", term("prov:Entity")),
        ("dcterms:title", literal("Plants mentioned in a collection of documents", "en")),
        ("dcterms:license", address(licence)),
        ("void:uriSpace", literal(iris.base)),
        ("void:rootResource", node(iris.scheme)),
        ("prov:wasGeneratedBy", node(iris.build)),
        *(("void:vocabulary", node(PREFIXES[prefix])) for prefix in _VOCABULARIES),
    )
    for kind, size in sizes.items():
        partition = node(f"{iris.dataset}/{kind.partition(':')[2]}")
        out.say(dataset, ("void:classPartition", partition))
        out.say(partition, ("void:class", term(kind)), ("void:entities", integer(size)))
    out.say(
        node(iris.scheme),
        ("a", term("skos:ConceptScheme")),
        ("dcterms:title", literal("The taxa mentioned, and their ancestors", "en")),
    )
    for source in sources:
        subject = node(iris.source(source.key))
        out.say(dataset, ("dcterms:source", subject))
        out.say(node(iris.build), ("prov:used", subject))
        out.say(
            subject,
            ("a", term("kg:Source")),
            ("dcterms:title", literal(source.title)),
            ("dcterms:license", address(source.licence) or literal(source.licence)),
            ("owl:versionInfo", optional(source.version)),
            ("rdfs:seeAlso", address(source.url)),
            ("dcterms:bibliographicCitation", optional(source.credit)),
            ("kg:copyleft", typed("true", "xsd:boolean") if source.copyleft else None),
        )
    return out


def describe_build(iris: Iris, time: str, model: str, stages: Iterable[str]) -> Statements:
    """Only the statement of the time differs between two builds of the same documents."""
    out, tool = Statements(), node(iris.tool)
    out.say(
        node(iris.build),
        ("a", term("prov:Activity")),
        ("prov:endedAtTime", typed(time, "xsd:dateTime")),
        ("prov:wasAssociatedWith", tool),
        ("kg:modelVersion", optional(model)),
        *(("kg:stage", literal(stage)) for stage in stages),
    )
    out.say(
        tool,
        ("a", term("prov:SoftwareAgent")),
        ("rdfs:label", literal("kgbot")),
        ("owl:versionInfo", literal(__version__)),
    )
    return out


def licence_address(given: str) -> str:
    """The address of a licence that is given by its address or as "CC0", "CC BY-SA 4.0" and so on.

    >>> licence_address("cc by 4.0")
    'https://creativecommons.org/licenses/by/4.0/'
    """
    name = "-".join(given.upper().split())
    name = name.removesuffix("-1.0" if name.startswith("CC0") else "-4.0")
    if name not in _KNOWN and not address(given):
        raise UsageError(
            f"The licence {given!r} must be its http(s) address, or one of {', '.join(_KNOWN)}."
        )
    return _KNOWN.get(name, given)
