"""Converts XML to the records of a JSON export: CVs as JSON Resume, and anything else as flat objects."""

from collections import Counter
from dataclasses import asdict
from typing import Any, cast

import httpx
from lxml import etree
from lxml.etree import _Element as Element

from talentgraph.errors import InputError
from talentgraph.ingest.boards import feeds
from talentgraph.ingest.boards.http_client import FetchedPage
from talentgraph.ingest.boards.postings import JobPosting
from talentgraph.ingest.readers.office_xml import get_local_name
from talentgraph.ingest.readers.xml_resume import RESUME_PATH, convert_xml_resume, select_text_by_xpath

# HR-XML's job opening, in versions 2 and 3.
_OPENING_PATH = "descendant-or-self::PositionOpening | descendant-or-self::JobPositionPosting"
_OPENING_FIELDS = {
    "id": "DocumentID ; (.//IdValue | .//JobPositionPostingId)[1]",
    "title": "(.//PositionTitle | .//JobPositionTitle)[1]",
    "company": "(.//OrganizationName | .//HiringOrgName | .//EntityName)[1]",
    "location": "(.//CityName | .//Municipality)[1]",
    "posted": "@validFrom ; (.//ValidFrom | .//PostDetail/StartDate)[1]",
    "text": ".//PositionFormattedDescription/Content | .//FormattedPositionDescription/Value"
    " | .//JobPositionPurpose | .//SummaryText | .//EssentialFunctions | .//QualificationSummary",
}


def read_xml_export(data: bytes) -> Any:
    """Return one record or a list of them. `data` is UTF-8 without an XML declaration."""
    page = FetchedPage(httpx.URL(), data, "utf-8", {})
    try:
        root = feeds.parse_xml(page)
    except InputError:
        raise InputError("xml_invalid", "It is not valid XML, or is cut short; export it again.") from None
    for element in root.iter(etree.Element):
        element.tag = get_local_name(element)
    if resumes := [convert_xml_resume(element) for element in root.xpath(RESUME_PATH)]:
        return resumes if resumes[1:] else resumes[0]
    if openings := root.xpath(_OPENING_PATH):
        return [
            {name: select_text_by_xpath(opening, path, "\n\n") for name, path in _OPENING_FIELDS.items()}
            for opening in openings
        ]
    if root.tag == "workzag-jobs":
        return feeds.convert_xml_to_dict(root)["position"]
    postings = [entry for entry in feeds.read_saved_feed(page) if isinstance(entry, JobPosting)]
    if any(posting.text and posting.title for posting in postings):
        return list(map(asdict, postings))
    return list(map(_flatten_record_element, _find_record_elements(root)))


def _find_record_elements(parent: Element) -> list[Element]:
    """Return the outermost repeated elements that have fields, or else the innermost wrapper."""
    children = cast(list[Element], parent.xpath("*[*]"))
    [(tag, count)] = Counter(child.tag for child in children).most_common(1) or [("", 0)]
    if count > 1:
        return [child for child in children if child.tag == tag]
    is_wrapper = children and len(parent) <= 2
    return _find_record_elements(max(children, key=len)) if is_wrapper else [parent]


def _flatten_record_element(element: Element) -> dict[str, str]:
    fields = {
        str(child.tag): select_text_by_xpath(child, ".") for child in element.iterchildren(etree.Element)
    }
    return {str(name): str(value) for name, value in element.items()} | fields
