"""The user's corrections: rules that are replayed, oldest first, whenever a node is written."""

import json
import re
import secrets
import time
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum

from more_itertools import partition

from talentgraph.career import Qualifier
from talentgraph.graph.document_keys import parse_document_id
from talentgraph.graph.store import QueryRunner, Row, Transaction, load_query
from talentgraph.records import DocumentKind, Entity, Extraction, Mention, Need, RequirementClause


class CorrectionAction(StrEnum):
    ADD = "add"
    REMOVE = "remove"
    NAME = "name"
    FIELD = "field"
    MERGE = "merge"
    SPLIT = "split"
    RENAME = "rename"
    SAME = "same"
    APART = "apart"
    REPOST = "repost"
    ADD_ENTRY = "add_entry"
    CHANGE_ENTRY = "change_entry"
    REMOVE_ENTRY = "remove_entry"


_SUMMARY_TEMPLATES = {
    CorrectionAction.ADD: "{document} has {target}",
    CorrectionAction.REMOVE: "{document} does not have {entity}",
    CorrectionAction.NAME: '{document} is called "{name}"',
    CorrectionAction.FIELD: '{document} has "{wording}" as {name}',
    CorrectionAction.MERGE: "{entity} is {target}",
    CorrectionAction.SPLIT: '"{wording}" is {target}, not {entity}',
    CorrectionAction.RENAME: '{entity} is called "{name}", not "{wording}"',
    CorrectionAction.SAME: "{other} is the same person as {document}",
    CorrectionAction.APART: "{document} and {other} are not duplicates",
    CorrectionAction.REPOST: "{document} is the same job as {other}",
    CorrectionAction.ADD_ENTRY: "{document} has the {entry_kind} with {new_values}",
    CorrectionAction.CHANGE_ENTRY: "{document}'s {entry_kind} with {old_values} now has {new_values}",
    CorrectionAction.REMOVE_ENTRY: "{document} does not have the {entry_kind} with {old_values}",
}


@dataclass(frozen=True, slots=True)
class Correction:
    """`document` and `other` are keys of submissions, and `entity` is the key of an entity.

    `target` is the resulting entity's key, with its `name` and `level`. For a re-post, it is the posting.
    For an entry of a career, `old_values` identify it and `new_values` are those set; both are JSON objects.
    """

    action: CorrectionAction
    document: str | None = None
    other: str | None = None
    entity: str | None = None
    wording: str | None = None
    target: str | None = None
    name: str | None = None
    level: int | None = None
    need: str | None = None
    code: str = field(default_factory=lambda: secrets.token_hex(4))
    made_at: float = field(default_factory=time.time)
    entry_kind: str | None = None
    old_values: str | None = None
    new_values: str | None = None

    @property
    def summary(self) -> str:
        ids = {
            "document": parse_document_id(self.document or ""),
            "other": parse_document_id(self.other or "") or "no other ad",
        }
        old_values, new_values = (json.loads(values or "{}") for values in (self.old_values, self.new_values))
        values = {
            "old_values": ", ".join(f'{name} "{value}"' for name, value in old_values.items() if value),
            "new_values": ", ".join(f'{name} "{value or ""}"' for name, value in new_values.items()),
        }
        return _SUMMARY_TEMPLATES[self.action].format_map(asdict(self) | ids | values)

    @property
    def target_entity(self) -> Entity:
        assert self.target and self.name
        return Entity(self.target, self.name, self.level)


def list_corrections(run: QueryRunner) -> list[Correction]:
    return _parse_corrections(run(load_query("corrections/find_corrections"), keys=None))


def find_applicable_corrections(run: QueryRunner, keys: Collection[str]) -> list[Correction]:
    """Return the corrections of the submissions `keys`, and those of entities, which apply to all."""
    return _parse_corrections(run(load_query("corrections/find_corrections"), keys=list(keys)))


def list_document_key_pairs(
    corrections: Iterable[Correction], action: CorrectionAction
) -> list[tuple[str, str]]:
    return [(c.document, c.other) for c in corrections if c.action is action and c.document and c.other]


def save_corrections(tx: Transaction, corrections: Iterable[Correction]) -> None:
    tx.run(load_query("corrections/save_corrections"), corrections=list(map(asdict, corrections)))


def delete_corrections(tx: Transaction, corrections: Iterable[Correction]) -> None:
    tx.run(
        load_query("corrections/delete_corrections"), codes=[correction.code for correction in corrections]
    )


def apply_corrections(
    extraction: Extraction, corrections: Iterable[Correction], keys: Collection[str]
) -> Extraction:
    """Apply `corrections`, except renames and those of entries. `keys` are the node's submissions."""
    entity_keys = {mention.entity.key for mention in extraction.mentions}
    for correction in corrections:
        if correction.document in keys if correction.document else correction.entity in entity_keys:
            extraction = _apply_correction(correction, extraction)
            entity_keys = {mention.entity.key for mention in extraction.mentions}
    return extraction


def rename_extracted_entities(extraction: Extraction, corrections: Iterable[Correction]) -> Extraction:
    """Give the entities of a document that is not stored the names that the graph shows."""
    names = {rule.entity: rule.name for rule in corrections if rule.action is CorrectionAction.RENAME}
    mentions = (
        replace(mention, entity=replace(mention.entity, name=name, base_name=mention.entity.phrase))
        if (name := names.get(mention.entity.key))
        else mention
        for mention in extraction.mentions
    )
    return replace(extraction, mentions=tuple(mentions))


def apply_renames(tx: Transaction, reverted: Collection[str] = ()) -> None:
    """Name the stored entities as the renames say. `reverted` has the keys whose rename was deleted."""
    tx.run(load_query("corrections/apply_renames"), reverted=list(reverted))


def find_wording_spans(text: str, wording: str) -> list[tuple[int, int]]:
    """Return the start and end of each occurrence of `wording` as whole words."""
    words = r"\s+".join(map(re.escape, wording.split()))
    # A short name such as "R" or "IT" is also a letter or a common word, so its case must match.
    flags = re.IGNORECASE if len(wording) > 2 else re.NOFLAG
    return [match.span() for match in re.finditer(rf"(?<!\w){words}(?![\w+#])", text, flags)]


def normalize_wording(text: str) -> str:
    """Return the form in which a split compares wordings."""
    return " ".join(text.casefold().split())


def _apply_correction(correction: Correction, extraction: Extraction) -> Extraction:
    document, mentions = extraction.document, extraction.mentions
    match correction.action:
        case CorrectionAction.NAME:
            return replace(
                extraction,
                document=replace(document, name=correction.name or ""),
                career=replace(extraction.career, name=None),
            )
        case CorrectionAction.FIELD:
            fields = {name: value for name, value in document.fields.items() if name != correction.name}
            fields |= {correction.name: correction.wording} if correction.name and correction.wording else {}
            return replace(extraction, document=replace(document, fields=fields))
        case CorrectionAction.REPOST:
            return replace(extraction, facts=replace(extraction.facts, posting=correction.target))
        case CorrectionAction.ADD:
            return _add_entity_mentions(correction, extraction)
        case CorrectionAction.REMOVE:
            return _replace_career_key(
                _remove_entity_mentions(correction.entity, extraction), correction.entity, None
            )
        case CorrectionAction.MERGE | CorrectionAction.SPLIT:

            def is_mapped_to_target(mention: Mention) -> bool:
                return mention.entity.key == correction.entity and (
                    correction.action is not CorrectionAction.SPLIT
                    or normalize_wording(document.text[mention.start : mention.end]) == correction.wording
                )

            target = correction.target_entity
            mentions = tuple(replace(m, entity=target) if is_mapped_to_target(m) else m for m in mentions)
            return _replace_career_key(replace(extraction, mentions=mentions), correction.entity, target.key)
    return extraction


def _add_entity_mentions(correction: Correction, extraction: Extraction) -> Extraction:
    entity, need = correction.target_entity, Need(correction.need or Need.REQUIRED)
    unrelated = [mention for mention in extraction.mentions if mention.entity.key != entity.key]
    added = [
        replace(mention, need=need) for mention in extraction.mentions if mention.entity.key == entity.key
    ]
    for start, end in find_wording_spans(extraction.document.text, correction.wording or entity.name):
        if not any(mention.start < end and start < mention.end for mention in added):
            added.append(Mention(start, end, entity, need=need))
    # An empty span represents an entity that the text does not mention.
    added = added or [Mention(0, 0, entity, need=need)]
    first, career, clauses = added[0], extraction.career, extraction.clauses
    if clauses and first.end:
        clauses = (RequirementClause(first.start, first.end, need=need), *clauses)
    qualifiers = tuple(
        each for each in career.qualifiers if not _select_mentions_in_range(added, each.start, each.end)
    )
    return replace(
        extraction,
        mentions=tuple(sorted(unrelated + added, key=lambda mention: mention.start)),
        clauses=clauses,
        career=replace(career, qualifiers=qualifiers),
    )


def _remove_entity_mentions(key: str | None, extraction: Extraction) -> Extraction:
    """Matching reads the words too, so a CV disclaims them, and a clause shrinks to its other entities."""
    kept, removed = map(tuple, partition(lambda mention: mention.entity.key == key, extraction.mentions))
    clauses, career = list[RequirementClause](), extraction.career
    for clause in extraction.clauses:
        if _select_mentions_in_range(removed, clause.start, clause.end):
            others = _select_mentions_in_range(kept, clause.start, clause.end)
            clauses += [replace(clause, start=mention.start, end=mention.end) for mention in others]
        else:
            clauses.append(clause)
    if extraction.document.kind is DocumentKind.CV:
        qualifiers = (Qualifier(mention.start, mention.end, "removed") for mention in removed if mention.end)
        career = replace(career, qualifiers=(*career.qualifiers, *qualifiers))
    return replace(extraction, mentions=kept, clauses=tuple(clauses), career=career)


def _select_mentions_in_range(mentions: Iterable[Mention], start: int, end: int) -> list[Mention]:
    return [mention for mention in mentions if start < mention.end and mention.start < end]


def _replace_career_key(extraction: Extraction, old_key: str | None, new_key: str | None) -> Extraction:
    """Replace the entity `old_key` in the CV's career, unless the CV still mentions it."""
    if any(mention.entity.key == old_key for mention in extraction.mentions):
        return extraction
    career = extraction.career
    career = replace(
        career,
        positions=tuple(
            replace(p, title_key=new_key) if p.title_key == old_key else p for p in career.positions
        ),
        educations=tuple(
            replace(e, field_key=new_key) if e.field_key == old_key else e for e in career.educations
        ),
        credentials=tuple(replace(c, key=new_key) if c.key == old_key else c for c in career.credentials),
    )
    return replace(extraction, career=career)


def _parse_corrections(rows: Iterable[Row]) -> list[Correction]:
    return [Correction(**row["c"] | {"action": CorrectionAction(row["c"]["action"])}) for row in rows]
