"""Renders a JSON Resume (jsonresume.org), or a CV builder's variant of it, as the text of a CV."""

import re
from typing import Any

from talentgraph.ingest.unescaping import convert_html_if_present

_ISO_DAY = re.compile(r"(\d{4}-\d\d)-\d\d.*")
_BASICS_KEYS = ("basics", "personalInfo", "personal_info", "personalDetails", "personal", "profile")
_DETAIL_KEYS = "summary description descriptions content responsibilities achievements highlights bullets"
_WORK_KEYS = "work experience experiences workExperience workExperiences work_experience employment"
# Each section's heading, its keys, and the keys of an item's first line and of the lines under it.
_SECTIONS = {
    "Experience": (_WORK_KEYS, "position title jobTitle role name company employer location", _DETAIL_KEYS),
    "Volunteering": ("volunteer", "position organization", _DETAIL_KEYS),
    "Education": (
        "education educations",
        "studyType degree area institution school",
        f"courses {_DETAIL_KEYS}",
    ),
    "Skills": ("skills", "name level proficiency", f"keywords items {_DETAIL_KEYS}"),
    "Languages": ("languages", "language name fluency description", ""),
    "Certificates": ("certificates certifications", "name title issuer date", ""),
    "Projects": ("projects", "name project title roles entity", f"{_DETAIL_KEYS} keywords"),
    "Awards": ("awards", "title awarder date", "summary"),
    "Publications": ("publications", "name title publisher releaseDate", "summary"),
    "Interests": ("interests", "name", "keywords"),
}


def is_json_resume(record: Any) -> bool:
    return isinstance(record, dict) and (
        isinstance(record.get("basics"), dict)
        or (bool(_get_basics(record)) and any(map(record.get, _WORK_KEYS.split())))
    )


def flatten_resume(resume: dict[str, Any]) -> dict[str, str]:
    """Return the name, title, contact details and text. References, which others wrote, are omitted."""
    basics, sections = _get_basics(resume), resume | _get_dict_or_empty(resume, "sections")
    fields = {key: _join_values(basics, key) for key in ("name", "email", "phone", "url")}
    fields |= {
        "name": fields["name"]
        or _join_values(basics, "fullName")
        or _join_values(basics, "firstName lastName", " "),
        "title": _join_values(basics, "label headline title"),
        "location": _join_values(basics, "location")
        or _join_values(basics.get("location"), "city region countryCode"),
    }
    summaries = [
        _join_values(basics, "summary"),
        *(_format_item(item, "", "content") for item in _list_visible_items(sections.get("summary"))),
    ]
    blocks = ["\n".join(filter(None, (fields["title"], fields["name"], *summaries)))]
    for heading, (keys, summary_keys, detail_keys) in _SECTIONS.items():
        items = [item for key in keys.split() for item in _list_visible_items(sections.get(key))]
        blocks.append(_format_section(heading, items, summary_keys, detail_keys))
    for section in _list_visible_items(
        sections.get("customSections") or [*_get_dict_or_empty(sections, "custom").values()]
    ):
        heading = _join_values(section, "name title")
        blocks.append(_format_section(heading, _list_visible_items(section), *_SECTIONS["Experience"][1:]))
    text = "\n\n".join(filter(None, blocks))
    return {key: value for key, value in (fields | {"text": text}).items() if value}


def _get_basics(resume: dict[str, Any]) -> dict[str, Any]:
    return next(filter(None, (_get_dict_or_empty(resume, key) for key in _BASICS_KEYS)), {})


def _get_dict_or_empty(parent: dict[str, Any], key: str) -> dict[str, Any]:
    return value if isinstance(value := parent.get(key), dict) else {}


def _list_visible_items(section: Any) -> list[Any]:
    """Return the items of a list, of an object that wraps one, or `section` itself, except hidden ones."""
    if isinstance(section, list):
        return [item for item in section if _is_visible(item)]
    if not (section and _is_visible(section)):
        return []
    return (
        _list_visible_items(section["items"])
        if isinstance(section, dict) and "items" in section
        else [section]
    )


def _is_visible(item: Any) -> bool:
    return not isinstance(item, dict) or not (item.get("hidden") is True or item.get("visible") is False)


def _format_section(heading: str, items: list[Any], summary_keys: str, detail_keys: str) -> str:
    lines = list(filter(None, (_format_item(item, summary_keys, detail_keys) for item in items)))
    return "\n".join([heading, *lines]) if lines else ""


def _format_item(item: Any, summary_keys: str, detail_keys: str) -> str:
    if not isinstance(item, dict):
        return item if isinstance(item, str) else ""
    # Reactive Resume rates a skill with a number, which says nothing as text.
    item = {key: value for key, value in item.items() if not (key == "level" and str(value).isdecimal())}
    dates = item | _get_dict_or_empty(item, "date")
    start, end = (
        _ISO_DAY.sub(r"\1", _join_values(dates, keys))
        for keys in ("startDate start_date start", "endDate end_date end")
    )
    period = f"{start} – {end or 'present'}" if start else end
    if not period and "date" not in summary_keys:
        period = _join_values(item, "date dates period years")
    lines = [
        _join_values(item, key, ", " if key in ("keywords", "courses", "items") else "\n")
        for key in detail_keys.split()
    ]
    return "\n".join(filter(None, [_join_values(item, summary_keys), period, *lines]))


def _join_values(item: Any, keys: str, separator: str = ", ") -> str:
    values = [item.get(key) for key in keys.split()] if isinstance(item, dict) else []
    parts = [part for value in values for part in (value if isinstance(value, list) else [value])]
    return separator.join(convert_html_if_present(part) for part in parts if part and isinstance(part, str))
