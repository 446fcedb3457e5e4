"""One document as triples."""

from kgbot.backbone.lookup import Backbone
from kgbot.graph.emission import Emission
from kgbot.graph.iris import Iris
from kgbot.graph.plants import emit_plants
from kgbot.graph.stages import emit_stages
from kgbot.graph.taxa import TaxonEmitter, with_ancestors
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
    lines = [*out.own, *out.shared]
    taxa = dict.fromkeys(m.link.taxon for m in analysis.mentions if m.link.taxon)
    for lineage in with_ancestors(taxa, backbone):
        lines += emitter.describe(*lineage)
    return "".join(f"{line}\n" for line in dict.fromkeys(lines)).encode()
