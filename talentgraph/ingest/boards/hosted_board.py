"""Reads a hosted board as its adapter declares: paging, detail requests and the completeness check."""

import re
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote

import httpx

from talentgraph.errors import InputError, TalentGraphError
from talentgraph.ingest.boards import feeds
from talentgraph.ingest.boards.crawler import SiteCrawler
from talentgraph.ingest.boards.http_client import FetchedPage, PageFetcher
from talentgraph.ingest.boards.postings import BoardEntries, JobPosting
from talentgraph.ingest.boards.record import Record
from talentgraph.ingest.boards.url_policy import redact_url


@dataclass(frozen=True, slots=True, kw_only=True)
class Adapter:
    """How a vendor's boards are recognized. A template takes `host` and its pattern's named groups."""

    name: str = ""
    """The template of a board's name. Without one, a board is named after the URL that was given."""
    routes: Mapping[str, str]
    """Maps a pattern of `host/path/?query` to the template of the job list's URL, which may be relative."""
    signatures: Mapping[str, str] = field(default_factory=dict)
    """The same for a pattern of a response body, which identifies the vendor on a customer's own domain."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SitemapAdapter(Adapter):
    """A vendor whose job list is a sitemap of pages with schema.org data."""

    job_path_pattern: str
    """Matches the path of a job's page, and captures its id."""
    job_query: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Partition:
    """Filters that together return the jobs beyond the result limit of one query."""

    total: int
    filters: Sequence[Mapping[str, Any]]


@dataclass(frozen=True, slots=True, kw_only=True)
class ApiAdapter(Adapter):
    """A vendor whose job list is JSON or XML.

    A job's record has its item's fields, and `board` (the template parameters), `list` (the response that
    listed it) and `detail` (the response of `detail_url`).
    """

    xml_root: str = ""
    jobs_path: str
    total_path: str = ""
    page_query: str = ""
    """Appended to the query to request the page at `{offset}`."""
    page_size: int = 0
    """For a list with no total: a full page that repeats earlier jobs shows that paging was ignored."""
    request_body: Mapping[str, Any] | None = None
    """POSTed to request a page, with `offset` added."""
    partition_list: Callable[[Record], Partition | None] = lambda response: None
    detail_url: str = ""
    """Relative to the job list's URL, with paths of the job's record in braces."""
    is_closed: Callable[[Record], bool] = lambda job: False
    parse_id: Callable[[Record], str] = lambda job: job["id"]
    parse_posting: Callable[[str, Record], JobPosting]


@dataclass(frozen=True, slots=True)
class HostedBoard:
    adapter: Adapter
    url: httpx.URL
    """The URL of the job list."""
    parameters: Mapping[str, str]

    @property
    def name(self) -> str:
        return self.adapter.name.format_map(self.parameters).lower()

    def fetch_list_page(
        self,
        fetcher: PageFetcher,
        allow_private: bool,
        offset: int = 0,
        conditions: Mapping[str, str] | None = None,
    ) -> FetchedPage:
        url, body = self.url, None
        if isinstance(self.adapter, ApiAdapter):
            if self.adapter.request_body:
                body = {**self.adapter.request_body, "offset": offset}
            elif offset:
                query = url.query + self.adapter.page_query.format(offset=offset).encode()
                url = url.copy_with(query=query.lstrip(b"&"))
        return fetcher.fetch_page(url, allow_private=allow_private, conditions=conditions, body=body)

    def read_postings(
        self, first_page: FetchedPage, fetcher: PageFetcher, allow_private: bool
    ) -> BoardEntries:
        if isinstance(self.adapter, ApiAdapter):
            return _ApiReader(self, self.adapter, fetcher, allow_private).read_postings(first_page)
        assert isinstance(self.adapter, SitemapAdapter)
        crawler = SiteCrawler(fetcher, self.adapter.job_path_pattern, self.adapter.job_query)
        return crawler.crawl_site(first_page)


@dataclass(slots=True)
class _ApiReader:
    board: HostedBoard
    adapter: ApiAdapter
    fetcher: PageFetcher
    allow_private: bool
    seen_ids: set[str] = field(default_factory=set)
    job_count: int = 0

    def read_postings(self, first_page: FetchedPage) -> BoardEntries:
        entries = self._list_jobs(first_page)
        # The whole list is fetched before any detail, so that it has little time to change between pages.
        for entry in list(entries) if self.adapter.detail_url else entries:
            try:
                if isinstance(entry, TalentGraphError):
                    raise entry
                id = self.adapter.parse_id(entry)
                job = self._fetch_job_detail(entry) if id and self.adapter.detail_url else entry
                if not self.adapter.is_closed(job):
                    yield self.adapter.parse_posting(id, job)
            except TalentGraphError as error:
                yield error

    def _list_jobs(self, first_page: FetchedPage) -> Iterator[Record | TalentGraphError]:
        """Yield each listed job, and then an error unless the list is known to be complete."""
        try:
            response = self._parse_job_list(first_page)
            total = self._get_stated_job_count(response)
            is_consistent = yield from self._list_unseen_jobs(self.board, response)
            if partition := self.adapter.partition_list(response):
                total = partition.total
                for filter in partition.filters:
                    if self.job_count < total:
                        body = {**(self.adapter.request_body or {}), **filter}
                        board = replace(self.board, adapter=replace(self.adapter, request_body=body))
                        page = board.fetch_list_page(self.fetcher, self.allow_private)
                        yield from self._list_unseen_jobs(board, self._parse_job_list(page))
            if self.job_count < total:
                raise InputError(
                    "board_incomplete",
                    "{url} listed {count} of {total} jobs.",
                    url=redact_url(self.board.url),
                    count=self.job_count,
                    total=total,
                )
            if not is_consistent:
                raise InputError(
                    "board_pages_inconsistent",
                    "The pages of {url} changed or repeated, so jobs may be missing; try again later.",
                    url=redact_url(self.board.url),
                )
        except TalentGraphError as error:
            yield error

    def _list_unseen_jobs(self, board: HostedBoard, response: Record) -> Generator[Record, None, bool]:
        """Yield the unseen jobs of one query, and return whether its pages were consistent."""
        total, offset, query_ids = self._get_stated_job_count(response), 0, set[str]()
        is_paged = bool(self.adapter.page_query or self.adapter.request_body)
        is_consistent = True
        while True:
            items = response.get_values(f"list.{self.adapter.jobs_path}".rstrip("."))
            jobs = [Record((item if isinstance(item, dict) else {}) | response.data) for item in items]
            new_jobs = [job for job in jobs if self.adapter.parse_id(job) not in self.seen_ids]
            page_ids = set(map(self.adapter.parse_id, jobs))
            self.seen_ids |= page_ids
            self.job_count += len(new_jobs)
            yield from new_jobs
            if page_ids <= query_ids:
                is_paging_ignored = not total and 0 < len(jobs) == self.adapter.page_size
                return is_consistent and not is_paging_ignored
            query_ids |= page_ids
            offset += len(jobs)
            if not is_paged or 0 < total <= offset:
                return is_consistent
            response = self._parse_job_list(board.fetch_list_page(self.fetcher, self.allow_private, offset))
            # Workday states the total on the first page only.
            is_consistent &= self._get_stated_job_count(response) in (0, total)

    def _parse_job_list(self, page: FetchedPage) -> Record:
        if self.adapter.xml_root:
            has_jobs = feeds.read_xml_root_tag(page) == self.adapter.xml_root
            data = feeds.convert_xml_to_dict(feeds.parse_xml(page)) if has_jobs else None
        else:
            data = page.parse_json()
            parent_path, _, key = f"root.list.{self.adapter.jobs_path}".rstrip(".").rpartition(".")
            parents = Record({"root": {"list": data}}).get_values(parent_path)
            has_jobs = any(isinstance(item, dict) and isinstance(item.get(key), list) for item in parents)
        if not has_jobs:
            raise page.make_format_error("holds no list of jobs")
        return Record({"list": data, "board": dict(self.board.parameters)})

    def _get_stated_job_count(self, response: Record) -> int:
        """Return the stated number of jobs, or 0."""
        total = response[f"list.{self.adapter.total_path}"]
        return int(total) if total.isdecimal() else 0

    def _fetch_job_detail(self, job: Record) -> Record:
        link = re.sub(r"{([\w.]+)}", lambda match: quote(job[match[1]], safe="/%"), self.adapter.detail_url)
        page = self.fetcher.fetch_page(self.board.url.join(link), allow_private=self.allow_private)
        return Record(job.data | {"detail": page.parse_json()})
