"""A shortlist as a file: a spreadsheet for the team, or a spreadsheet or a page for a client."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from talentgraph.api.anonymization import Anonymizer
from talentgraph.api.bias import record_shown_ranking
from talentgraph.api.matching import Matcher, ResolvedDocument
from talentgraph.api.shortlists import Shortlist, build_shortlist
from talentgraph.errors import InputError
from talentgraph.graph.pseudonyms import read_pseudonyms
from talentgraph.pipeline.decisions import Verdict
from talentgraph.queries.browsing.listing import DocumentSummary, read_summaries
from talentgraph.queries.exports.pages import render_standalone_page
from talentgraph.queries.exports.spreadsheet import CellValue, SpreadsheetFormat, render_spreadsheet
from talentgraph.queries.matching.results import Assessment, Fit, Match, Preferences
from talentgraph.records import DocumentKind
from talentgraph.text.fields import FieldType

_TEAM_COLUMNS = (
    "Rank", "Name", "Title", "Place", "E-mail", "Phone", "Score", "Fit",
    "Met", "Related", "Missing", "Evidence", "Decision", "Note", "Id", "Stage", "Pseudonym", "Reservations",
)  # fmt: skip
_ANONYMOUS_COLUMNS = (
    "Rank", "Name", "Title", "Score", "Fit", "Met", "Related", "Missing", "Evidence", "Reservations",
)  # fmt: skip
_CLIENT_COLUMNS = (*_TEAM_COLUMNS[: _TEAM_COLUMNS.index("Decision")], "Reservations", "Id")


class ShortlistFormat(StrEnum):
    XLSX = "xlsx"
    CSV = "csv"
    HTML = "html"

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InputError(
            "unknown_export_format",
            'A shortlist cannot be written as "{name}"; choose xlsx, csv or html.',
            name=value,
        )


@dataclass(frozen=True, slots=True)
class ExportOptions:
    format: ShortlistFormat
    client: bool = False
    """Whether decisions, notes and stages are left out. A page or an anonymous file never has them."""
    anonymous: bool = False
    selected: bool = False
    """Whether only those whom a recruiter saved or moved on are included."""


@dataclass(frozen=True, slots=True)
class _Entry:
    rank: int | None
    match: Match
    candidate: DocumentSummary


def read_ad_title(matcher: Matcher, ad: ResolvedDocument) -> str:
    if not isinstance(ad, str):
        return ad.document.title or "Shortlist"
    return (
        next((item.title for item in read_summaries(matcher.context.store, DocumentKind.AD, [ad])), "") or ad
    )


def format_shortlist_file_name(title: str, format: ShortlistFormat) -> str:
    slug = re.sub(r"\W+", "-", title.lower())[:60].strip("-")
    return f"{slug}-shortlist.{format}" if slug not in ("", "shortlist") else f"shortlist.{format}"


def export_shortlist(
    matcher: Matcher,
    ad: ResolvedDocument,
    preferences: Preferences,
    limit: int,
    options: ExportOptions,
    by: str,
) -> tuple[bytes, list[str]]:
    """Return the file's content, and the real ids of the candidates in it. The ranking is recorded."""
    shortlist, title = build_shortlist(matcher, ad, preferences, limit), read_ad_title(matcher, ad)
    entries = _list_entries(matcher, shortlist, preferences, options.selected)
    ids = [entry.match.id for entry in entries]
    settings = {"export": options.format, "anonymous": options.anonymous, "selected": options.selected}
    matches = [entry.match for entry in entries]
    record_shown_ranking(matcher.context.store, ad, matches, preferences, by, settings)
    if options.anonymous:
        masks = Anonymizer(matcher.context).build_masks(ids)
        entries = [
            _Entry(entry.rank, mask.mask_match(entry.match), mask.summary)
            for entry in entries
            if (mask := masks.get(entry.match.id))
        ]
    if options.format is ShortlistFormat.HTML:
        page = render_standalone_page(
            "shortlist", title=title, ad=shortlist.ad, entries=entries, anonymous=options.anonymous
        )
        return page.encode(errors="replace"), ids
    rows = list(map(_build_client_cells, entries))
    if options.anonymous or options.client:
        return _render_spreadsheet_rows(
            rows, _ANONYMOUS_COLUMNS if options.anonymous else _CLIENT_COLUMNS, options, title
        ), ids
    pseudonyms = read_pseudonyms(matcher.context.store, ids)
    for id, row in zip(ids, rows, strict=True):
        row |= _build_team_cells(shortlist, id) | {"Pseudonym": pseudonyms.get(id)}
    if count := shortlist.not_scored.total:
        rows.append({"Name": f"{count:,} more, whose CVs cannot be read", "Fit": Fit.NOT_SCORED.value})
    field_columns = sorted({column for row in rows for column in row} - set(_TEAM_COLUMNS))
    return _render_spreadsheet_rows(rows, [*_TEAM_COLUMNS, *field_columns], options, title), ids


def _list_entries(
    matcher: Matcher, shortlist: Shortlist, preferences: Preferences, only_selected: bool
) -> list[_Entry]:
    """Return the ranking, followed by the saved candidates who are not in it."""
    saved = {id: item.ad for id, item in shortlist.decisions.items() if item.verdict is Verdict.SAVED}
    ranked = [match for match in shortlist.matches if match.id in saved or not only_selected]
    ranked_ids = {match.id for match in ranked}
    others = [matcher.explain_pair(ad, id, preferences) for id, ad in saved.items() if id not in ranked_ids]
    matches = [*ranked, *sorted(others, key=lambda match: -match.score)]
    return [
        _Entry(rank if only_selected or match.id in ranked_ids else None, match, candidate)
        for rank, match in enumerate(matches, 1)
        if (candidate := shortlist.candidates.get(match.id))
    ]


def _render_spreadsheet_rows(
    rows: Sequence[dict[str, CellValue]], columns: Sequence[str], options: ExportOptions, title: str
) -> bytes:
    cells = [[row.get(column) for column in columns] for row in rows]
    return render_spreadsheet([columns, *cells], SpreadsheetFormat(options.format), title)


def _build_client_cells(entry: _Entry) -> dict[str, CellValue]:
    match, candidate = entry.match, entry.candidate
    quotes = dict.fromkeys(item.evidence for item in (*match.met, *match.related) if item.evidence)
    return {
        "Rank": entry.rank,
        "Name": match.name,
        "Title": match.title,
        "Place": candidate.place,
        "E-mail": candidate.email,
        "Phone": candidate.phone,
        "Score": None if match.fit is Fit.NOT_SCORED else round(match.score, 1),
        "Fit": match.fit.value,
        "Met": _format_assessments(match.met),
        "Related": _format_assessments(match.related),
        "Missing": _format_assessments(match.missing),
        "Evidence": "\n".join(f"“{quote}”" for quote in quotes),
        "Reservations": "\n".join(match.reservations),
        "Id": match.id,
    }


def _build_team_cells(shortlist: Shortlist, id: str) -> dict[str, CellValue]:
    decision = shortlist.decisions.get(id)
    cells: dict[str, CellValue] = {}
    for name, field in shortlist.candidates[id].fields.items():
        label = name.replace("_", " ").capitalize()
        value = field.value if field.type is FieldType.NUMBER else field.text
        cells[f"{label} (imported)" if label in _TEAM_COLUMNS else label] = value
    return cells | {
        "Decision": str(decision.verdict) if decision else None,
        "Note": "\n".join(event.note for event in shortlist.history.get(id, ()) if event.note) or None,
        "Stage": shortlist.stages.get(id),
    }


def _format_assessments(assessments: Sequence[Assessment]) -> str:
    return "; ".join(
        item.requirement + (f" ({item.shortfall})" if item.shortfall else "") for item in assessments
    )
