"""Alerts on new strong matches."""

from fastapi import APIRouter

from talentgraph.pipeline.alerts.repository import Alert
from talentgraph.queries.pagination import ResultPage
from talentgraph.web.dependencies import AnonymousParam, EditorDep, GraphDep, LimitParam, OffsetParam
from talentgraph.web.schemas import RequestBody, ShortTextList

router = APIRouter(tags=["Alerts"])


class DismissAlertsRequest(RequestBody):
    ids: ShortTextList


@router.get("/alerts")
def list_alerts(
    graph: GraphDep,
    ad: str | None = None,
    offset: OffsetParam = 0,
    limit: LimitParam = 20,
    anonymous: AnonymousParam = False,
) -> ResultPage[Alert]:
    """List the new strong matches that nobody has dismissed or decided on, latest first."""
    page = ResultPage.from_sequence(graph.alerts.list_pending(ad), offset, limit)
    return graph.anonymizer.mask_alerts(page) if anonymous else page


@router.post("/alerts/dismiss", status_code=204)
def dismiss_alerts(graph: GraphDep, _: EditorDep, body: DismissAlertsRequest) -> None:
    graph.alerts.dismiss(body.ids)
