"""Renders the Jinja templates. Every value is escaped, and no template marks one as safe."""

import json
from datetime import datetime
from typing import Any
from urllib.parse import quote, urlencode

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse

from talentgraph.career import SENIORITY_LEVELS
from talentgraph.records import CV_SEPARATOR, DocumentKind, Label
from talentgraph.web import limits

COLLECTION_BY_KIND = {DocumentKind.AD: "ads", DocumentKind.CV: "candidates"}
_MAX_CELL_CHARACTERS = 300
_MAX_CELL_ITEMS = 30


def render_page(request: Request, template: str, **context: Any) -> HTMLResponse:
    """Render `template`. The status is that of `context["error"]`, or 200 if there is none."""
    user, error = getattr(request.state, "user", None), context.get("error")
    stages = request.state.graph.context.settings.stage_names
    html = _templates.get_template(f"{template}.html").render(
        context, request=request, user=user, can_edit=user and not user.read_only, stage_names=stages
    )
    return HTMLResponse(html, error.status if error else 200)


def _build_document_url(kind: DocumentKind, id: str, **parameters: Any) -> str:
    return build_url(f"/{COLLECTION_BY_KIND[kind]}/{quote(id, safe=':')}", **parameters)


def build_url(path: str, /, **parameters: Any) -> str:
    values = {name: "true" if value is True else value for name, value in parameters.items() if value}
    query = urlencode(values, doseq=True)
    return f"{path}?{query}" if query else path


def _replace_query_parameters(request: Request, **changes: Any) -> str:
    """Return the URL of `request` with `changes` applied to its query parameters."""
    parameters = {name: request.query_params.getlist(name) for name in request.query_params}
    return build_url(quote(request.scope["path"]), **parameters | changes)


def _humanize_identifier(identifier: object) -> str:
    return str(identifier).replace("_", " ").capitalize()


def _format_cell(value: Any) -> str:
    """Return a value of a query result as text, truncated to fit a table cell."""
    if isinstance(value, list):
        suffix = f" and {len(value) - _MAX_CELL_ITEMS} more" if len(value) > _MAX_CELL_ITEMS else ""
        return ", ".join(map(_format_cell, value[:_MAX_CELL_ITEMS])) + suffix
    if isinstance(value, dict) and "_labels" in value:
        name = value.get("name") or value.get("title") or value.get("id", "")
        return f"({_format_cell(value['_labels'])}: {_format_cell(name)})"
    if isinstance(value, dict):
        value = f"[{value['_type']}]" if "_type" in value else json.dumps(value, ensure_ascii=False)
    text = "" if value is None else str(value)
    return text if len(text) <= _MAX_CELL_CHARACTERS else f"{text[:_MAX_CELL_CHARACTERS]}…"


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("talentgraph.web"),
    autoescape=True,
    auto_reload=False,
    extensions=["jinja2.ext.do"],
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {
    "build_document_url": _build_document_url,
    "build_url": build_url,
    "replace_query": _replace_query_parameters,
    "limits": limits,
    "Label": Label,
    "SENIORITY_LEVELS": SENIORITY_LEVELS,
    "CV_SEPARATOR": CV_SEPARATOR,
    "COLLECTION_BY_KIND": COLLECTION_BY_KIND,
}
_templates.filters |= {
    "cell": _format_cell,
    "number": "{:,}".format,
    "humanize": _humanize_identifier,
    "timestamp": lambda seconds: f"{datetime.fromtimestamp(seconds):%d %b %Y, %H:%M}".lstrip("0"),
}
