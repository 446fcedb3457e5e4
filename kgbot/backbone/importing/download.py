"""Downloads a release of the Catalogue of Life, and goes on where an earlier try stopped."""

import hashlib
import re
from pathlib import Path
from urllib.parse import urlsplit

import requests

from kgbot.backbone.importing.taxonomy import Progress
from kgbot.errors import ServiceError, UsageError
from kgbot.web import session

_CHUNK = 1 << 16
_FRUITLESS_TRIES = 3


def release_url(release: str, mirror: str | None = None) -> str:
    """`mirror` stands in for the host or, if it ends in ".zip", for the whole address."""
    if release.lower() in ("latest", "xr"):
        prefix = "xr_" * (release.lower() == "xr")
        host, path = "download.checklistbank.org", f"/col/{prefix}latest_coldp.zip"
    elif re.fullmatch(r"20\d\d", release):
        host, path = "download.catalogueoflife.org", f"/col/annual/{release}_coldp.zip"
    elif re.fullmatch(r"(COL[\d.]+(XR)?|\d+)", release.upper()):
        host = "api.checklistbank.org"
        path = f"/dataset/{release.upper()}/export.zip?extended=true&format=ColDP"
    else:
        raise UsageError(
            f"'{release}' is no release; give latest, xr, a year such as 2025, "
            "or a key such as COL25.10."
        )
    if not mirror:
        return f"https://{host}{path}"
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
