"""The `kgbot` command: gathers the subcommands, and turns errors into sentences."""

import importlib
import io
import logging
import os
import signal
import sys

import click

from kgbot import __version__
from kgbot.errors import KgbotError, UsageError
from kgbot.memory import collect_seldom, keep_loaded_objects

# Each command and its module in `commands`, in the order of the help.
_COMMANDS = dict.fromkeys(("build", "remove", "status"), "build") | {
    name: name
    for name in (
        *("query", "serve", "decisions", "tag", "link", "backbone", "places", "export", "validate"),
        *("enrich", "push", "corpus", "annotate", "train", "evaluate"),
    )
}


class _Commands(click.Group):
    """Imports a command's module only when the command is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For an unknown name, click suggests the nearest of the commands that were added.
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
            module = importlib.import_module(f"kgbot.cli.commands.{_COMMANDS[name]}")
            self.add_command(getattr(module, name))
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # click would print "Aborted!" and exit with 1, like a job that failed.
            ctx.exit(128 + signal.SIGINT)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(__version__, message="kgbot %(version)s", help="Print the version.")
def app() -> None:
    """Find the plant names in documents, link them to taxa, and query them as a graph."""


def main() -> None:
    # Work is spread over processes; numpy's own threads would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()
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
    finally:
        # As it ends, Python searches all that the caches hold for cycles. That is wasted, unless
        # one holds a database, which must be closed.
        if "sqlite3" not in sys.modules:
            keep_loaded_objects()
