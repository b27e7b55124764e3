"""Finds a job's stated location, and defines the patterns of an address."""

import re
from itertools import takewhile

from talentgraph.text.headings import CvSection, parse_cv_heading

_STATES = (
    "AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC"
    " ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY ON BC QC AB NSW VIC QLD"
)
_REGIONS = (
    "UK|USA|US|UAE|United (?:Kingdom|States|Arab Emirates)|England|Scotland|Wales|(?:Northern )?Ireland"
    "|Canada|Australia|New Zealand|Germany|France|Spain|Portugal|Italy|(?:The )?Netherlands|Belgium"
    "|Austria|Switzerland|Sweden|Norway|Denmark|Finland|Poland|Czechia|Czech Republic|Hungary|Romania"
    "|Bulgaria|Greece|Turkey|Ukraine|Estonia|Latvia|Lithuania|Croatia|Serbia|Russia|Israel|Egypt|Morocco"
    "|Nigeria|Ghana|Kenya|South Africa|Saudi Arabia|Qatar|Kuwait|India|Pakistan|Bangladesh|Sri Lanka|China"
    "|Japan|(?:South )?Korea|Taiwan|Singapore|Malaysia|Indonesia|Philippines|Thailand|Vietnam|Mexico"
    "|Brazil|Argentina|Chile|Colombia|Peru|California|Texas|Florida|New York|Illinois|Ohio|Washington"
    "|Oregon|Colorado|Georgia|Massachusetts|Michigan|Virginia|Arizona|Pennsylvania|New Jersey|Ontario"
)
_WORD = r"[A-ZÀ-Þ][^\W\d_]{1,20}(?:[-'’][^\W\d_]{1,20}){0,3}"
TOWN = rf"(?:St\.? )?{_WORD}(?: (?:upon |am |de )?{_WORD}){{0,2}}"
REGION = rf"(?:{_STATES.replace(' ', '|')}|{_REGIONS})\b"
POSTCODE = r"(?:\d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b"
_PLACE = rf"({TOWN}(?:, (?:{REGION}|{TOWN}(?=$|[\n.|(]| [-–(|])))?)"
_LABELLED_LOCATION = re.compile(rf"(?:Location|LOCATION|location)\W{{0,2}}:[\s*]{{0,5}}{_PLACE}")
_LOCATION_IN_PROSE = re.compile(
    r"(?:role|position|job|post|[Yy]ou)(?: is| will be|'ll be|’ll be| are)? (?:based|located) (?:in|at"
    rf"|out of) (?:our )?{_PLACE}|(?:\n|\. )Based in {_PLACE}(?!, (?:we|our))(?=[.\n]|, you| with|$)"
)
_IN_HEADER = re.compile(
    rf"(?:^|[\t\n|•·,:–—] ?|  )({TOWN}, {REGION})(?: {POSTCODE})? *(?=$|[\t\r\n|•·,]| [-–—])"
)
_NOT_A_PLACE = re.compile(
    r"(?:Remote|Hybrid|On-?site|Fully|Anywhere|Flexible|Various|TBD|This|The|We|Our|City, State)\b",
    re.IGNORECASE,
)
_BODY_SECTIONS = (CvSection.WORK, CvSection.EDUCATION, CvSection.SKILLS)
_HEADER_LENGTH = 400


def extract_cv_header(text: str, extra_length: int = 0) -> str:
    """Return the top of a CV, which holds its contact details."""
    first, *rest = text[: _HEADER_LENGTH + extra_length].split("\n")
    return "\n".join([first, *takewhile(lambda line: parse_cv_heading(line) not in _BODY_SECTIONS, rest)])


def find_job_location(text: str) -> str | None:
    match = _LABELLED_LOCATION.search(text) or (
        ("ased " in text or "located " in text) and _LOCATION_IN_PROSE.search(text)
    )
    return _get_matched_location(
        match or _IN_HEADER.search("\n".join(text[:_HEADER_LENGTH].split("\n")[1:4]))
    )


def _get_matched_location(match: re.Match[str] | None) -> str | None:
    place = match and match[match.lastindex or 0]
    return place if place and not _NOT_A_PLACE.match(place) else None
