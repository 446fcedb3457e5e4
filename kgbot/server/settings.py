"""What the operator decides: who may use the server, and how much a request may cost."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from kgbot.errors import UsageError

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limits:
    """`seconds`, `memory` and `result` bound one query, `upload` one request; sizes are bytes."""

    seconds: float = 30
    memory: int = 1000 * MEGABYTE
    result: int = 100 * MEGABYTE
    upload: int = 20 * MEGABYTE
    workers: int = 4
    queue: int = 64


@dataclass(frozen=True)
class Access:
    """`hosts` are further names of this server; `origins` are other sites that may read it."""

    token: str
    host: str = "127.0.0.1"
    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    federation: bool = False

    @property
    def private(self) -> bool:
        """Whether only this machine can reach the server. A further name means a proxy."""
        return _is_loopback(self.host) and not self.hosts


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def host_name(given: str) -> str:
    """The name alone, though it be given with a scheme or a port."""
    if name := urlsplit(given if "//" in given else f"//{given}").hostname:
        return name
    raise UsageError(f"{given!r} is not a host name.")


def origin(given: str) -> str:
    """An origin as browsers write it, from any address on that site."""
    if given == "*":
        return given
    address = urlsplit(given.lower())
    default_port = {"http": ":80", "https": ":443"}.get(address.scheme)
    if not default_port or not address.netloc:
        raise UsageError(f"{given!r} is not an origin such as http://127.0.0.1:3333.")
    return f"{address.scheme}://{address.netloc.removesuffix(default_port)}"
