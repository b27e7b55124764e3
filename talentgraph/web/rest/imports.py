"""Uploads, parsing, sources and the queue."""

from dataclasses import dataclass, replace
from threading import BoundedSemaphore
from typing import Annotated, Any

from fastapi import APIRouter, Form, UploadFile
from starlette.formparsers import MultiPartParser

from talentgraph.api.applications import resolve_applied_to_ad_id
from talentgraph.api.matching import Stored
from talentgraph.errors import NotFoundError
from talentgraph.graph.sources import Source
from talentgraph.pipeline.upload_spool import Files, Upload
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind, IngestResult, IngestStatus
from talentgraph.web import limits
from talentgraph.web.dependencies import EditorDep, GraphDep, ImportRunnerDep, LimitParam, OffsetParam
from talentgraph.web.errors import BusyError
from talentgraph.web.import_jobs import ImportJob, append_remedy_to_reason, format_source_error
from talentgraph.web.schemas import RequestBody, ShortText

router = APIRouter(tags=["Importing"])

# Starlette would write any file over 1 MB to the temporary directory, where no erasure could reach it.
MultiPartParser.spool_max_size = limits.MAX_UPLOAD_BYTES
# Parsing occupies a request thread, so unlimited requests could block every other route.
_parse_semaphore = BoundedSemaphore(limits.MAX_CONCURRENT_PARSE_REQUESTS)

SourceField = Annotated[str, Form(max_length=60, description="The prefix of the records' ids.")]
EncodingField = Annotated[ShortText, Form(description="The encoding of any text file that is not Unicode.")]
ColumnsField = Annotated[str, Form(description="For an export, one FIELD=COLUMN per line.")]


class AddSourceRequest(RequestBody):
    address: ShortText


class FailedDocumentSelection(RequestBody):
    id: ShortText | None = None


@dataclass(frozen=True, slots=True)
class QueueSummary:
    waiting: int
    running: int
    failed: ResultPage[IngestResult]


@dataclass(frozen=True, slots=True)
class ParseResponse:
    """`resumes` are JSON Resume objects. `report` has each file or row that failed or was skipped."""

    resumes: list[dict[str, Any]]
    report: list[IngestResult]


@router.post("/parse")
def parse_cvs(
    graph: GraphDep,
    files: list[UploadFile],
    source: SourceField = "",
    columns: ColumnsField = "",
    encoding: EncodingField = "",
) -> ParseResponse:
    """Return the CVs in files, zips or exports as JSON Resume. Nothing is stored."""
    if not _parse_semaphore.acquire(blocking=False):
        raise BusyError("too_many_parse_requests", "Too many CVs are being parsed; try again shortly.")
    try:
        results = graph.uploads.parse_files(
            _read_uploaded_files(files),
            source.strip() or None,
            _parse_column_overrides(columns),
            encoding.strip() or None,
            limits.MAX_PARSED_CVS,
        )
    finally:
        _parse_semaphore.release()
    return ParseResponse(
        [result for result in results if isinstance(result, dict)],
        [append_remedy_to_reason(result) for result in results if isinstance(result, IngestResult)],
    )


@router.post("/imports", status_code=202, operation_id="upload")
def upload_files(
    graph: GraphDep,
    runner: ImportRunnerDep,
    _: EditorDep,
    files: list[UploadFile],
    kind: Annotated[DocumentKind, Form()],
    source: SourceField = "",
    columns: ColumnsField = "",
    encoding: EncodingField = "",
    queue: Annotated[bool, Form(description="Queue the documents for the workers.")] = False,
    applied_to: Annotated[
        ShortText, Form(description="The id or title of the ad that the CVs applied to.")
    ] = "",
) -> ImportJob:
    """Load files, zips or exports in the background."""
    ad = Stored(graph.browsing.find_document_id(DocumentKind.AD, applied_to)) if applied_to.strip() else None
    ad_id = resolve_applied_to_ad_id(graph.context, kind, ad)
    upload = Upload(
        kind,
        len(files),
        source.strip() or None,
        _parse_column_overrides(columns),
        queue,
        ad_id,
        encoding.strip() or None,
    )
    return runner.start_upload(upload, _read_uploaded_files(files))


def _read_uploaded_files(files: list[UploadFile]) -> Files:
    return [(file.filename or "file", file.file.read()) for file in files]


def _parse_column_overrides(columns: str) -> dict[str, str]:
    lines = (line.partition("=") for line in columns.splitlines() if line.strip())
    return {field.strip(): column.strip() for field, _, column in lines}


@router.get("/imports")
def list_imports(
    runner: ImportRunnerDep, offset: OffsetParam = 0, limit: LimitParam = 20
) -> ResultPage[ImportJob]:
    return ResultPage.from_sequence(runner.list_jobs(), offset, limit)


@router.get("/imports/{id}")
def get_import(runner: ImportRunnerDep, id: str) -> ImportJob:
    return runner.get_job(id)


@router.get("/imports/{id}/report", operation_id="import_report")
def get_import_report(
    runner: ImportRunnerDep, id: str, offset: OffsetParam = 0, limit: LimitParam = 20
) -> ResultPage[IngestResult]:
    """List the result of every file and row, failures first."""
    return runner.get_report(id, offset, limit)


@router.get("/sources")
def list_sources(graph: GraphDep, offset: OffsetParam = 0, limit: LimitParam = 20) -> ResultPage[Source]:
    sources = [replace(source, error=format_source_error(source)) for source in graph.sources.list()]
    return ResultPage.from_sequence(sources, offset, limit)


@router.post("/sources", status_code=202)
def add_source(graph: GraphDep, runner: ImportRunnerDep, _: EditorDep, body: AddSourceRequest) -> ImportJob:
    """Keep a job board or careers page in sync, and read it now. Its address must be public."""
    source = graph.sources.add(body.address, DocumentKind.AD, typed=False)
    return runner.start_sync(source.name, source.kind)


@router.post("/sources/{name:path}/sync", status_code=202)
def sync_source(graph: GraphDep, runner: ImportRunnerDep, _: EditorDep, name: str) -> ImportJob:
    for source in graph.sources.list():
        if source.name == name:
            return runner.start_sync(name, source.kind)
    raise NotFoundError("source_not_found", "No source is named {name}.", name=name)


@router.delete("/sources/{name:path}", status_code=204)
def remove_source(graph: GraphDep, _: EditorDep, name: str, close_ads: bool = False) -> None:
    """Stop syncing a source. Its documents stay, and `close_ads` closes a board's ads."""
    graph.sources.remove(name, close_ads=close_ads)


@router.get("/queue", operation_id="queue_status")
def get_queue_status(graph: GraphDep, offset: OffsetParam = 0, limit: LimitParam = 20) -> QueueSummary:
    """Count the queued documents, and list the failed ones. Without Redis, the status is 503."""
    status = graph.queue.status()
    failed = [
        IngestResult(document.id, IngestStatus.FAILED, document.reason, document.origin)
        for document in status.parked
    ]
    return QueueSummary(status.waiting, status.running, ResultPage.from_sequence(failed, offset, limit))


@router.post("/queue/retry")
def retry_failed(graph: GraphDep, _: EditorDep, body: FailedDocumentSelection) -> list[str]:
    """Queue a failed document again, or all of them."""
    return graph.queue.retry([body.id] if body.id else [])


@router.post("/queue/discard")
def discard_failed(graph: GraphDep, _: EditorDep, body: FailedDocumentSelection) -> list[str]:
    """Delete a failed document from the queue."""
    return graph.queue.discard([body.id] if body.id else [])
