"""The dependencies and query parameters that the pages and the REST API share."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request

from talentgraph.api import TalentGraph
from talentgraph.api.access import Token
from talentgraph.queries.search.syntax import MAX_QUERY_CHARACTERS
from talentgraph.web import limits
from talentgraph.web.drafts import DraftStore
from talentgraph.web.errors import ForbiddenError
from talentgraph.web.import_jobs import ImportRunner


def _depend_on_state(name: str) -> Any:
    async def get_state_value(request: Request) -> Any:
        return getattr(request.state, name)

    return Depends(get_state_value)


async def _require_editor(request: Request) -> Any:
    if request.state.user.read_only:
        raise ForbiddenError(
            "token_read_only", "This token is read-only; ask for a full one to change anything."
        )
    return request.state.user


GraphDep = Annotated[TalentGraph, _depend_on_state("graph")]
ImportRunnerDep = Annotated[ImportRunner, _depend_on_state("import_runner")]
PastedAdsDep = Annotated[DraftStore, _depend_on_state("pasted_ads")]
CypherDraftsDep = Annotated[DraftStore, _depend_on_state("cypher_drafts")]
UserDep = Annotated[Token, _depend_on_state("user")]
EditorDep = Annotated[Token, Depends(_require_editor)]

OffsetParam = Annotated[int, Query(ge=0, le=10**9)]
LimitParam = Annotated[int, Query(ge=1, le=limits.MAX_PAGE_SIZE)]
SearchParam = Annotated[
    str, Query(max_length=MAX_QUERY_CHARACTERS, description="A boolean search: python AND NOT java")
]
FacetsParam = Annotated[
    tuple[str, ...], Query(max_length=20, description="The `key` of a facet; all must match.")
]
AnonymousParam = Annotated[
    bool, Query(description="Replace candidates' names and ids by pseudonyms, and mask their details.")
]
