"""Prepares a candidate's positions, education and credentials for their page."""

import calendar
from collections.abc import Iterable

from talentgraph.graph.store import Row
from talentgraph.text.organizations import make_organization_key


def group_career_entries(entries: Iterable[Row]) -> dict[str, list[Row]]:
    """Return the entries of each kind, latest first, with their `period`, `duration` and `organization`."""
    groups: dict[str, list[Row]] = {"position": [], "education": [], "credential": []}
    for entry in sorted(entries, key=_get_end_and_start, reverse=True):
        dates = dict.fromkeys(filter(None, (entry.get("start"), entry.get("end"))))
        groups[entry["kind"]].append(
            {
                **entry,
                "period": " – ".join(map(_format_date, dates)),
                "duration": _format_duration(entry.get("months") or 0),
                "organization": make_organization_key(entry.get("employer") or entry.get("school") or ""),
            }
        )
    return groups


def _get_end_and_start(entry: Row) -> tuple[str, str]:
    """ "present" sorts after every date."""
    return entry.get("end") or entry.get("start") or "", entry.get("start") or ""


def _format_date(value: str) -> str:
    """`value` is `YYYY-MM`, `YYYY` or "present"."""
    year, _, month = value.partition("-")
    return f"{calendar.month_abbr[int(month)]} {year}" if month else value


def _format_duration(months: int) -> str:
    parts = zip(divmod(months, 12), ("year", "month"), strict=True)
    return " ".join(f"{count}\N{NO-BREAK SPACE}{unit}{'s' * (count > 1)}" for count, unit in parts if count)
