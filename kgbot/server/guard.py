"""What every request passes first: checks of Host, Origin and size, and the security headers."""

import re
import secrets
import socket
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgbot.server.settings import MEGABYTE, Access

# OpenRefine's own page must read these two, which say nothing of the corpus.
MANIFEST, PROPERTIES = "/reconcile", "/reconcile/properties"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_SECURITY_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_PREFLIGHT_HEADERS = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Accept, Content-Type",
    "Access-Control-Max-Age": "600",
}
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?", re.ASCII)


class Guard:
    """Keeps the pages of other sites away from the corpus, and oversized bodies out of memory."""

    def __init__(self, app: ASGIApp, access: Access, upload: int) -> None:
        self._app = app
        self._access = access
        self._upload = upload
        own = () if access.private else (socket.gethostname(),)
        self._names = {name.lower() for name in ("localhost", access.host, *access.hosts, *own)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        if scope["method"] == "HEAD":
            scope = {**scope, "method": "GET"}  # The HTTP server leaves the body out.
        request = Request(scope)
        shared = may_read(request, self._access) or _is_public(request)
        app = self._refusal(request, shared) or self._app
        if app is self._app and request.method == "OPTIONS" and "origin" in request.headers:
            app = Response(status_code=204, headers=_PREFLIGHT_HEADERS)
        origin = request.headers.get("origin") if shared else None
        await app(scope, self._limited(receive), _with_headers(send, origin))

    def _refusal(self, request: Request, shared: bool) -> Response | None:
        if not self._is_own_name(request.headers.get("host", "")):
            reason = "This server does not answer to that host name; see --allow-host."
            return PlainTextResponse(reason, 421)
        if not shared:
            reason = "Pages of other origins may not use this server; see --allow-origin."
            return PlainTextResponse(reason, 403)
        if int(request.headers.get("content-length", 0)) > self._upload:
            return PlainTextResponse(self._too_large(), 413)
        return None

    def _is_own_name(self, host: str) -> bool:
        """Any address will do: only a name can be pointed here by a stranger's DNS."""
        if not (match := _HOST.fullmatch(host.lower())):
            return False
        name = match[1] or match[2]
        try:
            ip_address(name)
        except ValueError:
            return name in self._names
        return True

    def _limited(self, receive: Receive) -> Receive:
        """A chunked body states no length, so its bytes are counted as they come."""
        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._upload:
                raise HTTPException(413, self._too_large())
            return message

        return counting

    def _too_large(self) -> str:
        return f"The request is larger than {self._upload / MEGABYTE:g} MB."


def may_read(request: Request, access: Access) -> bool:
    """Whether the request comes from this server's own pages, a program, or an allowed origin."""
    if not _is_foreign(request.headers):
        return True
    if request.method == "GET" and request.headers.get("sec-fetch-dest") == "document":
        return True  # A link was followed: the page that held it cannot see the answer.
    return "*" in access.origins or request.headers.get("origin") in access.origins


def needs_token(request: Request, access: Access) -> bool:
    return not access.private or any(name in request.headers for name in _PROXY_HEADERS)


def check_curator(request: Request, access: Access) -> None:
    """Refuse all but a curator. An origin that is allowed to read is not thereby one."""
    if _is_foreign(request.headers):
        raise HTTPException(403, "Pages of other origins may not curate.")
    given = request.headers.get("authorization", "").removeprefix("Bearer ")
    if needs_token(request, access) and not secrets.compare_digest(
        given.encode(), access.token.encode()
    ):
        reason = "Curating needs the server's token."
        raise HTTPException(401, reason, {"WWW-Authenticate": "Bearer"})


def _is_foreign(headers: Headers) -> bool:
    # A script or image tag sends no Origin, but browsers then still say whose page it is on.
    if (origin := headers.get("origin")) is None:
        return headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return origin.partition("://")[2].lower() != headers.get("host", "").lower()


def _is_public(request: Request) -> bool:
    path, query = request.scope["path"], request.scope["query_string"]
    return request.method == "GET" and (path == PROPERTIES or (path == MANIFEST and not query))


def _with_headers(send: Send, origin: str | None) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(_SECURITY_HEADERS)
            headers.add_vary_header("Origin")
            if origin:
                headers["Access-Control-Allow-Origin"] = origin
        await send(message)

    return sending
