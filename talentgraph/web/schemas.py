"""The request bodies that the pages and the REST API share."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from talentgraph.api.matching import Pasted, Stored
from talentgraph.web import limits

ShortText = Annotated[str, Field(max_length=limits.MAX_NAME_CHARACTERS)]
ShortTextList = Annotated[list[ShortText], Field(max_length=limits.MAX_LIST_ITEMS)]


class RequestBody(BaseModel):
    # A misspelt filter would otherwise be ignored, which silently gives a wrong result.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class AdReference(RequestBody):
    ad: ShortText | None = Field(None, description="The id of a stored ad.")
    text: str | None = Field(
        None, max_length=limits.MAX_PASTED_CHARACTERS, description="The text of an ad, in place of `ad`."
    )

    @model_validator(mode="after")
    def _require_ad_or_text(self) -> Self:
        if bool(self.ad) == bool(self.text):
            raise ValueError("give either `ad`, a stored ad's id, or `text`")
        return self

    @property
    def reference(self) -> Stored | Pasted:
        return Stored(self.ad) if self.ad else Pasted(self.text or "")


class ShortlistRequest(AdReference):
    """An ad with marks, weights and filters.

    A mark is a requirement's `id`, an entity's name or key, or a requirement in your own words.
    `A|B` is met by either entity.
    """

    limit: int = Field(10, ge=1, le=limits.MAX_PAGE_SIZE)
    must: ShortTextList = []
    nice: ShortTextList = []
    ignore: ShortTextList = []
    like: ShortTextList = Field([], description="The ids of candidates towards whom the list moves.")
    weights: dict[ShortText, float] = Field(
        {}, max_length=limits.MAX_LIST_ITEMS, description="The relative weights of the score's parts."
    )
    place: ShortText | ShortTextList | None = Field(None, description="Any one of these passes.")
    near: ShortText | None = Field(None, description="A town.")
    within: float | None = Field(None, ge=0, description="Kilometres from `near`; 50 by default.")
    years: float | None = Field(None, ge=0)
    relevant_years: float | None = Field(None, ge=0, description="Years in jobs like the ad's.")
    level: ShortText | None = None
    languages: ShortTextList = Field([], description="Each can have a level, as in `French B2`.")
    source: ShortTextList = Field([], description="Any one of these passes.")
    updated_since: ShortText | None = Field(None, description="`YYYY`, `YYYY-MM` or `YYYY-MM-DD`.")
    applicants: bool = Field(False, description="List only those who applied to the ad.")
    where: ShortTextList = Field([], description="Conditions on imported fields, such as `salary<=60000`.")
    saved: bool = Field(True, description="Complete these values with those saved with the ad.")

    @property
    def preferences(self) -> dict[str, Any]:
        return self.model_dump(include=ShortlistRequest.model_fields.keys() - {"ad", "text", "limit"})
