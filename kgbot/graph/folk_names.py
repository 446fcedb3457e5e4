"""A document's folk names as triples."""

from kgbot.graph.emission import Emission
from kgbot.graph.ntriples import literal, node, optional
from kgbot.workspace.curation import Curated


def emit_folk_names(out: Emission, curated: Curated) -> None:
    """Each is named by the offsets of its name, and its passage is the quotation."""
    for folk_name, mention in curated.analysis.linked_folk_names(curated.decided):
        assert mention.link.taxon
        subject = node(out.iris.mention(out.document.key, mention, "folk-name"))
        key, person = out.document.key, folk_name.authority
        authority = node(out.iris.mention(key, person, "person-mention")) if person else None
        out.passage(subject, "kg:FolkName", folk_name)
        out.own.say(
            subject,
            ("kg:mention", out.mention_node(mention)),
            ("kg:about", node(out.iris.taxon(mention.link.taxon.key))),
            ("kg:vernacularName", literal(mention.name, mention.name_language)),
            ("kg:region", optional(folk_name.region)),
            ("kg:authority", authority),
        )
