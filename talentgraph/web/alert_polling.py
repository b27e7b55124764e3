"""Checks for alerts in a background thread while the server runs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from talentgraph.api import TalentGraph
from talentgraph.web.error_handlers import to_error_detail

POLL_INTERVAL_SECONDS = 3
BULK_DOCUMENT_COUNT, BULK_IDLE_POLLS = 32, 10
"""The batches of a bulk import can be several polls apart."""


@contextmanager
def poll_for_alerts(graph: TalentGraph) -> Iterator[None]:
    stopped = threading.Event()

    def run_checks() -> None:
        previous_count, idle_polls, previous_error = 0, 0, ""
        while not stopped.wait(POLL_INTERVAL_SECONDS):
            try:
                # A query would start a local database that the user has stopped.
                if graph.context.is_local and not graph.db.status():
                    continue
                # While the count changes, an import is running, and one check after it is enough.
                count = graph.alerts.count_unchecked()
                idle_polls = idle_polls + 1 if count == previous_count else 0
                min_idle_polls = BULK_IDLE_POLLS if count >= BULK_DOCUMENT_COUNT else 1
                error = graph.alerts.check(create=idle_polls >= min_idle_polls).error
                previous_count = count
            except Exception as exception:
                error = to_error_detail(exception).message
            if error and error != previous_error:
                logging.getLogger("talentgraph.web").warning("Alerts are delayed. %s", error)
            previous_error = error or previous_error

    threading.Thread(target=run_checks, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
