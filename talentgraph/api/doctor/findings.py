"""The results of checks."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    OK = "ok"
    NOTE = "note"
    """Something optional is absent, or could not be checked."""
    WARNING = "warning"
    """Commands work, but results are worse than they could be, or data is at risk."""
    FAULT = "fault"
    """A command would fail, or use a graph other than the intended one."""


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    status: Severity
    message: str
    code: str | None = None
    """Identifies the finding, where each interface has a remedy of its own."""


CheckResults = Iterator[tuple[Severity, str] | tuple[Severity, str, str]]
"""The status, message and optional code that a check yields. An error that it raises is a fault."""
