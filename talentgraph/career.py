"""The frozen records of a CV's structure. Offsets are into the document's text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import NamedTuple, Self, TypeAlias

TextSpan: TypeAlias = tuple[int, int]
"""A start and an end offset."""

NO_SPAN: TextSpan = (0, 0)
"""The span of a record that the text does not state, such as one that a user added."""

SENIORITY_LEVELS = ("intern", "junior", "mid", "senior", "lead", "manager", "director", "executive")
"""In ascending order."""

_SUPERIOR = r"(?:manager|director|head|dean|principal|president|chief|supervisor|superintendent)\b"
# Phrases in which the word for a grade names a client, a subject or a superior.
_FALSE_GRADES = re.compile(
    r"\b(?:(?:to|for|office of)\b.*|(?:senior|junior)(?= (?:care|living|cent(?:er|re)|services|citizens?|high"
    r"|school|housing))|lead(?= (?:gen|poison|paint|abate))|mid(?= (?:market|atlantic|west|day))"
    r"|graduate(?= (?:school|studies|program|admissions))|(?<!working )student(?! (?:nurse|teacher"
    r"|assistant|worker|engineer|researcher))(?= \w)|intern(?:ship)?(?= (?:program|coordinator|manager))"
    r"|(?:account|case|care|product|project|relationship|community|social media|content|campaign|territory"
    r"|customer success|business development|office|stage) (?:manager|owner)|(?:funeral|art) director"
    r"|(?:ceo|cfo|director|manager|president|founder)(?=(?: s)? (?:assistant|secretary|associate)\b)"
    r"|chief (?=resident|mate|petty|steward))"
)
# In order of precedence.
_GRADES = [
    (level, re.compile(rf"\b(?:{pattern})\b"))
    for level, pattern in (
        ("intern", r"intern(?:ship)?|extern|apprentice(?:ship)?|student|co op|placement$|work experience"),
        ("junior", r"trainee|in training"),
        ("director", r"(?:assistant|associate) (?:vice president|vp)|avp|chief of staff"),
        (
            "executive",
            r"chief (?:\w+ ){1,3}officer|chief executive|c[eftoimd]o|chro|ciso|[se]?vp|president|founder"
            r"|(?:managing|executive) (?:director|partner)|director general|chair(?:man|woman)|provost"
            r"|chancellor|commissioner|executive level",
        ),
        ("manager", r"(?:assistant|asst|deputy|vice) (?:\w+ )?(?:director|head|dean|principal)"),
        ("lead", rf"(?:assistant|asst|deputy|shift|duty) (?:\w+ ){{0,2}}{_SUPERIOR}"),
        (
            "director",
            r"director|(?:head|chief) of|head$|head ?(?:teacher|master|mistress)|dean|principal$"
            r"|chief (?:\w+ )?(?:scientist|economist|actuary|nurse|architect|counsel)"
            r"|(?:group|global) chief|(?:^|audit |tax |equity |senior )partner$",
        ),
        (
            "manager",
            r"manager|mgr|superintendent|owner|proprietor|executive chef|(?<!document )controller$"
            r"|chief (?:engineer|accountant|pilot)",
        ),
        (
            "lead",
            r"lead|leader|principal|supervisor|fore(?:man|woman|person)|head|chief|charge"
            r"|staff (?:\w+ ){0,2}(?:engineer|scientist|designer|developer)",
        ),
        ("senior", r"(?<!mid )senior|sr|snr|iii|iv"),
        (
            "junior",
            r"junior|jr|jnr|entry level|graduate|new grad|i$|newly qualified"
            r"|cadet|commis|^(?:assistant|asst) (?!professor|general counsel)\w+",
        ),
        ("mid", r"mid|intermediate|medior"),
    )
]


def strip_superior_from_title(title: str) -> str:
    """Reduce "Assistant to the CEO" to "Assistant"."""
    return re.split(r"(?i)\Wto\b", title)[0]


def find_stated_grades(title: str) -> Iterator[str]:
    """Yield the members of `SENIORITY_LEVELS` that `title` states, in order of precedence."""
    words = _FALSE_GRADES.sub("_", " ".join(re.findall(r"\w+", title.casefold())))
    return (level for level, pattern in _GRADES if pattern.search(words))


def infer_seniority(title: str) -> str:
    """Return the grade that `title` states, or "mid" if it states none."""
    return next(find_stated_grades(title), "mid")


def parse_month_index(month: str) -> int:
    """Return the number of months from the year 0 to `month`, which starts with `YYYY-MM`."""
    return 12 * int(month[:4]) + int(month[5:7]) - 1


def format_month_index(month_index: int) -> str:
    """The inverse of `parse_month_index`."""
    return f"{month_index // 12:04}-{month_index % 12 + 1:02}"


@dataclass(frozen=True, slots=True)
class PositionDates:
    """A position's dates at the precision that the CV states: `YYYY-MM`, `YYYY` or None."""

    start: str | None = None
    end: str | None = None
    is_current: bool = False


@dataclass(frozen=True, slots=True)
class Position:
    title: str | None = None
    """As written, with its grade."""
    employer: str | None = None
    location: str | None = None
    dates: PositionDates = PositionDates()
    start: str | None = None
    end: str | None = None
    """`start` and `end` are `YYYY-MM`. A bare year is its January or December, and a current job ends at
    the CV's date."""
    is_current: bool = False
    months: int | None = None
    """The length of `month_range`, or else the duration that the CV states."""
    title_key: str | None = None
    """The key of its Title entity."""
    title_span: TextSpan = NO_SPAN
    text_span: TextSpan = NO_SPAN
    """The whole entry, with its description."""
    other_spans: tuple[TextSpan, ...] = ()
    """The same entry in the person's older CVs, in text order."""

    @property
    def seniority(self) -> str:
        return infer_seniority(self.title or "")

    @property
    def month_range(self) -> range:
        """The months worked. A bare year counts from or to its middle, so 2015-2018 is three years."""
        if not (self.start and self.end):
            return range(0)
        first, last = parse_month_index(self.start), parse_month_index(self.end)
        start = first + 6 if self.dates.start == self.start[:4] else first
        end = min(last, last // 12 * 12 + 5) if self.dates.end == self.end[:4] else last
        return range(start, end + 1) or range(first, min(last, first + 5) + 1)

    def get_period(self) -> tuple[str, str]:
        return self.start or "", self.end or ""

    def contains_offset(self, offset: int) -> bool:
        index = bisect_right(self.other_spans, offset, key=itemgetter(0))
        return any(
            start <= offset < end for start, end in (self.text_span, *self.other_spans[index - 1 : index])
        )

    def with_dates(self, dates: PositionDates, cv_date: str) -> Self:
        """Return a copy with `dates`, resolved as of `cv_date`. Months after `cv_date` do not count."""
        cv_month = cv_date[:7]
        start = dates.start and f"{dates.start}-01"[:7]
        end = cv_month if dates.is_current else dates.end and min(f"{dates.end}-12"[:7], cv_month)
        if start and start > cv_month:
            return replace(self, dates=dates, start=start, end=None, is_current=False, months=0)
        is_current = dates.is_current or (dates.end or "") > cv_month
        position = replace(self, dates=dates, start=start, end=end, is_current=is_current)
        return replace(position, months=len(position.month_range) or self.months)


def count_months_worked(positions: Iterable[Position]) -> int:
    """Return the total duration of `positions`. Months in which they overlap count once."""
    months: set[int] = set()
    undated_month_count = 0
    for position in positions:
        months.update(position.month_range)
        undated_month_count += 0 if position.month_range else position.months or 0
    return len(months) + undated_month_count


@dataclass(frozen=True, slots=True)
class Education:
    degree: str | None = None
    field: str | None = None
    school: str | None = None
    status: str | None = None
    """`completed`, `in_progress` or `incomplete`; None if the entry names no degree."""
    level: int | None = None
    """The ISCED level, whatever the `status`."""
    field_key: str | None = None
    """The key of its FieldOfStudy entity."""
    end: str | None = None
    """The year in which it ended or is expected to, as `YYYY`."""
    degree_span: TextSpan = NO_SPAN
    field_span: TextSpan = NO_SPAN
    text_span: TextSpan = NO_SPAN

    @property
    def is_held(self) -> bool:
        return self.status in (None, "completed")


@dataclass(frozen=True, slots=True)
class Credential:
    """A licence or certificate."""

    name: str
    status: str = "held"
    """`held`, `expired` or `in_progress`."""
    key: str | None = None
    """The key of its entity."""
    year: int | None = None
    """The last year that is stated with it."""
    name_span: TextSpan = NO_SPAN
    text_span: TextSpan = NO_SPAN
    """The name, with the dates and remarks that follow it on its line."""

    @property
    def is_held(self) -> bool:
        return self.status == "held"


CareerEntry: TypeAlias = Position | Education | Credential


class Section(NamedTuple):
    """The text from a heading to the next."""

    start: int
    end: int
    kind: str


class Qualifier(NamedTuple):
    """A mention that is not a plain claim."""

    start: int
    end: int
    value: str
    """`denied`, `aspired`, `basic` or `third_party`."""


@dataclass(frozen=True, slots=True)
class Career:
    """Sequences are in text order. An ad's career is empty."""

    positions: tuple[Position, ...] = ()
    educations: tuple[Education, ...] = ()
    credentials: tuple[Credential, ...] = ()
    sections: tuple[Section, ...] = ()
    qualifiers: tuple[Qualifier, ...] = ()
    identity_spans: tuple[TextSpan, ...] = ()
    """The name, town, employers, job locations and schools, which must never reach a score."""
    name: str | None = None
    location: str | None = None
    updated: str = ""
    """The CV's own date, as `YYYY-MM-DD`."""

    @property
    def entries(self) -> tuple[CareerEntry, ...]:
        return *self.positions, *self.educations, *self.credentials

    @property
    def latest_position(self) -> Position | None:
        """The position that ends last. Of several, the first in the text, where a CV has its main job."""
        return max(self.positions, key=lambda item: (item.end or "", item.is_current), default=None)
