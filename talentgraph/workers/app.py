"""The Celery app and its tasks. Each task calls the same functions as the in-process path."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from celery import Celery, Task

from talentgraph.api import TalentGraph
from talentgraph.api.context import AppContext
from talentgraph.ingest.language import NOT_ENGLISH_NOTE
from talentgraph.pipeline import queueing
from talentgraph.queue.broker import Broker
from talentgraph.queue.document_queue import BatchError, DocumentQueue
from talentgraph.queue.intake import SUBMIT_TASK
from talentgraph.settings import Settings
from talentgraph.workers import schedule
from talentgraph.workers.config import build_config
from talentgraph.workers.logs import log_and_suppress_errors, logger

RETRY_DELAY_SECONDS = 3
MAINTENANCE_TIME_LIMIT_SECONDS = 6 * 3600

app = Celery("talentgraph", include=["talentgraph.workers.processes"], set_as_current=False)


@app.on_after_configure.connect
def configure_from_environment(source: Any, **_: object) -> None:
    source.update(build_config(Settings.from_environment()))


@cache
def get_graph(celery_app: Celery) -> TalentGraph:
    """Return this process's graph, which keeps its connection and its model between tasks."""
    return TalentGraph(AppContext(**celery_app.conf.talentgraph_options))


@cache
def get_queue(celery_app: Celery) -> DocumentQueue:
    return DocumentQueue(Broker(celery_app.conf.broker_write_url))


@app.task(name=SUBMIT_TASK, bind=True)
def submit_document(task: "Task[..., None]", /, **arguments: Any) -> None:
    queueing.enqueue_submission(get_queue(task.app), arguments)


@app.task(name="talentgraph.load", bind=True, max_retries=None, throws=(BatchError,))
def load_batch(task: "Task[..., None]", keys: Sequence[str] = ()) -> None:
    """Load the queued documents of `keys`, retrying for as long as the infrastructure fails."""
    graph = get_graph(task.app)
    with log_and_suppress_errors(graph, reraise=BatchError):
        extract, store = graph.context.extractor.extract, graph.context.store
        if keys and (results := queueing.load_batch(get_queue(task.app), keys, extract, store)):
            counts = Counter(result.status.value for result in results)
            counts += Counter("not in English" for result in results if NOT_ENGLISH_NOTE in result.reason)
            logger.info("Loaded: %s.", ", ".join(f"{count} {status}" for status, count in counts.items()))
        return
    # Without the exception, whose message Celery would publish in its events.
    raise task.retry(countdown=RETRY_DELAY_SECONDS)


@app.task(name="talentgraph.sync", bind=True, time_limit=MAINTENANCE_TIME_LIMIT_SECONDS)
def sync_source(task: "Task[..., None]", name: str) -> None:
    schedule.sync_source(get_graph(task.app), name)


@app.task(name="talentgraph.tick", bind=True, time_limit=MAINTENANCE_TIME_LIMIT_SECONDS)
def run_scheduled_jobs(task: "Task[..., None]") -> None:
    graph = get_graph(task.app)
    for name in schedule.list_due_sources(graph, boards=True):
        sync_source.delay(name)
    schedule.run_maintenance(graph)
