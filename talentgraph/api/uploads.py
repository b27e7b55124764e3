"""Files that arrive as bytes and are loaded in the background or only parsed."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from talentgraph.api.context import AppContext
from talentgraph.api.documents import convert_to_json_resume, extract_items
from talentgraph.api.queue import QueueManager
from talentgraph.errors import InputError
from talentgraph.pipeline.erasure.report_redaction import anonymize_erased_cvs, redact_cv_report
from talentgraph.pipeline.loading import mark_as_applications
from talentgraph.pipeline.submissions.reuploads import reuse_stored_ids
from talentgraph.pipeline.upload_spool import Files, Upload, UploadSpool
from talentgraph.records import DocumentKind, IngestResult


class UploadManager:
    def __init__(self, context: AppContext, queue: QueueManager) -> None:
        self._context, self._queue = context, queue
        self.spool = UploadSpool(context.settings.home, context.settings.keep_originals)

    def accept_upload(self, upload: Upload, files: Files) -> None:
        """Store `files` durably. They stay in `spool` until the caller deletes them."""
        if upload.queue:
            self._queue.check_writable()
        if (server := self._context.local_server).directory.exists():  # The spool is on the same disk.
            server.require_free_space(sum(len(content) for _, content in files), "this upload")
        self.spool.add(upload, files)

    def load_upload(self, upload: Upload) -> Iterator[IngestResult]:
        """Load or queue an accepted upload. A file's id is derived from its name and its content."""
        context, items = self._context, mark_as_applications(self.spool.read_items(upload), upload.applied_to)
        items = reuse_stored_ids(items, context.store)
        if upload.kind is DocumentKind.CV:
            items = anonymize_erased_cvs(items, context.store)
        return self._queue.submit(items) if upload.queue else context.load_documents(items)

    def parse_files(
        self,
        files: Files,
        source: str | None,
        columns: Mapping[str, str],
        encoding: str | None,
        max_count: int,
    ) -> list[dict[str, Any] | IngestResult]:
        """Parse the CVs in `files`, in memory. More than `max_count` files and rows are an error."""
        from talentgraph.ingest.files import read_uploads

        results = read_uploads(files, DocumentKind.CV, source=source, columns=columns, encoding=encoding)
        items = list(islice(results, max_count + 1))
        if len(items) > max_count:
            raise InputError(
                "too_many_cvs",
                "The upload holds more than {limit:,} CVs; send fewer at once.",
                limit=max_count,
            )
        return list(map(convert_to_json_resume, extract_items(self._context, items)))

    def redact_cv_report(self, results: Sequence[IngestResult], started_at: float) -> list[IngestResult]:
        """Remove whatever could identify a person who was erased after `started_at`, by any process."""
        return redact_cv_report(results, started_at, self._context.store)
