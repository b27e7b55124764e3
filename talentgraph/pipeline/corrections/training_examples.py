"""Turns corrected documents into training examples for the tagger."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from talentgraph.graph.corrections import CorrectionAction, apply_corrections, list_corrections
from talentgraph.graph.document_keys import parse_document_id
from talentgraph.graph.store import Row, Store
from talentgraph.pipeline.deduplication.clustering import sort_distinct_versions
from talentgraph.pipeline.submissions.repository import (
    find_node_keys,
    list_node_submissions,
    read_extractions,
)
from talentgraph.records import Extraction, Mention


def generate_training_examples(store: Store) -> Iterator[Row]:
    """Yield the masked text and the corrected spans of each document whose entities were corrected."""
    corrections = list_corrections(store.read)
    edits = [edit for edit in corrections if edit.action in (CorrectionAction.ADD, CorrectionAction.REMOVE)]
    added_keys = {edit.target for edit in edits if edit.action is CorrectionAction.ADD}
    for node in sorted(find_node_keys(store.read, {edit.document for edit in edits if edit.document})):
        members = list_node_submissions(store.read, [node])
        member_keys, versions = {member.key for member in members}, sort_distinct_versions(members)
        for key, stored in read_extractions(store.read, [version.key for version in versions]).items():
            corrected = apply_corrections(stored, corrections, member_keys)
            if key == versions[0].key or corrected.mentions != stored.mentions:
                text = _mask_all_names(stored, corrected.document.name)
                spans = _select_disjoint_spans(text, corrected.mentions, added_keys)
                yield {"source": "corrections", "id": parse_document_id(key), "text": text, "spans": spans}


def _mask_all_names(stored: Extraction, corrected_name: str) -> str:
    """Mask the stored, the detected and the corrected name, since any of them can be the one in the text."""
    from talentgraph.ingest.documents import normalize_document
    from talentgraph.nlp.redaction.masking import mask_personal_data

    document = stored.document
    for name in dict.fromkeys((document.name or normalize_document(document).name, corrected_name)):
        document = replace(document, text=mask_personal_data(replace(document, name=name), stored.career))
    return document.text


def _select_disjoint_spans(
    text: str, mentions: Sequence[Mention], added_keys: Collection[str | None]
) -> list[Row]:
    """Of two overlapping mentions, keep the longer one, or else the one that the user added."""
    spans: list[Row] = []
    for mention in sorted(mentions, key=lambda m: (m.start - m.end, m.entity.key not in added_keys)):
        is_disjoint = all(mention.end <= span["start"] or span["end"] <= mention.start for span in spans)
        if is_disjoint and text[mention.start : mention.end].strip():
            spans.append({"start": mention.start, "end": mention.end, "label": mention.entity.label})
    return sorted(spans, key=lambda span: span["start"])
