"""Runs imports sequentially in a background thread, and keeps their reports for an hour."""

import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from talentgraph.api import TalentGraph
from talentgraph.errors import NotFoundError, UnavailableError, append_remedy
from talentgraph.graph.sources import Source
from talentgraph.pipeline.upload_spool import Files, Upload
from talentgraph.progress import ProgressCallback
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind, IngestResult, IngestStatus
from talentgraph.web import limits
from talentgraph.web.error_handlers import to_error_detail
from talentgraph.web.errors import BusyError
from talentgraph.web.remedies import REMEDIES

REPORT_TTL_SECONDS = 3600
RETRY_DELAY_SECONDS = 3


@dataclass(slots=True)
class ImportJob:
    """An upload or a sync of a source. Its documents can be matched from the state `embedding` on."""

    kind: DocumentKind
    title: str
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    state: Literal["waiting", "loading", "embedding", "done"] = "waiting"
    counts: dict[str, int] = field(default_factory=dict)
    error: str = ""
    started_at: float = field(default_factory=time.time)
    ended_at: float | None = None

    @property
    def outcome(self) -> Literal["failed", "partly_failed", "nothing_loaded", "finished"] | None:
        """`None` until the documents are loaded."""
        if not self.ended_at:
            return None
        is_any_loaded = bool(self.counts.keys() - {IngestStatus.FAILED, IngestStatus.SKIPPED})
        if self.error or IngestStatus.FAILED in self.counts:
            return "partly_failed" if is_any_loaded else "failed"
        return "nothing_loaded" if self.counts and not is_any_loaded else "finished"


def format_source_error(source: Source) -> str:
    return append_remedy(source.error, source.error_code, source.error_parameters, REMEDIES)


def append_remedy_to_reason(result: IngestResult) -> IngestResult:
    return replace(result, reason=append_remedy(result.reason, result.code, result.parameters, REMEDIES))


class ImportRunner:
    def __init__(self, graph: TalentGraph) -> None:
        """Resume the uploads that an earlier server process accepted and did not finish."""
        self._graph = graph
        self._jobs: dict[str, tuple[ImportJob, list[IngestResult]]] = {}
        self._executor = ThreadPoolExecutor(1)
        self._closed = threading.Event()
        for upload in graph.uploads.spool.list_uploads():
            self._schedule_upload(upload)

    def start_upload(self, upload: Upload, files: Files) -> ImportJob:
        self._check_waiting_job_limit()
        self._graph.uploads.accept_upload(upload, files)
        return self._schedule_upload(upload)

    def start_sync(self, name: str, kind: DocumentKind) -> ImportJob:
        def sync_source() -> Iterable[IngestResult]:
            [result] = self._graph.sources.sync([name])
            job.counts = dict(
                +result.counts - Counter(failed=len(result.failures), skipped=len(result.skips))
            )
            if not result.ran:
                job.error = "Another sync of this source is running; check again later."
            elif kind is DocumentKind.CV and result.failures:  # `result.error` names a file, and so a person.
                job.error = "Some files could not be read."
            else:
                job.error = format_source_error(result.source)
            return [*result.failures, *result.skips]

        self._check_waiting_job_limit()
        job = ImportJob(kind, name)
        self._schedule_job(job, sync_source, None)
        return job

    def list_jobs(self) -> list[ImportJob]:
        """Return the unexpired jobs, latest first."""
        self._delete_expired_jobs()
        return [job for job, _ in reversed(list(self._jobs.values()))]

    def get_job(self, id: str) -> ImportJob:
        return self._get_job_and_report(id)[0]

    def get_report(self, id: str, offset: int, limit: int) -> ResultPage[IngestResult]:
        """Return a page of the job's results so far: failures, then skips, then those with a note."""
        job, report = self._get_job_and_report(id)
        results = sorted(
            report,
            key=lambda result: (
                result.status != IngestStatus.FAILED,
                result.status != IngestStatus.SKIPPED,
                not result.reason,
            ),
        )
        page = ResultPage.from_sequence(results, offset, limit)
        if job.kind is DocumentKind.CV and page.items:
            page = replace(page, items=self._graph.uploads.redact_cv_report(page.items, job.started_at))
        return replace(page, items=list(map(append_remedy_to_reason, page.items)))

    def close(self) -> None:
        """Stop after the current batch or step of embedding. Unfinished uploads stay in the spool."""
        self._closed.set()
        self._executor.shutdown(cancel_futures=True)

    @contextmanager
    def _cancel_if_closed(self, description: str, total: int | None = None) -> Iterator[ProgressCallback]:
        """A `Progress` that raises `CancelledError` at its next step after `close`."""

        def raise_if_closed(step_count: int) -> None:
            if self._closed.is_set():
                raise CancelledError

        raise_if_closed(0)
        yield raise_if_closed

    def _delete_expired_jobs(self) -> None:
        for job, _ in list(self._jobs.values()):
            if job.ended_at and job.ended_at + REPORT_TTL_SECONDS <= time.time():
                self._jobs.pop(job.id, None)

    def _get_job_and_report(self, id: str) -> tuple[ImportJob, list[IngestResult]]:
        self._delete_expired_jobs()
        if not (entry := self._jobs.get(id)):
            raise NotFoundError("import_not_found", "There is no such import; reports are kept for an hour.")
        return entry

    def _count_waiting_jobs(self) -> int:
        return sum(job.state == "waiting" for job in self.list_jobs())

    def _check_waiting_job_limit(self) -> None:
        if self._count_waiting_jobs() >= limits.MAX_WAITING_IMPORTS:
            raise BusyError(
                "too_many_imports", "Too many imports are waiting; try again when one has finished."
            )

    def _schedule_upload(self, upload: Upload) -> ImportJob:
        title = "1 file" if upload.file_count == 1 else f"{upload.file_count:,} files"
        job = ImportJob(upload.kind, title, upload.id, started_at=upload.accepted_at)
        self._schedule_job(job, lambda: self._graph.uploads.load_upload(upload), upload)
        return job

    def _schedule_job(
        self, job: ImportJob, load_documents: Callable[[], Iterable[IngestResult]], upload: Upload | None
    ) -> None:
        report: list[IngestResult] = []
        job.state, job.counts, self._jobs[job.id] = "waiting", {}, (job, report)
        self._executor.submit(self._run_job, job, load_documents, upload, report)

    def _run_job(
        self,
        job: ImportJob,
        load_documents: Callable[[], Iterable[IngestResult]],
        upload: Upload | None,
        report: list[IngestResult],
    ) -> None:
        job.state, job.error = "loading", ""
        try:
            for result in load_documents():
                if self._closed.is_set():
                    return
                report.append(result)
                # A new dict, because another thread may be reading the old one.
                job.counts = job.counts | {result.status: job.counts.get(result.status, 0) + 1}
        except Exception as error:
            job.error = to_error_detail(error).message
            if upload and isinstance(error, UnavailableError):
                job.state = "waiting"
                if not self._closed.wait(RETRY_DELAY_SECONDS):
                    self._schedule_job(job, load_documents, upload)
                return
        try:
            if upload:
                self._graph.uploads.spool.delete(upload)
            if not (self._closed.is_set() or IngestStatus.QUEUED in job.counts or self._count_waiting_jobs()):
                job.state, job.ended_at = "embedding", time.time()
                with suppress(CancelledError):
                    self._graph.embed_if_stale(self._cancel_if_closed)
        except Exception as error:
            job.error = job.error or to_error_detail(error).message
        job.state, job.ended_at = "done", time.time()
