"""Make a link with its reason: one with no taxon, or one that follows from another link."""

from collections.abc import Sequence

from kgbot.records import Link, Match, Taxon


def unlinked(reason: str, candidates: Sequence[Taxon] = ()) -> Link:
    return Link(candidates=tuple(candidates), reasons=(reason,))


def revised(link: Link, match: Match | None, factor: float, reason: str) -> Link:
    """A copy of the link with one more reason, its score times `factor`, and `match` if given."""
    reasons = (reason, *link.reasons)
    if not link.taxon:
        return Link(candidates=link.candidates, reasons=reasons)
    score = round(link.score * factor, 2)
    return Link(link.taxon, match or link.match, score, link.matched_name, (), reasons)


def qualified(link: Link, qualifier: str | None) -> Link:
    if not link.taxon or qualifier not in ("cf.", "aff."):
        return link
    return revised(link, None, 0.7, f"The author marks the name as doubtful ({qualifier}).")
