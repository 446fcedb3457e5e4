"""`kgbot push`"""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from kgbot.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from kgbot.cli.publishing import DocumentOption, ProfileOption, TaxonOption

app = typer.Typer()


class Protocol(StrEnum):
    update = "update"
    store = "store"


@app.command()
def push(
    url: Annotated[str, typer.Argument(help="A SPARQL Update or Graph Store Protocol address.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    graph: Annotated[
        str | None, typer.Option(metavar="IRI", help="The named graph; default: BASE/dataset.")
    ] = None,
    protocol: Annotated[
        Protocol | None, typer.Option(help="What URL speaks; default: as its path suggests.")
    ] = None,
    profiles: ProfileOption = None,
    taxa: TaxonOption = None,
    documents: DocumentOption = None,
    batch: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Triples a request.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0.1, metavar="SECONDS", help="How long to wait for each reply.")
    ] = 1800,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite a graph that is not from kgbot.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be sent, and send nothing.")
    ] = False,
) -> None:
    """Replace a named graph in another triple store with this graph.

    Credentials come from KGBOT_STORE_USER and KGBOT_STORE_PASSWORD, or KGBOT_STORE_TOKEN.
    """
    from rich.console import Console
    from rich.progress import Progress

    from kgbot.publish.connection import Connection, shown
    from kgbot.publish.profiles import View
    from kgbot.publish.pushing import Push, find_services

    services = find_services(url, protocol.value if protocol else None)
    job = Push(View(workspace, profiles or (), taxa or (), documents or ()), services, graph, batch)
    if dry_run:
        way = "the Graph Store Protocol" if services.store else "SPARQL Update"
        pace = f"{job.batch:,} triples a request" if services.update else "in one request"
        print(
            f"Would replace {job.graph} with {job.size():,} triples, through {way} at "
            f"{shown(services.store or services.update or url)}, {pace}."
        )
        return
    shows = sys.stderr.isatty()
    with Progress(console=Console(stderr=True), transient=True, disable=not shows) as progress:
        task = progress.add_task("Sending", total=job.size() if shows else None)
        total = job.run(Connection(timeout), replace, lambda sent: progress.advance(task, sent))
    print(f"{job.graph} at {shown(url)} now holds {total:,} triples.", file=sys.stderr)
