"""Free-space checks. Neo4j shuts its database down when a write meets a full disk."""

import math
import shutil
from contextlib import suppress
from pathlib import Path

from talentgraph.errors import UnavailableError

MEGABYTE = 2**20
MIN_FREE_BYTES = 64 * MEGABYTE
"""Headroom for the transactions in flight and for index merges."""
MIN_RESERVE_BYTES = MEGABYTE // 4
"""The part of that headroom that even a small write must leave."""
MAX_LOG_BYTES = 320 * MEGABYTE
"""Neo4j checkpoints after 250 MB of transaction log, and then prunes it."""


def get_directory_size(directory: Path) -> int:
    size = 0
    for path in directory.glob("**/*"):
        with suppress(FileNotFoundError):  # A running server replaces its files all the time.
            size += path.stat().st_size
    return size


def estimate_peak_disk_usage(store_bytes: int) -> int:
    """Return the peak disk use of writing a store of `store_bytes`, with its transaction log."""
    return store_bytes + min(store_bytes, MAX_LOG_BYTES)


def require_free_space(directory: Path, required_bytes: int, operation: str) -> None:
    free_bytes = shutil.disk_usage(directory).free
    if free_bytes < required_bytes:
        raise UnavailableError(
            "insufficient_disk_space",
            "The disk of {path} has {free_mb:,} MB free, and {operation} needs {required_mb:,} MB; "
            "free some disk space, then try again.",
            path=directory,
            free_mb=free_bytes // MEGABYTE,
            operation=operation,
            required_mb=math.ceil(required_bytes / MEGABYTE),
        )
