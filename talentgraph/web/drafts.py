"""Keeps submitted texts in memory under opaque ids, so that a page has a URL without the text in it."""

import secrets
from threading import Lock

from cachetools import TTLCache

from talentgraph.errors import NotFoundError

DRAFT_TTL_SECONDS = 24 * 3600
MAX_DRAFT_COUNT = 500


class DraftStore:
    def __init__(self) -> None:
        self._texts: TTLCache[str, str] = TTLCache(MAX_DRAFT_COUNT, DRAFT_TTL_SECONDS)
        self._lock = Lock()

    def add_text(self, text: str) -> str:
        """Return the id of a new draft that holds `text`."""
        id = secrets.token_hex(8)
        with self._lock:
            self._texts[id] = text
        return id

    def get_text(self, id: str) -> str:
        with self._lock:
            if text := self._texts.get(id):
                return text
        raise NotFoundError(
            "draft_expired",
            "The text behind this address was kept for a day at most, and is gone; enter it again.",
        )

    def delete_all(self) -> None:
        with self._lock:
            self._texts.clear()
