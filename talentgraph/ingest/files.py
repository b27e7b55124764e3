"""Reads files, directories and uploads, and yields a document or a result for every file and row."""

import base64
import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from talentgraph.errors import InputError
from talentgraph.ingest import formats, limits
from talentgraph.ingest.cv_detection import detect_non_cv_type, has_cv_sections
from talentgraph.ingest.decoding import TextDecoder, require_known_encoding
from talentgraph.ingest.discovery import (
    InputFile,
    discover_files,
    list_archive_members,
    make_uploaded_file,
    read_with_size_limit,
)
from talentgraph.ingest.documents import check_text_length, make_document
from talentgraph.ingest.readers import SANDBOXED_READERS, make_damaged_file_error
from talentgraph.ingest.readers.file_dates import read_file_date
from talentgraph.ingest.sandbox import ParserSandbox
from talentgraph.ingest.tabular import json_records, linkedin, tables
from talentgraph.ingest.tabular.columns import ColumnMapper
from talentgraph.ingest.tabular.rows import RowConverter
from talentgraph.ingest.text_cleaning import clean_text, normalize_whitespace
from talentgraph.ingest.unescaping import convert_html_if_present
from talentgraph.records import (
    Document,
    DocumentKind,
    IngestResult,
    IngestStatus,
    OriginalFile,
    PropertyValue,
)
from talentgraph.text.fields import STANDARD_NAMES

ReadResult: TypeAlias = Document | IngestResult

_XML_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")
_LEADING_TAG = re.compile(r"(?:[^\n]{0,200}\n)?\s*(?:<|&lt;)[a-zA-Z]")
_MIN_MISLABELLED_WORDS = 15
"""A shorter text with a binary extension is the error message of a failed download."""


def read_files(
    paths: Sequence[Path],
    kind: DocumentKind,
    *,
    source: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    path_filter: Callable[[Path], bool] | None = None,
    keep_originals: bool = False,
) -> Iterator[ReadResult]:
    """Stream every file and row, in a stable order.

    `columns` maps field names to an export's column names. `encoding` is that of any text file that is not
    Unicode. `path_filter` selects among the files on disk. With `keep_originals`, a document that is a whole
    file has it as `original_file`.
    """
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises in an unreadable directory.
            raise InputError("input_path_missing", "{path} does not exist; check the path.", path=str(path))
    reader = _FileReader(kind, columns, encoding, keep_originals)
    return _reject_duplicate_ids(reader.read_paths(paths, source, path_filter))


def read_uploads(
    files: Iterable[tuple[str, bytes]],
    kind: DocumentKind,
    *,
    source: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    keep_originals: bool = False,
) -> Iterator[ReadResult]:
    """Read (name, content) pairs as `read_files` reads paths, without writing them to disk."""
    reader = _FileReader(kind, columns, encoding, keep_originals)
    with closing(reader.sandbox):
        yield from _reject_duplicate_ids(
            result for file in files for result in reader.read_file(make_uploaded_file(*file, source))
        )


def _reject_duplicate_ids(results: Iterable[ReadResult]) -> Iterator[ReadResult]:
    """Prevent a later input from overwriting an earlier one with the same id."""
    seen: dict[str, tuple[int, str]] = {}
    applicant_fields: dict[str, Mapping[str, PropertyValue]] = {}
    for result in results:
        if isinstance(result, Document):
            content_hash = _hash_without_custom_fields(result)
            if result.id not in seen:
                seen[result.id] = content_hash, result.origin
                applicant_fields |= {result.id: result.fields} if result.applied_to else {}
            elif result.applied_to and content_hash == seen[result.id][0]:
                # An export of applications repeats a person for each ad. Their first row gives the fields.
                result = replace(result, fields=applicant_fields.get(result.id, result.fields))
            else:
                result = _make_duplicate_id_result(result, *seen[result.id])
        yield result


def _hash_without_custom_fields(document: Document) -> int:
    """Rows that differ only in a custom column, such as the site that an ad is on, are one document."""
    fields = {name: value for name, value in document.fields.items() if name in STANDARD_NAMES[document.kind]}
    return hash(replace(document, fields=fields).digest)


def _make_duplicate_id_result(document: Document, first_hash: int, first_origin: str) -> IngestResult:
    if _hash_without_custom_fields(document) == first_hash:
        return IngestResult(document.id, IngestStatus.SKIPPED, f"It repeats {first_origin}.", document.origin)
    error = InputError(
        "input_id_conflict",
        "{origin} has the same id and other content; give each its own id or source.",
        origin=first_origin,
    )
    return IngestResult.from_error(document.id, error, document.origin)


class _FileReader:
    def __init__(
        self,
        kind: DocumentKind,
        columns: Mapping[str, str] | None,
        encoding: str | None,
        keep_originals: bool,
    ) -> None:
        if encoding:
            require_known_encoding(encoding)
        self.kind, self.columns, self.encoding = kind, ColumnMapper(kind, columns or {}), encoding
        self.keep_originals = keep_originals
        self.sandbox = ParserSandbox()

    def read_paths(
        self, paths: Sequence[Path], source: str | None, path_filter: Callable[[Path], bool] | None
    ) -> Iterator[ReadResult]:
        files: list[InputFile] = []
        for path in paths:
            files += (discovered := list(discover_files(path, source, path_filter)))
            if not (discovered or path_filter):
                error = InputError("input_directory_empty", "The directory is empty; check the path.")
                yield IngestResult.from_error(str(path), error, str(path))
        with closing(self.sandbox):
            yield from self._read_files_of_one_input(files)

    def _read_files_of_one_input(self, files: Sequence[InputFile]) -> Iterator[ReadResult]:
        """Read each file, except that the tables of a LinkedIn archive make one CV."""
        archives = linkedin.group_files_by_archive(files) if self.kind is DocumentKind.CV else {}
        for file in files:
            if not (archive := archives.get(file.canonical_path)):
                yield from self.read_file(file)
            elif file is archive[0]:
                yield from self._read_or_report_failure(file, partial(self._read_linkedin_archive, archive))
            else:
                yield _make_skipped_result(file, "It is part of one person's LinkedIn archive.")

    def _read_linkedin_archive(self, archive: Sequence[InputFile]) -> Iterable[ReadResult]:
        converter = RowConverter(archive[0], self.kind, self.columns)
        return json_records.read_records(converter, linkedin.convert_linkedin_archive(archive))

    def read_file(self, file: InputFile) -> Iterator[ReadResult]:
        decoder = TextDecoder(self.encoding)
        for result in self._read_or_report_failure(file, partial(self._read_by_format, file, decoder)):
            # A row that is all ASCII is the same in any code page.
            if decoder.notes and isinstance(result, Document) and not repr(result).isascii():
                result = replace(result, notes=(*decoder.notes, *result.notes))
            yield result

    def _read_or_report_failure(
        self, file: InputFile, read: Callable[[], Iterable[ReadResult]]
    ) -> Iterator[ReadResult]:
        """Yield at least one result of `read`. An error affects only `file`."""
        try:
            results = iter(read())
            if first_result := next(results, None):
                yield first_result
                yield from results
                return
            failure = InputError("no_documents", "It holds no ads or CVs; check that it is the right file.")
        except InputError as error:
            failure = error
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError, ValueError):
            failure = make_damaged_file_error()
        except OSError as error:
            failure = InputError(
                "input_unreadable", "It cannot be read ({reason}); check the file.", reason=error.strerror
            )
        yield IngestResult.from_error(file.id, failure, file.origin)

    def _read_by_format(self, file: InputFile, decoder: TextDecoder) -> Iterable[ReadResult]:
        if file.is_system_file:
            return [_make_skipped_result(file, "It is a hidden, lock or system file.")]
        with file.open() as stream:
            head = stream.read(formats.HEAD_BYTES)
        if not head:
            raise InputError("input_file_empty", "The file is empty; get a new copy.")
        converter = RowConverter(file, self.kind, self.columns)
        if (format := formats.detect_format(file.name, head)) == "office":
            format = formats.detect_ole_format(file.name, file.read_bytes(limits.MAX_FILE_BYTES))
        match format:
            case None:
                return [_make_skipped_result(file, str(formats.make_unsupported_format_error(file.name)))]
            case "gzip":
                return self._read_by_format(file.make_gzip_member(), decoder)
            case "zip":
                return self._read_zip(file, converter)
            case "json" | "jsonl":
                return json_records.read_json(converter, decoder, is_json_lines=format == "jsonl")
            case "table":
                text = decoder.decode(file.read_bytes(limits.MAX_EXPORT_BYTES))
                return tables.read_delimited_text(converter, text)
            case "text" | "markdown" | "mislabelled":
                return self._read_text(
                    decoder.decode(file.read_bytes(limits.MAX_FILE_BYTES)), format, converter
                )
            case "webpage" | "html_workbook" | "xml":
                text = _XML_DECLARATION.sub("", decoder.decode(file.read_bytes(limits.MAX_FILE_BYTES)))
                # The byte-order mark overrides any charset that the markup declares.
                return self._read_in_sandbox(text.encode("utf-8-sig"), format, converter)
        return self._read_in_sandbox(file.read_bytes(limits.MAX_FILE_BYTES), format, converter)

    def _read_in_sandbox(self, data: bytes, format: str, converter: RowConverter) -> Iterable[ReadResult]:
        parsed = self.sandbox.call_parser(SANDBOXED_READERS[format], data)
        if self.kind is DocumentKind.CV:
            converter = replace(
                converter, file=converter.file.with_earliest_date(read_file_date(self.sandbox, format, data))
            )
        match format:
            case "mail" | "outlook":
                return self._read_mail(converter.file, parsed)
            case "workbook" | "legacy_workbook" | "html_workbook":
                return tables.read_sheets(converter, parsed)
            case "xml":
                return json_records.read_records(converter, parsed)
        return [self._make_document(converter.file, *parsed)]

    def _read_text(self, text: str, format: str, converter: RowConverter) -> Iterable[ReadResult]:
        file = converter.file
        if format != "markdown" and tables.is_table(text, self.columns):
            return tables.read_delimited_text(converter, text)
        check_text_length(text)
        if format == "markdown":
            from talentgraph.ingest.readers.markdown import read_markdown

            return [self._make_document(file, *read_markdown(clean_text(text)))]
        if format == "mislabelled" and len(text.split()) < _MIN_MISLABELLED_WORDS:
            raise InputError(
                "file_mislabelled", "The file is damaged, and is not what its name says; get a new copy."
            )
        if _LEADING_TAG.match(text):
            text = convert_html_if_present(text)
        return [self._make_document(file, text, [])]

    def _read_zip(self, file: InputFile, converter: RowConverter) -> Iterator[ReadResult]:
        # A zip is read from its end, and each seek in a compressed stream decompresses it from the start.
        with file.open() as stream:
            is_on_disk = isinstance(stream, io.BufferedReader)
            archive = zipfile.ZipFile(
                stream if is_on_disk else io.BytesIO(read_with_size_limit(stream, limits.MAX_EXPORT_BYTES))
            )
            if (format := formats.detect_zip_format(file.name, archive)) == "zip":
                yield from self._read_files_of_one_input(list_archive_members(file, archive))
            else:
                yield from self._read_in_sandbox(file.read_bytes(limits.MAX_FILE_BYTES), format, converter)

    def _read_mail(self, file: InputFile, parsed_mail: Any) -> Iterator[ReadResult]:
        (body, notes), attachments = parsed_mail
        names: set[str] = set()
        has_document = False
        for number, (name, content) in enumerate(attachments, 1):
            data = base64.b64decode(content)
            file.budget.consume(len(data), 1)
            member = file.make_member(
                f"{number}/{name}" if name in names else name, partial(io.BytesIO, data)
            )
            names.add(name)
            for result in self.read_file(member):
                has_document = has_document or isinstance(result, Document)
                yield result
        if not attachments or (has_cv_sections(body) and not has_document):
            yield self._make_document(file, body, notes)
        else:
            yield _make_skipped_result(file, "It is the covering message; attachments are listed separately.")

    def _make_document(self, file: InputFile, text: str, notes: list[str]) -> ReadResult:
        check_text_length(text)
        text = normalize_whitespace(text)
        document = make_document(self.kind, file.id, text, origin=file.origin, notes=notes)
        if self.kind is DocumentKind.CV and (file_type := detect_non_cv_type(document, file.name)):
            return _make_skipped_result(file, f"It is a {file_type}, with no CV in it; load the CV itself.")
        if self.kind is DocumentKind.CV:
            document = replace(document, updated=str(file.saved_on or ""))
        return _attach_original_file(document, file) if self.keep_originals else document


def _attach_original_file(document: Document, file: InputFile) -> Document:
    with file.open() as stream:
        content = stream.read(limits.MAX_ORIGINAL_BYTES + 1)
    if len(content) > limits.MAX_ORIGINAL_BYTES:
        note = f"The file is over {limits.MAX_ORIGINAL_BYTES // limits.MB} MB, so only its text is kept."
        return replace(document, notes=(*document.notes, note))
    return replace(document, original_file=OriginalFile.from_bytes(file.name.removesuffix(".gz"), content))


def _make_skipped_result(file: InputFile, reason: str) -> IngestResult:
    return IngestResult(file.id, IngestStatus.SKIPPED, reason, file.origin)
