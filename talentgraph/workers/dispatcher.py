"""Sends pending documents to Celery in batches, and renews the leases of this worker's tasks."""

import os
import signal
import threading
from typing import Any

from celery.worker import state

from talentgraph.errors import UnavailableError
from talentgraph.pipeline import queueing
from talentgraph.pipeline.loading import MAX_BATCH_CHARACTERS, MAX_BATCH_DOCUMENTS
from talentgraph.queue.broker import Broker
from talentgraph.queue.document_queue import WORKER_CLIENT_NAME, DocumentQueue
from talentgraph.queue.local_redis import LocalRedis
from talentgraph.settings import Settings
from talentgraph.workers.app import RETRY_DELAY_SECONDS, app, load_batch, submit_document
from talentgraph.workers.config import TAGGING_QUEUE
from talentgraph.workers.logs import log_and_suppress_errors, logger

POLL_INTERVAL_SECONDS = 0.25


class Dispatcher(threading.Thread):
    """Runs in the worker's main process, which a document that hangs a task cannot block."""

    def __init__(self, concurrency: int) -> None:
        super().__init__(daemon=True)
        self._concurrency = concurrency
        self._settings: Settings = app.conf.talentgraph_options["settings"]
        # `queue status` counts the connections with this name.
        self._queue = DocumentQueue(Broker(app.conf.broker_write_url, WORKER_CLIENT_NAME))
        self._stop_requested = threading.Event()

    def run(self) -> None:
        delay_seconds = 0.0
        while not self._stop_requested.wait(delay_seconds):
            delay_seconds = RETRY_DELAY_SECONDS
            with log_and_suppress_errors():
                try:
                    queueing.consume_intake(self._queue, MAX_BATCH_DOCUMENTS, _run_submit_task)
                    self._dispatch_batches()
                except UnavailableError:
                    self._restart_local_redis()
                    raise
                delay_seconds = POLL_INTERVAL_SECONDS

    def stop(self, **_: object) -> None:
        self._stop_requested.set()
        self.join()

    def _dispatch_batches(self) -> None:
        queue, lease_seconds = self._queue, self._settings.redelivery_seconds
        requests = [*state.reserved_requests, *state.scheduled_requests]  # type: ignore[attr-defined]
        batches = [
            request.args[0] for request in requests if request.name == load_batch.name and request.args
        ]
        for keys in filter(None, batches):
            queue.renew_leases(keys, lease_seconds)
        # No lease is renewed while its message is in Redis, so none may expire until the list is empty.
        if len(batches) > self._concurrency or queue.broker.get_list_length(TAGGING_QUEUE):
            return
        for _ in range(self._concurrency):
            if keys := queue.lease_batch(lease_seconds, MAX_BATCH_DOCUMENTS, MAX_BATCH_CHARACTERS):
                load_batch.apply_async((keys,), retry=False)

    def _restart_local_redis(self) -> None:
        settings = self._settings
        if not settings.broker_url and LocalRedis(settings.home).start() != self._queue.broker.url:
            logger.error("Another program took the private Redis's port; start this worker again.")
            os.kill(os.getpid(), signal.SIGTERM)


def _run_submit_task(arguments: dict[str, Any]) -> None:
    submit_document.apply(kwargs=arguments, throw=True)
