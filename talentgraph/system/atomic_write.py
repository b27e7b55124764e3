"""Atomic writes of files that only their owner can read."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from talentgraph.errors import InputError


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` once the block has ended and its data is on disk."""
    if not path.parent.is_dir():
        raise InputError(
            "directory_not_found",
            "There is no directory {path}; create it, or choose another path.",
            path=path.parent,
        )
    if not os.access(path.parent, os.W_OK):
        raise InputError(
            "directory_not_writable",
            "You may not write in {path}; change its permissions, or choose another path.",
            path=path.parent,
        )
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".talentgraph-") as temporary_directory:
        temporary_path = Path(temporary_directory, path.name)
        temporary_path.touch(mode=0o600)
        yield temporary_path
        with temporary_path.open("r+b") as file:
            os.fsync(file)
        temporary_path.replace(path)


def write_private_file(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(text, encoding="utf-8", newline="\n")


@contextmanager
def write_with_overwrite_guard(path: Path, replace: bool) -> Iterator[Path]:
    """Like `write_atomically`, but refuse an existing file at `path` unless `replace` is true."""

    def check_writable() -> None:
        if path.exists() and not path.is_file():
            raise InputError("file_expected", "{path} is not a file; name a file to write.", path=path)
        if path.exists() and not replace:
            raise InputError("file_exists", "{path} exists, and was not replaced.", path=path)

    check_writable()
    with write_atomically(path) as temporary_path:
        yield temporary_path
        check_writable()  # Another process may have created it meanwhile.
