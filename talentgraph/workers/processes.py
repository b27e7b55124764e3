"""The long-running processes: a worker, the scheduler, and a supervisor for both."""

import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from typing import Any

from billiard.exceptions import TimeLimitExceeded, WorkerLostError
from celery import signals
from celery.beat import Scheduler, Service

from talentgraph.api import TalentGraph
from talentgraph.api.context import AppContext
from talentgraph.errors import InputError
from talentgraph.nlp.devices import SINGLE_THREAD_ENVIRONMENT, choose_process_count
from talentgraph.nlp.gpu import serve_gpu_in_thread
from talentgraph.workers import schedule
from talentgraph.workers.app import app, get_graph, get_queue, load_batch
from talentgraph.workers.config import TAGGING_QUEUE, build_config
from talentgraph.workers.dispatcher import POLL_INTERVAL_SECONDS, Dispatcher
from talentgraph.workers.logs import configure_logging, log_and_suppress_errors, logger

signals.setup_logging.connect(configure_logging)


@signals.worker_process_init.connect
def load_model(**_: object) -> None:
    with log_and_suppress_errors():
        get_graph(load_batch.app).context.extractor  # noqa: B018


@signals.worker_ready.connect
def start_dispatcher(sender: Any, **_: object) -> None:
    dispatcher = Dispatcher(sender.controller.concurrency)
    dispatcher.start()
    signals.worker_shutdown.connect(dispatcher.stop)
    neo4j_address = (get_graph(app).context.settings.neo4j_uri or "the local Neo4j").rpartition("@")[2]
    logger.info("Worker ready, from Redis at %s to %s.", get_queue(app).broker.address, neo4j_address)


@signals.task_failure.connect
def fail_attempt_on_worker_crash(
    sender: Any, exception: BaseException, args: Sequence[Any], **_: object
) -> None:
    """Fail the attempt of a task whose process was killed. Runs in the worker's main process."""
    if isinstance(exception, TimeLimitExceeded):
        reason = f"It hung its worker for {exception.args[0]:g} s on the last of three attempts; shorten it."
    elif isinstance(exception, WorkerLostError):
        reason = "It killed its worker on the last of three attempts; check the worker's memory."
    else:
        return
    if sender.name == load_batch.name and args:
        with log_and_suppress_errors():
            get_queue(app).fail_attempt(args[0], reason)


def run_worker(graph: TalentGraph, process_count: int | None = None) -> int:
    """Run until a signal arrives, and return the exit code."""
    _install_signal_handlers()  # Until Celery installs its own.
    context, uses_gpu = graph.context, graph.context.device != "cpu"
    with graph.queue.open_broker(create=True) as broker:
        if uses_gpu:
            # The main process runs the GPU, and the pool's processes run the CPU stages, one on each core.
            os.environ.update(SINGLE_THREAD_ENVIRONMENT)
            options = {"threads": context.threads or 1, "gpu": serve_gpu_in_thread()}
        else:
            options = {"threads": context.threads}
        app.conf.update(build_config(context.settings, **options))
        # In a separate process, so that the main process holds no extractor.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
            executor.submit(_check_model_and_database, app.conf.talentgraph_options).result()
        configure_logging()
        for risk in broker.list_data_loss_risks():
            logger.warning("%s", risk)
        worker = app.Worker(
            hostname=f"{os.getpid()}@{socket.gethostname()}",
            # While one process writes or syncs, the other keeps the cores busy.
            concurrency=process_count or (choose_process_count(context.device) if uses_gpu else 2),
            queues=[TAGGING_QUEUE] if uses_gpu else None,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
        )
        worker.start()
        return int(worker.exitcode or 0)


def run_scheduler(graph: TalentGraph) -> None:
    """Run Celery beat, and sync the watched directories here, because workers may not have them mounted."""
    stop_requested = _install_signal_handlers()
    with suppress(KeyboardInterrupt), graph.queue.open_broker(create=True) as broker:
        with graph:
            graph.sources.list()
        configure_logging()
        app.conf.update(build_config(graph.context.settings))
        # Celery's default scheduler would write files to the working directory.
        beat = Service(app, scheduler_cls=Scheduler)
        logger.info("Scheduler ready, on Redis at %s.", broker.address)
        threading.Thread(target=beat.start, daemon=True).start()
        with get_graph(app) as graph:  # Unlike the argument, it shows no progress bars.
            while True:
                for name in schedule.list_due_sources(graph, boards=False):
                    if not stop_requested.is_set():
                        schedule.sync_source(graph, name)
                # An interrupt inside a transaction can surface as a failed sync, which is only logged.
                if stop_requested.is_set():
                    return
                time.sleep(graph.context.settings.schedule_seconds)


def supervise_commands(graph: TalentGraph, commands: Sequence[Sequence[str]]) -> int:
    """Run `commands` concurrently until one exits or a signal arrives, then terminate them all."""
    _install_signal_handlers()
    with graph.queue.open_broker(create=True):
        with graph:
            graph.sources.list()  # A connection error is then reported once, not by every command.
        children = [subprocess.Popen([sys.executable, "-m", "talentgraph", *command]) for command in commands]
        with suppress(KeyboardInterrupt):
            while all(child.poll() is None for child in children):
                time.sleep(POLL_INTERVAL_SECONDS)
        has_failed = any(child.poll() for child in children)
        for child in children:
            child.terminate()
        for child in children:
            child.wait()
    return int(has_failed)


def _install_signal_handlers() -> threading.Event:
    """Raise `KeyboardInterrupt` on the first signal only: under `up`, one Ctrl-C delivers two."""
    if sys.platform == "win32":  # Celery's process pool and these signals need a POSIX system.
        raise InputError(
            "workers_unsupported",
            "Workers and the scheduler do not run on Windows; use WSL or Docker, or work without the queue.",
        )
    ignores_hangup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    signal_numbers = [signal.SIGINT, signal.SIGTERM, *([] if ignores_hangup else [signal.SIGHUP])]
    stop_requested = threading.Event()

    def handle_signal(*_: object) -> None:
        stop_requested.set()
        for signal_number in signal_numbers:
            signal.signal(signal_number, lambda *_: None)
        raise KeyboardInterrupt

    for signal_number in signal_numbers:
        signal.signal(signal_number, handle_signal)
    return stop_requested


def _check_model_and_database(options: dict[str, Any]) -> None:
    with TalentGraph(AppContext(**options)) as graph:
        graph.context.extractor  # noqa: B018
        graph.context.store  # noqa: B018
