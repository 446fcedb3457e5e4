"""Tagging, linking and search as JSON."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response, UploadFile
from pydantic import BaseModel, Field

from kgbot.output.rows import link_row
from kgbot.records import Taxon
from kgbot.server import tagging
from kgbot.server.addresses import taxon_page
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.site import CorpusDependency, CorpusRoute, Site, SiteDependency

LONGEST_NAME = 500
MOST_NAMES = 10_000
LANGUAGE = "^[a-z]{2,3}$"

router = APIRouter(prefix="/api", tags=["Names"])
searches = APIRouter(route_class=CorpusRoute)

Name = Annotated[str, Field(max_length=LONGEST_NAME)]
Language = Annotated[
    str | None, Field(pattern=LANGUAGE, description="Such as de; else it is detected.")
]
Typed = Annotated[str, Query(max_length=LONGEST_NAME, description="A name, or a part of one.")]
Limit = Annotated[int, Query(ge=1, le=100, description="How many to return at most.")]
Format = Annotated[tagging.Format, Query(description="json, csv, or ttl for Turtle.")]
Explain = Annotated[bool, Query(description="Also give the reasons for each plant's link.")]


class Text(BaseModel):
    text: str = Field(
        max_length=tagging.MOST_CHARACTERS,
        examples=["Yarrow (Achillea millefolium) grows by the road."],
    )
    language: Language = None


class Names(BaseModel):
    names: list[Name] = Field(max_length=MOST_NAMES, examples=[["Wiesensalbei", "Picea excelsa"]])
    language: Language = None


class LinkRow(BaseModel):
    text: str
    accepted_name: str | None
    rank: str | None
    match: str | None
    score: float | None
    ids: dict[str, str]
    candidates: list[str]


class ExplainedRow(LinkRow):
    reasons: list[str]


class MentionRow(LinkRow, extra="allow"):
    document: str
    start: int = Field(description="In code points.")
    end: int
    label: str
    confidence: float | None
    section: str | None = Field(None, description="Of a plant name: body, index, contents, ...")


class Found(BaseModel):
    name: str = Field(description="The name that was matched.")
    accepted_name: str
    rank: str
    taxon: str = Field(description="The taxon's key.")
    page: str
    family: str | None = None
    mentions: int


@router.post("/tag", response_model=list[MentionRow])
async def tag_a_text(
    body: Text,
    request: Request,
    site: SiteDependency,
    format: Format = "json",
    explain: Explain = False,
) -> Response:
    """Find and link the plant names in a text. Nothing is stored."""
    submission = tagging.Submission(body.text, language=body.language)
    return await tagged(request, site, submission, format, explain)


@router.post("/tag/file", response_model=list[MentionRow])
async def tag_a_file(
    file: UploadFile,
    request: Request,
    site: SiteDependency,
    language: Annotated[Language, Form()] = None,
    format: Format = "json",
    explain: Explain = False,
) -> Response:
    """The same for a file in any format that kgbot reads."""
    submission = tagging.Submission([(file.filename or "file", await file.read())], language)
    return await tagged(request, site, submission, format, explain)


@router.post("/link", response_model=list[ExplainedRow])
async def link_names(body: Names, request: Request, site: SiteDependency) -> list[dict[str, Any]]:
    """Link scientific or vernacular names to taxa, in the order given."""
    links = await site.analyse(request, tagging.link_names, body.names, body.language)
    return [link_row(*pair, explain=True) for pair in zip(body.names, links, strict=True)]


@searches.get("/search")
def search_the_corpus(q: Typed, corpus: CorpusDependency, limit: Limit = 8) -> list[Found]:
    """The taxa of the corpus that have such a name, scientific or vernacular."""
    return [_found(corpus, name, taxon) for name, taxon in corpus.names.search(q, limit)]


@searches.get("/taxa")
def search_the_checklists(q: Typed, corpus: CorpusDependency, limit: Limit = 8) -> list[Found]:
    """The taxa whose name begins so, whether or not the corpus mentions them."""
    usages = corpus.complete(q, limit)
    return [_found(corpus, usage.name, usage.taxon) for usage in usages]


router.include_router(searches)


async def tagged(
    request: Request,
    site: Site,
    submission: tagging.Submission,
    form: tagging.Format,
    explain: bool,
) -> Response:
    base = site.corpus.iris.base
    body = await site.analyse(request, tagging.export, submission, form, base, explain)
    return Response(body, media_type=tagging.MEDIA_TYPES[form])


def _found(corpus: Corpus, name: str, taxon: Taxon) -> Found:
    return Found(
        name=name,
        accepted_name=taxon.name,
        rank=taxon.rank,
        taxon=taxon.key,
        page=taxon_page(taxon.key),
        family=corpus.family(taxon),
        mentions=corpus.tree.mentions[taxon.key],
    )
