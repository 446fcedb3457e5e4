"""Curators' decisions: making, listing, undoing and exporting them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from msgspec.structs import asdict
from pydantic import BaseModel, Field

from kgbot.building.reach import extent_of
from kgbot.records import Span
from kgbot.server.api.names import LANGUAGE, Limit, Name
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.guard import check_curator
from kgbot.server.site import SiteDependency
from kgbot.server.training_data import training_lines
from kgbot.workspace.decisions import Decision

Key = Annotated[str, Field(max_length=4096)]


def _curators_only(request: Request, site: SiteDependency) -> None:
    check_curator(request, site.access)


router = APIRouter(
    prefix="/api/decisions", tags=["Curation"], dependencies=[Depends(_curators_only)]
)


class Signed(BaseModel):
    curator: str = Field("anonymous", min_length=1, max_length=100, description="Who decides.")


class Verdict(Signed):
    action: Literal["confirm", "reject", "relink", "add"]
    document: Key = Field(description="The document's key.")
    start: int = Field(ge=0)
    end: int = Field(ge=1)
    text: Name = Field(description="What stands there; refused if the document has changed.")
    taxon: Key | None = Field(None, description="A taxon's key, to relink or add.")
    label: str | None = Field(None, pattern="^[a-z]{2,3}_[a-z]{3,10}$", description="To add.")
    alike: bool = Field(False, description="For this name in every document.")


class Withholding(Signed):
    name: Name | None = None
    document: Key | None = Field(None, description="A document's key, in place of a name.")
    word_only: bool = Field(False, description="Let the plant stay under its other names.")


class Preview(BaseModel):
    summary: str
    plants: list[str] = Field(description="The taxa that the name is taken to mean.")
    taxa: int = Field(description="The number of those and their descendants.")
    whole: list[str] = Field(description="The keys of the documents that go altogether.")
    documents: int = Field(description="The number of the others that lose something.")
    passages: int
    mentions: int


class Entry(BaseModel):
    id: int
    action: str
    curator: str
    time: str
    name: str | None
    accepted_name: str | None
    document: str | None
    alike: bool


@router.get("")
def list_decisions(
    site: SiteDependency, limit: Limit = 20, before: int | None = None
) -> list[Entry]:
    """The decisions in force, newest first. A name or key that is withheld is left out."""
    active = site.workspace.decisions.active()
    chosen = [each for each in active[::-1] if before is None or each.id < before][:limit]
    return [_entry(site.corpus, each) for each in chosen]


@router.post("", status_code=201)
def decide(verdict: Verdict, site: SiteDependency) -> Entry:
    """Confirm, reject or relink a mention, or add one that was missed."""
    decision = _record(site.corpus, verdict)
    site.follower.note_decision()
    return _entry(site.corpus, decision)


@router.post("/withhold", status_code=201)
def withhold(subject: Withholding, site: SiteDependency) -> Entry:
    """Keep a name or a whole document out of the graph and the pages."""
    decision = site.workspace.decisions.append(_withholding(site.corpus, subject))
    site.follower.note_decision()
    return _entry(site.corpus, decision)


@router.post("/withhold/preview")
def preview_a_withholding(subject: Withholding, site: SiteDependency) -> Preview:
    """How much would go. Nothing is stored."""
    extent = extent_of(site.workspace, _withholding(site.corpus, subject))
    return Preview(summary=str(extent), **asdict(extent))


@router.post("/{decision}/undo", status_code=201)
def undo(decision: int, signed: Signed, site: SiteDependency) -> Entry:
    """Take a decision back. The log keeps both entries."""
    entry = site.workspace.decisions.undo(decision, signed.curator)
    site.follower.note_decision()
    return _entry(site.corpus, entry)


@router.get("/training.iob", response_class=Response)
def export_training_data(
    site: SiteDependency,
    language: Annotated[str | None, Query(pattern=LANGUAGE, description="Only this one.")] = None,
) -> Response:
    """The sentences that curators decided on, as IOB for `kgbot train`."""
    return Response("".join(training_lines(site.corpus, language)), media_type="text/plain")


def _record(corpus: Corpus, verdict: Verdict) -> Decision:
    decisions, span = corpus.workspace.decisions, Span(verdict.start, verdict.end)
    shown = corpus.curated(verdict.document)
    # Anchors quote the stored text, in which no name is blacked out.
    document = corpus.workspace.document(verdict.document)
    if document.text[span.start : span.end].split() != verdict.text.split():
        raise HTTPException(409, "The document no longer has that text there; reload the page.")
    taxon = corpus.taxon(verdict.taxon) if verdict.taxon else None
    if verdict.taxon and not taxon:
        raise HTTPException(422, f"There is no taxon {verdict.taxon!r}.")
    if verdict.action == "add":
        if not verdict.label:
            raise HTTPException(422, "A name that is added needs a label, such as de_species.")
        return decisions.add(document, span, verdict.label, taxon, verdict.curator, verdict.alike)
    mentions = (*shown.analysis.mentions, *(mention for mention, _ in shown.rejected))
    mention = next((m for m in mentions if (m.start, m.end) == (span.start, span.end)), None)
    if mention is None:
        raise HTTPException(409, "The document has no mention there; reload the page.")
    if verdict.action == "relink":
        return decisions.relink(document, mention, taxon, verdict.curator, verdict.alike)
    judge = decisions.confirm if verdict.action == "confirm" else decisions.reject
    return judge(document, mention, verdict.curator, verdict.alike)


def _withholding(corpus: Corpus, subject: Withholding) -> Decision:
    decisions = corpus.workspace.decisions
    if subject.name is not None and subject.document is None:
        return decisions.name_withholding(subject.name, subject.curator, subject.word_only)
    if subject.name is None and subject.document is not None:
        return decisions.document_withholding(corpus.work(subject.document).key, subject.curator)
    raise HTTPException(422, "Give either a name or a document.")


def _entry(corpus: Corpus, decision: Decision) -> Entry:
    """On loopback every reader is a curator, so not even curators are shown what is withheld."""
    shown = {
        "name": decision.name,
        "accepted_name": decision.taxon and decision.taxon.name,
        "document": decision.document,
    }
    fields = {name: getattr(decision, name) for name in Entry.model_fields if name not in shown}
    return Entry(**fields, **(dict.fromkeys(shown) if _is_secret(corpus, decision) else shown))


def _is_secret(corpus: Corpus, decision: Decision) -> bool:
    if decision.action == "withhold" or (decision.document or "") not in corpus.documents:
        return True
    withheld = (each for each in corpus.workspace.decisions.pending() if each.action == "withhold")
    if any(each.document == decision.document for each in withheld):
        return True
    names, words = corpus.withheld, [decision.name or "", decision.document or ""]
    is_of_taxon = names and decision.taxon and names.of_taxon(decision.taxon)
    return bool(is_of_taxon or (names and names.among(words, plant_names=True)))
