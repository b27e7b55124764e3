"""Reads a file of candidates' groups. Nothing of it is sent to the database."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from talentgraph.errors import InputError
from talentgraph.graph.document_keys import parse_document_id
from talentgraph.graph.store import Store, load_query
from talentgraph.ingest.decoding import decode_text
from talentgraph.ingest.tabular.delimited import detect_separator, normalize_column_name, parse_delimited

MAX_CATEGORY_COUNT = 10
MAX_GROUP_COUNT = 30
_ID_COLUMNS = ("id", "candidateid", "applicantid", "recordid", "candidate", "email")
_NAME_COLUMNS = ("name", "fullname", "firstname", "lastname")
_UNDISCLOSED_VALUES = {"", "na", "unknown", "prefernottosay", "declined", "notdisclosed", "undisclosed"}


@dataclass(frozen=True, slots=True)
class CandidateGroups:
    candidate_ids: set[str]
    categories: dict[str, dict[str, str]]
    """For each column, and each pair of columns, the group of every candidate who disclosed it."""
    unmatched_row_count: int


def read_demographic_groups(store: Store, content: bytes) -> CandidateGroups:
    header, *rows = _parse_csv_rows(content)
    keys = list(map(normalize_column_name, header))
    id_index = next((keys.index(name) for name in _ID_COLUMNS if name in keys), 0)
    indexes = [
        i for i, key in enumerate(keys) if key and i != id_index and key not in _ID_COLUMNS + _NAME_COLUMNS
    ]
    if not 0 < len(indexes) <= MAX_CATEGORY_COUNT:
        raise InputError(
            "group_columns_invalid",
            "The file must be CSV, with a column of candidates' ids and 1 to {limit} columns of groups.",
            limit=MAX_CATEGORY_COUNT,
        )
    id_by_name = _index_candidate_ids(store)
    matched = [
        (id, row)
        for row in rows
        if (id := id_by_name.get(row[id_index]) or id_by_name.get(row[id_index].lower()))
    ]
    if not matched:
        raise InputError(
            "group_ids_unknown",
            'No value under "{column}" is the id or e-mail address of a stored candidate.',
            column=header[id_index],
        )
    categories: dict[str, dict[str, str]] = {}
    for index in indexes:
        groups = {
            id: row[index].lower()
            for id, row in matched
            if normalize_column_name(row[index]) not in _UNDISCLOSED_VALUES
        }
        if len(set(groups.values())) > MAX_GROUP_COUNT:
            raise InputError(
                "too_many_groups",
                '"{column}" has more than {limit} values; combine them into bands, or remove the column.',
                column=header[index],
                limit=MAX_GROUP_COUNT,
            )
        categories[header[index]] = groups
    for (name, groups), (other_name, others) in combinations(list(categories.items()), 2):
        categories[f"{name} and {other_name}"] = {
            id: f"{groups[id]}, {others[id]}" for id in groups.keys() & others
        }
    return CandidateGroups({id for id, _ in matched}, categories, len(rows) - len(matched))


def _parse_csv_rows(content: bytes) -> list[list[str]]:
    """Return at least the header, with every row as wide as it."""
    text = "" if content.startswith(b"PK") else decode_text(content)
    rows = []
    for line in parse_delimited(text, detect_separator(text, len)) if text.strip() else ():
        if line.error:
            raise line.error
        rows.append([" ".join(cell.split()) for cell in line.cells])
    return [row + [""] * (len(rows[0]) - len(row)) for row in rows if any(row)] or [[]]


def _index_candidate_ids(store: Store) -> dict[str, str]:
    """Return the candidate of each id, and of each id within a source or e-mail address that only one has."""
    cvs = store.read(load_query("list_cv_identifiers", __package__))
    owners = defaultdict(set)
    for cv in cvs:
        for name in filter(None, (cv["record_id"], cv["email"])):
            owners[name].add(cv["id"])
    unique = {name: ids.pop() for name, ids in owners.items() if len(ids) == 1}
    return unique | {parse_document_id(cv["key"]): cv["id"] for cv in cvs}
