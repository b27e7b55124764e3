"""Reads JSON and JSON Lines, with one document for each object."""

import io
import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from talentgraph.errors import InputError
from talentgraph.ingest import limits
from talentgraph.ingest.decoding import TextDecoder
from talentgraph.ingest.discovery import InputFile
from talentgraph.ingest.documents import make_document
from talentgraph.ingest.tabular import json_resume
from talentgraph.ingest.tabular.rows import RowConverter, TableRow
from talentgraph.records import Document, IngestResult

# Only a record with one of these needs the board adapters, which are slow to import.
_SAVED_JOB_KEYS = {"lists", "hostedUrl", "descriptionPlain", "jobAd", "jobPostingInfo", "jobDescriptions"}
# Numbers stay as they are written, since an id may be one.
_parse_json = json.JSONDecoder(strict=False, parse_int=str, parse_float=str).decode


def read_json(
    converter: RowConverter, decoder: TextDecoder, is_json_lines: bool
) -> Iterable[Document | IngestResult]:
    """Read JSON or JSON Lines. The content decides if the extension is wrong."""
    file = converter.file
    if is_json_lines and next(_read_numbered_lines(file), (0, ""))[1].strip()[:2] not in ("{", "[", "[{"):
        return converter.convert_rows(partial(_read_jsonl_rows, file, decoder))
    try:
        content = _parse_json(decoder.decode(file.read_bytes(limits.MAX_EXPORT_BYTES)))
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and error.lineno > 1 and "\n" not in error.doc[: error.pos].strip():
            return converter.convert_rows(partial(_read_jsonl_rows, file, decoder))
        raise InputError(
            "json_file_invalid",
            "It is not valid JSON at line {line} ({reason}); export it again.",
            line=error.lineno,
            reason=error.msg,
        ) from None
    except RecursionError:
        raise InputError("json_too_deep", "Its JSON is nested too deeply; export it again.") from None
    return read_records(converter, content)


def read_records(converter: RowConverter, content: Any) -> Iterable[Document | IngestResult]:
    """Read parsed JSON, which is one CV or holds a list of records."""
    file = converter.file
    if json_resume.is_json_resume(content) and "id" not in content:
        fields = json_resume.flatten_resume(content)
        text, title, name = (fields.pop(key, "") for key in ("text", "title", "name"))
        return [
            make_document(
                converter.kind, file.id, text, title=title, name=name, fields=fields, origin=file.origin
            )
        ]
    records = _find_records(content, converter)
    if not any(
        isinstance(record, dict)
        and converter.columns.has_text_column(_convert_record_to_row("", record).header)
        for record in records
    ):
        # Raise one error for the file instead of the same error for every record.
        for record in records[:1]:
            converter.columns.resolve_layout(_convert_record_to_row("", record).header)
    return converter.convert_rows(
        lambda: (_convert_record_to_row(f"#{number}", record) for number, record in enumerate(records, 1))
    )


def _find_records(content: Any, converter: RowConverter, depth: int = 0) -> list[Any]:
    """Return the list of records, which an API can wrap in an object, or `content` as a single record."""
    if not isinstance(content, dict):
        return content if isinstance(content, list) else [content]
    records_by_key = {}
    for key, value in content.items() if depth < 3 and not json_resume.is_json_resume(content) else ():
        records = _find_records(value, converter, depth + 1) if isinstance(value, list | dict) else []
        if any(
            converter.columns.has_text_column(_convert_record_to_row("", record).header)
            for record in records[:20]
        ):
            records_by_key[key] = records
    header = _convert_record_to_row("", content).header
    is_record = converter.columns.has_text_column(header) and (
        converter.columns.count_known_columns(header) > 2 or "text" in header
    )
    if (
        records_by_key
        and records_by_key.keys() == content.keys()
        and all(content[key] is records_by_key[key][0] for key in records_by_key)
        and len(records_by_key) > 1
    ):
        return [{"id": key} | content[key] for key in records_by_key]
    if records_by_key and not is_record:
        return [record for records in records_by_key.values() for record in records]
    lists = [
        value
        for value in content.values()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    return lists[0] if len(lists) == 1 and not converter.columns.has_text_column(header) else [content]


def _read_numbered_lines(file: InputFile) -> Iterator[tuple[int, str]]:
    with file.open() as stream:
        encoding = json.detect_encoding(stream.read(4))
    with file.open() as stream:
        text, size = io.TextIOWrapper(stream, encoding, errors="surrogateescape"), 0
        for number, line in enumerate(iter(partial(text.readline, limits.MAX_LINE_BYTES), ""), 1):
            size += len(line)
            if len(line) == limits.MAX_LINE_BYTES:
                raise InputError(
                    "line_too_long",
                    "Line {line} is over {megabytes} MB; correct it and load again.",
                    line=number,
                    megabytes=limits.MAX_LINE_BYTES // limits.MB,
                )
            if number > limits.MAX_LINES or size > limits.MAX_ARCHIVE_BYTES:
                raise InputError(
                    "json_lines_too_long",
                    "It is too long, and was read only to line {line:,}; split it.",
                    line=number - 1,
                )
            # Joined files keep their byte-order marks, and DOS ends a file with character 26.
            if line := line.strip("\ufeff\x1a \t\n"):
                yield number, line


def _read_jsonl_rows(file: InputFile, decoder: TextDecoder) -> Iterator[TableRow]:
    for number, line in _read_numbered_lines(file):
        try:
            if decoder.encoding:
                line = decoder.decode(line.encode(errors="surrogateescape"))
            line.encode()
            yield _convert_record_to_row(f":{number}", _parse_json(line.removesuffix(",")))
        except UnicodeError:
            error = InputError("line_not_utf8", "The line is not UTF-8; save the file as UTF-8.")
            yield TableRow(f":{number}", error=error)
        except (ValueError, RecursionError):
            error = InputError(
                "json_line_invalid", "The line is not valid JSON; put one object on each line."
            )
            yield TableRow(f":{number}", error=error)


def _convert_record_to_row(position: str, record: Any) -> TableRow:
    if not isinstance(record, dict):
        error = InputError(
            "record_not_object", 'It is not an object; write {{"id": ..., "title": ..., "text": ...}}.'
        )
        return TableRow(position, error=error)
    if json_resume.is_json_resume(record):
        record = {"id": record.get("id"), **json_resume.flatten_resume(record)}
    elif not _SAVED_JOB_KEYS.isdisjoint(record):
        from talentgraph.ingest.boards.saved_jobs import flatten_saved_job

        record = flatten_saved_job(record)
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= {f"{key}.{nested_key}": _format_cell(part) for nested_key, part in value.items()}
        else:
            cells[key] = _format_cell(value)
    return TableRow(position, tuple(cells), tuple(cells.values()))


def _format_cell(value: Any, depth: int = 0) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        parts = (
            _format_cell(part, depth + 1) for part in (value.values() if isinstance(value, dict) else value)
        )
        texts = list(filter(None, parts)) if depth < 5 else []
        return ("\n" if any(len(text) > 40 for text in texts) else ", ").join(texts)
    return "" if value is None else str(value)
