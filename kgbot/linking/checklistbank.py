"""The name matcher of ChecklistBank, which serves the Catalogue of Life."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import msgspec
import platformdirs
import requests
from msgspec import Struct

from kgbot.web import session

URL_VARIABLE = "KGBOT_CHECKLISTBANK_URL"

_DEFAULT_URL = "https://api.checklistbank.org"
# The latest extended release, which `kgbot backbone install col` takes too.
_RELEASE = "3LXR"
# Releases are monthly.
_CACHE_SECONDS = 30 * 24 * 3600
_PARALLEL_REQUESTS = 4

_log = logging.getLogger(__name__)

# A name, its author and its kingdom; the last two may be empty.
Question = tuple[str, str, str]


class Name(Struct):
    id: str
    name: str
    rank: str = "unranked"
    authorship: str | None = None
    status: str = "accepted"
    classification: "tuple[Name, ...]" = ()


class Reply(Struct):
    type: str
    usage: Name | None = None


class ChecklistBank:
    """Once the service has failed, `down` is set and only the cache answers."""

    def __init__(self) -> None:
        self.url = os.environ.get(URL_VARIABLE, _DEFAULT_URL).rstrip("/")
        self.down = False
        self._session = session(timeout=20, retries=3)
        self._cache = _Cache(f"{self.url} {_RELEASE}")

    def match(self, questions: Iterable[Question]) -> dict[Question, Reply]:
        """The replies that could be had."""
        asked = list(dict.fromkeys(questions))
        replies = self._cache.read(asked)
        missing = [question for question in asked if question not in replies]
        if missing and not self.down:
            with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
                answers = list(pool.map(self._ask, missing))
            new = {q: a for q, a in zip(missing, answers, strict=True) if isinstance(a, Reply)}
            self._cache.write(new)
            replies |= new
            if failure := next((answer for answer in answers if isinstance(answer, str)), None):
                _log.warning("ChecklistBank at %s %s; linking goes on offline.", self.url, failure)
        return replies

    def _ask(self, question: Question) -> Reply | str | None:
        """The reply, or what went wrong; None if the service was already down."""
        if self.down:
            return None
        fields = zip(("scientificName", "authorship", "kingdom"), question, strict=True)
        try:
            response = self._session.get(
                f"{self.url}/dataset/{_RELEASE}/match/nameusage",
                params={field: value for field, value in fields if value},
            )
            if response.status_code == requests.codes.bad_request:
                return Reply("unsupported")
            if response.ok:
                return msgspec.json.decode(response.content, type=Reply)
            failure = f"answered with status {response.status_code}"
        except requests.RequestException:
            failure = "cannot be reached"
        except msgspec.DecodeError:
            failure = "sent a reply that is no name match"
        self.down = True
        return failure


class _Cache:
    """Replies on disk. A cache that cannot be used costs requests, and nothing else."""

    def __init__(self, url: str) -> None:
        self._path = platformdirs.user_cache_path("kgbot") / "checklistbank-1.sqlite"
        self._url = url

    def read(self, questions: Iterable[Question]) -> dict[Question, Reply]:
        replies = {}
        oldest = time.time() - _CACHE_SECONDS
        query = "SELECT reply FROM replies WHERE question = ? AND asked > ?"
        with suppress(OSError, sqlite3.Error), closing(self._open()) as cache:
            for question in questions:
                if row := cache.execute(query, (self._key(question), oldest)).fetchone():
                    replies[question] = msgspec.json.decode(row[0], type=Reply)
        return replies

    def write(self, replies: dict[Question, Reply]) -> None:
        rows = [(self._key(q), msgspec.json.encode(r), time.time()) for q, r in replies.items()]
        with suppress(OSError, sqlite3.Error), closing(self._open()) as cache, cache:
            cache.executemany("REPLACE INTO replies VALUES (?, ?, ?)", rows)

    def _key(self, question: Question) -> str:
        return "\t".join((self._url, *question))

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        cache = sqlite3.connect(self._path, timeout=30)
        cache.execute("CREATE TABLE IF NOT EXISTS replies (question PRIMARY KEY, reply, asked)")
        return cache
