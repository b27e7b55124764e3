"""The files that ads and CVs were read from. Reading a CV's file is audited."""

from fastapi import APIRouter, Response

from talentgraph.api import TalentGraph
from talentgraph.api.access import Token
from talentgraph.api.originals import OriginalSummary
from talentgraph.graph.lookup import resolve_document_id
from talentgraph.records import DocumentKind
from talentgraph.web.dependencies import GraphDep, UserDep
from talentgraph.web.downloads import build_download_response

router = APIRouter(prefix="/originals", tags=["Ads and candidates"])

_BINARY_MEDIA_TYPE = "application/octet-stream"


@router.get("")
def list_originals(graph: GraphDep, kind: DocumentKind, id: str) -> list[OriginalSummary]:
    return graph.originals.list_files(kind, id)


@router.get("/file", response_class=Response, responses={200: {"content": {_BINARY_MEDIA_TYPE: {}}}})
def download_original(
    graph: GraphDep, user: UserDep, kind: DocumentKind, id: str, version: str | None = None
) -> Response:
    """Return the file as an attachment of no type, which a browser never renders."""
    file = graph.originals.read_file(kind, id, version)
    _audit_read(graph, user, kind, id)
    return build_download_response(file.content, _BINARY_MEDIA_TYPE, file.name)


@router.get("/preview", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def preview_original(
    graph: GraphDep, user: UserDep, kind: DocumentKind, id: str, version: str | None = None
) -> Response:
    """Return the first pages of a PDF or an image as one JPEG."""
    preview = graph.originals.render_preview(kind, id, version)
    _audit_read(graph, user, kind, id)
    return Response(preview, media_type="image/jpeg")


def _audit_read(graph: TalentGraph, user: Token, kind: DocumentKind, id: str) -> None:
    if kind is DocumentKind.CV:
        graph.access.record_action(
            user.name, "read original", [resolve_document_id(graph.context.store, kind, id)]
        )
