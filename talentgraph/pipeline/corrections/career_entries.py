"""Lists a candidate's positions, education and credentials, and validates corrections to them."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from talentgraph.career import CareerEntry, Education, Position
from talentgraph.errors import InputError, NotFoundError
from talentgraph.facts import PRESENT
from talentgraph.graph.corrections import Correction, CorrectionAction
from talentgraph.graph.store import Row, Store
from talentgraph.nlp.structure.labels import VALUES_BY_LABEL
from talentgraph.pipeline.submissions.attribution import resolve_submission_key
from talentgraph.pipeline.submissions.career_corrections import EMPTY_ENTRIES, get_entry_values
from talentgraph.pipeline.submissions.career_union import is_same_entry
from talentgraph.pipeline.submissions.materialization import read_node_extraction

_MAX_VALUE_CHARS = 200
_YEAR = r"(?:19|20)\d\d"
_MONTH = rf"{_YEAR}(?:-(?:0[1-9]|1[0-2]))?"
# The pattern of each constrained value, and its description.
_FORMATS = {
    ("position", "start"): (_MONTH, "YYYY-MM or YYYY"),
    ("position", "end"): (f"{_MONTH}|{PRESENT}", f"YYYY-MM, YYYY or {PRESENT}"),
    ("education", "end"): (_YEAR, "YYYY"),
    ("credential", "year"): (_YEAR, "YYYY"),
    **{
        (kind, "status"): ("|".join(VALUES_BY_LABEL[label]), " or ".join(VALUES_BY_LABEL[label]))
        for kind, label in (("education", "degree"), ("credential", "credential"))
    },
}
_NAMING_VALUES = {
    "position": ("title", "employer"),
    "education": ("degree", "field", "school"),
    "credential": ("name",),
}


def list_entries(store: Store, node: str) -> list[Row]:
    """Return the entries of the candidate `node`, each with its `id`, its `kind` and its values."""
    rows = []
    for id, entry in _read_entries_by_id(store, node).items():
        row = {"id": id, "kind": _get_entry_kind(entry), **get_entry_values(entry)}
        if isinstance(entry, Position):
            row |= {"seniority": entry.seniority, "months": entry.months}
        elif isinstance(entry, Education):
            row["level"] = entry.level
        rows.append(row)
    return rows


def build_add_entry_correction(
    store: Store, node: str, given_id: str, kind: str, values: Mapping[str, Any]
) -> Correction:
    if kind not in EMPTY_ENTRIES:
        raise InputError(
            "unknown_entry_kind",
            'There is no kind of entry "{kind}"; choose {choices}.',
            kind=kind,
            choices=", ".join(EMPTY_ENTRIES),
        )
    return Correction(
        CorrectionAction.ADD_ENTRY,
        resolve_submission_key(store, node, given_id),
        entry_kind=kind,
        new_values=json.dumps(_normalize_changed_values(EMPTY_ENTRIES[kind], values)),
    )


def build_change_entry_correction(
    store: Store, node: str, given_id: str, entry_id: str, values: Mapping[str, Any] | None
) -> Correction:
    """Return the correction that sets `values` on the entry `entry_id`, or removes it if they are `None`."""
    if not (entry := _read_entries_by_id(store, node).get(entry_id)):
        raise NotFoundError(
            "entry_not_found",
            "{candidate} has no entry {entry}; list the entries again, since a change gives one a new id.",
            candidate=given_id,
            entry=entry_id,
        )
    return Correction(
        CorrectionAction.REMOVE_ENTRY if values is None else CorrectionAction.CHANGE_ENTRY,
        resolve_submission_key(
            store, node, given_id, lambda cv: any(is_same_entry(entry, other) for other in cv.career.entries)
        ),
        entry_kind=_get_entry_kind(entry),
        old_values=json.dumps(get_entry_values(entry)),
        new_values=None if values is None else json.dumps(_normalize_changed_values(entry, values)),
    )


def _read_entries_by_id(store: Store, node: str) -> dict[str, CareerEntry]:
    """An id is a hash of the values, so that one from an outdated page names no other entry."""
    entries: dict[str, CareerEntry] = {}
    for entry in read_node_extraction(store.read, node).career.entries:
        id = hashlib.sha256(json.dumps(get_entry_values(entry)).encode()).hexdigest()[:8]
        while id in entries:
            id = hashlib.sha256(id.encode()).hexdigest()[:8]
        entries[id] = entry
    return entries


def _get_entry_kind(entry: CareerEntry) -> str:
    return type(entry).__name__.lower()


def _normalize_changed_values(entry: CareerEntry, values: Mapping[str, Any]) -> Row:
    """Return those of `values` that differ from `entry`, normalized. An empty value clears the old one."""
    kind, old_values = _get_entry_kind(entry), get_entry_values(entry)
    if unknown_names := values.keys() - old_values.keys():
        raise InputError(
            "unknown_entry_value",
            'There is no {kind} value "{name}"; choose among {choices}.',
            kind=kind,
            name=min(unknown_names),
            choices=", ".join(old_values),
        )
    new_values: Row = old_values | {
        name: _parse_entry_value(kind, name, value) for name, value in values.items()
    }
    if not any(map(new_values.get, _NAMING_VALUES[kind])):
        raise InputError(
            "entry_unnamed", "The {kind} needs a {names}.", kind=kind, names=" or ".join(_NAMING_VALUES[kind])
        )
    start, end = new_values.get("start"), new_values.get("end")
    if start and end and start[: len(end)] > end:
        raise InputError("entry_dates_reversed", "start {start} is after end {end}.", start=start, end=end)
    if not (changes := {name: value for name, value in new_values.items() if value != old_values[name]}):
        raise InputError("entry_unchanged", "The {kind} already has these values.", kind=kind)
    return changes


def _parse_entry_value(kind: str, name: str, value: object) -> str | int | None:
    text = " ".join(str(value or "").split())
    pattern, expected = _FORMATS.get(
        (kind, name), (f".{{1,{_MAX_VALUE_CHARS}}}", f"at most {_MAX_VALUE_CHARS} characters")
    )
    if (text or (kind, name) == ("credential", "status")) and not re.fullmatch(pattern, text):
        raise InputError(
            "entry_value_invalid",
            '{name} must be {expected}, not "{value}".',
            name=name,
            expected=expected,
            value=text[:40],
        )
    return int(text) if text and name == "year" else text or None
