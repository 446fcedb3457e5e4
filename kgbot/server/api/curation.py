"""Curators' decisions: making, listing, undoing and exporting them."""

import threading
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from msgspec.structs import asdict
from pydantic import BaseModel, Field

from kgbot.building.reach import extent_of
from kgbot.records import Span, Taxon
from kgbot.server.api.names import LANGUAGE, Limit, Name
from kgbot.server.corpus.corpus import Corpus
from kgbot.server.curating.history import History, secret_decisions
from kgbot.server.curating.passage import Passage, Sight, Standing
from kgbot.server.curating.training_data import training_lines
from kgbot.server.curating.uses import decide_on_use
from kgbot.server.guard import check_curator
from kgbot.server.site import Site, SiteDependency
from kgbot.workspace.decisions import Decision, Scope
from kgbot.workspace.use_curation import Correction

Key = Annotated[str, Field(max_length=4096)]

# No other decision may come between the check of what a curator saw and the storing.
_deciding = threading.Lock()


def _curators_only(request: Request, site: SiteDependency) -> None:
    check_curator(request, site.access)


router = APIRouter(
    prefix="/api/decisions", tags=["Curation"], dependencies=[Depends(_curators_only)]
)


class Signed(BaseModel):
    curator: str = Field("anonymous", min_length=1, max_length=100, description="Who decides.")


class Words(BaseModel):
    document: Key = Field(description="The document's key.")
    start: int = Field(ge=0)
    end: int = Field(ge=1)
    text: Name = Field(description="What stands there; refused if the document has changed.")

    def passage(self, corpus: Corpus) -> Passage:
        return Passage(corpus, self.document, Span(self.start, self.end), self.text)


class Verdict(Signed, Words):
    action: Literal["confirm", "reject", "relink", "add"]
    taxon: Key | None = Field(None, description="A taxon's key, to relink or add.")
    label: str | None = Field(
        None, pattern="^[a-z]{2,3}_[a-z]{3,10}$", description="The kind of name, to relink or add."
    )
    scope: Scope = Field("passage", description="Which mentions of the name it is for.")
    alike: bool = Field(False, description="Short for the scope all.")
    seen: Sight | None = Field(None, description="If that is no longer so, the status is 409.")


class CorrectedUse(BaseModel):
    category: Name
    purpose: Name | None = Field(None, description="A purpose's term in that category.")
    part: Name | None = Field(None, description="A plant part's term.")
    denied: bool = False
    hearsay: bool = False
    taxon: Key | None = Field(None, description="The key of another plant that the text names.")


class UseJudgement(Signed):
    document: Key = Field(description="The document's key.")
    use: Name = Field(description="The last step of the use's IRI, such as 120-188.1.")
    correction: CorrectedUse | None = Field(description="All that it should say; null rejects it.")
    seen: Key | None = Field(None, description="The use as its page sums it up; else 409.")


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
    scope: Scope
    alike: bool


class News(BaseModel):
    id: int
    text: str


@router.get("")
def list_decisions(
    site: SiteDependency, limit: Limit = 20, before: int | None = None
) -> list[Entry]:
    """The decisions in force, newest first. A name or key that is withheld is left out."""
    active = site.workspace.decisions.active()
    chosen = [each for each in active[::-1] if before is None or each.id < before][:limit]
    return _entries(site.corpus, chosen)


@router.get("/news")
def news_for_a_curator(
    site: SiteDependency, curator: Annotated[str, Query(max_length=100)], after: int = 0
) -> list[News]:
    """How others have overruled or undone a curator's decisions, since the entry with that id."""
    found = History(site.corpus).news(curator, after)
    return [News(id=number, text=text) for number, text in found]


@router.post("/preview")
def preview_a_decision(words: Words, site: SiteDependency) -> Standing:
    """How a passage stands now, and what each scope would take. Nothing is stored."""
    return words.passage(site.corpus).standing()


@router.post("", status_code=201)
def decide(verdict: Verdict, site: SiteDependency) -> Entry:
    """Confirm, reject or relink a mention, or add one that was missed."""
    corpus, scope = site.corpus, "all" if verdict.alike else verdict.scope
    taxon = _taxon(corpus, verdict.taxon)
    with _deciding:
        passage = verdict.passage(corpus)
        if verdict.seen:
            passage.refuse_if_changed(verdict.seen, scope)
        decision = passage.decide(verdict.action, scope, verdict.curator, taxon, verdict.label)
    return _stored(site, decision)


@router.post("/uses", status_code=201)
def judge_a_use(verdict: UseJudgement, site: SiteDependency) -> Entry:
    """Correct or reject a use."""
    corpus, correction = site.corpus, None
    if new := verdict.correction:
        taxon = _taxon(corpus, new.taxon)
        correction = Correction(new.category, new.purpose, new.part, new.denied, new.hearsay, taxon)
    with _deciding:
        decision = decide_on_use(
            corpus, verdict.document, verdict.use, verdict.seen, correction, verdict.curator
        )
    return _stored(site, decision)


@router.post("/withhold", status_code=201)
def withhold(subject: Withholding, site: SiteDependency) -> Entry:
    """Keep a name or a whole document out of the graph and the pages."""
    return _stored(site, site.workspace.decisions.append(_withholding(site.corpus, subject)))


@router.post("/withhold/preview")
def preview_a_withholding(subject: Withholding, site: SiteDependency) -> Preview:
    """How much would go. Nothing is stored."""
    extent = extent_of(site.workspace, _withholding(site.corpus, subject))
    return Preview(summary=str(extent), **asdict(extent))


@router.post("/{decision}/undo", status_code=201)
def undo(decision: int, signed: Signed, site: SiteDependency) -> Entry:
    """Take a decision back. The log keeps both entries."""
    with _deciding:
        return _stored(site, site.workspace.decisions.undo(decision, signed.curator))


@router.get("/training.iob", response_class=Response)
def export_training_data(
    site: SiteDependency,
    language: Annotated[str | None, Query(pattern=LANGUAGE, description="Only this one.")] = None,
) -> Response:
    """The sentences that curators decided on, as IOB for `kgbot train`."""
    return Response("".join(training_lines(site.corpus, language)), media_type="text/plain")


def _taxon(corpus: Corpus, key: str | None) -> Taxon | None:
    taxon = corpus.taxon(key) if key else None
    if key and not taxon:
        raise HTTPException(422, f"There is no taxon {key!r}.")
    return taxon


def _withholding(corpus: Corpus, subject: Withholding) -> Decision:
    decisions = corpus.workspace.decisions
    if subject.name is not None and subject.document is None:
        return decisions.name_withholding(subject.name, subject.curator, subject.word_only)
    if subject.name is None and subject.document is not None:
        return decisions.document_withholding(corpus.work(subject.document).key, subject.curator)
    raise HTTPException(422, "Give either a name or a document.")


def _entries(corpus: Corpus, decisions: list[Decision]) -> list[Entry]:
    secret = secret_decisions(corpus, decisions)
    return [_entry(decision, decision.id in secret) for decision in decisions]


def _entry(decision: Decision, is_secret: bool) -> Entry:
    shown = {
        "name": decision.name,
        "accepted_name": decision.taxon and decision.taxon.name,
        "document": decision.document,
    }
    fields = {
        name: getattr(decision, name) for name in ("id", "action", "curator", "time", "scope")
    }
    fields["alike"] = decision.scope == "all"
    return Entry(**fields, **(dict.fromkeys(shown) if is_secret else shown))


def _stored(site: Site, decision: Decision) -> Entry:
    site.follower.note_decision()
    return _entries(site.corpus, [decision])[0]
