"""The `kgbot` command: gathers the subcommands, and turns errors into sentences."""

import gc
import importlib
import io
import logging
import os
import signal
import sys
from typing import Annotated

import typer

from kgbot import __version__
from kgbot.errors import KgbotError, UsageError

# The modules in `commands`, in the order of the help.
_COMMANDS = (
    *("build", "query", "serve", "tag", "link", "backbone", "wikidata", "places"),
    *("export", "validate", "enrich", "push", "corpus", "annotate", "train", "evaluate"),
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name in _COMMANDS:
    app.add_typer(importlib.import_module(f"kgbot.cli.commands.{_name}").app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"kgbot {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find the plant names in documents, link them to taxa, and query them as a graph."""


def main() -> None:
    # Work is spread over processes; numpy's own threads would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The stages make millions of objects and hardly any cycles.
    gc.set_threshold(50_000, 20, 20)
    # Leaving by an exception removes half-written files and stops the workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    logging.basicConfig(format="kgbot: %(message)s")
    logging.getLogger("urllib3").setLevel(logging.ERROR)  # It would report every retry.
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Results are data: the same bytes in every locale, with the line ends that were written.
        sys.stdout.reconfigure(
            encoding="utf-8", errors="backslashreplace", newline="", write_through=False
        )
    try:
        app(prog_name="kgbot")
    except KgbotError as error:
        print(f"kgbot: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"kgbot: {place}{error.strerror or error}.", file=sys.stderr)
        sys.exit(1)
