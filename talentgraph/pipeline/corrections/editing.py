"""Commits and undoes corrections, and resolves the entities that they name."""

from collections.abc import Sequence
from functools import partial

from more_itertools import chunked

from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.corrections import (
    Correction,
    CorrectionAction,
    apply_corrections,
    apply_renames,
    delete_corrections,
    find_applicable_corrections,
    list_corrections,
    normalize_wording,
    save_corrections,
)
from talentgraph.graph.document_keys import parse_document_id, parse_document_kind
from talentgraph.graph.schema import EDGE_TYPES
from talentgraph.graph.store import Store, Transaction, load_query
from talentgraph.nlp.grouping import entity_for
from talentgraph.pipeline.loading import MAX_BATCH_DOCUMENTS
from talentgraph.pipeline.submissions.materialization import rematerialize_nodes
from talentgraph.pipeline.submissions.node_writer import update_graph_revision
from talentgraph.pipeline.submissions.repository import (
    find_entity_holders,
    find_node_keys,
    mark_submissions_stale,
    require_submissions,
)
from talentgraph.progress import Progress, ignore_progress
from talentgraph.records import Document, DocumentKind, Entity, EntityKey, Extraction, Label, Mention
from talentgraph.text import fields

_EDITABLE_CV_FIELDS = ("email", "phone", "url", "company", "category")


def commit_corrections(
    store: Store,
    progress: Progress = ignore_progress,
    made: Sequence[Correction] = (),
    undone: Sequence[Correction] = (),
) -> None:
    """Save `made` and delete `undone`, then write the affected nodes."""

    def commit_first_batch(tx: Transaction) -> list[str]:
        require_submissions(tx.run, _collect_document_keys(made))
        keys = _find_affected_node_keys(tx, [*made, *undone])
        delete_corrections(tx, undone)
        save_corrections(tx, made)
        apply_renames(tx, [correction.entity for correction in undone if correction.entity])
        update_graph_revision(tx)
        rematerialize_nodes(tx, keys[:MAX_BATCH_DOCUMENTS])
        if remaining_keys := keys[MAX_BATCH_DOCUMENTS:]:
            # If this process is killed before it has written them all, `retag_documents` finds the rest.
            mark_submissions_stale(tx, remaining_keys)
        return remaining_keys

    if remaining_keys := store.run_transaction(commit_first_batch):
        with progress("Correcting", len(remaining_keys)) as advance:
            for batch in chunked(remaining_keys, MAX_BATCH_DOCUMENTS):
                store.run_transaction(partial(rematerialize_nodes, keys=batch))
                advance(len(batch))


def validate_field_correction(kind: DocumentKind, name: str, value: str) -> str:
    """Return the normalized `name`, unless a correction may not give that field `value`."""
    name = fields.normalize_field_name(name)
    if not name or len(value) > fields.MAX_VALUE_CHARACTERS:
        raise InputError(
            "invalid_field",
            "A field needs a name, and holds up to {limit:,} characters.",
            limit=fields.MAX_VALUE_CHARACTERS,
        )
    if kind is DocumentKind.CV and value and fields.is_protected_field(name, value):
        raise InputError("protected_field", "Sex, age, ethnicity and the like are never stored.")
    if name in fields.STANDARD_NAMES[kind] and not (kind is DocumentKind.CV and name in _EDITABLE_CV_FIELDS):
        raise InputError(
            "field_not_editable",
            "To change {name}, edit the ad, or load the document again with it.",
            name=name,
        )
    return name


def resolve_stored_entity(store: Store, wording: str, of_document: str | None = None) -> Entity:
    """Return the one stored entity whose key, name or wording is `wording`."""
    if entities := _find_stored_entities(store, wording, of_document):
        return _require_single_entity(entities, wording)
    raise NotFoundError(
        "unknown_corrected_entity",
        '{scope} has no entity "{wording}"; check the wording, or give its key.',
        scope=parse_document_id(of_document) if of_document else "The graph",
        wording=wording,
    )


def resolve_entity_to_add(store: Store, wording: str, label: Label | None) -> Entity:
    if label:
        return _resolve_corrected_entity(find_applicable_corrections(store.read, ()), label, wording)
    if entities := _find_stored_entities(store, wording):
        return _require_single_entity(entities, wording)
    raise InputError(
        "entity_type_required",
        '"{wording}" is new to the graph, so it needs a type.',
        wording=wording,
        labels=", ".join(Label),
    )


def resolve_split_target(store: Store, entity: Entity, wording: str, target_name: str) -> Entity:
    """Return the entity that `wording` names once it is split from `entity`."""
    wordings = [
        row["wording"] for row in store.read(load_query("list_entity_wordings", __package__), key=entity.key)
    ]
    if normalize_wording(wording) not in map(normalize_wording, wordings):
        raise NotFoundError(
            "unused_wording",
            'No document words {entity} as "{wording}"; they say {wordings}.',
            entity=entity.name,
            wording=wording,
            wordings=", ".join(wordings[:10]),
        )
    stored = [target for target in _find_stored_entities(store, target_name) if target.label is entity.label]
    literal = Entity(
        str(EntityKey(entity.label, normalize_wording(target_name))), " ".join(target_name.split())
    )
    for target in (*stored, entity_for(entity.label, target_name), literal):
        if target.key != entity.key:
            return target
    raise InputError(
        "split_name_unchanged",
        '"{name}" is the name of the entity itself; give the new entity another name.',
        name=target_name,
    )


def _collect_document_keys(corrections: Sequence[Correction]) -> set[str]:
    return {key for correction in corrections for key in (correction.document, correction.other) if key}


def _find_affected_node_keys(tx: Transaction, changes: Sequence[Correction]) -> list[str]:
    keys = _collect_document_keys(changes)
    entity_keys = {
        change.entity
        for change in changes
        if not change.document and change.action is not CorrectionAction.RENAME
    }
    if entity_keys:
        # Later corrections may have moved those mentions to another entity, or removed them from a document.
        for correction in list_corrections(tx.run):
            if correction.entity in entity_keys:
                entity_keys.add(correction.target)
                if correction.document:
                    keys.add(correction.document)
        keys |= find_entity_holders(tx.run, entity_keys)
    # One key for each node, so that no later batch writes that node again.
    return sorted(find_node_keys(tx.run, keys))


def _find_stored_entities(store: Store, wording: str, document_key: str | None = None) -> list[Entity]:
    corrections = find_applicable_corrections(store.read, ())
    rows = store.read(
        load_query("find_entities", __package__),
        keys=[wording, *(_resolve_corrected_entity(corrections, label, wording).key for label in Label)],
        name=wording,
        id=document_key and parse_document_id(document_key),
        type=document_key and EDGE_TYPES[parse_document_kind(document_key)],
    )
    return [Entity(**row) for row in rows if row["key"] == wording] or [Entity(**row) for row in rows]


def _resolve_corrected_entity(corrections: Sequence[Correction], label: Label, wording: str) -> Entity:
    mention = Mention(0, len(wording), entity_for(label, wording))
    extraction = Extraction(Document(DocumentKind.CV, "", wording), (mention,))
    return apply_corrections(extraction, corrections, ()).mentions[0].entity


def _require_single_entity(entities: list[Entity], wording: str) -> Entity:
    if len(entities) > 1:
        raise InputError(
            "ambiguous_corrected_entity",
            '"{wording}" names several entities, of the types {types}.',
            wording=wording,
            types=", ".join(entity.label.replace("_", " ") for entity in entities),
            keys=", ".join(f'"{entity.key}"' for entity in entities),
        )
    return entities[0]
