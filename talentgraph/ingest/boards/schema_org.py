"""Finds and parses schema.org `JobPosting` data, as JSON-LD or microdata."""

import json
import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from talentgraph.ingest.boards.postings import JobPosting, format_pay, join_locations, join_sections
from talentgraph.ingest.boards.record import Record, join_unique
from talentgraph.ingest.html_text import html_to_text

_JSON_START = re.compile(r"(\[\s*)?{")
# Browsers read ISO-8859-1 as Windows-1252, which has quotes and dashes in place of these controls.
_CP1252_TRANSLATION = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_SECTION_PATHS = {
    "Responsibilities": ("responsibilities",),
    "Qualifications": ("qualifications", "qualifications.name"),
    "Skills": ("skills", "skills.name"),
    "Education": ("educationRequirements", "educationRequirements.credentialCategory"),
    "Experience": ("experienceRequirements", "experienceRequirements.description"),
}


def find_json_ld_jobs(tree: LexborHTMLParser) -> Iterator[Record | None]:
    """Yield each job, and `None` for each script of jobs that is not valid JSON."""
    for script in tree.css('script[type^="application/ld+json" i]'):
        if "JobPosting" in (text := script.text().translate(_CP1252_TRANSLATION)):
            try:
                # Comment markers and a trailing semicolon often surround the JSON.
                start = match.start() if (match := _JSON_START.search(text)) else 0
                yield from _find_nested_jobs(json.JSONDecoder(strict=False).raw_decode(text, start)[0])
            except (ValueError, RecursionError):
                yield None


def find_microdata_jobs(tree: LexborHTMLParser) -> list[Record]:
    """Return the jobs that have a description, with the structure that JSON-LD would have."""
    nodes = tree.css('[itemtype*="/JobPosting" i]')
    # The item with the page's heading is its subject, and the others are teasers of related jobs.
    jobs = (Record(_read_microdata_item(node)) for node in [n for n in nodes if n.css_first("h1")] or nodes)
    return [job for job in jobs if job["description"]]


def parse_job_posting(job: Record, url: str) -> JobPosting:
    """Return the posting, with an empty id if `job` has no identifier of its own."""
    sections = [
        *(("", text) for text in job.get_texts("description")),
        *((name, join_unique((job[path] for path in paths), "\n")) for name, paths in _SECTION_PATHS.items()),
    ]
    employer_names = [*job.get_texts("hiringOrganization"), *job.get_texts("hiringOrganization.name")]
    employer_ids = [
        *employer_names,
        job["hiringOrganization.identifier", "hiringOrganization.identifier.value"],
    ]
    id = job["identifier", "identifier.value"]
    pay = (
        job["baseSalary", "baseSalary.value", "baseSalary.value.value"]
        or job["baseSalary.value.minValue", "baseSalary.minValue"],
        job["baseSalary.value.maxValue", "baseSalary.maxValue"],
        job["baseSalary.currency", "salaryCurrency"],
        job["baseSalary.value.unitText", "baseSalary.unitText"],
    )
    return JobPosting(
        "" if id.casefold() in map(str.casefold, employer_ids) else id,
        job["title", "name"],
        join_sections(sections),
        company=next(iter(employer_names), ""),
        location=join_locations(map(_parse_address, job.get_children("jobLocation.address")))
        or job["jobLocation", "jobLocation.address", "jobLocation.name", "jobLocation.address.streetAddress"],
        url=url,
        posted=job["datePosted"],
        expires=job["validThrough"],
        pay=format_pay([pay]),
        employment_type=job["employmentType"],
        remote=job["jobLocationType"],
    )


def _parse_address(address: Record) -> list[str]:
    parts = (address[name, f"{name}.name"] for name in ("addressLocality", "addressRegion", "addressCountry"))
    return [part for part in parts if part != "UNAVAILABLE"]  # iCIMS's placeholder.


def _find_nested_jobs(data: Any) -> Iterator[Record]:
    if any(kind.endswith("JobPosting") for kind in Record(data).get_texts("@type")):
        yield Record(data)
    elif isinstance(data, dict | list):
        for child in data.values() if isinstance(data, dict) else data:
            yield from _find_nested_jobs(child)


def _read_microdata_item(scope: LexborNode) -> dict[str, list[Any]]:
    properties: dict[str, list[Any]] = {}
    stack = list(scope.iter())[::-1]
    while stack:
        node = stack.pop()
        attributes = node.attributes
        is_scope = "itemscope" in attributes
        for name in (attributes.get("itemprop") or "").split():
            value = (
                _read_microdata_item(node)
                if is_scope
                else attributes.get("content")
                or attributes.get("datetime")
                or (attributes.get("href") if name == "url" else html_to_text(node.inner_html or ""))
            )
            properties.setdefault(name, []).append(value)
        if not is_scope:
            stack += list(node.iter())[::-1]
    return properties
