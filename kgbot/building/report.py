"""What a workspace holds, and what a build did to it."""

from collections import Counter, defaultdict
from pathlib import Path

from kgbot.building.snapshot import has_pending_decisions
from kgbot.graph.iris import Iris
from kgbot.pipeline import Settings, load_pipeline
from kgbot.records import Record
from kgbot.workspace.decisions import Decision
from kgbot.workspace.ledger import Ledger
from kgbot.workspace.workspace import Workspace

_COMMONEST = 5


class Contents(Record, frozen=True):
    """The current snapshot in figures. `commonest` holds accepted names with their mentions."""

    documents: int
    mentions: int
    linked: int
    taxa: int
    commonest: tuple[tuple[str, int], ...]
    has_col: bool


class Move(Record, frozen=True):
    """A name that the same text links otherwise than before. Taxa are given by key."""

    name: str
    before: str | None
    after: str | None
    mentions: int


class BuildReport(Record, frozen=True):
    """`added`, `updated` and `removed` count documents. Each problem is a line, "name: cause.".

    `unmatched` are the file names in a newly given metadata table that fit no document.
    `lapsed` are the decisions whose document or passage is no longer there.
    """

    folder: Path
    contents: Contents
    added: int = 0
    updated: int = 0
    removed: int = 0
    problems: tuple[str, ...] = ()
    moved: tuple[Move, ...] = ()
    unmatched: tuple[str, ...] = ()
    linked_offline: int = 0
    lapsed: tuple[Decision, ...] = ()

    @property
    def unchanged(self) -> int:
        return max(self.contents.documents - self.added - self.updated, 0)


def contents(workspace: Workspace) -> Contents:
    database, iris = workspace.database, Iris(workspace.base)
    with database.reading():
        entries, info = workspace.documents(), workspace.snapshot_info
        stem = f"<{iris.taxon('')}"
        sql = """SELECT resource, mentions FROM totals WHERE resource BETWEEN ? AND ?
                 ORDER BY mentions DESC, resource"""
        totals = database.all(sql, stem, stem + "\x7f")
        commonest = [(workspace.taxon(iris.key(iri[1:-1])), n) for iri, n in totals[:_COMMONEST]]
    return Contents(
        len(entries),
        sum(entry.mentions for entry in entries),
        sum(entry.linked for entry in entries),
        len(totals),
        tuple((taxon.name, mentions) for taxon, mentions in commonest if taxon),
        any(source.key == "col" for source in info.sources) if info else False,
    )


def moved_names(ledger: Ledger) -> tuple[Move, ...]:
    """Compare the versions of the next snapshot with those of the same text that they replace.

    Call it before decisions are applied; names that a curator has decided on do not move.
    """
    retired = {version.key: version for version in ledger.retired()}
    moves: Counter[tuple[str, str | None, str | None]] = Counter()
    decided = {decision.name for decision in ledger.workspace.decisions.active()}
    for version in ledger.wanted() if retired else ():
        old = retired.get(version.key)
        if old is None or old.recipe.content != version.recipe.content:
            continue
        before = defaultdict(set)
        after: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        for name, taxon, _ in ledger.links(old.id):
            before[name].add(taxon)
        for name, taxon, mentions in ledger.links(version.id):
            after[name][taxon] += mentions
        for name in (before.keys() & after.keys()) - decided:
            was = min(before[name].difference(after[name]) or before[name], key=str)
            for taxon in after[name].keys() - before[name]:
                moves[name, was, taxon] += after[name][taxon]
    ordered = sorted(moves.items(), key=lambda move: (-move[1], str(move[0])))
    return tuple(Move(*move, mentions) for move, mentions in ordered)


def outstanding(workspace: Workspace) -> list[str]:
    """A sentence for each way in which the graph lags behind, or its files have gone."""
    ledger, settings = Ledger(workspace), workspace.settings
    with workspace.database.reading():
        wanted, retired, files = ledger.wanted(), ledger.retired(), ledger.files().values()
    if (model := settings.model_path) and not model.exists():
        return [f"The model {model} is gone; `kgbot build` needs --model."]
    pipeline = load_pipeline(Settings(workspace.folder, model, settings.stages))
    waiting = {v.key for v in wanted if not v.in_snapshot} | {version.key for version in retired}
    present = [(file, Path(file.path).stat()) for file in files if Path(file.path).exists()]
    changed = [f for f, now in present if (f.size, f.modified) != (now.st_size, now.st_mtime_ns)]
    backlog = {
        "Documents that a running or interrupted build has not yet put in the graph": len(waiting),
        "Documents from another model or checklist, which `kgbot build` updates": sum(
            version.recipe.pipeline != pipeline.fingerprint_for(version.key) for version in wanted
        ),
        "Files that have changed or were read in part; give them to `kgbot build`": len(changed),
        "Files that have gone, whose documents stay until `kgbot remove`": len(files)
        - len(present),
    }
    lines = [f"{what}: {count:,}" for what, count in backlog.items() if count]
    if has_pending_decisions(workspace):
        lines.append("There are new decisions, which `kgbot build` applies.")
    return lines
