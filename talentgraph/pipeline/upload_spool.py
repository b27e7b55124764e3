"""Accepted uploads, stored in the data directory until they are loaded."""

import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from zipfile import ZipFile

from filelock import FileLock
from pydantic import TypeAdapter

from talentgraph.errors import InputError, UnavailableError
from talentgraph.pipeline.erasure.report_redaction import anonymize_result
from talentgraph.records import Document, DocumentKind, IngestResult
from talentgraph.system.atomic_write import write_atomically

Files = list[tuple[str, bytes]]


@dataclass(frozen=True, slots=True)
class Upload:
    kind: DocumentKind
    file_count: int
    source: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    queue: bool = False
    applied_to: str | None = None
    encoding: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    accepted_at: float = field(default_factory=time.time)


@dataclass(frozen=True, slots=True)
class _Contents:
    """Either the names of the archive's numbered members, or the items parsed from them."""

    file_names: list[str] = field(default_factory=list)
    items: list[Document | IngestResult] = field(default_factory=list)


_UPLOAD, _CONTENTS = TypeAdapter(Upload), TypeAdapter(_Contents)


class UploadSpool:
    """One owner-only zip archive for each upload. Safe to share between processes."""

    def __init__(self, home: Path, keep_originals: bool = True) -> None:
        self._directory, self._keep_originals = home / "uploads", keep_originals

    def add(self, upload: Upload, files: Files) -> None:
        with self._acquire_lock():
            self._write_archive(upload, files, [])

    def list_uploads(self) -> list[Upload]:
        """Return the stored uploads, oldest first."""
        if not self._directory.exists():
            return []
        uploads = []
        with self._acquire_lock():
            for path in self._directory.glob("*.zip"):
                with ZipFile(path) as archive:
                    uploads.append(_UPLOAD.validate_json(archive.read("upload.json")))
        return sorted(uploads, key=lambda upload: upload.accepted_at)

    def read_items(self, upload: Upload) -> Iterator[Document | IngestResult]:
        """Yield a document or a result for each file and row; nothing if `upload` was deleted."""
        from talentgraph.ingest.files import read_uploads

        with self._acquire_lock():
            if not self._get_path(upload).exists():
                return
            with ZipFile(self._get_path(upload)) as archive:
                contents = _CONTENTS.validate_json(archive.read("contents.json"))
                files = [(name, archive.read(str(index))) for index, name in enumerate(contents.file_names)]
        yield from contents.items
        items = read_uploads(
            files,
            upload.kind,
            source=upload.source,
            columns=upload.columns,
            encoding=upload.encoding,
            keep_originals=self._keep_originals,
        )
        for index, item in enumerate(items):
            # An upload that is resumed must not overwrite a version that was loaded after it was accepted.
            read_at = upload.accepted_at + index * 1e-6
            yield replace(item, read_at=read_at) if isinstance(item, Document) else item

    def delete(self, upload: Upload) -> None:
        with self._acquire_lock():
            self._get_path(upload).unlink(missing_ok=True)

    def remove_cvs(self, predicate: Callable[[Document], bool]) -> None:
        """Remove the CVs that satisfy `predicate`.

        One file can hold many people, so the files are replaced by the documents parsed from them.
        """
        for upload in self.list_uploads():
            if upload.kind is not DocumentKind.CV:
                continue
            try:
                items = list(self.read_items(upload))
            except InputError:  # Its options are invalid, so it can never be loaded.
                self.delete(upload)
                continue
            removed_ids = {item.id for item in items if isinstance(item, Document) and predicate(item)}
            if not removed_ids:
                continue
            # An unreadable or skipped file, such as a cover letter, may be named after the person.
            kept_items = [
                item if isinstance(item, Document) else anonymize_result(item)
                for item in items
                if isinstance(item, IngestResult) or item.id not in removed_ids
            ]
            with self._acquire_lock():
                if self._get_path(upload).exists():
                    self._write_archive(upload, [], kept_items)

    def _get_path(self, upload: Upload) -> Path:
        return self._directory / f"{upload.id}.zip"

    def _write_archive(self, upload: Upload, files: Files, items: list[Document | IngestResult]) -> None:
        with write_atomically(self._get_path(upload)) as path, ZipFile(path, "w") as archive:
            archive.writestr("upload.json", _UPLOAD.dump_json(upload))
            contents = _Contents([name for name, _ in files], items)
            archive.writestr("contents.json", _CONTENTS.dump_json(contents))
            for index, (_, content) in enumerate(files):
                archive.writestr(str(index), content)

    @contextmanager
    def _acquire_lock(self) -> Iterator[None]:
        try:
            self._directory.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._directory.mkdir(mode=0o700, exist_ok=True)
            with FileLock(self._directory / "spool.lock"):
                # A subdirectory is the partial archive of a process that was killed while writing.
                for partial_directory in filter(Path.is_dir, list(self._directory.iterdir())):
                    shutil.rmtree(partial_directory)
                yield
        except OSError as error:
            raise UnavailableError(
                "upload_spool_unwritable",
                "Cannot store uploads in {directory}: {cause}.",
                directory=self._directory,
                cause=error.strerror,
            ) from None
