"""The page of the bias audit."""

from fastapi import APIRouter, Request, Response, UploadFile

from talentgraph.web.dependencies import EditorDep, GraphDep, OffsetParam
from talentgraph.web.pages.context import PageContext
from talentgraph.web.rendering import render_page
from talentgraph.web.rest.bias import AdField, build_bias_report

router = APIRouter()

PAGE_SIZE = 10


@router.get("/bias")
def show_bias_audit(request: Request, graph: GraphDep, offset: OffsetParam = 0) -> Response:
    rankings = graph.bias.list_rankings(offset=offset, limit=PAGE_SIZE)
    return render_page(request, "bias", rankings=rankings, offset=offset, page_size=PAGE_SIZE)


@router.post("/bias")
def show_bias_report(
    request: Request, graph: GraphDep, user: EditorDep, groups: UploadFile, ad: AdField = ""
) -> Response:
    """Render the fragment that replaces the page's report."""
    context = PageContext()
    with context.capture_error("report_error"):
        context["report"] = build_bias_report(graph, user, groups, ad)
    return render_page(request, "bias_report", **context)
