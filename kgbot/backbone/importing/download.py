"""Downloads a published checklist, and goes on where an earlier try stopped."""

import hashlib
import re
from datetime import date
from pathlib import Path
from urllib.parse import urlsplit

import requests

from kgbot.backbone.importing.taxonomy import Progress
from kgbot.errors import ServiceError, UsageError
from kgbot.web import session

_CHUNK = 1 << 16
_FRUITLESS_TRIES = 3
# Before this year the Catalogue made no annual ColDP, so a smaller number is a dataset's key.
_FIRST_ANNUAL = 2021

WCVP_URL = "https://sftp.kew.org/pub/data-repositories/WCVP/wcvp.zip"
WFO_URL = "https://zenodo.org/records/20782718/files/_DwC_backbone_R.zip"
WFO_RELEASE = "2026-06"


def release_url(release: str, mirror: str | None = None) -> str:
    """The address of a release of the Catalogue of Life, or of a dataset in ChecklistBank."""
    wanted = release.upper().replace(" ", "")
    if wanted in ("XR", "BASE", "LATEST"):
        url = f"https://download.checklistbank.org/col/{'xr_' * (wanted == 'XR')}latest_coldp.zip"
    elif re.fullmatch(r"20\d\d", wanted) and _FIRST_ANNUAL <= int(wanted) <= date.today().year:
        url = f"https://download.catalogueoflife.org/col/annual/{wanted}_coldp.zip"
    elif key := re.fullmatch(r"(?:KEY:)?(COL[\d.]+(?:XR)?|\d+(?:LX?R)?)", wanted):
        url = (
            f"https://api.checklistbank.org/dataset/{key[1]}/export.zip?extended=true&format=ColDP"
        )
    else:
        raise UsageError(
            f"'{release}' is no release; give xr, base, a year such as 2025, "
            "or a key such as COL25.10."
        )
    return mirrored(url, mirror)


def mirrored(url: str, mirror: str | None) -> str:
    """`mirror` stands in for the host or, if it ends in ".zip", for the whole address."""
    if not mirror:
        return url
    path = url.partition(urlsplit(url).netloc)[2]
    if not re.match(r"https?://\w", mirror):
        raise UsageError(f"'{mirror}' is no web address; `kgbot backbone add` takes a file.")
    return mirror if urlsplit(mirror).path.endswith(".zip") else mirror.rstrip("/") + path


def download(url: str, folder: Path, progress: Progress) -> Path:
    """The file, in `folder`. What an interrupted download got stays there for the next."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.zip"
    furthest, fruitless = 0, 0
    with session() as client:
        while fruitless < _FRUITLESS_TRIES:
            try:
                if _fetch(client, url, path, progress):
                    return path
            except requests.RequestException as error:
                if not _size(path):
                    raise ServiceError(f"{url} cannot be reached; check the network.") from error
            fruitless = 0 if _size(path) > furthest else fruitless + 1
            furthest = max(furthest, _size(path))
    raise ServiceError(f"The download of {url} broke off; run the command again to resume it.")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _fetch(client: requests.Session, url: str, path: Path, progress: Progress) -> bool:
    """Whether the file is now whole. The validator keeps two releases from being joined."""
    validator = path.with_suffix(".validator")
    headers = {"Accept-Encoding": "identity"}
    if (have := _size(path)) and _size(validator):
        # Asking for the last byte again gives a proper reply even if the file is already whole.
        headers |= {"Range": f"bytes={have - 1}-", "If-Range": validator.read_text("utf-8")}
    with client.get(url, headers=headers, stream=True) as reply:
        if reply.status_code == 416:
            path.unlink()
            return False
        if not reply.ok:
            cause = "has no such release" if reply.status_code == 404 else "refused the download"
            raise ServiceError(f"The server {cause} (HTTP {reply.status_code} for {url}).")
        done = have - 1 if reply.status_code == 206 else 0
        length = reply.headers.get("Content-Length", "")
        total = done + int(length) if length.isdecimal() else 0
        with path.open("r+b" if done else "wb") as file:
            if not done:
                stamp = reply.headers.get("ETag") or reply.headers.get("Last-Modified", "")
                validator.write_text(stamp, "utf-8")
            file.seek(done)
            for chunk in reply.iter_content(_CHUNK):
                done += file.write(chunk)
                progress("Downloading, in MB", done >> 20, total >> 20)
    return done >= total
