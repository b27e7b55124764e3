"""The import page."""

from fastapi import APIRouter, Request, Response

from talentgraph.records import DocumentKind
from talentgraph.web import limits
from talentgraph.web.dependencies import GraphDep, ImportRunnerDep, OffsetParam
from talentgraph.web.pages.context import PageContext
from talentgraph.web.rendering import render_page
from talentgraph.web.rest.imports import get_queue_status, list_sources

router = APIRouter()

REPORT_PAGE_SIZE = 50


@router.get("/import")
def show_imports(
    request: Request,
    graph: GraphDep,
    runner: ImportRunnerDep,
    job: str = "",
    offset: OffsetParam = 0,
    applied_to: str = "",
) -> Response:
    jobs, sources = runner.list_jobs(), list_sources(graph, limit=limits.MAX_PAGE_SIZE).items
    context = PageContext(jobs=jobs, sources=sources, offset=offset, page_size=REPORT_PAGE_SIZE)
    context["applied_ad"] = graph.browsing.get_summaries(DocumentKind.AD, [applied_to]).get(applied_to)
    if selected_job := next((entry for entry in jobs if entry.id == job or not job), None):
        context |= {
            "job": selected_job,
            "report": runner.get_report(selected_job.id, offset, REPORT_PAGE_SIZE),
        }
    with context.capture_error("queue_error"):
        context["queue"] = get_queue_status(graph, limit=REPORT_PAGE_SIZE)
    return render_page(request, "import", **context)
