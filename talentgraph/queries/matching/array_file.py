"""An array in a file, which processes share through a memory map."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


class ArrayFile:
    """The file never shrinks, since that would crash the processes that have mapped it."""

    def __init__(self, path: Path, dtype: np.dtype[Any]) -> None:
        self._path, self._dtype = path, dtype
        self._mapped = np.zeros(0, dtype)

    def map_rows(self) -> NDArray[Any]:
        self._path.open("ab").close()
        if (row_count := self._path.stat().st_size // self._dtype.itemsize) > len(self._mapped):
            self._mapped = np.asarray(np.memmap(self._path, self._dtype, "r", shape=row_count))
        return self._mapped

    def write_rows(self, rows: Sequence[int], values: NDArray[Any]) -> None:
        with self._path.open("r+b") as file:
            for row, value in zip(rows, values, strict=True):
                file.seek(row * self._dtype.itemsize)
                file.write(value.tobytes())
            file.flush()
            os.fsync(file.fileno())

    def clear_rows(self, rows: Sequence[int]) -> None:
        zeros = np.zeros(1, self._dtype)
        self.write_rows(rows, np.broadcast_to(zeros, (len(rows), *zeros.shape[1:])))

    def close(self) -> None:
        self._mapped = np.zeros(0, self._dtype)
