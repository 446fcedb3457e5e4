"""`kgbot serve`"""

import gc
import os
import secrets
from collections.abc import Sequence
from pathlib import Path

import click

from kgbot.cli.options import FloatRange, workspace_option
from kgbot.server.settings import MEGABYTE, Access, Limits, host_name, origin


@click.command()
@workspace_option
@click.option("--host", default=Access.host, metavar="H", help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="The port; 0 takes a free one.",
)
@click.option(
    "--timeout",
    type=FloatRange(0.1, 86400),
    default=Limits.seconds,
    metavar="SECONDS",
    help="The deadline of a query.",
)
@click.option(
    "--max-memory",
    type=click.IntRange(250),
    default=Limits.memory // MEGABYTE,
    metavar="MB",
    help="The memory of a query.",
)
@click.option(
    "--max-result",
    type=click.IntRange(1),
    default=Limits.result // MEGABYTE,
    metavar="MB",
    help="The size of a query's result.",
)
@click.option(
    "--max-upload",
    type=click.IntRange(1),
    default=Limits.upload // MEGABYTE,
    metavar="MB",
    help="The size of a request.",
)
@click.option(
    "--workers",
    type=click.IntRange(2),
    default=Limits.workers,
    metavar="N",
    help="How many queries run at once.",
)
@click.option(
    "--allow-host", multiple=True, metavar="NAME", help="A name by which others reach this server."
)
@click.option(
    "--allow-origin",
    multiple=True,
    metavar="ORIGIN",
    help="A site whose pages may read the corpus, or *.",
)
@click.option("--allow-service", is_flag=True, help="Let queries call other endpoints.")
def serve(
    workspace: Path,
    host: str,
    port: int,
    timeout: float,
    max_memory: int,
    max_result: int,
    max_upload: int,
    workers: int,
    allow_host: Sequence[str],
    allow_origin: Sequence[str],
    allow_service: bool,
) -> None:
    """Serve the web app, and SPARQL at /sparql.

    Away from loopback, curating needs a token: KGBOT_TOKEN, or else one printed at the start.
    """
    from kgbot.server.running import run

    gc.set_threshold(50_000)  # Unlike the other commands, a server's requests do leave cycles.
    access = Access(
        token=os.environ.get("KGBOT_TOKEN") or secrets.token_urlsafe(24),
        host=host,
        hosts=tuple(map(host_name, allow_host)),
        origins=tuple(map(origin, allow_origin)),
        federation=allow_service,
    )
    limits = Limits(
        seconds=timeout,
        memory=max_memory * MEGABYTE,
        result=max_result * MEGABYTE,
        upload=max_upload * MEGABYTE,
        workers=workers,
    )
    run(workspace, port, access, limits, show_token=not os.environ.get("KGBOT_TOKEN"))
