"""Keeps the columns of an export that map to no standard field."""

import re
from collections.abc import Callable, Iterable

from talentgraph.ingest.tabular import dates
from talentgraph.records import DocumentKind
from talentgraph.text.fields import MAX_VALUE_CHARACTERS, is_protected_field, make_protected_fields_note

MAX_FIELD_COUNT = 200
_DATE = re.compile(
    r"(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:\d{4}|\d\d)|\d\d?(?:\w\w)?[ -][a-z]{3,9}[ ,-]+\d{4}"
    r"|[a-z]{3,9}\.? \d\d?(?:\w\w)?,? \d{4})(?:[ T]00:00(?::00)?)?",
    re.IGNORECASE,
)


def looks_like_date(value: str) -> bool:
    """Return whether `value` has the form of a date. A bare number or a time of day does not."""
    return bool(_DATE.fullmatch(value))


def select_custom_fields(
    kind: DocumentKind, cells: Iterable[tuple[str, str, str]], resolve_day_first: Callable[[], bool | None]
) -> tuple[dict[str, str], list[str]]:
    """Return the fields of `cells`, which are (name, column, value), and notes on those left out."""
    fields: dict[str, str] = {}
    protected, notes = [], []
    for name, column, value in cells:
        if kind is DocumentKind.CV and is_protected_field(column, value):
            protected.append(column)
        elif len(fields) == MAX_FIELD_COUNT:
            notes.append(f"Only the first {MAX_FIELD_COUNT} further columns of a row are kept.")
        elif len(value) > MAX_VALUE_CHARACTERS:
            notes.append(
                f'Values over {MAX_VALUE_CHARACTERS:,} characters under "{column[:40]}" are left out.'
            )
        else:
            fields[name] = _normalize_date(value, resolve_day_first) if looks_like_date(value) else value
    return fields, [make_protected_fields_note(protected), *notes] if protected else notes


def _normalize_date(value: str, resolve_day_first: Callable[[], bool | None]) -> str:
    """A date whose order of day and month is unknown stays as it was written."""
    day_first = resolve_day_first() if dates.is_ambiguous_date(value) else False
    return value if day_first is None else dates.normalize_date(value, day_first) or value
