"""Host, Origin and token. The names here only ever stand in headers sent to loopback."""

import pytest

ASK = "/sparql?query=ASK{}"
WITHHOLD = {"name": "Nothing"}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("rebound.example", 421),
        ("localhost.rebound.example", 421),
        ("127.0.0.1:80@rebound.example", 421),
    ],
)
def test_host(server, host, status):
    assert server.get(ASK, headers={"Host": host}).status_code == status


@pytest.mark.parametrize("path", [ASK, "/", "/api/search?q=a", "/reconcile?queries={}", "/dataset"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://stranger.example"},
        {"Origin": "http://127.0.0.1:3333"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_other_origins_cannot_read(server, path, headers):
    response = server.get(path, headers=headers)
    assert response.status_code == 403
    assert "Access-Control-Allow-Origin" not in response.headers


def test_a_link_from_elsewhere_can_be_followed_but_not_framed(server):
    response = server.get(
        "/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    )
    assert response.status_code == 200
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


def test_an_allowed_origin_reads_and_does_not_curate(server):
    friend = {"Origin": "https://friend.example"}
    for response in (
        server.get(ASK, headers=friend),
        server.request("OPTIONS", ASK, headers=friend),
    ):
        assert response.ok
        assert response.headers["Access-Control-Allow-Origin"] == friend["Origin"]
    assert server.post("/api/decisions/withhold", json=WITHHOLD, headers=friend).status_code == 403
    assert server.get("/api/decisions", headers=friend).status_code == 403


def test_a_proxied_request_needs_the_token(server):
    headers = {"X-Forwarded-For": "192.0.2.1"}
    assert server.post("/api/decisions/withhold", json=WITHHOLD, headers=headers).status_code == 401


def test_a_public_server_needs_the_token_to_curate(copy_workspace, serving):
    options = ["--allow-host", "flora.example", "--workers", 2]
    with serving(copy_workspace(), *options, env={"KGBOT_TOKEN": "open-sesame"}) as server:
        assert server.get(ASK, headers={"Host": "flora.example"}).ok
        for token, status in [("", 401), ("Bearer wrong", 401), ("Bearer open-sesame", 201)]:
            headers = {"Authorization": token}
            response = server.post("/api/decisions/withhold", json=WITHHOLD, headers=headers)
            assert response.status_code == status
        assert server.get("/api/decisions").status_code == 401
        assert server.get("/api/decisions/training.iob").status_code == 401
