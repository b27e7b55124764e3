"""Evidence for a bias audit."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from talentgraph.queries.bias.rankings import ShownRanking
from talentgraph.queries.bias.report import BiasReport
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind
from talentgraph.web.dependencies import EditorDep, GraphDep, LimitParam, OffsetParam
from talentgraph.web.schemas import ShortText

router = APIRouter(tags=["Bias audit"])

AdField = Annotated[ShortText, Form(description="The id or title of one ad; by default, all ads.")]


@router.get("/bias/rankings")
def list_rankings(
    graph: GraphDep, ad: str | None = None, offset: OffsetParam = 0, limit: LimitParam = 20
) -> ResultPage[ShownRanking]:
    """List the rankings that were shown, latest first."""
    return graph.bias.list_rankings(ad, offset=offset, limit=limit)


@router.post("/bias/report")
def build_bias_report(graph: GraphDep, _: EditorDep, groups: UploadFile, ad: AdField = "") -> BiasReport:
    """Return selection rates and impact ratios by stage. The CSV file `groups` stays in memory."""
    ad_id = graph.browsing.find_document_id(DocumentKind.AD, ad) if ad.strip() else None
    return graph.bias.build_report(groups.file.read(), ad_id)
