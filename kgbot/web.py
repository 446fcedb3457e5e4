"""The HTTP client behind every request that kgbot sends."""

from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from kgbot import __version__

CONNECT_SECONDS = 10
_TRANSIENT = (429, 500, 502, 503, 504)


def user_agent(contact: str | None = None) -> str:
    """Wikimedia asks for the operator's own contact here, not the project's."""
    return f"kgbot/{__version__} ({contact})" if contact else f"kgbot/{__version__}"


class _Session(requests.Session):
    def __init__(self, read_seconds: float) -> None:
        super().__init__()
        self._timeout = (CONNECT_SECONDS, read_seconds)

    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        kwargs.setdefault("timeout", self._timeout)
        return super().request(*args, **kwargs)


def session(
    contact: str | None = None, *, timeout: float = 60, retries: int = 4, backoff: float = 0.5
) -> requests.Session:
    """A session that times out, and retries transient failures while honouring Retry-After.

    POST is retried too, so send only what is safe to repeat. When the retries are spent, the last
    reply is returned as it came.
    """
    client = _Session(timeout)
    client.headers["User-Agent"] = user_agent(contact)
    retry = Retry(
        total=retries,
        backoff_factor=backoff,
        status_forcelist=_TRANSIENT,
        allowed_methods=None,
        raise_on_status=False,
    )
    for scheme in ("http://", "https://"):
        client.mount(scheme, HTTPAdapter(max_retries=retry))
    return client
