"""The errors that only an HTTP request can cause. `error_handlers` maps them to status codes."""

from talentgraph.errors import TalentGraphError


class UnauthorizedError(TalentGraphError):
    """The request has no valid token."""


class ForbiddenError(TalentGraphError):
    """The token or the origin of the request does not permit it."""


class RequestTooLargeError(TalentGraphError):
    """The request body exceeds its limit."""


class BusyError(TalentGraphError):
    """The server has too much pending work. The same request may succeed later."""
