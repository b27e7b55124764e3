"""The files that ads and CVs were read from."""

import base64
from contextlib import closing
from dataclasses import dataclass
from threading import BoundedSemaphore

from talentgraph.api.context import AppContext
from talentgraph.errors import NotFoundError
from talentgraph.graph.document_keys import parse_document_id
from talentgraph.graph.lookup import resolve_document_key
from talentgraph.pipeline.submissions.originals import list_originals, read_originals
from talentgraph.records import DocumentKind, OriginalFile

MAX_CONCURRENT_PREVIEWS = 2

_PREVIEW_EXTENSIONS = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")


@dataclass(frozen=True, slots=True)
class OriginalSummary:
    version: str
    """The id under which the file was loaded. A candidate has one for each of their CVs."""
    name: str
    received_at: float
    has_preview: bool


class OriginalManager:
    """`id` is that of an ad or a candidate. Without `version`, the first of `list_files` is read."""

    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._preview_semaphore = BoundedSemaphore(MAX_CONCURRENT_PREVIEWS)

    def list_files(self, kind: DocumentKind | None, id: str) -> list[OriginalSummary]:
        store = self._context.store
        return [
            OriginalSummary(
                parse_document_id(row["key"]),
                row["name"],
                row["received_at"],
                row["name"].lower().endswith(_PREVIEW_EXTENSIONS),
            )
            for row in list_originals(store.read, resolve_document_key(store, id, kind))
        ]

    def read_file(self, kind: DocumentKind | None, id: str, version: str | None = None) -> OriginalFile:
        store = self._context.store
        rows = list_originals(store.read, resolve_document_key(store, id, kind))
        keys = [row["key"] for row in rows if version in (None, parse_document_id(row["key"]))]
        for file in read_originals(store.read, keys[:1]).values():
            return file
        raise NotFoundError("original_not_found", "No original file is stored for {id}.", id=version or id)

    def render_preview(self, kind: DocumentKind, id: str, version: str | None = None) -> bytes:
        """Return the first pages of a PDF or an image as one JPEG, rendered in the parsers' sandbox."""
        from talentgraph.ingest.sandbox import ParserSandbox

        content = self.read_file(kind, id, version).content
        with self._preview_semaphore, closing(ParserSandbox()) as sandbox:
            return base64.b64decode(sandbox.call_parser("talentgraph.ingest.preview:render_preview", content))
