"""Fetches all ads of a board, and records whether the listing is complete."""

import hashlib
import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import httpx

from talentgraph.errors import InputError, TalentGraphError
from talentgraph.ingest.boards import feeds
from talentgraph.ingest.boards.careers_page import CareersPage
from talentgraph.ingest.boards.crawler import SITEMAP_ROOTS, SiteCrawler
from talentgraph.ingest.boards.detection import detect_board_by_content, detect_board_by_url
from talentgraph.ingest.boards.http_client import (
    FetchedPage,
    FetchLimits,
    GoneError,
    PageFetcher,
    RetryableFetchError,
)
from talentgraph.ingest.boards.postings import BoardEntries, JobPosting, LinkWithoutPosting
from talentgraph.ingest.boards.record import join_unique
from talentgraph.ingest.boards.url_policy import HostPolicy, parse_url, redact_url
from talentgraph.records import Document, IngestResult, IngestStatus
from talentgraph.settings import Settings


@dataclass(slots=True)
class BoardListing:
    """The result of fetching a board once."""

    board: str
    source: str
    origin: str
    items: list[Document | IngestResult] = field(default_factory=list)
    linked: list[str] = field(default_factory=list)
    """Pages that the board still links to, though they showed no job."""
    rolling: bool = False
    """A feed of the newest few items, from which an ad drops while it is still open."""
    unchanged: bool = False
    conditions: Mapping[str, str] = field(default_factory=dict)
    """Conditional request headers, with which the next fetch skips an unchanged board."""
    retry_seconds: float = 0
    gone: bool = False
    """The board's own URL responded with 410 Gone."""
    ids: list[str] = field(default_factory=list)
    """The id of each listed ad, including those that were skipped."""

    @property
    def is_complete(self) -> bool:
        return not any(
            isinstance(item, IngestResult) and item.status is IngestStatus.FAILED for item in self.items
        )

    def add_postings(self, postings: Iterable[JobPosting]) -> None:
        for posting in _deduplicate_postings(postings):
            self.ids.append(id := f"{self.source}:{posting.id}")
            try:
                self.items.append(posting.to_document(self.source, self.board, self.origin))
            except InputError as error:
                reason = f'"{posting.title[:200] or posting.id}": {error}'
                self.items.append(IngestResult(id, IngestStatus.SKIPPED, reason, self.origin))

    def add_failure(self, error: TalentGraphError) -> None:
        if (result := IngestResult.from_error(self.source, error, self.origin)) not in self.items[-1:]:
            self.items.append(result)
        if isinstance(error, RetryableFetchError):
            self.retry_seconds = error.retry_seconds


def derive_board_name(address: str) -> str:
    """Return a name that is equal for all URLs of one board, and differs between boards."""
    url = parse_url(address)
    if (board := detect_board_by_url(url)) and board.name:
        return board.name
    name = re.sub(r"[^\w.]+", "-", f"{url.netloc.decode().removeprefix('www.')}{url.path}").strip("-").lower()
    # A query can hold an API key, which must not appear in ids.
    return f"{name}-{hashlib.sha256(url.query).hexdigest()[:6]}" if url.query else name


def fetch_board_listing(
    address: str,
    settings: Settings,
    *,
    source: str | None = None,
    allow_private: bool = True,
    conditions: Mapping[str, str] | None = None,
    limits: FetchLimits = FetchLimits(),  # noqa: B008
) -> BoardListing:
    """Fetch every readable ad. Unless `allow_private` is true, `address` itself must be public or allowed."""
    url, name = parse_url(address), derive_board_name(address)
    listing = BoardListing(name, source or name, redact_url(url))
    postings: list[JobPosting] = []
    errors: list[TalentGraphError] = []
    with httpx.Client(timeout=limits.read_timeout_seconds) as client:
        fetcher = PageFetcher(client, HostPolicy(settings.allowed_hosts), limits)
        try:
            if board := detect_board_by_url(url):
                page = board.fetch_list_page(fetcher, allow_private, conditions=conditions)
            else:
                page = fetcher.fetch_page(url, allow_private=allow_private, conditions=conditions)
            if page.unchanged:
                listing.unchanged, listing.conditions = True, conditions or {}
                return listing
            if board:
                entries = board.read_postings(page, fetcher, allow_private)
            else:
                entries, listing.rolling = _detect_format_and_read_postings(
                    page, fetcher, allow_private and page.url == url
                )
            pages_used = 1
            for entry in entries:
                pages_used = fetcher.page_count
                if isinstance(entry, LinkWithoutPosting):
                    listing.linked.append(entry.url)
                elif isinstance(entry, TalentGraphError):
                    errors.append(entry)
                elif entry.id:
                    postings.append(entry)
                else:
                    errors.append(page.make_format_error("holds a job with neither an id nor a link"))
            if not postings and not errors:
                raise InputError("board_empty", "No jobs were found at {url}.", url=listing.origin)
            # An unchanged first page says nothing about the pages behind it.
            if not errors and pages_used == 1:
                listing.conditions = page.conditions
        except TalentGraphError as error:
            errors.append(error)
            listing.gone = isinstance(error, GoneError) and fetcher.page_count == 1
        except Exception:  # A malformed page must neither stop other sources nor go unreported.
            logging.getLogger(__name__).debug("Cannot parse %s", listing.origin, exc_info=True)
            errors.append(
                InputError(
                    "board_unreadable", "The response of {url} could not be parsed.", url=listing.origin
                )
            )
    listing.add_postings(postings)
    for failure in errors:
        listing.add_failure(failure)
    return listing


def _detect_format_and_read_postings(
    page: FetchedPage, fetcher: PageFetcher, allow_private: bool
) -> tuple[BoardEntries, bool]:
    """Return the entries of a page whose URL names no board, and whether the page is a rolling feed."""
    root = feeds.read_xml_root_tag(page)
    board = detect_board_by_content(page)
    if board and board.url == page.url:
        return board.read_postings(page, fetcher, allow_private), False
    if root in feeds.SYNDICATION_ROOTS:
        return feeds.read_syndication_feed(page, fetcher), True
    if feeds.is_job_feed(page):
        return feeds.read_xml_job_feed(page), False
    if root not in SITEMAP_ROOTS and not (careers_page := CareersPage(page)).has_full_postings():
        links = (page.url, *careers_page.find_links("a, iframe, script"))
        linked_boards = {item.name or item.url: item for item in map(detect_board_by_url, links) if item}
        if not board and len(linked_boards) == 1:
            (board,) = linked_boards.values()
        if board:
            return board.read_postings(board.fetch_list_page(fetcher, False), fetcher, False), False
    return SiteCrawler(fetcher).crawl_site(page), False


def _deduplicate_postings(postings: Iterable[JobPosting]) -> list[JobPosting]:
    """Merge the repetitions of a job, and derive new ids for different jobs that share one."""
    groups: dict[str, list[JobPosting]] = {}
    for posting in postings:
        group = groups.setdefault(posting.id, [])
        for index, other in enumerate(group):
            if (other.title, other.text) == (posting.title, posting.text) and (
                other.url == posting.url or other.location == posting.location
            ):
                if other.location != posting.location:
                    locations = sorted(f"{other.location}; {posting.location}".split("; "))
                    group[index] = replace(other, location=join_unique(locations, "; "))
                break
        else:
            group.append(posting)
    unique: dict[str, JobPosting] = {}
    for group in groups.values():
        for posting in group:
            id = posting.id if len(group) == 1 else posting.derive_fallback_id()
            if id in unique:
                id += "-" + hashlib.sha256(ascii(posting.text).encode()).hexdigest()[:6]
            unique[id] = replace(posting, id=id)
    return list(unique.values())
