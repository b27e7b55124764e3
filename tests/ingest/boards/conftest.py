import pytest

from talentgraph.ingest.boards import fetch_board_listing
from talentgraph.ingest.boards.http_client import FetchLimits
from talentgraph.settings import Settings
from tests.support.board_server import FakeBoardServer


@pytest.fixture
def server():
    with FakeBoardServer() as server:
        yield server


@pytest.fixture
def fetch_listing(server):
    """A function that fetches a board with no backoff. The fake server is an allowed host by default."""

    def fetch(url, allowed=server.host, limits=None, **options):
        limits = FetchLimits(**{"backoff_seconds": 0, "max_requests_per_second": 1000, **(limits or {})})
        return fetch_board_listing(url, Settings(allowed_hosts=allowed), limits=limits, **options)

    return fetch
