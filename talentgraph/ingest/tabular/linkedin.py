"""Converts the archive of a member's data that LinkedIn provides to JSON Resume."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from more_itertools import map_reduce

from talentgraph.ingest import limits
from talentgraph.ingest.decoding import decode_text
from talentgraph.ingest.discovery import InputFile
from talentgraph.ingest.tabular.delimited import normalize_column_name, parse_delimited

_PERIOD = {"startDate": "Started On", "endDate": "Finished On"}
# For each section: its table, and the column of each value. No other file, such as the messages, is opened.
_SECTIONS = {
    "work": (
        "Positions",
        {
            "position": "Title",
            "name": "Company Name",
            "location": "Location",
            "summary": "Description",
            **_PERIOD,
        },
    ),
    "education": (
        "Education",
        {"institution": "School Name", "studyType": "Degree Name", "courses": "Notes"}
        | {"startDate": "Start Date", "endDate": "End Date"},
    ),
    "skills": ("Skills", {"name": "Name"}),
    "languages": ("Languages", {"language": "Name", "fluency": "Proficiency"}),
    "certificates": ("Certifications", {"name": "Name", "issuer": "Authority", "date": "Started On"}),
    "projects": ("Projects", {"name": "Title", "description": "Description", **_PERIOD}),
    "volunteer": (
        "Volunteering",
        {"position": "Role", "organization": "Company Name", "summary": "Description", **_PERIOD},
    ),
}
# The member chooses which tables to download, so any two of these make an archive.
_MAIN_TABLES = {"profile", "positions"}
_ARCHIVE_TABLES = {*_MAIN_TABLES, "messages", "connections", "skills", "education", "emailaddresses"}


def group_files_by_archive(files: Sequence[InputFile]) -> dict[str, list[InputFile]]:
    """Map the canonical path of each file in an archive to all that archive's files, the profile first."""
    tables = [file for file in files if file.name.lower().endswith(".csv")]
    archives: dict[str, list[InputFile]] = {}
    for directory, names in map_reduce(tables, _get_directory, _get_table_name, set).items():
        if names & _MAIN_TABLES and len(names & _ARCHIVE_TABLES) >= 2:
            archive = [file for file in tables if _get_directory(file).is_relative_to(directory)]
            archive.sort(
                key=lambda file: (_get_directory(file) != directory, _get_table_name(file) != "profile")
            )
            archive += [file for file in files if _get_directory(file).is_relative_to(directory / "Articles")]
            archives |= dict.fromkeys((file.canonical_path for file in archive), archive)
    return archives


def _get_directory(file: InputFile) -> PurePath:
    return PurePath(file.canonical_path).parent


def _get_table_name(file: InputFile) -> str:
    return normalize_column_name(PurePath(file.name).stem)


def convert_linkedin_archive(files: Sequence[InputFile]) -> dict[str, Any]:
    tables = {_get_table_name(file): file for file in reversed(files)}

    def read_table(name: str) -> list[dict[str, str]]:
        file = tables.get(normalize_column_name(name))
        text = decode_text(file.read_bytes(limits.MAX_FILE_BYTES)) if file else ""
        rows = [line.cells for line in parse_delimited(text, ",") if line.cells]
        return [dict(zip(rows[0], row, strict=False)) for row in rows[1:]]

    profile, *_ = *read_table("Profile"), {}
    emails = sorted(read_table("Email Addresses"), key=lambda row: row.get("Primary") != "Yes")
    basics = {
        "name": " ".join(profile.get(column, "") for column in ("First Name", "Last Name")).strip(),
        "label": profile.get("Headline"),
        "summary": profile.get("Summary"),
        "location": profile.get("Geo Location"),
        "email": next((row.get("Email Address") for row in emails), None),
        "phone": next((row["Number"] for row in read_table("PhoneNumbers") if row.get("Number")), None),
    }
    return {"basics": basics} | {
        section: [{key: row.get(column) for key, column in columns.items()} for row in read_table(table)]
        for section, (table, columns) in _SECTIONS.items()
    }
