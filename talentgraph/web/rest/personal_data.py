"""Export and erasure of personal data, and the audit log."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic_core import to_json

from talentgraph.api.access import AuditRecord
from talentgraph.api.erasure import ErasureReceipt
from talentgraph.graph.lookup import resolve_document_id
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind
from talentgraph.web.dependencies import (
    CypherDraftsDep,
    EditorDep,
    GraphDep,
    LimitParam,
    OffsetParam,
    UserDep,
)
from talentgraph.web.downloads import build_download_response

router = APIRouter(tags=["Personal data"])


@router.post(
    "/candidates/{id:path}/export",
    response_model=dict[str, Any],
    responses={200: {"content": {"text/html": {}}}},
)
def export_candidate(
    graph: GraphDep, user: UserDep, id: str, format: Literal["json", "html"] = "json"
) -> Response:
    """Return all stored data about a person, as JSON or as a readable page. The call is audited."""
    id = resolve_document_id(graph.context.store, DocumentKind.CV, id)
    content = graph.export_page(id) if format == "html" else to_json(graph.export(id), indent=2, fallback=str)
    graph.access.record_action(user.name, "export candidate", [id])
    media_type = "text/html" if format == "html" else "application/json"
    return build_download_response(content, media_type, f"candidate.{format}")


@router.delete("/candidates/{id:path}")
def forget_candidate(graph: GraphDep, user: EditorDep, drafts: CypherDraftsDep, id: str) -> ErasureReceipt:
    """Erase a person permanently. Other requests wait while the local database's store is rebuilt."""
    person = graph.find_erasure_subject(id)
    # Recorded first, so that an erasure whose rebuild fails is audited too.
    graph.access.record_action(user.name, "forget candidate", [person.id])
    drafts.delete_all()  # A query's text can name the person.
    return graph.forget(person)[0]


@router.get("/audit", operation_id="audit")
def list_audit_records(
    graph: GraphDep, _: EditorDep, subject: str | None = None, offset: OffsetParam = 0, limit: LimitParam = 20
) -> ResultPage[AuditRecord]:
    """List who exported, corrected or erased what, latest first."""
    return graph.access.list_audit_records(subject, offset=offset, limit=limit)
