"""Converts exceptions to responses: JSON under /api, and an HTML page elsewhere."""

import json
import logging
import traceback
from dataclasses import asdict, dataclass
from http import HTTPStatus
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from talentgraph.errors import InputError, NotFoundError, TalentGraphError, UnavailableError, append_remedy
from talentgraph.web.errors import BusyError, ForbiddenError, RequestTooLargeError, UnauthorizedError
from talentgraph.web.remedies import REMEDIES
from talentgraph.web.rendering import render_page

HANDLED_ERRORS = (TalentGraphError, HTTPException, RequestValidationError, ValidationError)

_STATUS_BY_ERROR = {
    UnauthorizedError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    RequestTooLargeError: 413,
    BusyError: 429,
    UnavailableError: 503,
}
_CODE_BY_STATUS = {
    400: "invalid",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    413: "too_large",
    429: "busy",
    503: "unavailable",
}


@dataclass(frozen=True, slots=True)
class ErrorDetail:
    """`code` names the class of the error, and `reason` its specific cause, which has `parameters`."""

    status: int
    code: str
    message: str
    reason: str
    parameters: dict[str, Any]


@dataclass(frozen=True, slots=True)
class ErrorResponse:
    error: ErrorDetail


def handle_error(request: Request, exception: Exception) -> Response:
    error = to_error_detail(exception)
    if f"{request.scope['path']}/".startswith("/api/"):
        # A parameter can be a path, or hold a lone surrogate from the request.
        body = json.dumps(asdict(ErrorResponse(error)), default=str, ensure_ascii=False)
        response = Response(body.encode(errors="replace"), media_type="application/json")
    elif error.status == 401:
        response = render_page(request, "sign_in", error=None if error.reason == "token_missing" else error)
    else:
        response = render_page(request, "error", error=error)
    response.status_code = error.status
    if error.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def to_error_detail(exception: Exception) -> ErrorDetail:
    status, error = _classify_exception(exception)
    message = append_remedy(str(error), error.code, error.parameters, REMEDIES)
    code = _CODE_BY_STATUS.get(status, "internal")
    return ErrorDetail(status, code, message.encode(errors="replace").decode(), error.code, error.parameters)


def _classify_exception(exception: Exception) -> tuple[int, TalentGraphError]:
    """Return the HTTP status of `exception`, and an equivalent error with a code. Log it if unexpected."""
    match exception:
        case TalentGraphError():
            statuses = (status for cls, status in _STATUS_BY_ERROR.items() if isinstance(exception, cls))
            return next(statuses, 400), exception
        # FastAPI wraps every exception that is raised while it reads the body.
        case HTTPException(__cause__=TalentGraphError() as cause):
            return _classify_exception(cause)
        case HTTPException(status_code=HTTPStatus.NOT_FOUND):
            return 404, NotFoundError(
                "route_not_found", "There is nothing at this address; check its spelling."
            )
        case HTTPException(status_code=status, detail=detail):
            return status, InputError("request_rejected", "{detail}", detail=detail)
        case RequestValidationError() | ValidationError():
            violation = exception.errors()[0]
            location = ".".join(part for part in violation["loc"] if isinstance(part, str))
            return 400, InputError(
                "invalid_request_field",
                "{field}: {detail}.",
                field=location.removeprefix("body.").removeprefix("query.") or "request",
                detail=violation["msg"].removeprefix("Value error, ").rstrip("."),
            )
    # The exception's message is not logged, because it can quote a CV.
    frames = "".join(traceback.format_tb(exception.__traceback__))
    logging.getLogger("talentgraph.web").error("Unexpected %s:\n%s", type(exception).__name__, frames)
    return 500, TalentGraphError(
        "internal_error", "The server had an internal error; its log has the details."
    )
