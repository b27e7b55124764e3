"""Resolves the id that a user gives to a stored ad or candidate."""

from collections.abc import Sequence

from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.document_keys import make_document_key, parse_document_id
from talentgraph.graph.pseudonyms import normalize_pseudonym
from talentgraph.graph.store import Store, load_query
from talentgraph.records import DocumentKind
from talentgraph.text.person_names import make_name_key


def resolve_document_id(store: Store, kind: DocumentKind, given_id: str) -> str:
    """Return the id of the node that was loaded under `given_id`: a full id, or an id within a source."""
    return parse_document_id(resolve_document_key(store, given_id, kind))


def resolve_document_key(store: Store, given_id: str, kind: DocumentKind | None) -> str:
    """Return the key of the node that was loaded under `given_id`. A `kind` of `None` searches both kinds."""
    kinds = [kind] if kind else list(DocumentKind)
    keys = [key for searched_kind in kinds if (key := _find_document_key(store, searched_kind, given_id))]
    if not keys:
        raise _build_not_found_error(store, kinds, given_id)
    if len(keys) > 1:
        raise InputError("ambiguous_kind", "An ad and a candidate both have the id {id}.", id=given_id)
    return keys[0]


def _find_document_key(store: Store, kind: DocumentKind, given_id: str) -> str | None:
    key = make_document_key(kind, given_id)
    query, pseudonym = load_query("resolve_document_id"), normalize_pseudonym(given_id)
    rows = store.read(query, kind=kind, name=given_id, key=key, pseudonym=pseudonym)
    if len(rows) > 1 and not rows[0]["exact"]:
        raise InputError(
            "ambiguous_record_id",
            "Several sources have the id {id}; choose one {noun} of {ids}.",
            id=given_id,
            noun=kind.noun,
            ids=", ".join(row["id"] for row in rows),
        )
    return make_document_key(kind, rows[0]["id"]) if rows else None


def _build_not_found_error(store: Store, kinds: Sequence[DocumentKind], given_id: str) -> NotFoundError:
    # Users often give a person's name, or a prefix of an id.
    rows = store.read(
        load_query("suggest_document_ids"),
        prefixes=[make_document_key(kind, given_id) for kind in kinds],
        person=make_name_key(given_id) if DocumentKind.CV in kinds else None,
    )
    noun = " or ".join(kind.noun for kind in kinds)
    if not (rows and given_id):
        return NotFoundError("unknown_document_id", "No {noun} has the id {id}.", noun=noun, id=given_id)
    return NotFoundError(
        "inexact_document_id",
        "No {noun} has the id {id}; did you mean {suggestions}?",
        noun=noun,
        id=given_id,
        suggestions=" or ".join(parse_document_id(row["node"]) for row in rows),
    )
