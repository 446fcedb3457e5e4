"""What an import took and what it skipped. Every row is counted once."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from kgbot.backbone.checklist_entry import Entry
from kgbot.errors import InputError
from kgbot.records import Source

MALFORMED = "not a plain scientific name"

_EXAMPLES = 3


@dataclass
class Report:
    taken: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.taken.total() + self.skipped.total()

    def skip(self, reason: str, example: str) -> None:
        self.skipped[reason] += 1
        if example and len(self.examples[reason]) < _EXAMPLES:
            self.examples[reason].append(example[:80])

    def refuse_if_mostly(self, *malformed: str) -> None:
        """Raise if more rows were skipped for these reasons than were taken."""
        if sum(self.skipped[reason] for reason in malformed) > self.taken.total():
            raise InputError(
                "most of its names are malformed, so check its columns and quotes. "
                f"Skipped: {'; '.join(self.reasons())}."
            )

    def reasons(self) -> list[str]:
        return [
            f"{count:,} {reason}"
            + (f" ({shown})" if (shown := "; ".join(self.examples[reason])) else "")
            for reason, count in self.skipped.most_common()
        ]


class Imported(NamedTuple):
    """`report` is complete once `entries` have been read."""

    source: Source
    entries: Iterable[Entry]
    taxonomy: bool
    report: Report
    origin: str | None = None
