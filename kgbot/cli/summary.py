"""What the workspace commands tell the user."""

import shlex
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kgbot.building.build import Progress
from kgbot.building.following import lapsed_decisions
from kgbot.building.report import BuildReport, Contents, Move, contents, outstanding
from kgbot.cli.options import DEFAULT_WORKSPACE
from kgbot.output.columns import one_line, write_csv
from kgbot.workspace.decisions import Decision
from kgbot.workspace.ledger import Ledger
from kgbot.workspace.workspace import Workspace

_MOVES_SHOWN = 10
_LOG_SECONDS = 10


@contextmanager
def build_progress() -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line now and then."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from tqdm import tqdm

    with tqdm(
        desc="Looking for changes", leave=False, miniters=0, bar_format="{desc} {bar} {elapsed}"
    ) as bar:

        def show(stage: str, done: int, total: int) -> None:
            bar.total = total + 1 if total else None
            bar.set_description_str(_step(stage, done, total), refresh=False)
            bar.update(done - bar.n)

        yield show


def print_build(report: BuildReport, workspace: Path) -> None:
    held = report.contents
    lines = [f"kgbot: skipped {problem}" for problem in report.problems]
    if report.unmatched:
        rows = counted(len(report.unmatched), "row")
        lines.append(f"No file fits {rows} of the metadata table, such as {report.unmatched[0]}.")
    lines += _moves(report.moved, workspace) + _lapsed(report.lapsed)
    if report.linked_offline:
        lines.append(
            f"ChecklistBank did not answer, so {counted(report.linked_offline, 'document')} "
            "got offline links; `kgbot build --online` tries again."
        )
    changes = {"added": report.added, "updated": report.updated, "removed": report.removed}
    changes["unchanged"] = report.unchanged
    if done := ", ".join(f"{count:,} {what}" for what, count in changes.items() if count):
        lines.append(f"Documents: {done}.")
    lines += [f"{workspace} holds {holdings(held)}.", *_commonest(held)]
    option = "" if workspace == DEFAULT_WORKSPACE else f" -w {shlex.quote(str(workspace))}"
    if held.documents and not held.has_col:
        lines.append(f"Catalogue of Life ids come with `kgbot backbone install col{option}`.")
    if held.documents:
        lines.append(f"Next: `kgbot serve{option}`, or `kgbot query commonest-plants{option}`.")
    print(*map(one_line, lines), sep="\n", file=sys.stderr)


def print_status(workspace: Workspace) -> None:
    held, settings, info = contents(workspace), workspace.settings, workspace.snapshot_info
    lines = [f"{workspace.folder} holds {holdings(held)}.", *_commonest(held)]
    facts = {
        "Snapshot": info.time if info else "none",
        "Format": workspace.database.version,
        "Base": workspace.base,
        "Stages": ", ".join(settings.stages),
        "Model": settings.model,
        "Metadata": ", ".join(settings.metadata),
        "Checklists": info and ", ".join(source.key for source in info.sources),
        "Decisions": len(workspace.decisions.active()),
        "Withheld documents": sum(entry.withheld for entry in workspace.documents()),
    }
    lines += [f"{name}: {value}" for name, value in facts.items() if value]
    lines += outstanding(workspace) + _lapsed(lapsed_decisions(Ledger(workspace)))
    print(*map(one_line, lines), sep="\n")


def print_documents(workspace: Workspace) -> None:
    header = "key", "title", "author", "date", "characters", "mentions", "linked"
    rows = [
        (e.key, e.title, "; ".join(e.authors), e.date, e.characters, e.mentions, e.linked)
        for e in workspace.documents()
    ]
    write_csv([header, *rows], sys.stdout)


def holdings(held: Contents) -> str:
    text = f"{counted(held.documents, 'document')} with {counted(held.mentions, 'plant mention')}"
    if not held.mentions:
        return text
    taxa = f"{held.taxa:,} {'taxon' if held.taxa == 1 else 'taxa'}"
    return f"{text}, {100 * held.linked // held.mentions}% of them linked, to {taxa}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _commonest(held: Contents) -> list[str]:
    plants = ", ".join(f"{name} ({mentions:,})" for name, mentions in held.commonest)
    return [f"Commonest: {plants}."] if plants else []


def _moves(moves: tuple[Move, ...], workspace: Path) -> list[str]:
    if not moves:
        return []
    table = workspace / "moved-names.csv"
    rows = [(move.name, move.before, move.after, move.mentions) for move in moves]
    with table.open("w", encoding="utf-8", newline="") as stream:
        write_csv([("name", "before", "after", "mentions"), *rows], stream)
    return [
        f"{counted(len(moves), 'name')} moved; {table} lists them:",
        *(
            f"- {name}: {_taxon_name(before)} -> {_taxon_name(after)} ({mentions:,})"
            for name, before, after, mentions in rows[:_MOVES_SHOWN]
        ),
    ]


def _lapsed(decisions: Sequence[Decision]) -> list[str]:
    if not decisions:
        return []
    return [
        f"{counted(len(decisions), 'decision')} lapsed, as the document or passage has gone; "
        "`kgbot decisions list` shows all:",
        *(
            f"- {each.id}: {each.action} {each.name or 'a document'}"
            + (f" ({each.document})" if each.document else "")
            for each in decisions[:_MOVES_SHOWN]
        ),
    ]


def _taxon_name(key: str | None) -> str:
    return key.split("/", 2)[-1].replace("_", " ") if key else "unlinked"


def _step(stage: str, done: int, total: int) -> str:
    return f"{stage}: {done:,} of {total:,}" if total else stage


def _progress_lines() -> Progress:
    last = time.monotonic()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() > last + _LOG_SECONDS:
            last = time.monotonic()
            print(_step(stage, done, total), file=sys.stderr)

    return show
