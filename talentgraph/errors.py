"""The failures that callers handle differently.

An error has a stable `code` and `parameters`. Its message holds in every interface, and each interface adds
its own remedy for the code.
"""

from collections.abc import Mapping
from typing import Any


class TalentGraphError(Exception):
    """A failure that the user can correct. Interfaces show its message and no traceback."""

    def __init__(self, code: str, template: str, /, **parameters: Any) -> None:
        """`template` is a literal for `str.format`. Values go in `parameters`, and must be JSON or paths."""
        super().__init__(code, template)
        self.code, self.template, self.parameters = code, template, parameters

    def __str__(self) -> str:
        return self.template.format_map(self.parameters)


class InputError(TalentGraphError):
    """A file, option, setting or query cannot be used as given."""


class NotFoundError(TalentGraphError):
    """No ad, candidate, entity or query has the given name."""


class UnavailableError(TalentGraphError):
    """A service or download cannot be reached now. The same call may succeed later."""


def append_remedy(message: str, code: str, parameters: Mapping[str, Any], remedies: Mapping[str, str]) -> str:
    """Return `message`, followed by the template that `remedies` has for `code`, if any."""
    return f"{message} {remedies[code].format_map(parameters)}" if code in remedies else message
