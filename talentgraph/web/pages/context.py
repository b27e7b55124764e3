"""Template variables that can hold an error, so that a page shows it and keeps the user's input."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from talentgraph.web.error_handlers import HANDLED_ERRORS, to_error_detail


class PageContext(dict[str, Any]):
    @contextmanager
    def capture_error(self, key: str = "error") -> Iterator[None]:
        try:
            yield
        except HANDLED_ERRORS as error:
            self[key] = to_error_detail(error)
