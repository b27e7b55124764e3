"""Converts each row of an export to a document."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from talentgraph.errors import InputError
from talentgraph.ingest.cv_detection import detect_non_cv_type, has_career_evidence
from talentgraph.ingest.discovery import InputFile
from talentgraph.ingest.documents import check_text_length, make_document
from talentgraph.ingest.tabular import dates
from talentgraph.ingest.tabular.columns import ColumnLayout, ColumnMapper
from talentgraph.ingest.tabular.custom_fields import looks_like_date, select_custom_fields
from talentgraph.ingest.tabular.delimited import normalize_column_name
from talentgraph.ingest.text_cleaning import clean_text
from talentgraph.ingest.unescaping import convert_html_if_present, decode_string_escapes
from talentgraph.records import Document, DocumentKind, IngestResult, PropertyValue
from talentgraph.text.honorifics import HONORIFICS
from talentgraph.text.workplace import parse_remote_field, select_remote_status_cell

_NULL_VALUES = {"", "-", "--", "—", "–", "n/a", "#n/a", "na", "nan", "null", "none", "\\n"}
_MAX_ID_CHARACTERS = 500
_DATE_FIELDS = ("posted", "expires", "updated")
_IDENTIFYING_FIELDS = ("title", "name", "company", "location", "email", "url")
_GENERIC_TEXT_COLUMNS = ("description", "body", "content")
_LEDGER_COLUMNS = {"amount", "qty", "quantity", "price", "unitprice", "cost", "total", "debit", "balance"}
_PERSON_FIELDS = {"name", "first_name", "last_name", "email", "phone", "title"}
_LINK = re.compile(r"https?://\S+|[^\n]{1,100}\.(?:pdf|docx?|rtf|odt)", re.IGNORECASE)


class TableRow(NamedTuple):
    position: str
    """The suffix of the row's origin, such as ":12"."""
    header: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    error: InputError | None = None


@dataclass(frozen=True, slots=True)
class RowConverter:
    file: InputFile
    kind: DocumentKind
    columns: ColumnMapper

    def convert_rows(self, rows: Callable[[], Iterable[TableRow]]) -> Iterator[Document | IngestResult]:
        """Yield a document or a failure for each row. `rows` is called again only to infer the date order."""
        resolve_layout = lru_cache(maxsize=256)(self.columns.resolve_layout)

        @cache
        def resolve_day_first() -> bool | None:
            if self.columns.day_first is not None:
                return self.columns.day_first
            return dates.infer_day_first(_collect_dates(rows(), resolve_layout))

        reported_notes: set[str] = set()
        for row in rows():
            origin = f"{self.file.origin}{row.position}"
            id = f"{self.file.id}{row.position}"
            try:
                if row.error:
                    raise row.error
                layout = resolve_layout(row.header)
                values = _read_standard_fields(row, layout)
                if record_id := _read_record_id(row, layout):
                    id, values["record_id"] = f"{self.file.id_prefix}:{record_id}", record_id
                if self.kind is DocumentKind.AD and "remote" not in self.columns.overrides:
                    values["remote"] = select_remote_status_cell(
                        map(normalize_column_name, row.header), row.cells
                    )
                if self.kind is DocumentKind.AD and "pay" not in self.columns.overrides:
                    values = _read_pay_range(row) | values
                text = _join_text_columns(row, layout)
                cells = _read_custom_cells(row, layout)
                custom_fields, notes = select_custom_fields(self.kind, cells, resolve_day_first)
                new_notes = [note for note in notes if note not in reported_notes]
                document = self._make_document(
                    values, text, origin, resolve_day_first, custom_fields, new_notes
                )
                self._check_row_is_cv(document, row, layout)
                reported_notes.update(notes)
                yield document
            except InputError as error:
                yield IngestResult.from_error(id, error, origin)

    def _check_row_is_cv(self, document: Document, row: TableRow, layout: ColumnLayout) -> None:
        """Reject a message or an invoice's line, whose table also has a column such as "Description"."""
        if self.kind is not DocumentKind.CV or "text" in self.columns.overrides:
            return
        column, header = row.header[layout.texts[0]], set(map(normalize_column_name, row.header))
        if normalize_column_name(column) not in _GENERIC_TEXT_COLUMNS:
            return
        is_anonymous = _PERSON_FIELDS.isdisjoint(layout.fields)
        is_ledger_line = bool(header & _LEDGER_COLUMNS) and not has_career_evidence(document)
        if {"from", "to"} <= header or (
            is_anonymous and (is_ledger_line or detect_non_cv_type(document, ""))
        ):
            raise InputError("row_not_cv", '"{column}" does not hold a CV.', column=column)

    def _make_document(
        self,
        values: dict[str, str],
        text: str,
        origin: str,
        resolve_day_first: Callable[[], bool | None],
        custom_fields: dict[str, str],
        file_notes: list[str],
    ) -> Document:
        parts = [values.pop(part, "") for part in ("first_name", "last_name")]
        values["name"] = values.get("name") or " ".join(parts).strip()
        if values.get("title", "").lower().rstrip(".") in HONORIFICS:
            del values["title"]
        id = f"{self.file.id_prefix}:{values.get('record_id') or _derive_id_from_content(values, text)}"
        title, name = convert_html_if_present(values.pop("title", "")), values.pop("name")
        applied_to = re.split(r"[;\n]", values.pop("applied_to", ""))
        fields: dict[str, PropertyValue] = dict(values)
        notes = list(file_notes)
        for field in filter(values.__contains__, _DATE_FIELDS):
            value = values[field]
            day_first = resolve_day_first() if dates.is_ambiguous_date(value) else False
            if day_first is None and field == "updated":
                # The earlier reading adds no experience, and is a smaller loss than the CV.
                day_first = str(dates.normalize_date(value, True)) < str(dates.normalize_date(value))
            if day_first is None:
                raise InputError(
                    "date_order_ambiguous",
                    'The date "{value}" could have its day or its month first.',
                    value=value[:40],
                )
            if day := dates.normalize_date(value, day_first):
                fields[field] = day
            else:
                del fields[field]
                notes.append(f'The field {field} was left out, since "{value[:40]}" is not a date.')
        if (remote := parse_remote_field(fields.pop("remote", ""))) is not None:
            fields["remote"] = remote
        return make_document(
            self.kind,
            id,
            text,
            title=title,
            name=name,
            fields={**fields, **custom_fields},
            origin=origin,
            notes=notes,
            applied_to=applied_to,
        )


def _read_standard_fields(row: TableRow, layout: ColumnLayout) -> dict[str, str]:
    values = {field: row.cells[index].strip() for field, index in layout.fields.items() if field != "id"}
    # Nan and Na are people's names.
    return {
        field: value
        for field, value in values.items()
        if value.lower() not in _NULL_VALUES or ("name" in field and value in ("Nan", "Na"))
    }


def _read_custom_cells(row: TableRow, layout: ColumnLayout) -> list[tuple[str, str, str]]:
    """Return the field name, column and value of each custom column that has a value."""
    cells = ((name, row.header[i], row.cells[i].strip()) for name, i in layout.custom_fields.items())
    # For a notice period or a permit, "None" is an answer.
    return [cell for cell in cells if cell[2].lower() not in _NULL_VALUES - {"none"}]


def _read_pay_range(row: TableRow) -> dict[str, str]:
    """Return the `pay` field of an export that splits it over columns, as JobSpy's does."""
    cells = {
        column: cell
        for column, cell in zip(row.header, row.cells, strict=False)
        if cell.lower() not in _NULL_VALUES
    }
    pay_range = [cells.get(column, "") for column in ("min_amount", "max_amount", "currency", "interval")]
    if not any(pay_range[:2]):
        return {}
    from talentgraph.ingest.boards.postings import format_pay

    return {"pay": format_pay([pay_range])}


def _read_record_id(row: TableRow, layout: ColumnLayout) -> str:
    value = clean_text(row.cells[layout.fields["id"]]).strip() if "id" in layout.fields else ""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", value, re.IGNORECASE):
        raise InputError(
            "record_id_rounded",
            'A spreadsheet has rounded the id to "{value}"; export the ids as text.',
            value=value,
        )
    if len(value) > _MAX_ID_CHARACTERS:
        raise InputError("record_id_too_long", "The id is over {limit} characters.", limit=_MAX_ID_CHARACTERS)
    # These are the ways in which spreadsheets protect leading zeros, and data frames write whole numbers.
    if wrapped := re.fullmatch(r'="(.*)"|\'(\d+)|(\d+)\.0', value):
        return next(filter(None, wrapped.groups()), "")
    return "" if value.lower() in _NULL_VALUES else value


def _join_text_columns(row: TableRow, layout: ColumnLayout) -> str:
    parts = []
    for index in layout.texts:
        text = row.cells[index]
        if len(text) < 20 and text.strip().lower() in _NULL_VALUES:
            continue
        check_text_length(text)
        text = convert_html_if_present(decode_string_escapes(text))
        if index in layout.sections:
            text = f"{row.header[index].replace('_', ' ').strip().capitalize()}\n{text}"
        elif _LINK.fullmatch(text.strip()):
            raise InputError(
                "text_column_holds_link",
                '"{column}" holds a link or file name, not text; load the files themselves.',
                column=row.header[index],
            )
        parts.append(text)
    text = "\n\n".join(parts)
    if layout.texts == layout.sections:
        # With no main text column, a longer unmapped column is probably the text.
        for index, (column, cell) in enumerate(zip(row.header, row.cells, strict=False)):
            if len(cell) > max(len(text), 200) and index not in layout.fields.values():
                raise InputError("text_column_unmapped", '"{column}" may hold the text.', column=column)
    if not text:
        columns = " or ".join(f'"{row.header[index]}"' for index in layout.texts)
        raise InputError(
            "row_text_empty",
            "The row has no text under {columns}; fill it in, or remove the row.",
            columns=columns,
        )
    return text


def _derive_id_from_content(values: dict[str, str], text: str) -> str:
    """Return an id for a row that has none. It is independent of the row's position."""
    content = [
        clean_text(value).split()
        for value in (text, *(values.get(field, "") for field in _IDENTIFYING_FIELDS))
    ]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]


def _collect_dates(
    rows: Iterable[TableRow], resolve_layout: Callable[[tuple[str, ...]], ColumnLayout]
) -> Iterator[str]:
    for row in rows:
        try:
            layout = resolve_layout(row.header)
        except InputError:
            continue
        values = _read_standard_fields(row, layout)
        yield from (values.get(field, "") for field in _DATE_FIELDS)
        yield from (value for _, _, value in _read_custom_cells(row, layout) if looks_like_date(value))
