"""Parses the dates of exports. The order of day and month is never guessed."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

_NUMERIC_DATE = re.compile(r"(?<![\d./-])(\d\d?)[./-] ?(\d\d?)[./-] ?(?:\d{4}|\d\d)\b")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def is_ambiguous_date(value: str) -> bool:
    match = _NUMERIC_DATE.search(value)
    return bool(match and 0 < min(numbers := (int(match[1]), int(match[2]))) < max(numbers) <= 12)


def infer_day_first(values: Iterable[str]) -> bool | None:
    """Return whether the unambiguous dates in `values` have the day first, or `None` without agreement."""
    orders = {
        int(match[1]) > 12
        for value in values
        if (match := _NUMERIC_DATE.search(value)) and max(int(match[1]), int(match[2])) > 12
    }
    return orders.pop() if len(orders) == 1 else None


def normalize_date(value: str, day_first: bool = False) -> str | None:
    """Return `YYYY-MM-DD`, or `None` if `value` is not a complete date."""
    day = _parse_date(value, day_first)
    # Databases and spreadsheets write "no date" as the year 1, 1900 or 1970, which would close an open ad.
    return day.isoformat() if day and day.year > 1970 else None


def _parse_date(value: str, day_first: bool) -> date | None:
    try:
        if re.match(r"\d{4}-\d\d-\d\d|\d{8}$", value):
            return date.fromisoformat(value[:10])
        if re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?", value):
            return _SPREADSHEET_EPOCH + timedelta(int(value[:5]))
        if re.fullmatch(r"\d{10}(?:\d{3}|\.\d+)?", value):
            return datetime.fromtimestamp(int(value[:10]), UTC).date()
        from dateutil.parser import parse

        # A missing component comes from the default, so two different defaults reveal it.
        first, second = (
            parse(value[:60], default=default, dayfirst=day_first, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except (ValueError, ArithmeticError):
        return None
    return first if first == second else None
