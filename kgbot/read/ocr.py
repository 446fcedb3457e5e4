"""Images, and the scanned pages of PDFs, through the Tesseract program."""

import importlib.util
import io
import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from kgbot.errors import InputError
from kgbot.read import limits
from kgbot.read.paging import Sheet, bind
from kgbot.records import Document

if TYPE_CHECKING:
    from PIL.Image import Image

_LANGUAGES = ("deu", "eng", "fra", "ita")
_INSTALL = (
    "install the Tesseract program (on Debian: apt install tesseract-ocr tesseract-ocr-deu) "
    "and kgbot's ocr extra (pip install '.[ocr]')"
)


def available() -> bool:
    return bool(shutil.which("tesseract") and importlib.util.find_spec("PIL"))


def missing(what: str) -> str:
    return f"{what}; to read it by OCR, {_INSTALL}."


def read(data: bytes, key: str) -> Iterator[Document]:
    if not available():
        raise InputError(missing("it is an image"))
    document = bind([Sheet(recognize(frame).splitlines()) for frame in _frames(data)], key)
    if not document.text:
        raise InputError("OCR found no text in the image.")
    yield document


def _frames(data: bytes) -> Iterator["Image"]:
    from PIL import Image, ImageOps

    Image.MAX_IMAGE_PIXELS = None  # kgbot has its own limit, below
    try:
        image = Image.open(io.BytesIO(data))
        for page in range(getattr(image, "n_frames", 1) if image.format == "TIFF" else 1):
            image.seek(page)
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise InputError(f"it has more than {limits.IMAGE_PIXELS:,} pixels; scale it down.")
            yield _grey(ImageOps.exif_transpose(image))
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError("the image is damaged, or of a kind that cannot be read.") from error


def _grey(image: "Image") -> "Image":
    from PIL import Image

    if image.mode.startswith("I;16"):
        return image.convert("I").point(lambda value: value / 256).convert("L")
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    return image.convert("L")


def recognize(image: "Image") -> str:
    picture = io.BytesIO()
    image.save(picture, "PPM")
    languages = os.environ.get("KGBOT_OCR_LANGUAGES") or _installed_languages()
    return _tesseract("stdin", "stdout", "-l", languages, picture=picture.getvalue())


@cache
def _installed_languages() -> str:
    installed = _tesseract("--list-langs").split()
    return "+".join(language for language in _LANGUAGES if language in installed) or "eng"


def _tesseract(*arguments: str, picture: bytes = b"") -> str:
    try:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=picture,
            capture_output=True,
            timeout=limits.OCR_SECONDS,
            # Files are read in parallel already, and Tesseract's threads would only compete.
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(f"OCR of one page took over {limits.OCR_SECONDS} seconds.") from error
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())[:300]
        raise InputError(f"Tesseract failed ({cause}).")
    return done.stdout.decode(errors="replace")
