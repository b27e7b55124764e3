"""Converts a job that was saved from a board's API to a flat record, with the board's adapter."""

from dataclasses import asdict
from typing import Any

from talentgraph.ingest.boards import adapters
from talentgraph.ingest.boards.record import Record

# These vendors spread an ad over nested values. The others' jobs are ordinary rows of an export.
_ADAPTERS_BY_PATH = {
    "lists.content": adapters.LEVER,
    "hostedUrl": adapters.LEVER,
    "jobAd.sections": adapters.SMARTRECRUITERS,
    "jobPostingInfo.jobDescription": adapters.WORKDAY,
    "jobDescriptions.jobDescription": adapters.PERSONIO,
}


def flatten_saved_job(data: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of the job in `data`, or `data` itself if no adapter recognizes it."""
    job = Record(data | {"detail": data})
    adapter = next((adapter for path, adapter in _ADAPTERS_BY_PATH.items() if job.get_values(path)), None)
    if not adapter and job["text"] and job["descriptionPlain"]:
        adapter = adapters.LEVER
    if not adapter:
        return data
    posting = adapter.parse_posting(job["id", "jobPostingInfo.jobReqId"], job)
    # An adapter derives some URLs from the board's address, which a file lacks.
    return asdict(posting) | {"url": posting.url if posting.url.startswith("http") else ""}
