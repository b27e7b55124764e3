"""Listing, reading and matching ads and candidates."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query

from talentgraph.api.browsing import DocumentListing
from talentgraph.api.matching import MAX_MATCH_COUNT, Stored
from talentgraph.queries.browsing.documents import TaggedDocument
from talentgraph.queries.matching.results import Match
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind
from talentgraph.web import limits
from talentgraph.web.dependencies import FacetsParam, GraphDep, LimitParam, OffsetParam, SearchParam, UserDep

router = APIRouter(tags=["Ads and candidates"])

RankOffsetParam = Annotated[int, Query(ge=0, lt=MAX_MATCH_COUNT - limits.MAX_PAGE_SIZE)]


@dataclass(frozen=True)
class CandidateRanking(ResultPage[Match]):
    # Pydantic does not apply a generic dataclass's type argument to inherited fields.
    items: list[Match]
    not_scored: int
    """The number of candidates whose CVs cannot be read."""


@router.get("/ads")
def list_ads(
    graph: GraphDep,
    q: SearchParam = "",
    facet: FacetsParam = (),
    offset: OffsetParam = 0,
    limit: LimitParam = 20,
) -> DocumentListing:
    """List ads by relevance to `q`. Without `q`, open ads come first, then the newest."""
    return graph.browse(DocumentKind.AD, q, facet, offset=offset, limit=limit)


@router.get("/candidates")
def list_candidates(
    graph: GraphDep,
    q: SearchParam = "",
    facet: FacetsParam = (),
    offset: OffsetParam = 0,
    limit: LimitParam = 20,
) -> DocumentListing:
    """List candidates by relevance to `q`. Without `q`, the newest come first."""
    return graph.browse(DocumentKind.CV, q, facet, offset=offset, limit=limit)


@router.get("/ads/{id:path}/matches")
def match_ad(
    graph: GraphDep, user: UserDep, id: str, offset: RankOffsetParam = 0, limit: LimitParam = 10
) -> CandidateRanking:
    """Rank the candidates for an ad, without the dismissed ones."""
    matches = graph.match(Stored(id), offset + limit + 1)
    graph.bias.record_ranking(Stored(id), matches[: offset + limit], by=user.name)
    page = ResultPage.from_sequence(matches, offset, limit)
    return CandidateRanking(page.items, None, page.next_offset, graph.list_unscored(limit=0).total or 0)


@router.get("/candidates/{id:path}/jobs")
def match_candidate(
    graph: GraphDep, id: str, offset: RankOffsetParam = 0, limit: LimitParam = 10
) -> ResultPage[Match]:
    """Rank the open ads for a candidate."""
    page = ResultPage.from_sequence(graph.jobs(Stored(id), offset + limit + 1), offset, limit)
    return ResultPage(page.items, None, page.next_offset)


@router.get("/candidates/{id:path}/career")
def list_career_entries(graph: GraphDep, id: str) -> list[dict[str, str | int | None]]:
    """List the positions, education and credentials, each with the `id` that corrections take."""
    return graph.corrections.list_entries(id)


@router.get("/ads/{id:path}")
def get_ad(graph: GraphDep, id: str) -> TaggedDocument:
    """Return the text, with the offsets of its entities."""
    return graph.browsing.get_document(DocumentKind.AD, id)


@router.get("/candidates/{id:path}")
def get_candidate(graph: GraphDep, id: str) -> TaggedDocument:
    """Return the text, with the offsets of its entities."""
    return graph.browsing.get_document(DocumentKind.CV, id)
