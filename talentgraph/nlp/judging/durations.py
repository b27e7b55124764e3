"""Finds the words by which a sentence says that its work took far less time than the whole job."""

import re

from talentgraph.nlp.parsing.dates import DATE, MONTH, parse_month_bounds

_MAX_BRIEF_MONTHS = 18
# "For six months" is how long the work took, and "within six months" is how soon it paid off.
_SHORT_DURATION = re.compile(
    r"(?:\b(?:for|spent|last|past|only|just|have)|[:(]) ?(?:[\w-]+ ){1,2}(?:week|month|quarter)s?\b"
    r"(?![-'’]| end| in a row)|\b(?:week|month)s ago\b|\bhalf a year\b"
    r"|(?<!\bin )(?<!within )\b\w+ (?:week|month)s (?:on|in|of|with)\b"
    r"|\b\w+-(?:week|month) (?:secondment|placement|stint|trial|pilot|rotation|cover)"
    rf"|\b(?:from|between) {MONTH} (?:to|and|until) {MONTH}\b",
    re.IGNORECASE,
)
_START_OF_WORK = re.compile(
    r"\b(?:since|from|until|began|beg[ai]nning|started|starting|joined|first|new to|took (?:on|up|over)"
    r"|picked up|added|arrived"
    r"|(?:moved|switched|transferred|changed|came)(?= (?:\w+ )?(?:to|into|onto|from)))\b",
    re.IGNORECASE,
)
_RELATIVE_DATE = re.compile(
    rf"\b(?:last|this(?: past)?) (?:{MONTH}|spring|summer|autumn|fall|winter|year)\b|\brecently\b",
    re.IGNORECASE,
)


def find_brief_work(sentence: str, job_months: range) -> int | None:
    """Return the offset of those words. `job_months` are the month indexes of the sentence's job."""
    if duration := _SHORT_DURATION.search(sentence):
        return duration.start()
    is_long_job = len(job_months) > 2 * _MAX_BRIEF_MONTHS
    if is_long_job and (starts := list(_START_OF_WORK.finditer(sentence))):
        bounds = filter(None, (parse_month_bounds(date, job_months.stop) for date in DATE.findall(sentence)))
        is_recent = any(0 < job_months.stop - first <= _MAX_BRIEF_MONTHS for first, _ in bounds)
        if is_recent or _RELATIVE_DATE.search(sentence):
            return starts[-1].start()
    return None
