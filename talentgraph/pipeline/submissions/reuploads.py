"""Gives the rows of an edited export the ids that they got when it was first uploaded.

Without a source name, an upload's id prefix is a hash of its content, so any edit changes every row's id.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from more_itertools import map_reduce

from talentgraph.graph.store import Store, load_query
from talentgraph.pipeline.loading import split_into_batches
from talentgraph.pipeline.submissions.id_conflicts import score_same_document_evidence
from talentgraph.pipeline.submissions.repository import read_extractions
from talentgraph.records import Document, IngestResult

MIN_EVIDENCE = 4
"""The same record id, and two of the same name, contact and text. The same file name counts as one point."""

_DERIVED_ID = re.compile(r"[^:~]+~[0-9a-f]{10}:")


def reuse_stored_ids(
    items: Iterable[Document | IngestResult], store: Store
) -> Iterator[Document | IngestResult]:
    """Yield `items`, each row with the id of the stored row that it is a version of."""
    for batch in split_into_batches(items):
        rows = [item for item in batch if isinstance(item, Document) and _get_record_key(item)]
        record_ids = [str(row.fields["record_id"]) for row in rows]
        key_rows = store.read(load_query("find_keys_by_record_id", __package__), record_ids=record_ids)
        extractions = read_extractions(store.read, [row["key"] for row in key_rows])
        stored = map_reduce((extraction.document for extraction in extractions.values()), _get_record_key)
        for item in batch:
            if isinstance(item, Document) and (key := _get_record_key(item)):
                yield replace(item, id=_choose_stored_row_id(item, stored.get(key, [])))
            else:
                yield item


def _get_record_key(document: Document) -> tuple[str, str] | None:
    """Return the kind and record id of a row that has an id of its own and no source name."""
    record_id = document.fields.get("record_id")
    return (document.kind, str(record_id)) if record_id and _DERIVED_ID.match(document.id) else None


def _choose_stored_row_id(new: Document, versions: list[Document]) -> str:
    stem = new.id.partition("~")[0]
    scores = {
        old.id: score_same_document_evidence(old, new) + old.id.startswith(f"{stem}~") for old in versions
    }
    if new.id in scores or max(scores.values(), default=0) < MIN_EVIDENCE:
        return new.id
    return max(sorted(scores), key=scores.__getitem__)
