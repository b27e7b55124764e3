"""An ad's board: its candidates by stage, and its new matches."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response

from talentgraph.api.anonymization import index_summaries_by_pseudonym, mask_decisions
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind
from talentgraph.web import limits
from talentgraph.web.dependencies import AnonymousParam, GraphDep, OffsetParam
from talentgraph.web.rendering import render_page
from talentgraph.web.rest.alerts import list_alerts

router = APIRouter()

COLUMN_SIZE = 20
ALERTS_PAGE_SIZE = 50


@router.get("/board")
def show_board(
    request: Request,
    graph: GraphDep,
    ad: str,
    stage: str = "",
    offset: OffsetParam = 0,
    anonymous: AnonymousParam = False,
) -> Response:
    """Render the first candidates of every stage, or one page of `stage`."""
    board = graph.applications.get_board(ad)
    if stage in board.stages:
        columns = {stage: ResultPage.from_sequence(board.stages[stage], offset, limits.MAX_PAGE_SIZE)}
    else:
        columns = {
            name: ResultPage.from_sequence(items, 0, COLUMN_SIZE) for name, items in board.stages.items()
        }
    ids = [item.candidate for column in columns.values() for item in column.items]
    if anonymous:
        masks = graph.anonymizer.build_masks(ids)
        candidates = index_summaries_by_pseudonym(masks)
        columns = {
            name: replace(page, items=mask_decisions(page.items, masks)) for name, page in columns.items()
        }
    else:
        candidates = graph.browsing.get_summaries(DocumentKind.CV, ids)
    return render_page(
        request,
        "board",
        anonymous=anonymous,
        ad=graph.browsing.get_summaries(DocumentKind.AD, [board.ad])[board.ad],
        columns=columns,
        candidates=candidates,
        offset=offset,
    )


@router.get("/alerts")
def show_alerts(
    request: Request,
    graph: GraphDep,
    ad: str = "",
    offset: OffsetParam = 0,
    anonymous: AnonymousParam = False,
) -> Response:
    page = list_alerts(graph, ad, offset, ALERTS_PAGE_SIZE, anonymous)
    return render_page(
        request, "alerts", anonymous=anonymous, alerts=page, offset=offset, page_size=ALERTS_PAGE_SIZE
    )
