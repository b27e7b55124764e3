"""Applications and their stages."""

from fastapi import APIRouter
from pydantic import Field

from talentgraph.api.applications import Board
from talentgraph.web import limits
from talentgraph.web.dependencies import EditorDep, GraphDep
from talentgraph.web.schemas import AdReference, ShortText, ShortTextList

router = APIRouter(tags=["Applications"])


class ApplicationRequest(AdReference):
    candidates: ShortTextList = Field([])


class MoveRequest(ApplicationRequest):
    stage: ShortText
    note: str = Field("", max_length=limits.MAX_NOTE_CHARACTERS, description="For a rejection, the reason.")


@router.post("/applications")
def add_applications(graph: GraphDep, user: EditorDep, body: ApplicationRequest) -> dict[str, str]:
    """Record that stored candidates applied to an ad."""
    return {"ad": graph.applications.add(body.reference, body.candidates, by=user.name)}


@router.post("/applications/move")
def move_applications(graph: GraphDep, user: EditorDep, body: MoveRequest) -> dict[str, str]:
    """Move candidates to a stage: all of them, or after an error none."""
    return {
        "ad": graph.applications.move(body.reference, body.candidates, body.stage, body.note, by=user.name)
    }


@router.get("/ads/{id:path}/board")
def get_board(graph: GraphDep, id: str) -> Board:
    """Return an ad's candidates by stage."""
    return graph.applications.get_board(id)
