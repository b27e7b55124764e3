"""The postings and links of one HTML page."""

import re
from collections.abc import Iterator
from dataclasses import replace

import httpx
from selectolax.lexbor import LexborHTMLParser

from talentgraph.errors import InputError, TalentGraphError
from talentgraph.ingest.boards import schema_org
from talentgraph.ingest.boards.http_client import FetchedPage
from talentgraph.ingest.boards.postings import JobPosting, derive_id_from_url
from talentgraph.ingest.boards.url_policy import parse_url, redact_url, strip_userinfo

JOB_WORD = re.compile(
    r"job|career|karriere|vacanc|vacature|opportunit|emploi"
    r"|(?<![a-z])(?:stelle|(?:open)?(?:position|opening|role)(?:s|details?)?(?![a-z]))",
    re.IGNORECASE,
)
_ASSET_PATH = re.compile(r"\.(pdf|docx?|zip|png|jpe?g|gif|svg|webp|mp4|css|js)$", re.I)
_NEXT_PAGE_LABEL = re.compile(r"\W*(next( page)?|older|more jobs|load more)\W*|\s*\d{1,3}\s*", re.I)


class CareersPage:
    def __init__(self, page: FetchedPage) -> None:
        self._page = page
        self._tree = LexborHTMLParser(page.decode_markup(), encoding=True)
        self._json_ld_jobs = list(schema_org.find_json_ld_jobs(self._tree))
        self._microdata_jobs = schema_org.find_microdata_jobs(self._tree)

    def has_full_postings(self) -> bool:
        """Return whether the page holds whole ads. Microdata also marks up the teasers of a list."""
        if any(job and job["description"] for job in self._json_ld_jobs):
            return True
        links = [self._page.resolve_link(job["url"]) for job in self._microdata_jobs]
        return links in ([""], [strip_userinfo(self._page.url)])

    def parse_postings(self, id_pattern: str = "") -> Iterator[JobPosting | TalentGraphError]:
        """Yield the postings that have text. `id_pattern` captures a missing id from the page's path."""
        jobs = [job for job in self._json_ld_jobs if job]
        if not any(job["description"] for job in jobs):
            jobs = self._microdata_jobs or jobs
        if None in self._json_ld_jobs and not self._microdata_jobs:
            yield self._page.make_format_error("has JobPosting data that is not valid JSON")
        page_url = self._page.url
        for job in jobs:
            link = self._page.resolve_link(job["url"])
            if len(jobs) > 1:
                posting = schema_org.parse_job_posting(job, link or strip_userinfo(page_url))
                default_id = derive_id_from_url(link) or posting.derive_fallback_id()
            else:
                posting = schema_org.parse_job_posting(job, redact_url(page_url))
                canonical_url = next(iter(self.find_links('link[rel="canonical" i]')), page_url)
                match = id_pattern and re.search(id_pattern, page_url.path)
                default_id = match[1] if match else derive_id_from_url(link or strip_userinfo(canonical_url))
            if posting.text:
                yield replace(posting, id=posting.id or default_id)

    def find_links(self, selector: str, label_pattern: re.Pattern[str] | None = None) -> list[httpx.URL]:
        urls = []
        for node in self._tree.css(selector):
            if label_pattern is None or label_pattern.fullmatch(node.text()):
                try:
                    link = self._page.resolve_link(node.attrs.get("href") or node.attrs.get("src") or "")
                    urls.append(parse_url(link))
                except InputError:
                    continue  # mailto:, javascript: and the like.
        return urls

    def find_pagination_links(self) -> list[httpx.URL]:
        return [*self.find_links('[rel~="next" i]'), *self.find_links("a", _NEXT_PAGE_LABEL)]

    def find_job_links(self) -> list[httpx.URL]:
        page_url = self._page.url
        path_prefix = page_url.path.rstrip("/") + "/"
        teaser_links = self.find_links('[itemtype*="/JobPosting" i] [itemprop="url"]')
        return [
            url
            for url in (*self.find_links("a, iframe"), *teaser_links)
            if url.host == page_url.host
            and not _ASSET_PATH.search(url.path)
            and (
                JOB_WORD.search(url.path)
                or url in teaser_links
                or (path_prefix != "/" and url.path.startswith(path_prefix))
            )
        ]
