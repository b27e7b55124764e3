"""Distinguishes a new version of a document from an unrelated document that arrives under the same id.

A path such as `inbox/CV.txt` is reused, and so are the row numbers of an export. The id stays with the
person or job that was stored first, and each other one gets the id with a suffix.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel

from talentgraph.graph.document_keys import make_document_key, parse_document_id
from talentgraph.graph.store import QueryRunner
from talentgraph.pipeline.deduplication.match_keys import has_explicit_id, make_email_key, make_phone_key
from talentgraph.pipeline.submissions.repository import Submission, read_extractions
from talentgraph.records import Document, DocumentKind
from talentgraph.text.person_names import make_name_key

MIN_TEXT_SIMILARITY = 0.6
"""The share of words that two versions of one text have in common, in order."""


def resolve_id_conflicts(
    run: QueryRunner, documents: Sequence[Document], stored: Mapping[str, Submission]
) -> list[Document]:
    """Return `documents` with the ids to store them under. `stored` has all submissions of their ids."""
    keys = [make_document_key(document.kind, document.id) for document in documents]
    id_by_digest = {
        (old.loaded_key, digest): parse_document_id(key)
        for key, old in stored.items()
        for digest in (old.digest, old.source_digest)
    }
    changed_keys = {
        key for key, new in zip(keys, documents, strict=True) if (key, new.digest) not in id_by_digest
    }
    conflicting_keys = [key for key, old in stored.items() if old.loaded_key in changed_keys]
    versions: dict[str, dict[str, Document]] = defaultdict(dict)
    for key, extraction in read_extractions(run, conflicting_keys).items():
        versions[stored[key].loaded_key][extraction.document.id] = extraction.document

    resolved = []
    for key, document in zip(keys, documents, strict=True):
        id = id_by_digest.get((key, document.digest)) or _choose_matching_or_new_id(document, versions[key])
        versions[key][id] = document
        resolved.append(document if id == document.id else replace(document, id=id))
    return resolved


def _choose_matching_or_new_id(document: Document, versions: Mapping[str, Document]) -> str:
    if document.kind is DocumentKind.AD and has_explicit_id(document):
        return document.id  # A board rewrites its ads freely, and closes them by this id.
    scores = {id: score_same_document_evidence(versions[id], document) for id in sorted(versions)}
    if scores and max(scores.values()) > 0:
        return max(scores, key=scores.__getitem__)
    return f"{document.id}~{document.digest[:8]}" if document.id in versions else document.id


def score_same_document_evidence(old: Document, new: Document) -> int:
    """Sum the evidence that `new` is a version of `old`. Only a positive score lets it replace `old`.

    No single item decides, since names change and an agency's clients share its contacts.
    """
    score = 2 if has_explicit_id(new) else 0
    contacts = [(make_key(old), make_key(new)) for make_key in (make_email_key, make_phone_key)]
    if comparisons := [old_key == new_key for old_key, new_key in contacts if old_key and new_key]:
        score += 1 if any(comparisons) else -1
    old_name, new_name = _get_name_words(old), _get_name_words(new)
    if old_name and new_name:
        # Strangers share a given name or a surname, so for a CV that counts only beside a shared contact.
        is_rewording = old_name & new_name and (any(comparisons) or new.kind is DocumentKind.AD)
        if old_name <= new_name or new_name <= old_name:
            score += 2
        elif not is_rewording:
            score -= 3
    similarity = Indel.normalized_similarity(old.text.casefold().split(), new.text.casefold().split())
    return score + (1 if similarity >= MIN_TEXT_SIMILARITY else -1)


def _get_name_words(document: Document) -> set[str]:
    name = document.name if document.kind is DocumentKind.CV else document.title
    return set((make_name_key(name) or "").split())
