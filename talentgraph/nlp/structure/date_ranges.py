"""Normalises the text of a `dates` span, which the model has already identified as a position's dates."""

import re
from collections.abc import Callable
from datetime import date

from talentgraph.career import PositionDates, format_month_index
from talentgraph.nlp.parsing.dates import DATE, MONTH, YEARS, parse_month_bounds, parse_year_count

_ROMAN_MONTHS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
_OCR_DIGITS = str.maketrans("OoIl", "0011")
_YEAR = r"(?:19|20)\d\d"
# The start of each month's name, in English and in other European languages. The rest may be misspelt.
_MONTH_PREFIXES = (
    *("jan|ene|gen", "feb|f[eé]v", "mar|mär|mrt", "apr|a[bv]r", "may|ma[ijg]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ag[ou]|ao[uû]", "sep|set", "oct|o[kut]t", "nov", "dec|d[eéi][cz]"),
)
_ANY_MONTH = rf"\b(?:{'|'.join(f'({prefixes})' for prefixes in _MONTH_PREFIXES)})[^\W\d_]*"
# Forms that are dates only inside such a span, rewritten in order as forms that `DATE` matches.
_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\b(?:[1Il]9|2[0O])[\dOIl]{2}\b", lambda match: match[0].translate(_OCR_DIGITS)),
    (r"\.,", "."),
    # A range that states its open end first
    (r"^(present|current|now|today) [-–] (.*\d)$", r"\2 - \1"),
    # 2019 (August)
    (rf"({_YEAR}) \(({MONTH})\)", r"\2 \1"),
    # A final remark, such as a duration
    (r"(?<=\d) ?\((?!.*(?:present|current|ongoing|now|date|\d{4}))[^()]*\)?$", ""),
    (r" ?[‘’'`´\"] ?", "'"),
    # Aug'2019, Okt_2019, Febuary - 2019
    (
        rf"{_ANY_MONTH}\.?(?: de |['_/ ]| [-–] (?!{_YEAR}(?:,? |-){MONTH}))(?={_YEAR})",
        lambda match: f"{_MONTH_PREFIXES[(match.lastindex or 1) - 1][:3]} ",
    ),
    # Aug 5,2019
    (rf"(?<=[a-z.] )(\d\d?),({_YEAR})", r"\1, \2"),
    # 2019, August; 2019-Aug-01; 2019 Aug 01
    (
        rf"(^|[-–—~] ?|to )({_YEAR})(?:,? |-)({MONTH})\b\.?(?:[- ]\d\d?\b)?(?!\W?\d)",
        r"\1\3 \2",
    ),
    # 20190801
    (rf"\b({_YEAR})([01]\d)[0-3]\d\b", r"\2/\1"),
    # 2019年8月, 2019/8/1
    (rf"({_YEAR})(?:年 ?(\d\d?)月|[/.](\d\d?)[/.]\d\d?\b(?![/.]))", r"\2\3/\1"),
    # 08'19, 08 2019, 082019
    (rf"(^|[-–—~] ?|to )(0[1-9]|1[0-2])(?:'|[ ,]?(?={_YEAR}\b(?![-/.]\d\d\b)))", r"\1\2/"),
    # 15Mar2018
    (rf"(\d\d?)({MONTH})(\d\d)", r"\1 \2 \3"),
    # III/2019
    (
        rf"\b({'|'.join(_ROMAN_MONTHS)})[/. ] ?(?=\d{{4}})",
        lambda match: f"{_ROMAN_MONTHS.index(match[1].upper()) + 1}/",
    ),
    # 2019/2021, 2019-21
    (rf"\b({_YEAR})[-/]({_YEAR})\b", r"\1 - \2"),
    (
        r"^\D*(\d\d)(\d\d) ?[-–—/] ?(\d\d)\D*$",
        lambda match: f"{match[1]}{match[2]} - {match[1]}{match[3]}" if _has_end_year(match) else match[0],
    ),
    # The academic year 2018/19, at the start or at the end of a range
    (rf"^({_YEAR})/(?:1[3-9]|[2-9]\d)\b", r"\1"),
    (r"\b(19|20)\d\d/(1[3-9]|[2-9]\d)$", r"\1\2"),
    # 2019.3, 2019. 03.
    (
        rf"\b({_YEAR})(?:\. ?|[/ ])(1[0-2]|0?[1-9])\b(?![/.]?\d| {MONTH})",
        lambda match: f"{match[1]}-{match[2]:0>2}",
    ),
    # 31.03.19, 03.19
    (r"(?<![\d.])(\d\d)\.(\d\d)(?:\.(\d\d))?(?!\.?\d)", lambda match: "/".join(filter(None, match.groups()))),
    # '19, which `DATE` matches only after a month or a season
    (r"(^|[-–—]|\bto|\btill)'(\d\d)\b", r"\1 summer \2"),
    # March - June 2019, 3-6/2019
    (
        rf"^((?:from )?(?:\d\d? )?{MONTH})\.?((?:\W+|\W+[a-z]+ )(?:\d\d? )?{MONTH}\W*(\d\d(?:\d\d)?))$",
        r"\1 \3 \2",
    ),
    (r"^(\d\d?) ?[-–—] ?(\d\d?[/.](\d{4}))$", r"\1/\3 - \2"),
]
_YEARS = re.compile(r"(?<![\w#])(19[5-9]\d|20[0-4]\d)(?: ?[-–/] ?(\d\d)(?![/.-]\d))?\b")
_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d\d?)([/.-])(\d\d?)\2\d\d")
_OPEN_START = re.compile(r"\b(?:since|from)\b", re.IGNORECASE)
_OPEN_END = re.compile(r"[^\W\d_]{2}|[-–—→>~…+]")


def parse_position_dates(text: str, cv_date: date, *, is_day_first: bool = True) -> PositionDates:
    """Parse a range. A single date is both start and end, unless it is open: "2019 -" or "since 2019"."""
    current_month = cv_date.year * 12 + cv_date.month - 1
    text = " ".join(text.split())
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    matches = [match for match in DATE.finditer(text) if not text[: match.start()][-1:].isdigit()]
    ranges = [
        months
        for match in matches
        if (months := parse_month_bounds(match[0], current_month, day_first=is_day_first))
    ]
    if not ranges:
        return PositionDates(is_current=text.replace(" ", "").isalpha() and not parse_duration_months(text))
    first, last = ranges[0], ranges[-1]
    if len(ranges) == 1 and (_OPEN_END.search(text, matches[-1].end()) or _OPEN_START.search(text)):
        return PositionDates(_format_month_or_year(first), is_current=True)
    if first[0] > last[1]:
        first, last = last, first
    return PositionDates(_format_month_or_year(first), _format_month_or_year(last))


def is_closed_range(text: str) -> bool:
    """Return whether `text` states both ends of a range, as dates or with a word such as "present"."""
    ends = [match.end() for match in DATE.finditer(text)]
    return len(ends) > 1 or any(map(str.isalpha, text[ends[0] :] if ends else ""))


def parse_duration_months(text: str) -> int | None:
    """Return the months of a duration such as "2 years 6 months" or "1 yr 3 mos"."""
    text = re.sub(r"\b(?:month|mos?|mths?)\b", "months", text.lower())
    return round(12 * sum(map(parse_year_count, YEARS.finditer(text)))) or None


def find_last_year(text: str) -> int | None:
    """Return the latest year in `text`. That of "2019-21" is 2021."""
    years = [
        max(int(match[1]), int(match[1][:2] + match[2]) if match[2] else 0) for match in _YEARS.finditer(text)
    ]
    return max(years, default=None)


def detect_day_first(text: str) -> bool:
    """Return whether the numeric dates of a document put the day first. A tie counts as day first."""
    weights = [
        10 * ((int(first) > 12) - (int(second) > 12)) + (int(first) == 1) - (int(second) == 1)
        for first, _, second in _NUMERIC_DATE.findall(text)
    ]
    return sum(weights) >= 0


def _has_end_year(match: re.Match[str]) -> bool:
    """Return whether "2019-21" ends in a later year, and not in a month as in "2019-03 - present"."""
    return int(match[3]) > int(match[2]) and (int(match[3]) > 12 or match[0][-1].isdigit())


def _format_month_or_year(months: tuple[int, int]) -> str:
    """Return the month, or the year of a longer interval such as a season."""
    first, last = months
    return format_month_index(first)[: 7 if first == last else 4]
