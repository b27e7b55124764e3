"""XML job feeds in Indeed's style, RSS and Atom."""

import io
import re
from typing import Any

import feedparser
from lxml import etree

from talentgraph.ingest.boards.http_client import FetchedPage, PageFetcher
from talentgraph.ingest.boards.postings import BoardEntries, JobPosting, derive_id_from_url, join_sections
from talentgraph.ingest.boards.record import Record, join_unique
from talentgraph.ingest.boards.url_policy import parse_url
from talentgraph.ingest.html_text import html_to_text, markup_to_text

SYNDICATION_ROOTS = ("rss", "feed", "rdf")
_parse_feed: Any = feedparser.parse  # type: ignore[attr-defined]
_JOB_TAG = re.compile(rb"<job[\s>]", re.I)
_DESCRIPTION_TAG = re.compile(rb"<(/?)description(?=[\s/>])")
_NAMED_VALUE = re.compile(rb"<(location|type)>\s*<name>([^<]*|<!\[CDATA\[[^<]*)</name>\s*</\1>")
_SAFE_PARSER_OPTIONS: dict[str, Any] = {"resolve_entities": False, "load_dtd": False, "no_network": True}


def read_xml_root_tag(page: FetchedPage) -> str:
    """Return the root element's name in lower case, or "" if `page` does not start as XML."""
    try:
        return _get_tag_name(
            next(etree.iterparse(io.BytesIO(page.body.lstrip()), ("start",), **_SAFE_PARSER_OPTIONS))[1]
        )
    except (etree.XMLSyntaxError, StopIteration):
        return ""


def is_job_feed(page: FetchedPage) -> bool:
    root = read_xml_root_tag(page)
    return root == "source" or (root not in ("", "html") and bool(_JOB_TAG.search(page.body)))


def parse_xml(page: FetchedPage) -> Any:
    """Parse strictly, because a lenient parser would accept a truncated feed as complete."""
    try:
        return etree.fromstring(
            page.body.lstrip(), etree.XMLParser(remove_comments=True, **_SAFE_PARSER_OPTIONS)
        )
    except etree.XMLSyntaxError as error:
        raise page.make_format_error(f"is broken XML at line {error.lineno}, or is cut short") from None


def convert_xml_to_dict(element: Any) -> Any:
    """Return the text of a leaf, or else the lists of converted children by their local names."""
    children: dict[str, list[Any]] = {}
    for child in element.iterchildren(etree.Element):
        children.setdefault(etree.QName(child).localname, []).append(convert_xml_to_dict(child))
    return children or element.text


def read_xml_job_feed(page: FetchedPage) -> BoardEntries:
    for element in parse_xml(page).iter(etree.Element):
        if _get_tag_name(element) == "job":
            job = Record(
                {_get_tag_name(child): _get_inner_xml(child) for child in element.iterchildren(etree.Element)}
            )
            headings = ("requirements", "qualifications", "education", "experience")
            yield JobPosting(
                job["referencenumber", "id"] or element.get("id") or derive_id_from_url(job["url", "link"]),
                job["title"],
                join_sections([("", job["description"]), *((name.title(), job[name]) for name in headings)]),
                company=job["company"],
                location=join_unique((job["city"], job["state"], job["country"])) or job["location"],
                url=job["url", "link"],
                posted=job["date", "dateposted"],
                expires=job["expirationdate"],
                pay=job["salary"],
                employment_type=job["jobtype"],
                remote=job["remotetype", "remote"],
            )


def read_syndication_feed(page: FetchedPage, fetcher: PageFetcher) -> BoardEntries:
    visited = {page.url}
    while True:
        feed = _parse_syndication_page(page)
        if not feed.get("version"):
            raise page.make_format_error("is not RSS or Atom")
        yield from (_parse_feed_entry(Record(entry), page) for entry in feed.entries)
        if feed.bozo and not isinstance(feed.bozo_exception, feedparser.ThingsNobodyCaresAboutButMe):
            parse_xml(page)
        next_links = [
            href for rel, href in Record(feed.feed).get_child_texts("links", "rel", "href") if rel == "next"
        ]
        if not next_links or (url := parse_url(page.resolve_link(next_links[0]))) in visited:
            return
        visited.add(url)
        page = fetcher.fetch_page(url)


def read_saved_feed(page: FetchedPage) -> BoardEntries:
    """Read one page of a job feed, RSS or Atom, and follow no link."""
    if read_xml_root_tag(page) in SYNDICATION_ROOTS:
        return (_parse_feed_entry(Record(entry), page) for entry in _parse_syndication_page(page).entries)
    return read_xml_job_feed(page)


def _parse_syndication_page(page: FetchedPage) -> Any:
    # feedparser keeps only one of `description` and `summary`, but every `fullitem`, as content.
    body = _DESCRIPTION_TAG.sub(rb"<\1fullitem", page.body.lstrip())
    # It also drops a value that is nested in a `name` element, as Homerun's are.
    body = _NAMED_VALUE.sub(rb"<job_\1>\2</job_\1>", body)
    # Given a stream, feedparser cannot mistake the content for a path or an address to open.
    return _parse_feed(io.BytesIO(body), sanitize_html=False, resolve_relative_uris=False)


def _parse_feed_entry(entry: Record, page: FetchedPage) -> JobPosting:
    """Take the longest body, since any of them can be a teaser."""
    bodies = [*entry.get_values("content"), *entry.get_values("summary_detail")]
    texts = [body.value if body.type == "text/plain" else markup_to_text(body.value) for body in bodies]
    url = page.resolve_link(entry["link"])
    return JobPosting(
        entry["id"] or derive_id_from_url(url),
        html_to_text(entry["title"]) if "html" in entry["title_detail.type"] else entry["title"],
        max([*texts, markup_to_text(entry["taleo_html-description"])], key=len),
        company=entry["job_listing_company", "job_company", "company", "g_employer"],
        location=entry["job_listing_location", "job_location", "location", "taleo_location", "g_location"],
        url=url,
        posted=entry["published", "updated"],
        employment_type=entry["job_listing_job_type", "job_type"],
    )


def _get_tag_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2].lower()


def _get_inner_xml(element: Any) -> str:
    """Return the content with its tags. Some feeds embed a description's HTML without CDATA."""
    inner = [etree.tostring(child, encoding="unicode") for child in element]
    return "".join([element.text or "", *inner])
