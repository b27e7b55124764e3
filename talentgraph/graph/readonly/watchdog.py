"""Ends a query that ignores its termination, such as a regular expression that backtracks."""

import time
from contextlib import suppress

from talentgraph.errors import TalentGraphError
from talentgraph.graph.local import LocalServer
from talentgraph.graph.store import load_query

GRACE_SECONDS = 10
_POLL_SECONDS = 0.2


def stop_server_if_stuck(server: LocalServer, query_id: str) -> None:
    """Wait for the query `query_id` to end, and stop `server` if it outlives its termination.

    Nothing else ends such a query. The shutdown is clean, and the next use of the graph starts the server.
    """
    if not (address := server.find_address()):
        return
    # The caller may close its own connection meanwhile, and this one must not start a stopped server.
    with suppress(TalentGraphError), address.connect() as store:
        deadline = time.monotonic() + GRACE_SECONDS
        while rows := list(store.stream(load_query("readonly/read_transaction_status"), query_id=query_id)):
            if not rows[0]["is_terminated"]:
                deadline = time.monotonic() + GRACE_SECONDS
            elif time.monotonic() > deadline:
                server.stop()
                return
            time.sleep(_POLL_SECONDS)
