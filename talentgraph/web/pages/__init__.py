"""The HTML pages. They are read-only: their forms make changes through the REST API."""

from fastapi import APIRouter

from talentgraph.web.pages import bias, board, documents, exploration, imports, queries, shortlist, sign_in

router = APIRouter(include_in_schema=False)
for module in (sign_in, shortlist, board, bias, imports, exploration, queries, documents):
    router.include_router(module.router)
