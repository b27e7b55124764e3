"""Turns a missing optional dependency into an error that says how to install it."""

from collections.abc import Iterator
from contextlib import contextmanager

from talentgraph.errors import InputError


@contextmanager
def require_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            "missing_dependency",
            'This needs {module}; install it with `pip install ".[{extra}]"` in a clone of talentgraph.',
            module=error.name,
            extra=extra,
        ) from None
