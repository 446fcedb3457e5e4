"""Wikidata's query service, asked one query at a time and within its limits."""

import json
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from http.client import HTTPException
from typing import NamedTuple, TypeVar
from urllib.error import HTTPError, URLError

from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import EndPointInternalError, SPARQLWrapperException
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from kgbot.errors import ServiceError, UsageError
from kgbot.publish.connection import checked_url, shown
from kgbot.web import user_agent

ENDPOINT = "https://query.wikidata.org/sparql"
ENTITY = "http://www.wikidata.org/entity/"
# Wikidata's property for the ids of each scheme.
ID_PROPERTIES = {
    "col": "P10585",
    "gbif": "P846",
    "ipni": "P961",
    "ncbi": "P685",
    "wfo": "P7715",
    "inat": "P3151",
    "inaturalist": "P3151",
}

_PREFIXES = f"""PREFIX wd: <{ENTITY}>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX p: <http://www.wikidata.org/prop/>
PREFIX ps: <http://www.wikidata.org/prop/statement/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
"""
_ATTEMPTS = 7
_LONGEST_WAIT = 900
# After this many pages in a row without a time-out, a reduced page doubles again.
_PAGES_TO_GROW = 10

T = TypeVar("T")
log = logging.getLogger(__name__)


class Value(NamedTuple):
    text: str
    language: str


class Row(dict[str, Value]):
    def __missing__(self, variable: str) -> Value:
        raise ServiceError(f"The query service's answer lacks ?{variable}, which it was asked for.")


class _BusyError(Exception):
    """Worth another try: after `wait` seconds if the service named them, else with less."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class QueryService:
    """`pause` is the first wait after a failure, in seconds; each further one doubles it."""

    def __init__(
        self, url: str | None, contact: str | None, timeout: int = 70, pause: float = 1
    ) -> None:
        self.url = checked_url(url or ENDPOINT)
        contact = " ".join((contact or "").split())
        if not contact and "wikidata.org" in self.url:
            raise UsageError(
                "Wikimedia asks who is querying: give your e-mail address or user page with "
                "--contact, or in KGBOT_CONTACT."
            )
        agent = user_agent(contact).encode("ascii", "backslashreplace").decode()
        self._client = SPARQLWrapper(self.url, returnFormat=JSON, agent=agent)
        self._client.setMethod(POST)
        self._client.setTimeout(timeout)
        self._client.setOnlyConneg(True)
        self._pause = pause

    def pages(
        self, keys: Sequence[T], query: Callable[[Sequence[T]], str], size: int
    ) -> Iterator[tuple[Sequence[T], list[Row]]]:
        """Ask about `size` keys at a time; about fewer while the service times out."""
        done = failures = successes = 0
        largest = size
        while page := keys[done : done + size]:
            try:
                rows = self._select(query(page))
            except _BusyError as busy:
                failures, successes = failures + 1, 0
                self._wait(busy, failures)
                size = size if busy.wait is not None else max(len(page) // 2, 1)
                continue
            done, failures, successes = done + len(page), 0, successes + 1
            size = size if successes % _PAGES_TO_GROW else min(2 * size, largest)
            yield page, rows

    def _wait(self, busy: _BusyError, failures: int) -> None:
        seconds = busy.wait or self._pause * 2 ** (failures - 1)
        if failures >= _ATTEMPTS or seconds > _LONGEST_WAIT:
            later = f"in {seconds / 60:.0f} minutes or more" if seconds > _LONGEST_WAIT else "later"
            raise ServiceError(f"{shown(self.url)} {busy}; try again {later}.") from busy
        log.warning("%s %s; waiting %g s.", shown(self.url), busy, seconds)
        time.sleep(seconds)

    def _select(self, query: str) -> list[Row]:
        self._client.setQuery(_PREFIXES + query)
        try:
            with self._client.query().response as reply:
                body = reply.read()
        except HTTPError as error:
            if error.code == 429 or error.code >= 500:
                raise _BusyError(f"answered {error.code}", _retry_after(error)) from error
            raise ServiceError(f"{shown(self.url)} refused the query ({error.code}).") from error
        except EndPointInternalError as error:
            raise _BusyError("failed or timed out") from error
        except SPARQLWrapperException as error:
            cause = type(error).__name__
            raise ServiceError(f"{shown(self.url)} refused the query ({cause}).") from error
        except (OSError, HTTPException) as error:
            if isinstance(error, URLError) and not isinstance(error.reason, TimeoutError):
                raise ServiceError(f"{shown(self.url)} cannot be reached.") from error
            raise _BusyError("timed out") from error
        return self._rows(body)

    def _rows(self, body: bytes) -> list[Row]:
        try:
            return [
                Row({name: Value(t["value"], t.get("xml:lang", "")) for name, t in row.items()})
                for row in json.loads(body)["results"]["bindings"]
            ]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            # At its time limit the service breaks off an answer that it has begun to send.
            if b'"head"' in body[:100]:
                raise _BusyError("timed out") from error
            raise ServiceError(f"{shown(self.url)} is no SPARQL endpoint.") from error


def _retry_after(error: HTTPError) -> float | None:
    try:
        return Retry().parse_retry_after(error.headers.get("Retry-After", ""))
    except InvalidHeader:
        return 0 if error.code == 429 else None
