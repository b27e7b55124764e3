"""Leases, which keep two runs of one job from overlapping across processes and machines."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from talentgraph.errors import TalentGraphError
from talentgraph.graph.store import Store, load_query

DEFAULT_LEASE_SECONDS = 60


@contextmanager
def hold_lease(store: Store, name: str, seconds: float = DEFAULT_LEASE_SECONDS) -> Iterator[bool]:
    """Yield whether the lease was acquired. It is renewed, and expires `seconds` after a crash."""
    holder, released = uuid.uuid4().hex, threading.Event()

    def acquire_lease() -> bool:
        return bool(
            store.write(load_query("leases/acquire_lease"), name=name, holder=holder, seconds=seconds)
        )

    def renew_lease() -> None:
        while not released.wait(seconds / 6):
            with suppress(TalentGraphError):
                acquire_lease()

    if not acquire_lease():
        yield False
        return
    renewal_thread = threading.Thread(target=renew_lease, daemon=True)
    renewal_thread.start()
    try:
        yield True
    finally:
        released.set()
        renewal_thread.join()
        with suppress(TalentGraphError):  # The lease then expires.
            store.write(load_query("leases/release_lease"), name=name, holder=holder)
