"""Reads the skills and occupations of an ESCO download: the official CSV files, gzipped or not."""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from talentgraph.errors import InputError
from talentgraph.ingest.decoding import decode_text
from talentgraph.ingest.tabular.delimited import (
    detect_separator,
    find_header,
    normalize_column_name,
    parse_delimited,
)
from talentgraph.ingest.text_cleaning import clean_text
from talentgraph.taxonomy import Concept, Pillar

_FILE_STEMS = {Pillar.SKILL: "skills", Pillar.OCCUPATION: "occupations"}
_REQUIRED_COLUMNS = {"concepturi": "conceptUri", "preferredlabel": "preferredLabel"}
_LABEL_SEPARATOR = re.compile(r"\n| \| ")


def read_esco(directory: Path) -> list[Concept]:
    """Return the concepts in `directory` that are not obsolete, sorted by URI."""
    if not directory.is_dir():
        problem = "is not a directory" if directory.exists() else "does not exist"
        raise InputError(
            "esco_directory_invalid",
            "{path} {problem}; give the directory that holds ESCO's unzipped CSV files.",
            path=directory,
            problem=problem,
        )
    concepts: dict[str, Concept] = {}
    for pillar, stem in _FILE_STEMS.items():
        path = _find_csv_file(directory, stem)
        if path is None:
            raise InputError(
                "esco_file_missing",
                "{path} has no {stem}_en.csv; download ESCO in English, as CSV, and unzip it.",
                path=directory,
                stem=stem,
            )
        pillar_concepts = [
            _make_concept(row, pillar) for row in _read_rows(path) if row.get("status") != "obsolete"
        ]
        if not pillar_concepts:
            raise InputError("esco_file_empty", "{path} lists no concept; download it again.", path=path)
        concepts |= {concept.uri: concept for concept in pillar_concepts}
    return [concepts[uri] for uri in sorted(concepts)]


def _find_csv_file(directory: Path, stem: str) -> Path | None:
    """Find the CSV file named `stem` in `directory` or in a direct subdirectory."""
    name = re.compile(rf"{stem}(_en)?\.csv(\.gz)?", re.IGNORECASE)
    for pattern in ("*", "*/*"):
        paths = sorted(path for path in directory.glob(pattern) if name.fullmatch(path.name))
        if len({path.parent for path in paths}) > 1:
            raise InputError(
                "esco_download_ambiguous",
                "{path} holds several ESCO downloads; give one, such as {example}.",
                path=directory,
                example=paths[-1].parent,
            )
        if paths:
            return paths[0]
    return None


def _read_rows(path: Path) -> Iterator[dict[str, str]]:
    """Yield each row that has the required cells, keyed by normalized column name."""
    try:
        data = path.read_bytes()
        text = decode_text(gzip.decompress(data) if path.suffix.lower() == ".gz" else data)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise _make_damaged_csv_error(path, str(error)) from None
    lines = list(parse_delimited(text, detect_separator(text, _count_required_columns)))
    header = find_header(lines, _count_required_columns)
    keys = list(map(normalize_column_name, header.cells))
    if missing := [name for key, name in _REQUIRED_COLUMNS.items() if key not in keys]:
        raise InputError(
            "esco_column_missing",
            "{path} has no {column} column; use ESCO's own CSV file.",
            path=path,
            column=missing[0],
        )
    for number, cells, _ in lines[lines.index(header) + 1 :]:
        if len(cells) < len(keys):
            raise _make_damaged_csv_error(path, f"line {number} is cut short")
        row = {key: clean_text(cell).strip() for key, cell in zip(keys, cells, strict=False)}
        if all(map(row.get, _REQUIRED_COLUMNS)):
            yield row


def _make_damaged_csv_error(path: Path, reason: str) -> InputError:
    return InputError(
        "esco_file_damaged", "{path} is damaged ({reason}); download it again.", path=path, reason=reason
    )


def _count_required_columns(cells: Sequence[str]) -> int:
    return len(_REQUIRED_COLUMNS.keys() & map(normalize_column_name, cells))


def _make_concept(row: dict[str, str], pillar: Pillar) -> Concept:
    name = " ".join(row["preferredlabel"].split())
    labels = _LABEL_SEPARATOR.split(f"{row.get('altlabels', '')}\n{row.get('hiddenlabels', '')}")
    aliases = dict.fromkeys(label.strip() for label in labels if label.strip() not in ("", name))
    return Concept(row["concepturi"], pillar, name, tuple(aliases), row.get("description", ""))
