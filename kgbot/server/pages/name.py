"""The page of a name: one spelling in all its senses, linked or not."""

from urllib.parse import unquote

from fastapi import HTTPException, Request, Response
from msgspec.structs import replace

from kgbot.records import Span, Taxon
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.corpus.passages import acts_on
from kgbot.server.corpus.selection import SCIENTIFIC, Hits, Selection
from kgbot.server.pages.passage_list import passage_list
from kgbot.server.pages.rendering import render
from kgbot.server.pages.taxon_names import standing


def name_page(request: Request, corpus: Corpus, iri: str) -> Response:
    """The IRI may go on to name one sense."""
    _, code, segment, *_ = [*iri.removeprefix(corpus.iris.base).split("/"), "", ""]
    form, language = unquote(segment.replace("_", " ")), None if code == SCIENTIFIC else code
    selection = Selection(name=form, name_in=code)
    if not (form and code and (hits := Hits(corpus, selection))):
        raise HTTPException(404, "No document here has this name.")
    taxa = hits.taxa()
    reason, candidates = _doubts(corpus, Hits(corpus, replace(selection, linked="no")))
    return render(
        request,
        "name",
        form=form,
        language=language,
        named=selection.parameters,
        acts=[] if language else acts_on(corpus, selection),
        senses=[
            (taxon, count, None if language else standing(corpus, form, taxon))
            for taxon, count in corpus.tree.with_taxa(taxa)
        ],
        unlinked=taxa.get(None),
        reason=reason,
        candidates=candidates,
        genus=None if language or " " not in form else _genus(corpus, form.split()[0]),
        passages=passage_list(request, corpus, **selection.parameters),
    )


def _doubts(corpus: Corpus, unlinked: Hits) -> tuple[str | None, list[Taxon]]:
    """Why the first of these mentions has no link, and its candidates."""
    if not unlinked:
        return None, []
    found, at = corpus.concordance.found, unlinked.findings.item(0)
    document = corpus.concordance.passages.document[unlinked.rows.item(0)]
    mention = corpus.iris.mention(document, Span(found.start.item(at), found.end.item(at)))
    keys = sorted(map(corpus.iris.key, corpus.graph.values(mention, "kg:candidate")))
    return corpus.graph.value(mention, "kg:reason"), list(filter(None, map(corpus.taxon, keys)))


def _genus(corpus: Corpus, name: str) -> Taxon | None:
    keys = {each.taxon.key for each in corpus.backbone.scientific(name) if each.taxon.name == name}
    return corpus.taxon(keys.pop()) if len(keys) == 1 else None
