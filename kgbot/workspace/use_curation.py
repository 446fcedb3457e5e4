"""Curators' decisions on uses: which use one is about, and what it makes of it."""

from collections.abc import Iterable

from msgspec.structs import replace

from kgbot.errors import UsageError
from kgbot.extract.uses.concepts import concepts
from kgbot.records import CATEGORIES, Analysis, Record, Span, Taxon, Use
from kgbot.workspace.anchors import Anchor, locate


class Correction(Record, frozen=True):
    """What a use should say. Its plant stays, or becomes a `taxon` that the text names."""

    category: str
    purpose_term: str | None = None
    part_term: str | None = None
    denied: bool = False
    hearsay: bool = False
    taxon: Taxon | None = None

    def check(self) -> None:
        if self.category not in CATEGORIES:
            raise UsageError(f"A use's category is one of {', '.join(CATEGORIES)}.")
        purpose = concepts("purposes").get(self.purpose_term or "")
        if self.purpose_term and not (purpose and purpose.category == self.category):
            raise UsageError(f"The category {self.category} has no purpose {self.purpose_term!r}.")
        if self.part_term and self.part_term not in concepts("parts"):
            raise UsageError(f"A plant part is one of {', '.join(concepts('parts'))}.")


class UseVerdict(Record, frozen=True):
    """Tells a use from the others of its clause: by the printed words, and the category found.

    Without a `correction`, the use is rejected.
    """

    plant: str
    category: str
    purpose: str | None = None
    correction: Correction | None = None


def decided_uses(
    text: str, found: Analysis, left: Analysis, verdicts: Iterable[tuple[int, Anchor, UseVerdict]]
) -> tuple[tuple[Use, ...], set[int]]:
    """The `found` uses after the numbered verdicts, and the numbers of those that met a use.

    `left` has the mentions as curators left them. A later verdict overrules an earlier one.
    """
    names = {mention.start: mention.name for mention in found.mentions}
    uses: dict[Use, Use | None] = {use: use for use in found.uses}
    applied = set()
    for number, anchor, verdict in verdicts:
        clause, meant = locate(anchor, text), (verdict.plant, verdict.category, verdict.purpose)
        for use in found.uses if clause else ():
            overlaps = clause and use.start < clause.end and clause.start < use.end
            if overlaps and (names[use.subject.start], use.category, use.purpose) == meant:
                correction = verdict.correction
                uses[use] = _corrected(use, correction, left) if correction else None
                applied.add(number)
    return tuple(filter(None, uses.values())), applied


def _corrected(use: Use, correction: Correction, analysis: Analysis) -> Use | None:
    """None if the text no longer names the plant that the curator chose."""
    if wanted := correction.taxon:
        named = [m for m in analysis.mentions if m.link.taxon and m.link.taxon.key == wanted.key]
        if not named:
            return None
        nearest = min(named, key=lambda mention: abs(mention.start - use.start))
        use = replace(use, subject=Span(nearest.start, nearest.end), taxon=nearest.link.taxon)
    return replace(
        use,
        category=correction.category,
        purpose_term=correction.purpose_term,
        part_term=correction.part_term,
        part=use.part if correction.part_term == use.part_term else None,
        denied=correction.denied,
        hearsay=correction.hearsay,
        confidence=1.0,
        corrected=True,
    )
