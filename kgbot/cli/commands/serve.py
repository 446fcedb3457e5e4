"""`kgbot serve`"""

import os
import secrets
from typing import Annotated

import typer

from kgbot.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from kgbot.server.settings import MEGABYTE, Access, Limits, host_name, origin

app = typer.Typer()


@app.command()
def serve(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = Access.host,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes a free one.")
    ] = 8000,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=86400, metavar="SECONDS", help="The deadline of a query.")
    ] = Limits.seconds,
    max_memory: Annotated[
        int, typer.Option(min=250, metavar="MB", help="The memory of a query.")
    ] = Limits.memory // MEGABYTE,
    max_result: Annotated[
        int, typer.Option(min=1, metavar="MB", help="The size of a query's result.")
    ] = Limits.result // MEGABYTE,
    max_upload: Annotated[
        int, typer.Option(min=1, metavar="MB", help="The size of a request.")
    ] = Limits.upload // MEGABYTE,
    workers: Annotated[
        int, typer.Option(min=2, metavar="N", help="How many queries run at once.")
    ] = Limits.workers,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name by which others reach this server."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="A site whose pages may read the corpus, or *."),
    ] = None,
    allow_service: Annotated[
        bool, typer.Option("--allow-service", help="Let queries call other endpoints.")
    ] = False,
) -> None:
    """Serve the web app, and SPARQL at /sparql.

    Away from loopback, curating needs a token: KGBOT_TOKEN, or else one printed at the start.
    """
    from kgbot.server.running import run

    access = Access(
        token=os.environ.get("KGBOT_TOKEN") or secrets.token_urlsafe(24),
        host=host,
        hosts=tuple(map(host_name, allow_host or ())),
        origins=tuple(map(origin, allow_origin or ())),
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
