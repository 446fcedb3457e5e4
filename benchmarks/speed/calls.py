"""Calls of the Python API and of the server, timed from loaded models and cold caches."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median

import requests

import kgbot
from benchmarks.checks.server import BROWSER, server_cpu, serving
from benchmarks.speed.inputs import SENTENCES
from benchmarks.timing import Cost, timed


def analysing(texts: Sequence[str], stages: str = "") -> list[Cost]:
    for text in SENTENCES.values():
        kgbot.analyse(text, stages=stages)
    return [timed(lambda text=text: kgbot.analyse(text, stages=stages))[1] for text in texts]


def calling(function: Callable[..., object], *arguments: object) -> Cost:
    return timed(lambda: function(*arguments))[1]


def total(costs: Sequence[Cost]) -> Cost:
    return Cost(sum(cost.wall for cost in costs), sum(cost.cpu for cost in costs))


def typical(costs: Sequence[Cost]) -> Cost:
    """The median time, and the mean CPU time: the server's is counted in ticks of 10 ms."""
    return Cost(median(cost.wall for cost in costs), mean(cost.cpu for cost in costs))


class Client:
    """The CPU time of a request is the server's."""

    def __init__(self, url: str, session: requests.Session) -> None:
        self._url = url
        self._session = session

    def get(self, path: str) -> Cost:
        return self._request("GET", path, headers=BROWSER)

    def post(self, path: str, **body: object) -> Cost:
        return self._request("POST", path, json=body)

    def upload(self, file: Path) -> Cost:
        return self._request(
            "POST", "/api/tag/file", files={"file": (file.name, file.read_bytes())}
        )

    def _request(self, method: str, path: str, **options: object) -> Cost:
        url = self._url + path
        response, cost = timed(lambda: self._session.request(method, url, **options), server_cpu)
        response.raise_for_status()
        return cost


@contextmanager
def new_server(workspace: Path) -> Iterator[Client]:
    with serving(workspace) as url, requests.Session() as session:
        client = Client(url, session)
        # Twice, since two workers take turns.
        for text in [text for text in SENTENCES.values() for _ in range(2)]:
            client.post("/api/tag", text=text)
        yield client
