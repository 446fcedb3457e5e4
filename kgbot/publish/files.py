"""Output files that are written whole or not at all."""

import bz2
import gzip
import io
import lzma
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, TextIO

from kgbot.errors import UsageError
from kgbot.read.inputs import WORKSPACE_MARKER
from kgbot.workspace.workspace import Workspace

STDOUT = Path("-")

# The low levels keep compression from taking longer than the export itself.
_COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": partial(gzip.GzipFile, "", "wb", 3, mtime=0),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
    ".xz": partial(lzma.LZMAFile, mode="wb", preset=1),
}
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def format_suffix(path: Path) -> str:
    """The extension that tells the format: "ttl" for graph.ttl and for graph.TTL.gz."""
    plain = Path(path.stem) if path.suffix.lower() in _COMPRESSORS else path
    return plain.suffix.lower().removeprefix(".")


def open_plain(path: Path) -> IO[bytes]:
    """Read a file that `whole_file` may have compressed."""
    file: IO[bytes] = _OPENERS.get(path.suffix.lower(), open)(path, "rb")
    return file


def check_output(path: Path, folder: str | os.PathLike[str]) -> None:
    """Fail before a long job rather than after it, and spare a workspace and what it is made of."""
    if path == STDOUT:
        return
    _check_destination(path)
    if any((parent / WORKSPACE_MARKER).is_file() for parent in path.resolve().parents):
        raise UsageError(f"{path} is inside a workspace; write it somewhere else.")
    if path.is_file() and any(map(path.samefile, _inputs(Workspace.open(folder)))):
        raise UsageError(f"The workspace is built from {path}; name another file to write.")


def _inputs(workspace: Workspace) -> Iterator[Path]:
    documents = (path for (path,) in workspace.database.all("SELECT DISTINCT path FROM files"))
    paths = (Path(os.fsdecode(path)) for path in (*workspace.settings.metadata, *documents))
    return filter(os.path.exists, paths)


def _check_destination(path: Path) -> None:
    if path.is_dir():
        raise UsageError(f"{path} is a folder; name the file to write.")
    if not path.resolve().parent.is_dir():
        raise UsageError(f"Cannot write {path}: there is no folder {path.parent}.")


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Write to `path`, compressed if its name says so. On failure, what was there stays."""
    _check_destination(path)
    with _destination(path) as file:
        if compressor := _COMPRESSORS.get(path.suffix.lower()):
            with io.BufferedWriter(compressor(file), 1 << 20) as compressed:
                yield compressed
        else:
            yield file


@contextmanager
def whole_text(path: Path) -> Iterator[TextIO]:
    with whole_file(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        try:
            yield text
        finally:
            text.detach()


@contextmanager
def _destination(path: Path) -> Iterator[IO[bytes]]:
    if path == STDOUT:
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():
        with path.open("wb") as pipe:
            yield pipe
    else:
        target = path.resolve()
        unfinished = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
        try:
            with unfinished.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, unfinished)
                yield file
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(target)
        except OSError as error:
            raise OSError(error.errno, error.strerror or str(error), str(path)) from error
        finally:
            unfinished.unlink(missing_ok=True)
