"""One document as triples: its plant mentions, the names they attest, and decisions on them."""

from typing import NamedTuple

from kgbot.backbone.lookup import Backbone
from kgbot.extract.folk_names import is_description
from kgbot.graph.emission import Emission
from kgbot.graph.entry_triples import emit_entries
from kgbot.graph.folk_names import emit_folk_names
from kgbot.graph.iris import Iris
from kgbot.graph.ntriples import Statements, fraction, literal, node, optional, term, typed
from kgbot.graph.stages import emit_stages
from kgbot.graph.taxa import TaxonEmitter, alternative_name, outside_matches, with_ancestors
from kgbot.records import Analysis, Document, Mention, NamePair, Taxon
from kgbot.workspace.curation import Curated, review_status, vouches_for
from kgbot.workspace.decisions import Decision
from kgbot.workspace.stored import DEFAULT_BASE


def emit(curated: Curated, iris: Iris, offset: int = 0, end: int | None = None) -> Emission:
    """The triples of a document, or of the block from `offset` to `end`, whose text may run on."""
    out = Emission(curated.document, iris, offset)
    if not curated.withheld:
        if not offset:
            out.describe_document()
        _plants(out, curated)
        emit_folk_names(out, curated)
        emit_stages(out, curated.analysis)
        emit_entries(out, curated.analysis, end)
    return out


def document_graph(
    document: Document, analysis: Analysis, backbone: Backbone, base: str = DEFAULT_BASE
) -> bytes:
    """The N-Triples of one document and its taxa, without a workspace."""
    iris = Iris(base)
    out, emitter = emit(Curated(document, analysis, {}), iris), TaxonEmitter(backbone, iris)
    lines = [*out.own, *out.shared]
    taxa = dict.fromkeys(m.link.taxon for m in analysis.mentions if m.link.taxon)
    for lineage in with_ancestors(taxa, backbone):
        lines += emitter.describe(*lineage)
    return "".join(f"{line}\n" for line in dict.fromkeys(lines)).encode()


class _Meaning(NamedTuple):
    """What all mentions with one name, label, link, section and language state, less their subject.

    `concept` and `attested` are the taxon and the name toward whose counts they go.
    """

    statements: Statements
    concept: str | None
    attested: str | None


def _plants(out: Emission, curated: Curated) -> None:
    mentions = curated.analysis.mentions
    names: dict[int, str] = {}
    meanings: dict[tuple[str, str, int, str, str | None], _Meaning] = {}
    for mention in mentions:
        decision = curated.decided.get(mention.start)
        subject = _mention(out, mention, decision)
        # A name's mentions mostly share one link, and comparing records by value is slow.
        alike = mention.name, mention.label, id(mention.link), mention.section, mention.foreign
        if not (meaning := meanings.get(alike)):
            meaning = meanings[alike] = _meaning(out, mention)
        out.own += map(subject.__add__, meaning.statements)
        if meaning.concept:
            out.counts[meaning.concept] += 1
        if meaning.attested:
            out.counts[meaning.attested] += 1
            names[mention.start] = meaning.attested
            if decision:
                _evidence(out, meaning.attested, mention, "curated")
    starts = {mention.start: mention for mention in mentions} if curated.analysis.pairs else {}
    for pair in curated.analysis.pairs:
        _pair(out, pair, starts, names)
    for mention, decision in curated.rejected:
        rejection = ("kg:rejectedName", literal(mention.name)), ("kg:document", out.node)
        out.shared.say(_decision(out, decision), *rejection)
    out.counts[out.node] = sum(mention.section == "body" for mention in mentions)


def _mention(out: Emission, mention: Mention, decision: Decision | None) -> str:
    subject = out.mention_node(mention)
    sentence = out.sentence(mention.sentence, mention.language)
    out.mention(subject, "kg:Mention", mention, mention.confidence, sentence)
    if mention.name != mention.text:
        out.own.say(subject, ("kg:name", literal(mention.name)))
    if mention.authorship or mention.cultivar or mention.qualifier or mention.act:
        out.own.say(
            subject,
            ("kg:authorship", optional(mention.authorship)),
            ("kg:cultivar", optional(mention.cultivar)),
            ("kg:qualifier", optional(mention.qualifier)),
            ("kg:act", optional(mention.act)),
        )
    if decision:
        out.own.say(subject, ("kg:decision", _decision(out, decision)))
    elif status := review_status(mention):
        out.own.say(subject, ("kg:reviewStatus", literal(status)))
    return subject


def _meaning(out: Emission, mention: Mention) -> _Meaning:
    link, statements, in_body = mention.link, Statements(), mention.section == "body"
    section = None if in_body else literal(mention.section)
    statements.say("", ("kg:label", literal(mention.label)), ("kg:section", section))
    if not (taxon := link.taxon):
        return _Meaning(statements, None, None)
    concept = node(out.iris.taxon(taxon.key))
    if not in_body or out.count(concept, times=0):
        # The online matcher adds ids that the taxon's own description lacks.
        out.shared.say(concept, *outside_matches(taxon, only="col"))
    if link.matched_name and link.match == "synonym":
        out.shared.say(concept, *alternative_name(taxon, link.matched_name, None))
    name = _attested_name(out, mention, taxon) if in_body and not mention.scientific else None
    statements.say(
        "",
        ("kg:taxon", concept),
        ("kg:match", f'"{link.match}"'),
        ("kg:score", fraction(link.score)),
        ("kg:matchedName", optional(link.matched_name)),
        ("kg:attests", name),
    )
    return _Meaning(statements, concept if in_body else None, name)


def _attested_name(out: Emission, mention: Mention, taxon: Taxon) -> str | None:
    """The vernacular name in its base form, unless the text only abbreviates or describes it."""
    # The listed name that a foreign one resembles is in another language.
    listed = None if mention.foreign else mention.link.matched_name
    form, language = listed or mention.name, mention.name_language
    if form.endswith((".", "-")) or form.startswith("-") or form == taxon.name:
        return None
    if is_description(mention):
        return None
    name = node(out.iris.name(form, language, taxon.key))
    if out.count(name, "kg:attestedIn", times=0):
        concept = node(out.iris.taxon(taxon.key))
        out.shared.say(
            name,
            ("a", term("skosxl:Label")),
            ("skosxl:literalForm", literal(form, language)),
            ("kg:hasScientificName", literal(taxon.name)),
            ("kg:taxon", concept),
        )
        out.shared.say(concept, *alternative_name(taxon, form, language))
        for author in out.authors:
            out.shared.say(author, ("kg:usesVernacularName", name))
    return name


def _pair(out: Emission, pair: NamePair, starts: dict[int, Mention], names: dict[int, str]) -> None:
    out.own.say(out.mention_node(pair.name), ("kg:pairedWith", out.mention_node(pair.other)))
    first, other = starts[pair.name.start], starts[pair.other.start]
    if first.start in names and vouches_for(other, first):
        _evidence(out, names[first.start], first, "paired")


def _evidence(out: Emission, name: str, mention: Mention, basis: str) -> None:
    out.own.say(name, ("kg:evidence", out.sentence(mention.sentence)))
    out.shared.say(name, ("kg:basis", literal(basis)))


def _decision(out: Emission, decision: Decision) -> str:
    subject = node(out.iris.decision(decision.id))
    curator = node(out.iris.curator(decision.curator))
    out.shared.say(
        subject,
        ("a", term("kg:Decision")),
        ("kg:action", literal(decision.action)),
        ("prov:wasAttributedTo", curator),
        ("prov:generatedAtTime", typed(decision.time, "xsd:dateTime")),
    )
    out.shared.say(curator, ("a", term("prov:Agent")), ("rdfs:label", literal(decision.curator)))
    return subject
