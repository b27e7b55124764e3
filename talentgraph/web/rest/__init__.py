"""The REST API. The pages make every change through it too."""

from fastapi import APIRouter, Security
from fastapi.security import HTTPBearer

from talentgraph.web.error_handlers import ErrorResponse
from talentgraph.web.rest import (
    ads,
    alerts,
    applications,
    bias,
    corrections,
    documents,
    exploration,
    imports,
    originals,
    personal_data,
    shortlists,
)

router = APIRouter(
    prefix="/api",
    # This only describes the token in OpenAPI; `SecurityMiddleware` checks it.
    dependencies=[Security(HTTPBearer(auto_error=False))],
    responses={"default": {"model": ErrorResponse, "description": "An error."}},
)
# An id may contain slashes, so the routes that end in an id come last.
for module in (
    shortlists,
    applications,
    ads,
    alerts,
    bias,
    personal_data,
    corrections,
    imports,
    exploration,
    originals,
    documents,
):
    router.include_router(module.router)
