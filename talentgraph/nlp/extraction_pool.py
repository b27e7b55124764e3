"""Spreads extraction over processes, because its Python stages can use only one core in each."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from threading import Thread
from typing import TYPE_CHECKING, Any

import psutil
from more_itertools import chunked

from talentgraph.errors import UnavailableError
from talentgraph.nlp.devices import SINGLE_THREAD_ENVIRONMENT
from talentgraph.nlp.gpu import GpuEndpoint, GpuManager
from talentgraph.records import Document, Extraction

if TYPE_CHECKING:
    from talentgraph.nlp.extraction import Extractor

Postprocessor = Callable[[Extraction], object] | None

# A task makes one call for each model to the GPU, which needs large batches.
TASK_DOCUMENTS_BY_DEVICE = {"cpu": 16, "cuda": 32}


class ExtractionPool:
    """Each process starts when a task finds no idle one. With CUDA, one more process runs the GPU."""

    def __init__(self, model: str | None, device: str, process_count: int) -> None:
        self._cleanup, context, gpu = ExitStack(), multiprocessing.get_context("spawn"), None
        if device == "cuda":
            manager = GpuManager(authkey=(authkey := os.urandom(32)), ctx=context)
            manager.start(_initialize_process)
            self._cleanup.enter_context(manager)
            gpu = GpuEndpoint(manager.address, authkey)
        self._create_executor = partial(ProcessPoolExecutor, process_count, context, _initialize_worker)
        self._executor = self._create_executor()
        self._cleanup.callback(lambda: self._executor.shutdown(cancel_futures=True))
        self._task = partial(_extract_documents, model, gpu)
        self._task_size = TASK_DOCUMENTS_BY_DEVICE[device]

    def extract(self, documents: Sequence[Document], postprocess: Postprocessor = None) -> Iterator[Any]:
        """Submit `documents`, and return an iterator that waits for their extractions.

        `postprocess`, which must be picklable, converts each extraction in the process that made it.
        """
        task = partial(self._task, postprocess)
        with _translate_process_loss():
            try:
                return _flatten_results(self._executor.map(task, chunked(documents, self._task_size)))
            except BrokenProcessPool:
                self._executor = self._create_executor()  # The web server tries its import again.
                raise

    def close(self) -> None:
        self._cleanup.close()


def _flatten_results(results: Iterator[list[Any]]) -> Iterator[Any]:
    with _translate_process_loss():
        for extractions in results:
            yield from extractions


@contextmanager
def _translate_process_loss() -> Iterator[None]:
    try:
        yield
    except (BrokenProcessPool, ConnectionError, EOFError):
        raise UnavailableError(
            "extraction_process_lost", "A tagging process was killed. Check the free memory."
        ) from None


def _initialize_worker() -> None:
    _initialize_process()
    # Other users' requests, the GPU's process and the one that writes the results get the CPU first.
    with suppress(psutil.AccessDenied):  # The priority is already lower.
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))


def _initialize_process() -> None:
    """Limit libraries to one thread, and end this process on Ctrl-C or when its parent is killed."""
    os.environ.update(SINGLE_THREAD_ENVIRONMENT)
    gc.set_threshold(50_000)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _extract_documents(
    model: str | None, gpu: GpuEndpoint | None, postprocess: Postprocessor, documents: list[Document]
) -> list[Any]:
    extractions = _load_extractor(model, gpu).extract(documents)
    return list(map(postprocess, extractions)) if postprocess else extractions


@cache
def _load_extractor(model: str | None, gpu: GpuEndpoint | None) -> "Extractor":
    from talentgraph.nlp.encoders.phrase import PhraseEncoder
    from talentgraph.nlp.extraction import Extractor
    from talentgraph.nlp.tagging.tagger import Tagger

    return Extractor(
        Tagger(model, threads=1, gpu=gpu.connect_scorer() if gpu else None), PhraseEncoder.load()
    )
