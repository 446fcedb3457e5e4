"""Starting the server."""

import contextlib
import os
import socket
import sys
from pathlib import Path

import uvicorn

from kgbot.errors import KgbotError
from kgbot.server.app import create_app
from kgbot.server.settings import Access, Limits
from kgbot.server.site import Site

# Long queries travel in the URL: in links that are shared, and from clients that only GET.
_LONGEST_HEADER = 1_000_000


def run(folder: Path, port: int, access: Access, limits: Limits, show_token: bool) -> None:
    """Serve until interrupted."""
    site = Site(folder, access, limits)
    listener = _listen(access.host, port)
    host = f"[{access.host}]" if ":" in access.host else access.host
    address = f"http://{host}:{listener.getsockname()[1]}/"
    print(f"Serving {folder} at {address} (SPARQL at {address}sparql)", file=sys.stderr)
    if show_token and not access.private:
        print(f"Curators need this token: {access.token}", file=sys.stderr)
    config = uvicorn.Config(
        create_app(site),
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=2,
        h11_max_incomplete_event_size=_LONGEST_HEADER,
    )
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_ = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        known = error.errno and error.errno > 0
        reason = os.strerror(error.errno or 0) if known else "there is no such host"
        raise KgbotError(f"Cannot listen on {host}, port {port}: {reason.lower()}.") from None
    # Connections inherit this. Without it, a body waits 40 ms for its header's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
