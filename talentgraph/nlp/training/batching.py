"""Packed variable-length sequences, and batching by length buckets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from talentgraph.system.atomic_write import write_atomically


@dataclass(frozen=True, slots=True)
class PackedSequences:
    """Concatenated rows, so that millions fit in memory and a batch is one indexing operation."""

    lengths: NDArray[np.int64]
    columns: Sequence[NDArray[Any]]
    """Arrays with one entry for each position of each row."""

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[NDArray[Any]]]) -> "PackedSequences":
        columns = list(zip(*rows, strict=True))
        return cls(np.array([len(row) for row in columns[0]]), [np.concatenate(column) for column in columns])

    @classmethod
    def concatenate(cls, parts: Iterable["PackedSequences"]) -> "PackedSequences":
        lengths, *columns = map(
            np.concatenate, zip(*((part.lengths, *part.columns) for part in parts), strict=True)
        )
        return cls(lengths, columns)

    @classmethod
    def load(cls, path: Path) -> "PackedSequences":
        with np.load(path) as file:
            lengths, *columns = file.values()
        return cls(lengths, columns)

    def save(self, path: Path) -> None:
        with write_atomically(path) as temporary_path:
            np.savez(temporary_path, self.lengths, *self.columns)


class BucketBatcher:
    """Builds batches with about the same token count and one of a few fixed shapes."""

    def __init__(self, rows: PackedSequences, batch_size: int, device: torch.device) -> None:
        bucket_step = 16 if device.type == "cuda" else 8
        widths = -(-rows.lengths // bucket_step) * bucket_step
        self.tokens_per_batch = batch_size * float(widths.mean())
        self._buckets = {int(width): np.flatnonzero(widths == width) for width in np.unique(widths)}
        self._lengths = torch.from_numpy(rows.lengths).to(device)
        self._starts = self._lengths.cumsum(0) - self._lengths
        self._columns = [torch.from_numpy(column).to(device) for column in rows.columns]

    def __len__(self) -> int:
        return sum(-(-len(rows) // self._get_batch_size(width)) for width, rows in self._buckets.items())

    def make_epoch_batches(self, rng: np.random.Generator) -> list[tuple[torch.Tensor, int]]:
        """Return one epoch: the row indexes of each batch, and its padded width."""
        batches = [
            (batch, width)
            for width, rows in self._buckets.items()
            for batch in torch.from_numpy(rng.permutation(rows))
            .to(self._lengths.device)
            .split(self._get_batch_size(width))
        ]
        return [batches[index] for index in rng.permutation(len(batches))]

    def pad_batch(self, rows: torch.Tensor, width: int) -> list[torch.Tensor]:
        """Return the attention mask, then each padded column. Padding repeats the entry at index 0."""
        positions = torch.arange(width, device=rows.device)
        mask = positions < self._lengths[rows, None]
        index = (self._starts[rows, None] + positions) * mask
        return [mask, *(column[index] for column in self._columns)]

    def _get_batch_size(self, width: int) -> int:
        return max(1, round(self.tokens_per_batch / width))
