"""Progress reporting that is independent of the interface that displays it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

ProgressCallback = Callable[[int], None]


class Progress(Protocol):
    """Opens one step of work: `with progress("Tagging", 40) as advance: advance(1)`."""

    def __call__(
        self, description: str, total: int | None = None
    ) -> AbstractContextManager[ProgressCallback]: ...


def ignore_progress(description: str, total: int | None = None) -> AbstractContextManager[ProgressCallback]:
    """Display nothing. This is the default `Progress`."""
    return nullcontext(lambda steps: None)
