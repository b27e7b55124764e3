"""Completion, neighbours, the map, the catalogue and Cypher."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from pydantic import Field

from talentgraph.errors import InputError
from talentgraph.queries import catalogue
from talentgraph.queries.browsing.completion import CareerNodeType, Suggestion
from talentgraph.queries.browsing.listing import NodeCounts
from talentgraph.queries.browsing.projection import ProjectedEntity
from talentgraph.queries.browsing.subgraph import Neighbourhood
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind, Label
from talentgraph.web import limits
from talentgraph.web.dependencies import GraphDep, LimitParam, OffsetParam, UserDep
from talentgraph.web.schemas import RequestBody

router = APIRouter(tags=["Exploring"])


class CypherRequest(RequestBody):
    text: str = Field(max_length=limits.MAX_CYPHER_CHARACTERS)
    parameters: dict[str, Any] = Field(default_factory=dict)


@router.get("/totals", operation_id="totals")
def get_totals(graph: GraphDep) -> NodeCounts:
    return graph.browsing.count_documents_and_entities()


@router.get("/completions", operation_id="complete")
def suggest_completions(
    graph: GraphDep,
    text: Annotated[str, Query(max_length=200)] = "",
    among: DocumentKind | Label | CareerNodeType | None = None,
    limit: LimitParam = 8,
) -> list[Suggestion]:
    """Suggest entities for `text`, or the documents, organizations or credentials that `among` selects."""
    return graph.browsing.suggest_completions(text, among, limit)


@router.get("/neighbourhood", operation_id="neighbourhood")
def get_neighbourhood(
    graph: GraphDep,
    node: str,
    sort: DocumentKind | Label | Literal["organization"] | None = None,
    offset: OffsetParam = 0,
    limit: LimitParam = 6,
) -> Neighbourhood:
    """Return the neighbours of `node` (`ad:ID`, `cv:ID`, `organization:KEY` or an entity's key), by type."""
    return graph.browsing.get_neighbourhood(node, sort, offset=offset, limit=limit)


@router.get("/map", operation_id="entity_map")
def get_entity_map(graph: GraphDep, label: Label | None = None) -> list[ProjectedEntity]:
    """Return the most frequent entities, with a 2D projection of their embeddings."""
    return graph.browsing.project_entities_to_2d(label)


@router.get("/queries")
def list_queries(
    graph: GraphDep, offset: OffsetParam = 0, limit: LimitParam = 100
) -> ResultPage[catalogue.CatalogueQuery]:
    return ResultPage.from_sequence(graph.list_queries(), offset, limit)


@router.get("/queries/{name}")
def run_query(graph: GraphDep, name: str, request: Request) -> ResultPage[dict[str, Any]]:
    """Run a catalogue query with the URL's parameters: `/api/queries/entities_like?entity=excel`."""
    rows = graph.browsing.run_cached_query(name, **request.query_params)
    return ResultPage.from_slice(0, rows, len(rows))


@router.post("/cypher")
def run_cypher(graph: GraphDep, user: UserDep, body: CypherRequest) -> ResultPage[dict[str, Any]]:
    """Run read-only Cypher. A result over a limit is refused, so page it with SKIP and LIMIT.

    The call is audited, without its text.
    """
    try:
        rows = graph.cypher(
            body.text,
            body.parameters,
            max_rows=limits.MAX_CYPHER_ROWS,
            max_mb=limits.MAX_CYPHER_MB,
            timeout=limits.CYPHER_TIMEOUT_SECONDS,
        )
    except InputError:
        # An error message can quote stored values.
        graph.access.record_action(user.name, "run cypher: refused")
        raise
    graph.access.record_cypher(user.name, rows)
    return ResultPage.from_slice(0, rows, len(rows))
