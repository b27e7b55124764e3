"""Rebuilds the local store's files, which removes the bytes of erased people."""

from talentgraph.graph.local import LocalServer
from talentgraph.graph.store import Store, load_query
from talentgraph.pipeline.erasure.tombstones import is_rebuild_due


def rebuild_store(server: LocalServer, store: Store) -> bool:
    """Rebuild if someone was erased since the last rebuild began, and return whether it did."""
    with server.hold_lock("rebuild"):
        # The write lock is free only once an erasure is committed, and so in the log.
        [row] = store.write_under_lock(load_query("get_last_erasure_time", __package__))
        if not is_rebuild_due(store):
            return False
        server.rebuild_store()
        store.write_under_lock(load_query("finish_rebuild", __package__), erased_at=row["erased_at"])
    return True
