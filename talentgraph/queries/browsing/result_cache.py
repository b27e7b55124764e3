"""Caches the results of whole-graph queries until the graph changes."""

from collections.abc import Callable, Hashable
from functools import cache
from threading import Lock
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from talentgraph.graph.store import Store, load_query

ResultT = TypeVar("ResultT")

MAX_CACHED_RESULTS = 32


class ResultCache:
    def __init__(self) -> None:
        self._revision: object = None
        self._entries = LRUCache[Hashable, tuple[Lock, Callable[[], Any]]](MAX_CACHED_RESULTS)
        self._lock = Lock()

    def get_or_compute(self, store: Store, key: Hashable, compute: Callable[[], ResultT]) -> ResultT:
        """Return the cached result for `key`. Concurrent calls with one `key` share one call of `compute`."""
        revision = store.read(load_query("get_revision", __package__))[0]["revision"]
        with self._lock:
            if revision != self._revision:
                self._revision = revision
                self._entries.clear()
            key_lock, compute_once = self._entries.setdefault(key, (Lock(), cache(compute)))
        with key_lock:
            return cast(ResultT, compute_once())
