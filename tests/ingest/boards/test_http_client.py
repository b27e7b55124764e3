import gzip
import itertools
import socket
import threading
import time
from email.utils import formatdate

import pytest

from talentgraph.errors import InputError
from talentgraph.ingest.boards.url_policy import HostPolicy, is_public_ip, parse_url
from tests.support.board_server import GREENHOUSE, FakeBoardServer, FakeResponse

BOARD = {"jobs": [{"id": 1, "title": "Cook", "content": "Cook lunch."}]}


@pytest.mark.parametrize(
    "ip",
    [
        *(
            "127.0.0.1",
            "0.0.0.0",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.0.1",
            "169.254.1.1",
            "100.64.0.1",
            "224.0.0.1",
        ),
        *(
            "::",
            "::1",
            "fd00::1",
            "fe80::1",
            "fec0::1",
            "ff0e::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
        ),
    ],
)
def test_addresses_that_are_not_public(ip):
    assert not is_public_ip(ip)


@pytest.mark.parametrize("ip", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_addresses_that_are_public(ip):
    assert is_public_ip(ip)


@pytest.mark.parametrize("address", ["file:///tmp/jobs.xml", "ftp://example.com/a", "https://", "http://a:b"])
def test_only_http_urls_are_accepted(address):
    with pytest.raises(InputError, match="not a web address"):
        parse_url(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
def test_a_redirect_to_a_private_address_is_followed_only_if_allowed(server, fetch_listing, host):
    with FakeBoardServer() as private_server:
        private_server.add_route("/board", BOARD)
        target = f"http://{host}:{private_server.server_port}/board"
        url = server.add_route(GREENHOUSE, FakeResponse(status=302, headers={"Location": target}))
        assert "TALENTGRAPH_ALLOWED_HOSTS" in fetch_listing(url).items[0].reason
        assert not private_server.requests
        assert fetch_listing(url, allowed=f"intranet, {host}").ids == ["greenhouse-acme:1"]


def test_untrusted_urls_must_be_public(server, fetch_listing):
    url = server.add_route("/jobs", '<a href="/jobs/1">Cook</a>')
    assert "not a public address" in fetch_listing(url, allowed="", allow_private=False).items[0].reason
    assert not server.requests
    assert "not a public address" in fetch_listing(url, allowed="").items[0].reason
    assert [request.path for request in server.requests] == ["/jobs"]


def test_peer_address_is_checked_before_the_request(server, fetch_listing, monkeypatch):
    monkeypatch.setattr(HostPolicy, "check_host", lambda self, url: None)
    listing = fetch_listing(server.add_route(GREENHOUSE, BOARD), allowed="", allow_private=False)
    assert listing.items[0].code == "url_not_public"
    assert not server.requests


def test_a_password_in_the_address_is_used_and_never_shown(server, fetch_listing):
    url = server.add_route(GREENHOUSE, BOARD).replace("//", "//ana:swordfish@")
    listing = fetch_listing(url)
    assert server.requests[0].headers["Authorization"].startswith("Basic ")
    assert "swordfish" not in repr(listing) + repr(fetch_listing(url.replace("acme", "unknown")))


def test_retry_honours_retry_after(server, fetch_listing):
    times = []

    def respond_429_once(request):
        times.append(time.monotonic())
        return BOARD if times[1:] else FakeResponse(status=429, headers={"Retry-After": "1"})

    assert fetch_listing(server.add_route(GREENHOUSE, respond_429_once)).is_complete
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize("make_header", [lambda: "3600", lambda: formatdate(time.time() + 3600, usegmt=True)])
def test_long_retry_after_ends_the_fetch_and_is_reported(server, fetch_listing, make_header):
    listing = fetch_listing(
        server.add_route(GREENHOUSE, FakeResponse(status=503, headers={"Retry-After": make_header()}))
    )
    assert len(server.requests) == 1
    assert listing.retry_seconds == pytest.approx(3600, abs=60)


@pytest.mark.parametrize(("status", "requests"), [(500, 3), (403, 1), (404, 1)])
def test_only_transient_failures_are_retried(server, fetch_listing, status, requests):
    assert not fetch_listing(server.add_route(GREENHOUSE, FakeResponse(status=status))).is_complete
    assert len(server.requests) == requests


def test_an_unchanged_board_is_not_downloaded_again(server, fetch_listing):
    def respond(request):
        is_current = request.headers["If-None-Match"] == '"v1"'
        return FakeResponse(status=304) if is_current else FakeResponse(BOARD, headers={"ETag": '"v1"'})

    url = server.add_route(GREENHOUSE, respond)
    listing = fetch_listing(url, conditions=fetch_listing(url).conditions)
    assert (listing.unchanged, listing.items) == (True, [])


def test_paginated_board_stores_no_conditional_headers(server, fetch_listing):
    def respond(request):
        jobs = [{"id": id, "description": "Cook."} for id in "ab"]
        return FakeResponse(jobs[int(request.query.get("skip", 0)) :][:1], headers={"ETag": '"v1"'})

    listing = fetch_listing(server.add_route("/v0/postings/acme", respond))
    assert (len(listing.ids), listing.conditions) == (2, {})


def generate_slow_body():
    while True:
        time.sleep(0.02)
        yield b" "


@pytest.mark.parametrize(
    ("response", "limits", "cause"),
    [
        (FakeResponse(itertools.repeat(b" " * 2**16)), {"max_megabytes": 1}, "limit of 1 MB"),
        (FakeResponse(gzip.compress(b" " * 2**21)), {"max_megabytes": 1}, "limit of 1 MB"),
        (
            FakeResponse(gzip.compress(b" " * 2**21), headers={"Content-Encoding": "gzip"}),
            {"max_megabytes": 1},
            "of 1 MB",
        ),
        (FakeResponse(generate_slow_body()), {"download_timeout_seconds": 0.1}, "too slow"),
        (FakeResponse(status=302, headers={"Location": GREENHOUSE}), {}, "redirects more than"),
        (FakeResponse("{}", headers={"Content-Length": "99"}), {}, "could not be fetched"),
    ],
)
def test_response_over_a_limit_is_rejected(server, fetch_listing, response, limits, cause):
    assert cause in fetch_listing(server.add_route(GREENHOUSE, response), limits=limits).items[0].reason


def test_timeout_and_refused_connection(server, fetch_listing):
    is_finished = threading.Event()
    url = server.add_route(GREENHOUSE, lambda request: is_finished.wait(60) and "")
    assert (
        "did not answer in time" in fetch_listing(url, limits={"read_timeout_seconds": 0.05}).items[0].reason
    )
    is_finished.set()
    with socket.socket() as unused_socket:
        unused_socket.bind(("127.0.0.1", 0))
        assert (
            "could not be fetched"
            in fetch_listing(f"http://127.0.0.1:{unused_socket.getsockname()[1]}/").items[0].reason
        )


def test_requests_are_rate_limited(server, fetch_listing):
    started = time.monotonic()
    fetch_listing(
        server.add_route("/jobs", '<a href="/jobs/1">Cook</a>'), limits={"max_requests_per_second": 2}
    )
    assert len(server.requests) == 3
    assert time.monotonic() - started >= 1
