"""Corrections and duplicates. Every change is audited."""

from typing import Literal

from fastapi import APIRouter

from talentgraph.api import TalentGraph
from talentgraph.api.access import Token
from talentgraph.graph.corrections import Correction
from talentgraph.graph.document_keys import parse_document_id
from talentgraph.pipeline.deduplication.review import DuplicatePair
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind, Label
from talentgraph.web.dependencies import EditorDep, GraphDep, LimitParam, OffsetParam
from talentgraph.web.schemas import RequestBody, ShortText

router = APIRouter(tags=["Corrections"])


class DocumentRequest(RequestBody):
    document: ShortText
    kind: DocumentKind | None = None


class AddTagRequest(DocumentRequest):
    wording: ShortText
    label: Label | None = None
    preferred: bool = False


class RemoveTagRequest(DocumentRequest):
    entity: ShortText


class SetFieldRequest(DocumentRequest):
    name: ShortText
    value: str = ""


class DocumentPairRequest(DocumentRequest):
    other: ShortText


class NameCandidateRequest(RequestBody):
    candidate: ShortText
    name: ShortText = ""


class AddEntryRequest(RequestBody):
    candidate: ShortText
    kind: Literal["position", "education", "credential"]
    values: dict[ShortText, ShortText | int | None]


class RemoveEntryRequest(RequestBody):
    candidate: ShortText
    entry: ShortText


class ChangeEntryRequest(RemoveEntryRequest):
    values: dict[ShortText, ShortText | int | None]


class MergeEntitiesRequest(RequestBody):
    entity: ShortText
    into: ShortText


class SplitEntityRequest(RequestBody):
    entity: ShortText
    wording: ShortText
    into: ShortText | None = None


class RenameEntityRequest(RequestBody):
    entity: ShortText
    name: ShortText


@router.get("/corrections")
def list_corrections(
    graph: GraphDep, offset: OffsetParam = 0, limit: LimitParam = 20
) -> ResultPage[Correction]:
    """List the corrections, latest first."""
    return ResultPage.from_sequence(graph.corrections.all()[::-1], offset, limit)


@router.post("/corrections/add")
def add_tag(graph: GraphDep, user: EditorDep, body: AddTagRequest) -> Correction:
    return _audit_correction(graph, user, graph.corrections.add(**dict(body)))


@router.post("/corrections/remove")
def remove_tag(graph: GraphDep, user: EditorDep, body: RemoveTagRequest) -> Correction:
    return _audit_correction(graph, user, graph.corrections.remove(**dict(body)))


@router.post("/corrections/field")
def set_field(graph: GraphDep, user: EditorDep, body: SetFieldRequest) -> Correction:
    """Set a field. Without a `value`, remove it."""
    return _audit_correction(graph, user, graph.corrections.set_field(**dict(body)))


@router.post("/corrections/name")
def name_candidate(graph: GraphDep, user: EditorDep, body: NameCandidateRequest) -> Correction:
    return _audit_correction(graph, user, graph.corrections.set_name(**dict(body)))


@router.post("/corrections/add-entry")
def add_entry(graph: GraphDep, user: EditorDep, body: AddEntryRequest) -> Correction:
    return _audit_correction(graph, user, graph.corrections.add_entry(**dict(body)))


@router.post("/corrections/change-entry")
def change_entry(graph: GraphDep, user: EditorDep, body: ChangeEntryRequest) -> Correction:
    return _audit_correction(graph, user, graph.corrections.change_entry(**dict(body)))


@router.post("/corrections/remove-entry")
def remove_entry(graph: GraphDep, user: EditorDep, body: RemoveEntryRequest) -> Correction:
    return _audit_correction(graph, user, graph.corrections.remove_entry(**dict(body)))


@router.post("/corrections/merge")
def merge_entities(graph: GraphDep, user: EditorDep, body: MergeEntitiesRequest) -> Correction:
    return _audit_correction(graph, user, graph.corrections.merge(**dict(body)))


@router.post("/corrections/split")
def split_entity(graph: GraphDep, user: EditorDep, body: SplitEntityRequest) -> Correction:
    return _audit_correction(graph, user, graph.corrections.split(**dict(body)))


@router.post("/corrections/rename")
def rename_entity(graph: GraphDep, user: EditorDep, body: RenameEntityRequest) -> Correction:
    return _audit_correction(graph, user, graph.corrections.rename(**dict(body)))


@router.delete("/corrections/{code}")
def undo_correction(graph: GraphDep, user: EditorDep, code: str) -> Correction:
    return _audit_correction(graph, user, graph.corrections.undo(code), "undo")


@router.get("/duplicates")
def list_duplicates(
    graph: GraphDep, joined: bool = False, offset: OffsetParam = 0, limit: LimitParam = 20
) -> ResultPage[DuplicatePair]:
    """List the possible duplicates, most likely first. With `joined`, list the merged pairs."""
    return ResultPage.from_sequence(graph.browsing.list_cached_duplicates(joined=joined), offset, limit)


@router.post("/duplicates/merge", status_code=204)
def merge_duplicates(graph: GraphDep, user: EditorDep, body: DocumentPairRequest) -> None:
    graph.corrections.merge_duplicates(**dict(body))
    graph.access.record_action(user.name, "merge duplicates", [body.document, body.other])


@router.post("/duplicates/dismiss", status_code=204)
def dismiss_duplicates(graph: GraphDep, user: EditorDep, body: DocumentPairRequest) -> None:
    graph.corrections.dismiss_duplicates(**dict(body))
    graph.access.record_action(user.name, "dismiss duplicates", [body.document, body.other])


@router.post("/duplicates/part", status_code=204, operation_id="part_duplicate")
def unmerge_duplicate(graph: GraphDep, user: EditorDep, body: DocumentRequest) -> None:
    graph.corrections.part_duplicate(**dict(body))
    graph.access.record_action(user.name, "part duplicate", [body.document])


def _audit_correction(
    graph: TalentGraph, user: Token, correction: Correction, verb: str = "correct"
) -> Correction:
    document_ids = [parse_document_id(key) for key in (correction.document, correction.other) if key]
    entity_keys = dict.fromkeys(key for key in (correction.entity, correction.target) if key)
    graph.access.record_action(user.name, f"{verb}: {correction.action}", [*document_ids, *entity_keys])
    return correction
