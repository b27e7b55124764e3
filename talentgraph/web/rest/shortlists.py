"""Shortlists, and the decisions and notes on their candidates."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from talentgraph.api.matching import Stored
from talentgraph.api.shortlist_export import ShortlistFormat
from talentgraph.api.shortlists import Shortlist
from talentgraph.pipeline.decisions import Decision, DecisionEvent, Verdict
from talentgraph.queries.matching.results import Match, Requirement
from talentgraph.queries.matching.unscorable import UnscoredCandidate
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind
from talentgraph.web import limits
from talentgraph.web.dependencies import AnonymousParam, EditorDep, GraphDep, LimitParam, OffsetParam, UserDep
from talentgraph.web.downloads import build_download_response
from talentgraph.web.schemas import AdReference, ShortlistRequest, ShortText

router = APIRouter(tags=["Shortlists"])

_MEDIA_TYPES = {
    ShortlistFormat.HTML: "text/html",
    ShortlistFormat.CSV: "text/csv",
    ShortlistFormat.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class ExplanationRequest(ShortlistRequest):
    candidate: ShortText


@dataclass(frozen=True, slots=True)
class MatchExplanation:
    match: Match
    reasons: list[str]


class DecisionRequest(AdReference):
    candidate: ShortText
    verdict: Verdict | None = Field(None, description="Null withdraws the verdict. Notes are kept.")
    note: str = Field("", max_length=limits.MAX_NOTE_CHARACTERS)


class NoteRequest(AdReference):
    candidate: ShortText
    note: str = Field(max_length=limits.MAX_NOTE_CHARACTERS)


@router.post("/shortlist", operation_id="shortlist")
def build_shortlist(
    graph: GraphDep, user: UserDep, body: ShortlistRequest, anonymous: AnonymousParam = False
) -> Shortlist:
    """Rank the candidates for an ad, without the dismissed ones. A pasted ad is not stored."""
    shortlist = graph.shortlist(body.reference, body.limit, shown_to=user.name, **body.preferences)
    return graph.anonymizer.mask_shortlist(shortlist) if anonymous else shortlist


@router.post("/shortlist/requirements", operation_id="requirements")
def list_requirements(graph: GraphDep, body: ShortlistRequest) -> list[Requirement]:
    """List the ad's requirements by descending weight."""
    return graph.requirements(body.reference, **body.preferences)


@router.post("/shortlist/why", operation_id="why")
def explain_match(graph: GraphDep, body: ExplanationRequest) -> MatchExplanation:
    """Return any candidate's score, and why they are or are not listed."""
    match = graph.why(body.reference, Stored(body.candidate), **body.preferences)
    listed = graph.shortlist(body.reference, body.limit, **body.preferences)
    return MatchExplanation(match, listed.explain_rank_or_absence(match))


@router.post(
    "/shortlist/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def export_shortlist(
    graph: GraphDep,
    user: UserDep,
    body: ShortlistRequest,
    format: ShortlistFormat = ShortlistFormat.XLSX,
    client: Annotated[bool, Query(description="Leave out decisions, notes and stages.")] = False,
    anonymous: AnonymousParam = False,
    selected: Annotated[bool, Query(description="Include only the saved candidates.")] = False,
) -> Response:
    """Return the shortlist as a spreadsheet, or as a page for a client. The call is audited."""
    options = {"client": client, "anonymous": anonymous, "selected": selected}
    content, ids = graph.export_shortlist(
        body.reference, format, body.limit, by=user.name, **options, **body.preferences
    )
    graph.access.record_action(user.name, "export shortlist", ids)
    file_name = graph.name_shortlist_file(body.reference, format)
    return build_download_response(content, _MEDIA_TYPES[format], file_name)


@router.post("/decisions", operation_id="decide")
def record_decision(graph: GraphDep, user: EditorDep, body: DecisionRequest) -> dict[str, str]:
    """Save or dismiss a candidate. A pasted ad is stored for this, and the response has its id."""
    return {"ad": graph.decide(body.reference, body.candidate, body.verdict, body.note, by=user.name)}


@router.post("/notes")
def add_note(graph: GraphDep, user: EditorDep, body: NoteRequest) -> dict[str, str]:
    """Add a note on a candidate for an ad, and leave the verdict as it is."""
    return {"ad": graph.add_note(body.reference, body.candidate, body.note, by=user.name)}


@router.get("/not-scored")
def list_unscored(
    graph: GraphDep, offset: OffsetParam = 0, limit: LimitParam = 20
) -> ResultPage[UnscoredCandidate]:
    """The candidates that no shortlist ranks, because their CVs cannot be read."""
    return graph.list_unscored(offset=offset, limit=limit)


@router.get("/ads/{id:path}/history")
def list_ad_history(
    graph: GraphDep, id: str, offset: OffsetParam = 0, limit: LimitParam = 20
) -> ResultPage[DecisionEvent]:
    """List every application, move, decision and note for an ad, oldest first."""
    return ResultPage.from_sequence(graph.list_history(DocumentKind.AD, id), offset, limit)


@router.get("/candidates/{id:path}/history")
def list_candidate_history(
    graph: GraphDep, id: str, offset: OffsetParam = 0, limit: LimitParam = 20
) -> ResultPage[DecisionEvent]:
    """List every application, move, decision and note on a candidate, oldest first."""
    return ResultPage.from_sequence(graph.list_history(DocumentKind.CV, id), offset, limit)


@router.get("/ads/{id:path}/decisions")
def list_decisions(
    graph: GraphDep, id: str, offset: OffsetParam = 0, limit: LimitParam = 20
) -> ResultPage[Decision]:
    return ResultPage.from_sequence(graph.list_decisions(DocumentKind.AD, id), offset, limit)
