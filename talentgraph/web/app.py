"""Builds the ASGI application from the pages, the REST API and the security middleware."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, closing
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from talentgraph.api import TalentGraph
from talentgraph.web import error_handlers, pages, rest
from talentgraph.web.drafts import DraftStore
from talentgraph.web.import_jobs import ImportRunner
from talentgraph.web.middleware import SecurityMiddleware


def create_app(graph: TalentGraph, owner_secret: str, allowed_hosts: Collection[str] = ()) -> FastAPI:
    """Return the application. The Host header must name a loopback host or one of `allowed_hosts`."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, object]]:
        with closing(ImportRunner(graph)) as import_runner:
            yield {
                "graph": graph,
                "import_runner": import_runner,
                "pasted_ads": DraftStore(),
                "cypher_drafts": DraftStore(),
            }

    app = FastAPI(
        title="talentgraph",
        summary="Job ads and CVs in, explained shortlists out.",
        version="1",
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        # Swagger UI and ReDoc would load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.include_router(rest.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for error_class in error_handlers.HANDLED_ERRORS:
        app.add_exception_handler(error_class, error_handlers.handle_error)
    app.add_middleware(
        SecurityMiddleware, access=graph.access, owner_secret=owner_secret, allowed_hosts=allowed_hosts
    )
    return app
