"""The introductions of the articles in a Wikipedia category, through the MediaWiki API."""

import re
import time
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any
from urllib.parse import urljoin

import requests

from kgbot.errors import InputError, ServiceError, UsageError
from kgbot.records import Document
from kgbot.web import session

_ARTICLE, _CATEGORY = 0, 14
_EXTRACTS_A_REQUEST = 20
_LAG_RETRIES = 5


def wikipedia_api(language: str) -> str:
    if not re.fullmatch(r"[a-z]{2,8}(?:-[a-z]+)*", language):
        raise UsageError(f"{language!r} is not the code of a Wikipedia, such as de or en.")
    return f"https://{language}.wikipedia.org/w/api.php"


class Wiki:
    """One wiki. Requests go out one at a time, and wait while its servers lag."""

    def __init__(self, api: str, contact: str) -> None:
        self._api = api
        self._session = session(contact)

    def introductions(self, category: str, depth: int, limit: int | None) -> Iterator[Document]:
        """Each article once, down to `depth` levels of subcategories, the nearest first."""
        pages = islice(self._articles(category, depth), limit)
        found = False
        while batch := list(islice(pages, _EXTRACTS_A_REQUEST)):
            found = True
            yield from self._extracts(batch)
        if not found:
            raise InputError(
                f"The category {category!r} has no articles within {depth} levels of "
                f"subcategories at {self._api}; check its spelling and language."
            )

    def _articles(self, category: str, depth: int) -> Iterator[int]:
        waiting = deque([(self._category_title(category), 0)])
        seen: set[int] = set()
        while waiting:
            title, level = waiting.popleft()
            members = self._query(
                "categorymembers",
                list="categorymembers",
                cmtitle=title,
                cmtype="page|subcat",
                cmlimit="max",
            )
            for member in members:
                if member["pageid"] in seen:
                    continue
                seen.add(member["pageid"])
                if member["ns"] == _ARTICLE:
                    yield member["pageid"]
                elif member["ns"] == _CATEGORY and level < depth:
                    waiting.append((member["title"], level + 1))

    def _category_title(self, category: str) -> str:
        """Every wiki knows the prefix "Category:", but users paste their own, as "Kategorie:"."""
        if ":" in category:
            page = next(self._query("pages", titles=category), {})
            if page.get("ns") == _CATEGORY:
                return category
        return f"Category:{category}"

    def _extracts(self, ids: list[int]) -> Iterator[Document]:
        pages = self._query(
            "pages",
            prop="extracts",
            exintro="1",
            explaintext="1",
            exlimit=str(_EXTRACTS_A_REQUEST),
            pageids="|".join(map(str, ids)),
        )
        for page in pages:
            if introduction := page.get("extract", "").strip():
                # An extract has a paragraph a line, and the address credits its authors.
                address = urljoin(self._api, f"index.php?curid={page['pageid']}")
                yield Document(address, introduction.replace("\n", "\n\n"), page["title"])

    def _query(self, field: str, **parameters: str) -> Iterator[dict[str, Any]]:
        """The items under `field` of every reply, until the wiki offers no continuation."""
        continuation: dict[str, str] | None = {}
        while continuation is not None:
            reply = self._get({**parameters, **continuation})
            yield from reply.get("query", {}).get(field, [])
            continuation = reply.get("continue")

    def _get(self, parameters: dict[str, str]) -> dict[str, Any]:
        fixed = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
        for _ in range(_LAG_RETRIES):
            try:
                response = self._session.get(self._api, params={**fixed, **parameters})
                response.raise_for_status()
                reply: dict[str, Any] = response.json()
            except requests.HTTPError as error:
                status = f"{response.status_code} {response.reason}"
                raise ServiceError(f"{self._api} answered {status}.") from error
            except requests.JSONDecodeError as error:
                raise ServiceError(f"{self._api} is not a MediaWiki API (api.php).") from error
            except requests.RequestException as error:
                raise ServiceError(f"{self._api} cannot be reached.") from error
            if "error" not in reply:
                return reply
            if reply["error"].get("code") != "maxlag":
                break
            time.sleep(float(response.headers.get("Retry-After", 5)))
        raise ServiceError(f"{self._api} refused the request: {reply['error'].get('info')}")
