"""The forms for catalogue queries and for Cypher."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from talentgraph.api import TalentGraph
from talentgraph.graph.store import Row
from talentgraph.queries.browsing.listing import DocumentSummary
from talentgraph.queries.catalogue import get_catalogue_query
from talentgraph.queries.catalogue.execution import DOCUMENT_KINDS
from talentgraph.records import DocumentKind
from talentgraph.web.dependencies import CypherDraftsDep, GraphDep, UserDep
from talentgraph.web.pages.context import PageContext
from talentgraph.web.rendering import build_url, render_page
from talentgraph.web.rest.exploration import CypherRequest, run_cypher

router = APIRouter(prefix="/queries")


@router.post("")
def submit_cypher(
    request: Request,
    graph: GraphDep,
    drafts: CypherDraftsDep,
    text: Annotated[str, Form()] = "",
    show: Annotated[str, Form()] = "",
) -> Response:
    """Redirect to a URL that runs `text` and does not contain it, since a query can name a person."""
    context = PageContext(queries=graph.list_queries(), text=text)
    with context.capture_error():
        draft = drafts.add_text(CypherRequest(text=text).text)
        return RedirectResponse(build_url("/queries", draft=draft, show=show), 303)
    return render_page(request, "queries", **context)


@router.get("")
def show_cypher_form(
    request: Request, graph: GraphDep, user: UserDep, drafts: CypherDraftsDep, draft: str = "", show: str = ""
) -> Response:
    context = PageContext(queries=graph.list_queries())
    if draft:
        with context.capture_error():
            context["text"] = text = drafts.get_text(draft)
            rows = run_cypher(graph, user, CypherRequest(text=text)).items
            _add_rows_to_context(context, graph, rows, show)
    return render_page(request, "queries", **context)


@router.get("/{name}")
def show_catalogue_query(request: Request, graph: GraphDep, name: str, show: str = "") -> Response:
    query = get_catalogue_query(name)
    arguments = {
        parameter.name: request.query_params.get(parameter.name) or parameter.default
        for parameter in query.parameters
    }
    context = PageContext(queries=graph.list_queries(), query=query, arguments=arguments)
    if all(arguments.values()):
        with context.capture_error():
            context["selected_documents"] = documents = {
                parameter.name: graph.browsing.get_document(
                    kind, graph.browsing.find_document_id(kind, str(arguments[parameter.name]))
                )
                for parameter in query.parameters
                if (kind := DOCUMENT_KINDS.get(parameter.type))
            }
            resolved = arguments | {parameter: document.id for parameter, document in documents.items()}
            rows = graph.browsing.run_cached_query(name, **resolved)
            required_arguments = [
                {item.name: resolved[item.name]} for item in query.parameters if item.default is None
            ]
            _add_rows_to_context(context, graph, rows, show, *required_arguments)
            context["row_documents"] = _find_row_documents(graph, rows)
    return render_page(request, "queries", **context)


def _find_row_documents(
    graph: TalentGraph, rows: list[Row]
) -> list[tuple[DocumentKind, DocumentSummary] | None]:
    """Return the document in the `id` of each row. If both kinds have that id, a `name` means a candidate."""
    ids = [row["id"] for row in rows if "id" in row]
    kinds = sorted(DocumentKind, reverse=bool(rows) and "name" in rows[0])
    summaries = {kind: graph.browsing.get_summaries(kind, ids) for kind in kinds}
    return [
        next(((kind, by_id[row["id"]]) for kind, by_id in summaries.items() if row.get("id") in by_id), None)
        for row in rows
    ]


def _add_rows_to_context(
    context: PageContext, graph: TalentGraph, rows: list[Row], show: str, *required_arguments: object
) -> None:
    context["rows"] = rows
    if show == "graph":
        context["subgraph"] = asdict(graph.browsing.build_subgraph([*required_arguments, *rows]))
