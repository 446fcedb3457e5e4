"""One document as triples."""

from kgbot.backbone.lookup import Backbone
from kgbot.graph.emission import Emission
from kgbot.graph.iris import Iris
from kgbot.graph.plants import emit_plants
from kgbot.graph.stages import emit_stages
from kgbot.graph.taxa import TaxonEmitter
from kgbot.records import Analysis, Document
from kgbot.workspace.curation import Curated
from kgbot.workspace.stored import DEFAULT_BASE


def emit(curated: Curated, iris: Iris, offset: int = 0) -> Emission:
    """The triples of a document, or of the part whose text starts at `offset`."""
    out = Emission(curated.document, iris, offset)
    if not curated.withheld:
        if not offset:
            out.describe_document()
        emit_plants(out, curated)
        emit_stages(out, curated.analysis)
    return out


def document_graph(
    document: Document, analysis: Analysis, backbone: Backbone, base: str = DEFAULT_BASE
) -> bytes:
    """The N-Triples of one document and its taxa, without a workspace."""
    iris = Iris(base)
    out, emitter = emit(Curated(document, analysis, {}), iris), TaxonEmitter(backbone, iris)
    lines, done = [*out.own, *out.shared], set()
    for taxon in dict.fromkeys(m.link.taxon for m in analysis.mentions if m.link.taxon):
        line = [taxon, *backbone.ancestors(taxon)]
        for depth, member in enumerate(line):
            if member.key not in done:
                done.add(member.key)
                lines += emitter.describe(member, [above.key for above in line[depth + 1 :]])
    return "".join(f"{line}\n" for line in dict.fromkeys(lines)).encode()
