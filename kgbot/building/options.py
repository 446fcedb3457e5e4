"""The options that a workspace remembers from one build to the next."""

from collections.abc import Iterable
from pathlib import Path

from kgbot.errors import UsageError
from kgbot.graph.iris import check_base
from kgbot.pipeline import parse_stages
from kgbot.records import StrPath
from kgbot.workspace.stored import BuildSettings

NONE = "none"


def updated_settings(
    earlier: BuildSettings,
    base: str | None,
    stages: str | Iterable[str] | None,
    model: StrPath | None,
    metadata: StrPath | None,
) -> BuildSettings:
    """An option that is not given stays as it was, and "none" takes it back."""
    if stages is not None:
        stages = () if stages == NONE else parse_stages(stages)
    tables = earlier.metadata
    if metadata is not None:
        table = _existing(metadata, "metadata table")
        tables = (*(path for path in tables if path != table), table) if table else ()
    if model is None and earlier.model and not Path(earlier.model).exists():
        raise UsageError(
            f"The workspace was built with the model {earlier.model}, which is gone; "
            "say where it is with --model, or go back to the shipped one with --model none."
        )
    return BuildSettings(
        earlier.base if base is None else check_base(base),
        earlier.stages if stages is None else tuple(stages),
        earlier.model if model is None else _existing(model, "model"),
        tables,
    )


def _existing(path: StrPath, what: str) -> str | None:
    if str(path) == NONE:
        return None
    if not Path(path).exists():
        raise UsageError(f"There is no {what} at {path}.")
    return str(Path(path).resolve())
