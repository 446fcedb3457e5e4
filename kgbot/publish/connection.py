"""Requests to another triple store. Credentials go only to the host that the user named."""

import ipaddress
import logging
import os
import re
from base64 import b64encode
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.auth import AuthBase, HTTPDigestAuth

from kgbot import web
from kgbot.errors import ServiceError, UsageError
from kgbot.output.columns import one_line

USER, PASSWORD, TOKEN = "KGBOT_STORE_USER", "KGBOT_STORE_PASSWORD", "KGBOT_STORE_TOKEN"

_EXCERPT = 300

log = logging.getLogger(__name__)


class RefusedError(ServiceError):
    """The server answered, but did not do what was asked."""


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError("The address must be an http(s) URL, such as http://localhost:7878/query.")
    if "@" in parts.netloc:
        raise UsageError(f"Take the credentials out of the address, and set {USER} and {PASSWORD}.")
    return parts.geturl()


def shown(url: str) -> str:
    """An address without the parts that may hold a secret."""
    return one_line(re.sub(r"(?<=//)[^/]*@|[?#].*", "", url))


class _Header(AuthBase):
    def __init__(self, value: str) -> None:
        self._value = value

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = self._value
        return request


class Connection:
    """A password is sent only once the server asks for one, as Basic or Digest as it asks."""

    def __init__(self, timeout: float) -> None:
        self._session = web.session(timeout=timeout, retries=2)
        self._timeout = timeout
        self._user, self._password = os.environ.get(USER, ""), os.environ.get(PASSWORD, "")
        token = os.environ.get(TOKEN, "").strip()
        if not re.fullmatch(r"[!-~]*", token):
            raise UsageError(f"{TOKEN} holds a space or a character that no token has.")
        self._basic = b64encode(os.fsencode(f"{self._user}:{self._password}")).decode()
        self._secrets = [self._basic, self._password, token] if self._user else [token]
        self._auth: AuthBase | None = _Header(f"Bearer {token}") if token else None

    def send(self, method: str, url: str, **options: Any) -> requests.Response:
        """The reply, if it is a success. A redirect is an error that says where it leads."""
        reply = self._request(method, url, options)
        if reply.status_code in (401, 403) and self._user and not self._auth:
            self._auth = self._authentication(url, reply.headers.get("WWW-Authenticate", ""))
            if hasattr(options.get("data"), "seek"):
                options["data"].seek(0)
            reply = self._request(method, url, options)
        if 300 <= reply.status_code < 400:
            target = shown(self._scrubbed(reply.headers.get("Location", "another address")))
            raise RefusedError(f"{shown(url)} redirects to {target}; if you trust that, name it.")
        if reply.status_code in (401, 403):
            hint = "check them" if self._auth else f"set {USER} and {PASSWORD}, or {TOKEN}"
            raise RefusedError(f"{shown(url)} wants credentials that allow this; {hint}.")
        if not reply.ok:
            text = one_line(re.sub(r"<[/!]?\w+( [^<>]*)?>", " ", self._scrubbed(reply.text)))
            cause = text.strip()[:_EXCERPT].rstrip(".") or reply.reason
            raise RefusedError(f"{shown(url)} answered {reply.status_code}: {cause}.")
        return reply

    def _request(self, method: str, url: str, options: dict[str, Any]) -> requests.Response:
        try:
            return self._session.request(
                method, url, auth=self._auth, allow_redirects=False, **options
            )
        except requests.exceptions.SSLError as error:
            raise ServiceError(f"There is no trusted TLS connection to {shown(url)}.") from error
        except requests.RequestException as error:
            slow = "timed out" in str(error)
            cause = f"gave no answer in {self._timeout:g} s" if slow else "cannot be reached"
            raise ServiceError(f"{shown(url)} {cause}.") from error

    def _authentication(self, url: str, challenge: str) -> AuthBase:
        if re.search(r"\bdigest\s", challenge, re.IGNORECASE):
            return HTTPDigestAuth(self._user, self._password)
        if url.startswith("http:") and not _is_loopback(urlsplit(url).hostname or ""):
            log.warning("The password goes to %s unencrypted; prefer https.", shown(url))
        return _Header(f"Basic {self._basic}")

    def _scrubbed(self, text: str) -> str:
        for secret in filter(None, self._secrets):
            text = text.replace(secret, "***")
        return text


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
