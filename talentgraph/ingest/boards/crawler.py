"""Crawls a careers site for the pages of its jobs, through links or sitemaps."""

import re
from collections import deque
from collections.abc import Mapping
from dataclasses import replace

import httpx
from protego import Protego

from talentgraph.errors import InputError, NotFoundError, TalentGraphError
from talentgraph.ingest.boards import feeds
from talentgraph.ingest.boards.careers_page import JOB_WORD, CareersPage
from talentgraph.ingest.boards.http_client import USER_AGENT, FetchedPage, PageFetcher
from talentgraph.ingest.boards.postings import BoardEntries, JobPosting, LinkWithoutPosting
from talentgraph.ingest.boards.url_policy import parse_url, redact_url, strip_userinfo

SITEMAP_ROOTS = ("urlset", "sitemapindex")
_SHOP_SITEMAP = re.compile(r"product|collection", re.IGNORECASE)
_SHOP_PATH = re.compile(r"(/[a-z]{2}(-[a-z]{2})?)?/(products?|collections?|shop)/", re.IGNORECASE)


class SiteCrawler:
    """Reads a job page, or the job pages that a list page or a sitemap links to."""

    def __init__(
        self, fetcher: PageFetcher, job_path_pattern: str = "", job_query: Mapping[str, str] | None = None
    ) -> None:
        self._fetcher, self._job_path_pattern, self._job_query = fetcher, job_path_pattern, job_query or {}
        self._robots: dict[httpx.URL, Protego] = {}
        self._job_urls: dict[httpx.URL, None] = {}
        self._teasers: list[JobPosting | TalentGraphError] = []
        """What list pages with microdata show, which is used only if no job has a page of its own."""

    def crawl_site(self, first_page: FetchedPage) -> BoardEntries:
        has_results = False
        for step in (self._crawl_list_pages(first_page), self._crawl_job_pages()):
            try:
                for entry in step:
                    has_results |= not isinstance(entry, LinkWithoutPosting)
                    yield entry
            except TalentGraphError as error:
                has_results = True
                yield error
        has_job_urls = any(re.search(self._job_path_pattern, url.path) for url in self._job_urls)
        if not has_results and (has_job_urls or feeds.read_xml_root_tag(first_page) not in SITEMAP_ROOTS):
            yield from self._teasers or [self._make_no_postings_error(first_page.url)]

    def _crawl_list_pages(self, first_page: FetchedPage) -> BoardEntries:
        page, visited, frontier = first_page, {first_page.url}, deque[httpx.URL]()
        is_sitemap = feeds.read_xml_root_tag(first_page) in SITEMAP_ROOTS
        while True:
            list_urls: list[httpx.URL] = []
            job_urls: list[httpx.URL] = []
            if (root := feeds.read_xml_root_tag(page)) == "sitemapindex":
                list_urls = [url for url in _parse_sitemap_urls(page) if not _is_shop_sitemap(url)]
            elif root == "urlset":
                job_urls = _select_job_urls(page, is_given=page is first_page)
            else:
                careers_page = CareersPage(page)
                list_urls = careers_page.find_pagination_links()
                if careers_page.has_full_postings():
                    yield from careers_page.parse_postings()
                else:
                    self._teasers += careers_page.parse_postings()
                    job_urls = careers_page.find_job_links()
                    # An error page with status 200 would otherwise pass for the end of the list.
                    if page is not first_page and (is_sitemap or not (job_urls or list_urls)):
                        yield page.make_format_error("holds no list of jobs")
            frontier.extend(url for url in dict.fromkeys(list_urls) if url not in visited)
            visited.update(list_urls)
            self._job_urls = dict.fromkeys(url for url in (*self._job_urls, *job_urls) if url not in visited)
            if not frontier:
                return
            if not self._is_allowed_by_robots(url := frontier.popleft()):
                raise _make_robots_disallowed_error(url)
            page = self._fetcher.fetch_page(url)

    def _crawl_job_pages(self) -> BoardEntries:
        for url in self._job_urls:
            try:
                if entries := self._read_job_page(url):
                    yield from entries
                else:
                    yield LinkWithoutPosting(strip_userinfo(url))
            except NotFoundError:
                continue  # A withdrawn job's page responds with 404 or 410.
            except TalentGraphError as error:
                yield error

    def _read_job_page(self, url: httpx.URL) -> list[JobPosting | TalentGraphError]:
        request_url = url.copy_merge_params(self._job_query) if self._job_query else url
        if not self._is_allowed_by_robots(request_url):
            return []
        page = self._fetcher.fetch_page(request_url)
        careers_page = CareersPage(replace(page, url=url) if self._job_query else page)
        entries = list(careers_page.parse_postings(self._job_path_pattern))
        is_teaser_list = len(entries) > 1 and not careers_page.has_full_postings()
        return [] if is_teaser_list else entries

    def _is_allowed_by_robots(self, url: httpx.URL) -> bool:
        robots_url = url.join("/robots.txt")
        if robots_url not in self._robots:
            try:
                rules = self._fetcher.fetch_page(robots_url).body.decode("utf-8-sig", "replace")
            except (NotFoundError, InputError):
                rules = ""
            self._robots[robots_url] = Protego.parse(rules)  # `urllib.robotparser` has no wildcards.
        return self._robots[robots_url].can_fetch(str(url), USER_AGENT)

    def _make_no_postings_error(self, url: httpx.URL) -> InputError:
        if self._job_urls and not any(map(self._is_allowed_by_robots, self._job_urls)):
            return _make_robots_disallowed_error(next(iter(self._job_urls)))
        return InputError(
            "board_unsupported",
            "No jobs were found at {url}: it is no supported board or feed, and its pages have no "
            "JobPosting data without JavaScript. Give the address of its job feed or sitemap, or save the "
            "ads as files.",
            url=redact_url(url),
        )


def _parse_sitemap_urls(page: FetchedPage) -> list[httpx.URL]:
    return [parse_url(entry.text or "") for entry in feeds.parse_xml(page).iterfind("{*}*/{*}loc")]


def _is_shop_sitemap(url: httpx.URL) -> bool:
    return bool(_SHOP_SITEMAP.search(url.path)) and not JOB_WORD.search(url.path)


def _select_job_urls(sitemap: FetchedPage, is_given: bool) -> list[httpx.URL]:
    """Return the URLs whose path mentions jobs, or else all URLs if `sitemap` itself is meant for jobs."""
    urls = [url for url in _parse_sitemap_urls(sitemap) if not _SHOP_PATH.match(url.path)]
    is_job_sitemap = is_given or JOB_WORD.search(sitemap.url.host + sitemap.url.path)
    return [url for url in urls if JOB_WORD.search(url.path)] or (urls if is_job_sitemap else [])


def _make_robots_disallowed_error(url: httpx.URL) -> InputError:
    return InputError(
        "robots_disallowed",
        "robots.txt forbids reading {url}; ask the site's owner for a feed.",
        url=redact_url(url),
    )
