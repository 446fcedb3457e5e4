"""The Reconciliation Service API 0.2, as OpenRefine speaks it. An entity's id is a taxon's key."""

from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Form, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from kgbot import __version__
from kgbot.graph.vocabulary import KG
from kgbot.records import Link, Taxon
from kgbot.server import tagging
from kgbot.server.api.names import LONGEST_NAME, Typed
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.guard import MANIFEST, PROPERTIES, may_read
from kgbot.server.site import CorpusDependency, Site, SiteDependency

T = TypeVar("T")
Json = dict[str, Any]

BATCH_SIZE = 200
# Every page is cut from one list, since the order of completions depends on how many are asked for.
_SUGGESTIONS, _PAGE = 100, 10
_TYPE = {"id": "taxon", "name": "Taxon"}
_PROPERTIES = {
    "accepted_name": "Accepted name",
    "authorship": "Authorship",
    "rank": "Rank",
    "family": "Family",
    "mentions": "Mentions in the corpus",
    "col": "Catalogue of Life id",
    "ncbi": "NCBI id",
    "wikidata": "Wikidata id",
}

router = APIRouter(tags=["Reconciliation"])


class Question(BaseModel):
    query: str = ""
    limit: int = Field(5, ge=0)


class Property(BaseModel):
    id: str


class Extension(BaseModel):
    ids: list[str]
    properties: list[Property]


_QUERIES = 'Such as {"q0": {"query": "Wiesensalbei"}}.'
_EXTEND = 'Such as {"ids": ["…"], "properties": [{"id": "family"}]}.'


@router.get(MANIFEST)
async def describe_or_reconcile(
    request: Request,
    site: SiteDependency,
    queries: Annotated[str | None, Query(description=_QUERIES)] = None,
    extend: Annotated[str | None, Query(description=_EXTEND)] = None,
) -> Json:
    """The service's manifest, or with a parameter, the same as a POST."""
    if queries is None and extend is None:
        return _manifest(str(request.base_url).rstrip("/"), may_read(request, site.access))
    return await reconcile(request, site, queries, extend)


@router.post(MANIFEST)
async def reconcile(
    request: Request,
    site: SiteDependency,
    queries: Annotated[str | None, Form(description=_QUERIES)] = None,
    extend: Annotated[str | None, Form(description=_EXTEND)] = None,
) -> Json:
    """Match names to taxa, or fetch columns for taxa that were matched."""
    if extend is not None:
        corpus = await site.public_corpus()
        return await run_in_threadpool(_extend, corpus, _parse(Extension, extend))
    return await _match(request, site, _parse(dict[str, Question], queries or ""))


@router.get(PROPERTIES)
def propose_properties() -> Json:
    """The columns that can be added to reconciled data."""
    properties = [{"id": key, "name": name} for key, name in _PROPERTIES.items()]
    return {"type": _TYPE["id"], "properties": properties}


@router.get(f"{MANIFEST}/suggest")
def suggest_taxa(
    prefix: Typed,
    corpus: CorpusDependency,
    cursor: Annotated[int, Query(ge=0, description="How many suggestions to skip.")] = 0,
) -> Json:
    """Completion for OpenRefine's "Search for match"."""
    taxa = [taxon for _, taxon in corpus.names.search(prefix, _SUGGESTIONS)]
    taxa += [usage.taxon for usage in corpus.complete(prefix, _SUGGESTIONS)]
    page = list({taxon.key: taxon for taxon in taxa}.values())[cursor : cursor + _PAGE]
    return {"result": [_entity(corpus, taxon) for taxon in page]}


def _manifest(address: str, may_search: bool) -> Json:
    def service(path: str) -> Json:
        return {"service_url": address, "service_path": path}

    manifest = {
        "versions": ["0.2"],
        "name": "kgbot plant names",
        "serviceVersion": __version__,
        "identifierSpace": f"{address}/taxon/",
        "schemaSpace": KG,
        "defaultTypes": [_TYPE],
        "batchSize": BATCH_SIZE,
        "view": {"url": address + "/taxon/{{id}}"},
        "extend": {"propose_properties": service(PROPERTIES)},
    }
    # OpenRefine asks for suggestions from its page, and for all else from its own server.
    return manifest | (
        {"suggest": {"entity": service(f"{MANIFEST}/suggest")}} if may_search else {}
    )


def _parse(kind: type[T], text: str) -> T:
    try:
        return TypeAdapter(kind).validate_json(text)
    except ValidationError as error:
        raise HTTPException(
            400, f"Not a reconciliation query: {error.errors()[0]['msg']}."
        ) from None


async def _match(request: Request, site: Site, questions: dict[str, Question]) -> Json:
    if len(questions) > BATCH_SIZE:
        raise HTTPException(413, f"A batch holds at most {BATCH_SIZE} queries.")
    # One cell of prose in a column must not fail the whole batch.
    names = [each.query if len(each.query) <= LONGEST_NAME else "" for each in questions.values()]
    links = await site.analyse(request, tagging.link_names, names, None)
    corpus = await site.public_corpus()
    found = await run_in_threadpool(
        lambda: [_candidates(corpus, *pair) for pair in zip(names, links, strict=True)]
    )
    return {
        key: {"result": candidates[: question.limit]}
        for (key, question), candidates in zip(questions.items(), found, strict=True)
    }


# With no document around a name, its score ranks the kinds of evidence and is no probability.
_SURE_BY_ITSELF = 0.7


def _candidates(corpus: Corpus, name: str, link: Link) -> list[Json]:
    """A match is claimed only where neither the checklists nor the corpus offer a rival."""
    attested = corpus.names.attested(name)
    scored = [(link.taxon, 100 * link.score)] if link.taxon else []
    scored += [(taxon, 60.0) for taxon in attested] + [(taxon, 40.0) for taxon in link.candidates]
    best: dict[str, tuple[Taxon, float]] = {}
    for taxon, score in sorted(scored, key=lambda pair: -pair[1]):
        best.setdefault(taxon.key, (taxon, score))
    if link.taxon:
        agreed = all(taxon.key == link.taxon.key for taxon in attested)
        sure = agreed and link.score >= _SURE_BY_ITSELF and link.match != "fuzzy"
    else:
        sure = len(best) == len(attested) == 1
    return [
        _entity(corpus, taxon) | {"score": round(score, 1), "match": sure and index == 0}
        for index, (taxon, score) in enumerate(best.values())
    ]


def _entity(corpus: Corpus, taxon: Taxon) -> Json:
    description = ", ".join(filter(None, [taxon.authorship, taxon.rank, corpus.family(taxon)]))
    return {"id": taxon.key, "name": taxon.name, "description": description, "type": [_TYPE]}


def _extend(corpus: Corpus, extension: Extension) -> Json:
    wanted = [each.id for each in extension.properties]
    if unknown := set(wanted) - set(_PROPERTIES):
        raise HTTPException(400, f"There is no property {min(unknown)!r}.")
    rows = {}
    for key in extension.ids:
        taxon = corpus.taxon(key)
        facts = _facts(corpus, taxon) if taxon else {}
        rows[key] = {name: _cells(facts.get(name)) for name in wanted}
    return {"meta": [{"id": name, "name": _PROPERTIES[name]} for name in wanted], "rows": rows}


def _facts(corpus: Corpus, taxon: Taxon) -> Json:
    return {
        **dict(taxon.ids),
        "accepted_name": taxon.name,
        "authorship": taxon.authorship,
        "rank": taxon.rank,
        "family": corpus.family(taxon),
        "mentions": corpus.tree.mentions[taxon.key],
    }


def _cells(value: str | int | None) -> list[Json]:
    return [] if value is None else [{"int" if isinstance(value, int) else "str": value}]
