"""Dates and counts of years, as ads and CVs spell them."""

import re

from talentgraph.text.number_words import NUMBERS_BY_WORD

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_SEASONS = {"spring": (3, 5), "summer": (6, 8), "autumn": (9, 11), "fall": (9, 11), "winter": (1, 2)}
_SEASONS |= {f"q{number}": (3 * number - 2, 3 * number) for number in (1, 2, 3, 4)}
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_NAME = rf"(?:{MONTH}|{'|'.join(_SEASONS)})"
_YEAR = r"(?:19[5-9]\d|20\d\d)"
DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DATE = (
    rf"(?:(?:{DAY} )?{_NAME}[.,]?\s{{0,3}}(?:{DAY},? |of |[-/] ?)?(?:{_YEAR}|['’]?\d\d)"
    rf"|(?:[0-3]?\d[/.-])?[0-3]?\d ?[/.-] ?{_YEAR}|{_YEAR}[/.-][01]\d(?:[/.-][0-3]\d)?(?![/.]?\d)"
    rf"|{_YEAR} {MONTH}\b(?!\.? ?\d)|(?:[0-3]?\d/)?[01]?\d/\d\d|{_YEAR})(?!\d)"
)
DATE = re.compile(_DATE, re.IGNORECASE)
_DATE_TOKEN = re.compile(r"q[1-4]|[a-z]+|\d+")

_COUNT = rf"(?:\d\d?(?:\.\d)?|{'|'.join(NUMBERS_BY_WORD)})"
YEARS = re.compile(
    rf"(?<![\w.,$-])({_COUNT})(?: ?\(\d\d?\+?\))?(?: ?(?:-|to|or) ?{_COUNT}(?: ?\(\d\d?\))?)?"
    r"(?: ?\+| or more| plus|-plus)?(?: (?:full|complete|consecutive|school|academic)){0,2}"
    r" ?(?:years?|yrs?|seasons|(months))\b\.?\+?"
)
"""A count of years in plain text. Of a range such as "3-5 years", the group holds the low end."""


def parse_year_count(match: re.Match[str]) -> float:
    count = float(match[1]) if "." in match[1] else int(NUMBERS_BY_WORD.get(match[1], match[1]))
    return round(count / 12, 1) if match[2] else count


def parse_month_bounds(date: str, current_month: int, *, day_first: bool = False) -> tuple[int, int] | None:
    """Return the ordinals of the first and the last month that `date` can mean."""
    tokens = _DATE_TOKEN.findall(date.lower())
    numbers = [token for token in tokens if token.isdigit()]
    year_text = next((number for number in numbers if len(number) == 4), numbers[-1])
    year = int(year_text)
    if year < 100:
        year += 2000 if 2000 + year <= current_month // 12 + 5 else 1900
    others = [int(number) for number in numbers]
    others.remove(int(year_text))
    first, last = 1, 12
    if name := next((token for token in tokens if token in _SEASONS or token[:3] in _MONTHS), None):
        first, last = _SEASONS.get(name) or (_MONTHS.index(name[:3]) + 1,) * 2
    elif others:
        day_first = (
            (day_first or others[0] > 12 or "." in date) and others[-1] <= 12 and numbers[0] != year_text
        )
        first = last = others[-1] if day_first else others[0]
    return (year * 12 + first - 1, year * 12 + last - 1) if 1 <= first <= 12 and year >= 1950 else None
