import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from kgbot import web


@pytest.fixture
def service():
    """A loopback server that gives the statuses in `replies` in turn, and never answers on None."""
    replies, agents, done = [], [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            agents.append(self.headers["User-Agent"])
            if (status := replies.pop(0)) is None:
                done.wait()
                return
            self.send_response(status)
            self.send_header("Retry-After", "7")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/", replies, agents
        done.set()
        server.shutdown()


def test_retries_wait_as_long_as_the_service_asks(service, monkeypatch):
    url, replies, agents = service
    replies += [429, 503, 200]
    waits = []
    monkeypatch.setattr("urllib3.util.retry.time.sleep", waits.append)
    assert web.session("curator@example.org").get(url).status_code == 200
    assert waits == [7, 7]
    assert agents[0].endswith("(curator@example.org)")


def test_a_silent_service_times_out(service):
    url, replies, _ = service
    replies.append(None)
    with pytest.raises(requests.RequestException, match="timed out"):
        web.session(timeout=0.1, retries=0).get(url)
