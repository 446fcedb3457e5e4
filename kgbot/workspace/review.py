"""The review queue: which mentions want a curator's eye, and in what order."""

from typing import NamedTuple

from kgbot.records import Mention
from kgbot.workspace.database import Database
from kgbot.workspace.stored import ReviewStatus

SURE_CONFIDENCE = 0.8
# A link's score is the chance that it is right, and the linker leaves most under 0.7 unlinked.
SURE_SCORE = 0.8
# By those chances about one unsure mention in four is wrong, while each unlinked one lacks a link.
_UNSURE_WEIGHT = 0.25

_QUEUE = """SELECT name, status, taxon, sum(mentions) FROM names INDEXED BY names_to_review
    WHERE status IS NOT NULL AND document NOT IN (SELECT id FROM documents WHERE NOT published)
    GROUP BY status, name, taxon"""
_NAMES = """SELECT name, sum(mentions) FROM names
    WHERE mentions AND name GLOB ?
    AND document NOT IN (SELECT id FROM documents WHERE NOT published)
    GROUP BY name"""


class QueueEntry(NamedTuple):
    """The undecided mentions of one name that have one status and one link, by its taxon's key."""

    name: str
    status: ReviewStatus
    taxon: str | None
    mentions: int

    @property
    def order(self) -> tuple[float, str, str, str]:
        """First come those whose decision mends the most. No other entry bears on this."""
        gain = self.mentions * (_UNSURE_WEIGHT if self.status == "unsure" else 1)
        return -gain, self.name, self.status, self.taxon or ""


def review_status(mention: Mention) -> ReviewStatus | None:
    """Why a mention that nobody has decided on wants a curator's eye."""
    link = mention.link
    if link.taxon is None:
        return "ambiguous" if link.candidates else "unlinked"
    doubtful = mention.confidence < SURE_CONFIDENCE or link.score < SURE_SCORE
    return "unsure" if doubtful or link.match == "fuzzy" else None


def review_queue(database: Database) -> list[QueueEntry]:
    """The queue of the current snapshot, in its order."""
    return sorted(map(QueueEntry._make, database.all(_QUEUE)), key=lambda entry: entry.order)


def mentions_by_name(database: Database, letters: str) -> dict[str, int]:
    """The plant names of the current snapshot with these letters, in the queue or not.

    Most names have any one or two letters, so these must begin the name.
    """
    # LIKE would ignore the case of ASCII letters only.
    either = (f"[{it}{it.upper()[0]}]" if it.isalpha() or it in "*?[" else it for it in letters)
    return dict(database.all(_NAMES, f"{'*' * (len(letters) > 2)}{''.join(either)}*"))
