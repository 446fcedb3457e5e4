"""One document as triples: its plant mentions, their links, and decisions on them."""

from functools import lru_cache
from typing import NamedTuple

from kgbot.backbone.lookup import Backbone
from kgbot.graph.emission import Emission
from kgbot.graph.entry_triples import emit_entries
from kgbot.graph.folk_names import emit_folk_names
from kgbot.graph.iris import Iris
from kgbot.graph.names import NameEmitter
from kgbot.graph.ntriples import Statements, fraction, literal, node, optional, term, typed
from kgbot.graph.stages import emit_stages
from kgbot.graph.taxa import TaxonEmitter, alternative_name, outside_matches, with_ancestors
from kgbot.graph.uses import emit_uses
from kgbot.records import Analysis, Document, Link, Mention, NamePair
from kgbot.workspace.curation import Curated, vouches_for
from kgbot.workspace.decisions import Decision
from kgbot.workspace.review import review_status
from kgbot.workspace.stored import DEFAULT_BASE

_SCORE, _REASON = term("kg:score"), term("kg:reason")


def emit(
    curated: Curated, backbone: Backbone, iris: Iris, offset: int = 0, end: int | None = None
) -> Emission:
    """The triples of a document, or of the block from `offset` to `end`, whose text may run on."""
    out = Emission(curated.document, iris, offset)
    if not curated.withheld:
        if not offset:
            out.describe_document()
        _plants(out, curated, backbone)
        emit_folk_names(out, curated)
        emit_stages(out, curated.analysis)
        emit_uses(out, curated.analysis)
        emit_entries(out, curated.analysis, end)
    return out


def document_graph(
    document: Document, analysis: Analysis, backbone: Backbone, base: str = DEFAULT_BASE
) -> bytes:
    """The N-Triples of one document and its taxa, without a workspace."""
    iris = Iris(base)
    out = emit(Curated(document, analysis, {}), backbone, iris)
    lines, emitter = [*out.own, *out.shared], TaxonEmitter(backbone, iris)
    taxa = dict.fromkeys(m.link.taxon for m in analysis.mentions if m.link.taxon)
    for lineage in with_ancestors(taxa, backbone):
        lines += emitter.describe(*lineage)
    return "".join(f"{line}\n" for line in dict.fromkeys(lines)).encode()


class _Meaning(NamedTuple):
    """What all mentions with one name, sense and section state, less their subject.

    `concept` and `name` are the taxon and the name toward whose counts they go. `is_label` says
    that the name is a vernacular one of the taxon.
    """

    statements: Statements
    concept: str | None = None
    name: str | None = None
    is_label: bool = False


def _plants(out: Emission, curated: Curated, backbone: Backbone) -> None:
    mentions, names = curated.analysis.mentions, NameEmitter(out, curated, backbone)
    labels: dict[int, str] = {}
    meanings: dict[tuple[object, ...], _Meaning] = {}
    for mention in mentions:
        link, decision = mention.link, curated.decided.get(mention.start)
        subject = _mention(out, mention, decision)
        sense = link.taxon and link.taxon.key, link.match, link.matched_name
        alike = mention.full_name, mention.label, mention.section, mention.foreign, sense
        if not (meaning := meanings.get(alike)):
            meaning = meanings[alike] = _meaning(out, mention, names)
        out.own += map(subject.__add__, meaning.statements)
        _grounds(out, subject, link)
        if meaning.concept:
            out.counts[meaning.concept] += 1
        if name := meaning.name:
            out.counts[name] += 1
            if mention.authorship or mention.act:
                names.cite(name, mention)
            if meaning.is_label:
                labels[mention.start] = name
                if decision:
                    _evidence(out, name, mention, "curated")
    starts = {mention.start: mention for mention in mentions} if curated.analysis.pairs else {}
    for pair in curated.analysis.pairs:
        _pair(out, pair, starts, labels)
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


def _meaning(out: Emission, mention: Mention, names: NameEmitter) -> _Meaning:
    link, statements, in_body = mention.link, Statements(), mention.section == "body"
    name, is_label = names.name(mention) if in_body else (None, False)
    statements.say(
        "",
        ("kg:label", literal(mention.label)),
        ("kg:section", None if in_body else literal(mention.section)),
        ("kg:usesName", name),
    )
    if not (taxon := link.taxon):
        return _Meaning(statements, None, name)
    concept = node(out.iris.taxon(taxon.key))
    if not in_body or out.count(concept, times=0):
        # The online matcher adds ids that the taxon's own description lacks.
        out.shared.say(concept, *outside_matches(taxon, only="col"))
    if link.matched_name and link.match == "synonym":
        out.shared.say(concept, *alternative_name(taxon, link.matched_name, None))
    statements.say(
        "",
        ("kg:taxon", concept),
        ("kg:match", f'"{link.match}"'),
        ("kg:matchedName", optional(link.matched_name)),
        ("kg:attests", name if is_label else None),
    )
    return _Meaning(statements, concept if in_body else None, name, is_label)


def _grounds(out: Emission, subject: str, link: Link) -> None:
    """How sure the link is and why, or between which taxa it stays open."""
    if link.taxon:
        out.own.append(f"{subject} {_SCORE} {fraction(link.score)} .")
    if link.reasons:
        out.own.append(f"{subject} {_REASON} {_sentences(link.reasons)} .")
    for taxon in link.candidates:
        candidate = node(out.iris.taxon(taxon.key))
        out.own.say(subject, ("kg:candidate", candidate))
        # The graph describes only the taxa that are linked to.
        out.shared.say(candidate, ("dwc:scientificName", literal(taxon.name)))


@lru_cache(maxsize=1 << 12)
def _sentences(reasons: tuple[str, ...]) -> str:
    """As one text, since the values of a property have no order."""
    return literal(" ".join(reasons))


def _pair(out: Emission, pair: NamePair, starts: dict[int, Mention], names: dict[int, str]) -> None:
    out.own.say(out.mention_node(pair.name), ("kg:pairedWith", out.mention_node(pair.other)))
    first, other = starts[pair.name.start], starts[pair.other.start]
    if first.start in names and vouches_for(other, first):
        _evidence(out, names[first.start], first, "paired")


def _evidence(out: Emission, name: str, mention: Mention, basis: str) -> None:
    sentence = out.sentence(mention.sentence)
    out.shared.say(name, ("kg:evidence", sentence), ("kg:basis", literal(basis)))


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
