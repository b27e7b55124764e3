"""Serves the real application on a loopback port, with the shared Neo4j."""

import socket
import threading
from contextlib import contextmanager

import httpx
import pytest
import uvicorn

from talentgraph.web.app import create_app
from tests.support.browser import chromium  # noqa: F401
from tests.support.hiring import load_ads
from tests.support.pages import open_page
from tests.support.waiting import TIMEOUT_SECONDS, wait_until
from tests.support.web import OWNER_SECRET, make_auth_headers


@pytest.fixture(scope="module")
def serve_app():
    @contextmanager
    def serve(graph):
        server = uvicorn.Server(uvicorn.Config(create_app(graph, OWNER_SECRET), log_config=None))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            wait_until(lambda: server.started or not thread.is_alive())
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            headers = make_auth_headers(OWNER_SECRET)
            try:
                with httpx.Client(
                    base_url=url, headers=headers, timeout=TIMEOUT_SECONDS, trust_env=False
                ) as client:
                    yield client
            finally:
                server.should_exit = True
                thread.join()

    return serve


@pytest.fixture(scope="module")
def owner_client(serve_app, running_graph):
    """A client with the token that `serve` prints."""
    with serve_app(running_graph) as client:
        yield client


@pytest.fixture
def sign_in(chromium, owner_client, graph):  # noqa: F811
    """A function that opens a page as the holder of `secret`. The graph has two ads."""

    def open_as(secret=OWNER_SECRET, failed_request_count=0):
        return open_page(chromium, str(owner_client.base_url.join(f"/?token={secret}")), failed_request_count)

    load_ads(graph)
    return open_as


@pytest.fixture
def viewer(sign_in, graph):
    """The page of a second user, who has a read-only token."""
    with sign_in(graph.access.add_token("kim", read_only=True)) as page:
        yield page


@pytest.fixture
def anonymous_client(owner_client):
    with httpx.Client(base_url=owner_client.base_url, timeout=TIMEOUT_SECONDS, trust_env=False) as client:
        yield client
