"""Writing, editing, closing and removing ads, and their saved preferences. Changes of an ad are audited."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from talentgraph.api import TalentGraph
from talentgraph.api.access import Token
from talentgraph.api.ads import AdContent
from talentgraph.queries.open_ads import OpenAd
from talentgraph.queries.pagination import ResultPage
from talentgraph.web import limits
from talentgraph.web.dependencies import EditorDep, GraphDep, LimitParam, OffsetParam
from talentgraph.web.schemas import RequestBody, ShortlistRequest, ShortText

router = APIRouter(tags=["Ads and candidates"])

AdText = Annotated[str, Field(max_length=limits.MAX_PASTED_CHARACTERS)]


class AdFields(RequestBody):
    company: ShortText | None = None
    location: ShortText | None = None
    pay: ShortText | None = None
    expires: ShortText | None = Field(None, description="The last day, as YYYY-MM-DD.")

    @property
    def fields(self) -> dict[str, str]:
        return self.model_dump(include=set(AdFields.model_fields), exclude_none=True)


class AddAdRequest(AdFields):
    text: AdText
    title: ShortText = ""


class EditAdRequest(AdFields):
    """An absent value stays as it is, and an empty one is removed."""

    text: AdText | None = None
    title: ShortText | None = None
    version: ShortText | None = Field(None, description="The edit fails if the ad has another `version`.")


@router.get("/open-ads")
def list_open_ads(graph: GraphDep, offset: OffsetParam = 0, limit: LimitParam = 20) -> ResultPage[OpenAd]:
    """List the open ads with their counts by stage, those last worked on first."""
    return graph.ads.list_open(offset=offset, limit=limit)


@router.post("/ads", status_code=201)
def add_ad(graph: GraphDep, user: EditorDep, body: AddAdRequest) -> dict[str, str]:
    return _audit_ad_change(
        graph, user, "add", graph.ads.add(body.text, title=body.title, fields=body.fields)
    )


@router.get("/ads/{id:path}/content")
def get_ad_content(graph: GraphDep, id: str) -> AdContent:
    """Return what an edit can change, and the current `version`."""
    return graph.ads.get_content(id)


@router.patch("/ads/{id:path}")
def edit_ad(graph: GraphDep, user: EditorDep, id: str, body: EditAdRequest) -> dict[str, str]:
    id = graph.ads.edit(id, text=body.text, title=body.title, fields=body.fields, version=body.version)
    return _audit_ad_change(graph, user, "edit", id)


@router.post("/ads/{id:path}/close")
def close_ad(graph: GraphDep, user: EditorDep, id: str) -> dict[str, str]:
    return _audit_ad_change(graph, user, "close", graph.ads.close(id))


@router.post("/ads/{id:path}/reopen")
def reopen_ad(graph: GraphDep, user: EditorDep, id: str) -> dict[str, str]:
    return _audit_ad_change(graph, user, "reopen", graph.ads.reopen(id))


@router.delete("/ads/{id:path}")
def remove_ad(graph: GraphDep, user: EditorDep, id: str) -> dict[str, str]:
    """Delete an ad with its history. Its candidates stay."""
    return _audit_ad_change(graph, user, "remove", graph.ads.remove(id))


@router.get("/ads/{id:path}/preferences")
def get_preferences(graph: GraphDep, id: str) -> dict[str, Any]:
    """Return the marks, filters and weights that are saved with an ad."""
    return graph.ads.get_preferences(id)


@router.put("/shortlist/preferences")
def save_preferences(graph: GraphDep, _: EditorDep, body: ShortlistRequest) -> dict[str, str]:
    """Replace the marks, filters and weights that are saved with an ad. A pasted ad is stored for this."""
    values = {name: value for name, value in body.preferences.items() if name != "saved"}
    return {"ad": graph.ads.save_preferences(body.reference, **values)}


def _audit_ad_change(graph: TalentGraph, user: Token, verb: str, id: str) -> dict[str, str]:
    graph.access.record_action(user.name, f"{verb} ad", [id])
    return {"id": id}
