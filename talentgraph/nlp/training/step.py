"""One optimizer step, on a CPU or a GPU."""

from collections import Counter

import torch

from talentgraph.nlp.tagging.cuda import create_out_of_memory_error
from talentgraph.nlp.training.batching import BucketBatcher


def enable_autocast(device: torch.device) -> torch.autocast:
    # Without hardware support, bfloat16 is slower than float32.
    supported = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=supported, cache_enabled=False)


class TrainingStep:
    """`objective` takes a padded batch and returns its summed loss.

    A GPU finishes a small batch's kernels faster than Python can launch them, so the step for each batch
    shape is captured as a CUDA graph and replayed.
    """

    def __init__(
        self, objective: torch.nn.Module, optimizer: torch.optim.Optimizer, batcher: BucketBatcher
    ) -> None:
        self._objective, self._optimizer, self._batcher = objective, optimizer, batcher
        self._micro_batch_count = 1
        self._use_cuda_graphs = True
        self._shape_counts: Counter[tuple[int, int]] = Counter()
        self._graphs: dict[tuple[int, int], tuple[torch.cuda.CUDAGraph, torch.Tensor]] = {}

    def __call__(self, rows: torch.Tensor, width: int) -> None:
        """Run one step. Each out-of-memory error disables CUDA graphs and halves the micro-batch size."""
        while True:
            try:
                return (
                    self._replay_cuda_graph(rows, width)
                    if rows.is_cuda and self._use_cuda_graphs
                    else self._run_without_cuda_graph(rows, width)
                )
            except torch.OutOfMemoryError:
                if self._micro_batch_count >= len(rows) and not self._use_cuda_graphs:
                    raise create_out_of_memory_error() from None
            self._micro_batch_count *= 2
            self._use_cuda_graphs = False
            self._graphs.clear()
            self._optimizer.zero_grad()

    def _run_without_cuda_graph(self, rows: torch.Tensor, width: int) -> None:
        for micro_batch in rows.chunk(self._micro_batch_count):
            with enable_autocast(rows.device):
                loss = self._objective(*self._batcher.pad_batch(micro_batch, width))
            (loss / self._batcher.tokens_per_batch).backward()
        torch.nn.utils.clip_grad_norm_(self._objective.parameters(), 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()

    def _replay_cuda_graph(self, rows: torch.Tensor, width: int) -> None:
        shape = len(rows), width
        self._shape_counts[shape] += 1
        # Capture needs warm-up steps, and does not pay off for a rare shape.
        if self._shape_counts[shape] <= 2:
            return self._run_without_cuda_graph(rows, width)
        if shape not in self._graphs:
            graph, static_rows = torch.cuda.CUDAGraph(), rows.clone()
            # No allocation outlives a step, so all graphs can share one memory pool.
            pool = next((captured.pool() for captured, _ in self._graphs.values()), None)
            with torch.cuda.graph(graph, pool):
                self._run_without_cuda_graph(static_rows, width)
            self._graphs[shape] = graph, static_rows
        graph, static_rows = self._graphs[shape]
        static_rows.copy_(rows)
        return graph.replay()
