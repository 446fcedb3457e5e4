"""`kgbot push`"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import click

from kgbot.cli.options import (
    FloatRange,
    document_option,
    profile_option,
    taxon_option,
    workspace_option,
)


@click.command()
@click.argument("url")
@workspace_option
@click.option("--graph", metavar="IRI", help="The named graph; default: BASE/dataset.")
@click.option(
    "--protocol",
    type=click.Choice(["update", "store"]),
    help="What URL speaks; default: as its path suggests.",
)
@profile_option
@taxon_option
@document_option
@click.option("--batch", type=click.IntRange(1), metavar="N", help="Triples a request.")
@click.option(
    "--timeout",
    type=FloatRange(0.1),
    default=1800,
    metavar="SECONDS",
    help="How long to wait for each reply.",
)
@click.option("--replace", is_flag=True, help="Overwrite a graph that is not from kgbot.")
@click.option("--dry-run", is_flag=True, help="Say what would be sent, and send nothing.")
def push(
    url: str,
    workspace: Path,
    graph: str | None,
    protocol: Literal["update", "store"] | None,
    profiles: Sequence[str],
    taxa: Sequence[str],
    documents: Sequence[str],
    batch: int | None,
    timeout: float,
    replace: bool,
    dry_run: bool,
) -> None:
    """Replace a named graph in another triple store with this graph.

    URL is the store's address for queries, for SPARQL Update or for the Graph Store Protocol.

    Credentials come from KGBOT_STORE_USER and KGBOT_STORE_PASSWORD, or KGBOT_STORE_TOKEN.
    """
    from tqdm import tqdm

    from kgbot.publish.connection import Connection, shown
    from kgbot.publish.profiles import View
    from kgbot.publish.pushing import Push, find_services

    services = find_services(url, protocol)
    job = Push(View(workspace, profiles, taxa, documents), services, graph, batch)
    if dry_run:
        way = "the Graph Store Protocol" if services.store else "SPARQL Update"
        pace = f"{job.batch:,} triples a request" if services.updates else "in one request"
        addresses = [services.store] if services.store else services.updates
        print(
            f"Would replace {job.graph} with {job.size():,} triples, through {way} at "
            f"{' or '.join(map(shown, addresses))}, {pace}."
        )
        return
    size = job.size() if sys.stderr.isatty() else None
    with tqdm(desc="Sending", total=size, unit=" triples", leave=False, disable=not size) as bar:
        total = job.run(Connection(timeout), replace, bar.update)
    print(f"{job.graph} at {shown(url)} now holds {total:,} triples.", file=sys.stderr)
