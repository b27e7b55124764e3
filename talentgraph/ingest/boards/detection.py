"""Recognizes a hosted board by a URL, or by a response."""

import re

import httpx

from talentgraph.ingest.boards.adapters import ADAPTERS
from talentgraph.ingest.boards.hosted_board import Adapter, HostedBoard
from talentgraph.ingest.boards.http_client import FetchedPage

_MAX_SIGNATURE_BYTES = 100_000


def detect_board_by_url(url: httpx.URL) -> HostedBoard | None:
    """Return the board that an API URL or a careers page URL belongs to, or `None`."""
    path, separator, query = url.raw_path.decode().partition("?")
    path = path.rstrip("/")
    for adapter in ADAPTERS:
        for pattern, template in adapter.routes.items():
            if match := re.match(pattern, f"{url.host}{path}/{separator}{query}"):
                # A filter, page or `group` parameter in `url` would hide part of the board.
                return _create_board(adapter, url.copy_with(raw_path=path.encode() or b"/"), template, match)
    return None


def detect_board_by_content(page: FetchedPage) -> HostedBoard | None:
    head = page.body[:_MAX_SIGNATURE_BYTES].decode("utf-8-sig", "replace").lstrip()
    for adapter in ADAPTERS:
        for pattern, template in adapter.signatures.items():
            if match := re.search(pattern, head):
                return _create_board(adapter, page.url, template, match)
    return None


def _create_board(adapter: Adapter, base_url: httpx.URL, template: str, match: re.Match[str]) -> HostedBoard:
    parameters = {"host": base_url.host, **match.groupdict("")}
    url = base_url.join(template.format_map(parameters))
    return HostedBoard(adapter, url, parameters | {"origin": f"{url.scheme}://{url.netloc.decode()}"})
