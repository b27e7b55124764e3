"""The posting record that all board readers produce, and the formatting of its fields."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from talentgraph.errors import TalentGraphError
from talentgraph.ingest.boards.record import join_unique
from talentgraph.ingest.documents import make_document
from talentgraph.ingest.html_text import markup_to_text
from talentgraph.ingest.tabular.dates import is_ambiguous_date, normalize_date
from talentgraph.records import Document, DocumentKind, PropertyValue
from talentgraph.text.workplace import parse_remote_field

_TRACKING_PARAMETER = re.compile(r"(utm_\w+|source|src|gh_src|gclid|fbclid|trk)=", re.I)
_AMBIGUOUS_EXPIRY_NOTE = "Its last day can be read two ways, so it closes only when it leaves the board."


@dataclass(frozen=True, slots=True)
class JobPosting:
    id: str
    title: str
    text: str
    company: str = ""
    location: str = ""
    url: str = ""
    posted: str = ""
    expires: str = ""
    pay: str = ""
    employment_type: str = ""
    remote: str = ""
    """A flag or a workplace type, as the board writes it."""

    def derive_fallback_id(self) -> str:
        """Return an id for a posting whose own is missing, or shared with another job."""
        return f"{derive_id_from_url(self.url)}#{'-'.join(f'{self.title} {self.location}'.lower().split())}"

    def to_document(self, source: str, board: str, origin: str) -> Document:
        values: dict[str, PropertyValue] = {
            "board": board,
            "record_id": self.id,
            "company": self.company,
            "location": self.location,
            "url": self.url if self.url.lower().startswith(("http://", "https://")) else "",
            "posted": parse_unambiguous_date(self.posted),
            "expires": parse_unambiguous_date(self.expires),
            "pay": self.pay,
            "employment_type": self.employment_type,
            "remote": parse_remote_field(self.remote) or False,
        }
        fields = {name: value for name, value in values.items() if value}
        title = html.unescape(self.title)
        notes = [_AMBIGUOUS_EXPIRY_NOTE] if is_ambiguous_date(self.expires) else []
        return make_document(
            DocumentKind.AD,
            f"{source}:{self.id}",
            self.text,
            title=title,
            fields=fields,
            origin=origin,
            notes=notes,
        )


@dataclass(frozen=True, slots=True)
class LinkWithoutPosting:
    """A linked page that shows no job now. It may be an error page, so its ad stays open."""

    url: str


BoardEntries = Iterator[JobPosting | LinkWithoutPosting | TalentGraphError]
"""A reader's output. A yielded error affects one ad, and a raised error ends the listing."""


def derive_id_from_url(url: str) -> str:
    """Return `url` without its scheme, fragment and tracking parameters, for an ad that has no id."""
    path, _, query = url.split("://", 1)[-1].partition("#")[0].partition("?")
    kept_query = "&".join(pair for pair in query.split("&") if not _TRACKING_PARAMETER.match(pair))
    return join_unique((path.rstrip("/"), kept_query), "?")


def join_sections(parts: Iterable[Sequence[str]]) -> str:
    """Join (heading, markup) pairs. The headings are kept: they distinguish required from preferred."""
    text = ""
    for heading, markup in parts:
        body = markup_to_text(markup)
        if body and not (len(body) > 40 and body in text):
            text += f"\n\n{heading}\n{body}" if heading else f"\n\n{body}"
    return text.strip()


def join_locations(addresses: Iterable[Sequence[str]]) -> str:
    """Join addresses, each of which is a sequence such as (city, region, country)."""
    return join_unique(map(join_unique, addresses), "; ")


def format_pay(ranges: Iterable[Sequence[str]]) -> str:
    """Join pay ranges, each of which is (minimum, maximum, currency, period)."""
    texts = (
        join_unique((amount, currency, period.lower().replace("-", " ")), " ")
        for *figures, currency, period in ranges
        if (amount := join_unique((re.sub(r"\.00?$", "", figure) for figure in figures), "-"))
    )
    return join_unique(texts, "; ")


def parse_unambiguous_date(value: str) -> str:
    """Return `YYYY-MM-DD`, or "" if `value` is invalid, incomplete or ambiguous, as 03/04/2026 is."""
    return "" if is_ambiguous_date(value) else normalize_date(value) or ""
