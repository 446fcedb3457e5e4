"""Zip, gzip and tar files, and the zip packages that DOCX, ODT, EPUB and xlsx are."""

import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from kgbot.errors import InputError
from kgbot.read import limits
from kgbot.read.inputs import is_clutter, printable

Member = tuple[str, Callable[[], bytes]]

_DAMAGE = (
    EOFError,
    OSError,
    NotImplementedError,
    ValueError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"it is damaged or cut short ({error}).") from error


def open_zip(stream: BinaryIO) -> zipfile.ZipFile:
    with _unpacking():
        return zipfile.ZipFile(stream)


def open_package(data: bytes) -> zipfile.ZipFile:
    package = open_zip(io.BytesIO(data))
    _spend(package, limits.Expansion(len(data)))
    return package


def _spend(archive: zipfile.ZipFile, expansion: limits.Expansion) -> None:
    members = archive.infolist()
    expansion.spend(sum(member.file_size for member in members), len(members))


def unzip(archive: zipfile.ZipFile, member: str | zipfile.ZipInfo) -> bytes:
    if isinstance(member, str):
        if member not in archive.NameToInfo:
            raise InputError(f"it is damaged: its part {member} is missing.")
        member = archive.getinfo(member)
    if member.flag_bits & 1:
        raise InputError("it is protected by a password.")
    limits.check_size(member.file_size)
    with _unpacking(), archive.open(member) as stream:
        return _checked(stream.read(member.file_size), member.compress_size)


def _checked(unpacked: bytes, packed_size: int) -> bytes:
    limits.check_tags(unpacked.count(b"<"), packed_size)
    return unpacked


def zip_members(archive: zipfile.ZipFile, expansion: limits.Expansion) -> Iterator[Member]:
    _spend(archive, expansion)
    for member in archive.infolist():
        if not member.is_dir() and (name := _member_name(member.filename)):
            yield name, partial(unzip, archive, member)


def tar_members(stream: BinaryIO, expansion: limits.Expansion) -> Iterator[Member]:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    with _unpacking(), tarfile.open(fileobj=stream) as archive:
        for member in archive:
            expansion.spend(member.size)
            if member.isfile() and (name := _member_name(member.name)):
                yield name, partial(_untar, archive, member, size)


def _untar(archive: tarfile.TarFile, member: tarfile.TarInfo, packed_size: int) -> bytes:
    limits.check_size(member.size)
    with _unpacking():
        stream = archive.extractfile(member)
        return _checked(stream.read(), packed_size) if stream else b""


def gunzip(stream: BinaryIO, expansion: limits.Expansion) -> bytes:
    unpacked = io.BytesIO()
    with _unpacking(), gzip.open(stream) as packed:
        while block := packed.read(limits.MEGABYTE):
            expansion.spend(len(block), members=0)
            unpacked.write(block)
            limits.check_size(unpacked.tell())
    return _checked(unpacked.getvalue(), stream.tell())


def _member_name(name: str) -> str | None:
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
    if any(map(is_clutter, parts)):
        return None
    return printable("/".join(parts))
