"""Runs the networks on a GPU, for this process or as a server for others, which then need no torch."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from multiprocessing.managers import BaseManager
from pathlib import Path
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any

from talentgraph.system.optional_dependencies import require_extra

if TYPE_CHECKING:
    from talentgraph.nlp.structure.features import IndexArray
    from talentgraph.nlp.tagging.decoding import ScoreMatrix

# Threads that launch kernels together would wait for the GIL after each one.
_GPU_LOCK = Lock()


class GpuScorer:
    """Returns the logits of each window. A model is loaded when its `weights_path` is first used."""

    def score_tagger_windows(self, weights_path: Path, windows: Sequence[list[int]]) -> list["ScoreMatrix"]:
        with _GPU_LOCK:
            with require_extra("gpu"):
                from talentgraph.nlp.tagging.cuda import load_cuda_tagger, score_in_batches
            return score_in_batches(load_cuda_tagger(weights_path), windows)

    def score_structure_windows(
        self, weights_path: Path, windows: Sequence["IndexArray"]
    ) -> list["ScoreMatrix"]:
        with _GPU_LOCK:
            from talentgraph.nlp.structure.cuda import load_cuda_network, score_in_batches

            return score_in_batches(load_cuda_network(weights_path), windows)


class GpuManager(BaseManager):
    """Serves a `GpuScorer` on a Unix socket or a named pipe, to clients that have the `authkey`."""


GpuManager.register(GpuScorer.__name__, GpuScorer)


@dataclass(frozen=True)
class GpuEndpoint:
    address: Any
    authkey: bytes = field(repr=False)

    def connect_scorer(self) -> GpuScorer:
        """Return a proxy, whose calls run in the server."""
        manager = GpuManager(self.address, self.authkey)
        manager.connect()
        scorer: GpuScorer = getattr(manager, GpuScorer.__name__)()
        return scorer


def serve_gpu_in_thread() -> GpuEndpoint:
    """Start a server that ends with this process."""
    authkey = os.urandom(32)
    server = GpuManager(authkey=authkey).get_server()
    Thread(target=server.serve_forever, daemon=True).start()
    return GpuEndpoint(server.address, authkey)
