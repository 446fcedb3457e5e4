"""The uses in a passage, as a curator sees them and decides on them."""

from typing import NamedTuple

from fastapi import HTTPException
from msgspec.structs import replace

from kgbot.passages.quoting import quotation
from kgbot.records import Span, Taxon, Use
from kgbot.server.corpus.corpus import Corpus
from kgbot.workspace.curation import Curated
from kgbot.workspace.decisions import Decision
from kgbot.workspace.use_curation import Correction, UseVerdict

_OTHER_PLANTS = 15


class StatedUse(NamedTuple):
    """`name` is the plant's as printed, and `authority` the words that name a person."""

    use: Use
    taxon: Taxon | None
    name: str
    authority: str | None

    @property
    def id(self) -> str:
        """Tells it from the document's other uses, as the end of its IRI does."""
        return f"{self.use.start}-{self.use.end}.{self.use.number}"

    @property
    def summary(self) -> str:
        """All that a correction can change, so that a curator's view can be checked."""
        use = self.use
        words = (self.taxon.name if self.taxon else self.name, use.category, use.purpose_term)
        flags = (use.part_term, "denied" * use.denied, "hearsay" * use.hearsay)
        return ", ".join(filter(None, (*words, *flags)))


def uses_in(shown: Curated, span: Span) -> list[StatedUse]:
    """Those whose clauses begin in the span."""

    def words(at: Span) -> str:
        return quotation(shown.document.text[at.start : at.end])

    return [
        StatedUse(use, taxon, words(use.subject), words(use.authority) if use.authority else None)
        for use, taxon in shown.analysis.uses_with_taxa()
        if span.start <= use.start < span.end
    ]


def possible_plants(shown: Curated, stated: StatedUse) -> list[Taxon]:
    """The use's own plant, those of the entries around it, and the nearest that are named."""
    at, analysis = stated.use.start, shown.analysis
    heading = [entry.taxon for entry in analysis.entries if entry.start <= at < entry.end]
    named = [m.link.taxon for m in sorted(analysis.mentions, key=lambda m: abs(m.start - at))]
    distinct = {taxon.key: taxon for taxon in (stated.taxon, *heading, *named) if taxon}
    return list(distinct.values())[: 1 + _OTHER_PLANTS]


def decide_on_use(
    corpus: Corpus,
    key: str,
    use_id: str,
    seen: str | None,
    correction: Correction | None,
    curator: str,
) -> Decision:
    """Correct a use, or without a correction reject it. `seen` is the summary that was shown."""
    shown, workspace = corpus.curated(key), corpus.workspace
    uses = uses_in(shown, Span(0, len(shown.document.text)))
    if not (stated := next((each for each in uses if each.id == use_id), None)):
        raise HTTPException(409, "The document has no such use, or no longer; reload the page.")
    if seen is not None and seen != stated.summary:
        reason = "The use has changed since you saw it, so nothing was recorded."
        raise HTTPException(409, f"{reason} It now is: {stated.summary}.")
    with workspace.database.reading():
        document, analysis = workspace.document(key), workspace.analysis(key)
    # A verdict names the use as it was found, whatever earlier corrections have made of it.
    place = stated.use.start, stated.use.number
    found = next((use for use in analysis.uses if (use.start, use.number) == place), None)
    if not found:
        raise HTTPException(409, "The document has been analysed anew; reload the page.")
    plant = next(m.name for m in analysis.mentions if m.start == found.subject.start)
    if correction:
        correction = replace(correction, taxon=_new_plant(shown, stated, found, correction.taxon))
    verdict = UseVerdict(plant, found.category, found.purpose, correction)
    return workspace.decisions.judge_use(document, found, verdict, curator)


def _new_plant(shown: Curated, stated: StatedUse, found: Use, wanted: Taxon | None) -> Taxon | None:
    """None if the use keeps the name that it was found with, and so follows that name's link."""
    if not (wanted := wanted or stated.use.taxon):
        return None
    named = {
        m.start for m in shown.analysis.mentions if m.link.taxon and m.link.taxon.key == wanted.key
    }
    if not named:
        raise HTTPException(422, f"The document does not name {wanted.name}.")
    return None if found.subject.start in named else wanted
