"""Runs a catalogue query, after resolving its arguments to ids and keys."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.embeddings.storage import is_embedded, read_with_consistent_embeddings
from talentgraph.graph.lookup import resolve_document_id
from talentgraph.graph.store import Row, Store, load_query
from talentgraph.queries import career_lookup
from talentgraph.queries.catalogue import CatalogueQuery
from talentgraph.queries.entity_lookup import StoredEntity, find_entities_by_name
from talentgraph.queries.matching.unscorable import explain_unsupported_language
from talentgraph.records import DocumentKind, EntityKey, Label
from talentgraph.text.normalization import fold_for_search

DOCUMENT_KINDS = {kind.noun: kind for kind in DocumentKind}
_KEY_PREFIXES = {"entity": "", "title": f"{Label.TITLE}:"}


def run_catalogue_query(store: Store, query: CatalogueQuery, arguments: Mapping[str, Any]) -> list[Row]:
    """Run `query` with `arguments` from `CatalogueQuery.parse_arguments`."""
    if query.needs_vectors and not is_embedded(store):
        raise InputError("graph_not_embedded", "{query} needs the graph's embeddings.", query=query.name)
    identifiers = {}
    for parameter in query.parameters:
        argument = arguments[parameter.name]
        if parameter.type in DOCUMENT_KINDS:
            identifier = resolve_document_id(store, DOCUMENT_KINDS[parameter.type], argument)
            _require_supported_language(store, DOCUMENT_KINDS[parameter.type], identifier)
        elif parameter.type in _KEY_PREFIXES:
            identifier, name, _ = resolve_entity(store, parameter.type, argument)
            if arguments.get("seniority") == career_lookup.ANY_SENIORITY:
                identifiers["seniority"] = career_lookup.infer_stated_seniority(argument, name)
        elif parameter.type == "organization":
            identifier = resolve_organization_key(store, argument)
        elif parameter.type == "credential":
            identifier = _resolve_credential(store, argument)
        else:
            continue
        if query.needs_vectors and not _has_embedding(store, parameter.type, identifier):
            raise InputError(
                "node_not_embedded",
                "{name} has no embedding, because no entity was found in it; check its text.",
                name=argument,
            )
        identifiers[parameter.name] = identifier
    read_rows = partial(store.read, query.text, **{**arguments, **identifiers})
    return read_with_consistent_embeddings(store, read_rows) if query.needs_vectors else read_rows()


def resolve_entity(
    store: Store, type: str, wording: str, preferred_label: Label | None = None
) -> StoredEntity:
    """Return the entity that `wording` names: the one of `preferred_label`, or else of highest degree."""
    prefix = _KEY_PREFIXES[type]
    entities = [entity for entity in find_entities_by_name(store, wording) if entity.key.startswith(prefix)]
    if entities:
        return max(
            entities,
            key=lambda entity: (entity.key == wording, EntityKey.parse(entity.key).label == preferred_label),
        )
    rows = store.read(load_query("list_common_entity_names", __package__), prefix=prefix)
    raise _make_name_error(type, wording, career_lookup.select_similar_names(wording, rows))


def resolve_organization_key(store: Store, wording: str) -> str:
    nodes = career_lookup.find_organizations(store, wording, limit=career_lookup.MAX_SUGGESTIONS)
    if nodes and nodes[0].is_exact:
        return nodes[0].key
    names = [node.name for node in nodes] or career_lookup.list_similar_organizations(store, wording)
    raise _make_name_error("organization", wording, names)


def _resolve_credential(store: Store, wording: str) -> str:
    """Return the key of the credential that `wording` names, or `wording` if names only contain it."""
    if nodes := career_lookup.find_credentials(store, wording, limit=1):
        return nodes[0].key if nodes[0].is_exact else fold_for_search(wording)
    raise _make_name_error("credential", wording, career_lookup.list_similar_credentials(store, wording))


def _make_name_error(type: str, wording: str, similar_names: Sequence[str]) -> NotFoundError:
    suggestions = [f'"{name}"' for name in similar_names]
    advice = f"did you mean {' or '.join(suggestions)}?" if suggestions else "try another wording."
    return NotFoundError(
        "entity_name_not_found",
        'No ad or CV names the {type} "{name}"; {advice}',
        type=type,
        name=wording,
        advice=advice,
    )


def _require_supported_language(store: Store, kind: DocumentKind, id: str) -> None:
    [row] = store.read(load_query("get_document_language", __package__), kind=kind, id=id)
    if reason := explain_unsupported_language(kind, row["language"]):
        raise InputError("language_unsupported", "{reason}", reason=reason)


def _has_embedding(store: Store, type: str, identifier: str) -> bool:
    [row] = store.read(load_query("has_embedding", __package__), type=type, identifier=identifier)
    return bool(row["has_embedding"])
