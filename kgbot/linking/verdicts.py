"""Links made from reasons and from other links."""

from collections.abc import Sequence

from kgbot.records import Link, Match, Taxon


def unlinked(reason: str, candidates: Sequence[Taxon] = ()) -> Link:
    return Link(candidates=tuple(candidates), reasons=(reason,))


def revised(link: Link, match: Match | None, factor: float, reason: str) -> Link:
    """The link of another spelling or name, as it holds for this one."""
    reasons = (reason, *link.reasons)
    if not link.taxon:
        return Link(candidates=link.candidates, reasons=reasons)
    score = round(link.score * factor, 2)
    return Link(link.taxon, match or link.match, score, link.matched_name, (), reasons)


def qualified(link: Link, qualifier: str | None) -> Link:
    if not link.taxon or qualifier not in ("cf.", "aff."):
        return link
    return revised(link, None, 0.7, f"The author marks the name as doubtful ({qualifier}).")
