"""Renders a parsed CV as JSON Resume (https://jsonresume.org/schema)."""

from typing import Any

from more_itertools import flatten, locate

from talentgraph.nlp.structure.facts import get_candidate_name
from talentgraph.places.addresses import strip_street_and_postcode
from talentgraph.places.parsing import parse_location
from talentgraph.places.resolution import resolve_location
from talentgraph.records import EntityEdge, Extraction, Label
from talentgraph.text.contacts import find_email


def render_json_resume(extraction: Extraction) -> dict[str, Any]:
    document, career = extraction.document, extraction.career
    edges = extraction.edges
    return {
        "basics": _render_basics(extraction),
        "work": [
            _drop_empty_fields(
                name=position.employer,
                position=position.title,
                location=position.location,
                startDate=position.dates.start,
                endDate=position.dates.end,
            )
            for position in career.positions
        ],
        "education": [
            _drop_empty_fields(
                institution=education.school,
                studyType=education.degree,
                area=education.field,
                status=education.status,
            )
            for education in career.educations
        ],
        "certificates": [
            {"name": credential.name, "status": credential.status} for credential in career.credentials
        ],
        "skills": [
            {"name": _get_first_mention_text(document.text, edge)}
            for edge in edges
            if edge.entity.label in (Label.TECHNICAL_SKILL, Label.SOFT_SKILL)
            and edge.entity.key not in {credential.key for credential in career.credentials}
        ],
        "languages": [
            _drop_empty_fields(
                language=_get_first_mention_text(document.text, edge), fluency=edge.proficiency
            )
            for edge in edges
            if edge.entity.label is Label.LANGUAGE
        ],
        "meta": _drop_empty_fields(id=document.id, notes=list(document.notes)),
    }


def _render_basics(extraction: Extraction) -> dict[str, Any]:
    """Prefer an export's columns to the model."""
    document, career = extraction.document, extraction.career
    # A column can hold any text, but the schema requires one e-mail address.
    email = find_email(str(document.fields.get("email", "")))
    location = str(document.fields.get("location") or career.location or "")
    phone = str(document.fields.get("phone", ""))
    places = resolve_location(location, document.text, phone, email)
    parts = strip_street_and_postcode(location).split(", ")
    # A district can precede the town.
    towns = {place for place in places[:1] if place.town}
    is_town = (not towns.isdisjoint(flatten(parse_location(part))) for part in parts)
    city, *areas = parts[next(locate(is_town), 0) :]
    return _drop_empty_fields(
        name=get_candidate_name(extraction),
        email=email,
        phone=phone,
        location=_drop_empty_fields(
            city=city, region=", ".join(areas), countryCode=places and places[0].country_code
        ),
    )


def _get_first_mention_text(text: str, edge: EntityEdge) -> str:
    return " ".join(text[edge.starts[0] : edge.ends[0]].split())


def _drop_empty_fields(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
