"""Corrections and duplicates. Each survives a re-import and `retag`, and can be undone."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from talentgraph.api.context import AppContext
from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph import corrections
from talentgraph.graph.corrections import Correction, CorrectionAction, find_wording_spans, normalize_wording
from talentgraph.graph.document_keys import parse_document_kind
from talentgraph.graph.lookup import resolve_document_key
from talentgraph.graph.store import Row
from talentgraph.pipeline import retagging
from talentgraph.pipeline.corrections import career_entries, editing, training_examples
from talentgraph.pipeline.deduplication import review
from talentgraph.pipeline.deduplication.review import DuplicatePair
from talentgraph.pipeline.submissions.attribution import resolve_submission_key
from talentgraph.records import DocumentKind, Entity, Label, Need


class CorrectionManager:
    """A `document` is the id of an ad or a candidate; `kind` is needed only if it is the id of both.

    An `entity` is a key, a name or any wording of it.
    """

    def __init__(self, context: AppContext) -> None:
        self._context = context

    def add(
        self,
        document: str,
        wording: str,
        *,
        label: Label | str | None = None,
        preferred: bool = False,
        kind: DocumentKind | str | None = None,
    ) -> Correction:
        """Add an entity to `document`. `label` is needed if the graph does not know the wording."""
        node, wording = self._resolve_key(document, kind), _normalize_nonempty_wording(wording)
        if preferred and parse_document_kind(node) is DocumentKind.CV:
            raise InputError("preferred_on_candidate", "Only an ad can prefer an entity.")
        if label is not None and label not in list(Label):
            raise InputError(
                "unknown_label", 'There is no type "{label}".', label=label, choices=", ".join(Label)
            )
        entity = editing.resolve_entity_to_add(self._context.store, wording, Label(label) if label else None)
        need = Need.PREFERRED if preferred else Need.REQUIRED
        wording = entity.name if wording == entity.key else wording
        subject = resolve_submission_key(
            self._context.store,
            node,
            document,
            lambda cv: bool(find_wording_spans(cv.document.text, wording)),
        )
        return self._commit_correction(
            Correction(CorrectionAction.ADD, subject, wording=wording, need=need), entity
        )

    def remove(self, document: str, entity: str, *, kind: DocumentKind | str | None = None) -> Correction:
        """Remove `entity` from `document`."""
        node = self._resolve_key(document, kind)
        stored = editing.resolve_stored_entity(self._context.store, entity, of_document=node)
        subject = resolve_submission_key(
            self._context.store, node, document, lambda cv: any(e.entity.key == stored.key for e in cv.edges)
        )
        return self._commit_correction(Correction(CorrectionAction.REMOVE, subject, entity=stored.key))

    def set_name(self, candidate: str, name: str) -> Correction:
        """Correct a candidate's name. An empty `name` means that the CV states none."""
        subject = resolve_submission_key(
            self._context.store, self._resolve_key(candidate, DocumentKind.CV), candidate
        )
        return self._commit_correction(
            Correction(CorrectionAction.NAME, subject, name=" ".join(name.split()))
        )

    def set_field(
        self, document: str, name: str, value: str, *, kind: DocumentKind | str | None = None
    ) -> Correction:
        """Set a custom field, or a candidate's contact, company or category. An empty `value` removes it."""
        node, value = self._resolve_key(document, kind), " ".join(str(value).split())
        name = editing.validate_field_correction(parse_document_kind(node), name, value)
        subject = resolve_submission_key(
            self._context.store, node, document, lambda cv: name in cv.document.fields
        )
        return self._commit_correction(Correction(CorrectionAction.FIELD, subject, name=name, wording=value))

    def list_entries(self, candidate: str) -> list[Row]:
        """Return the positions, education and credentials, each with its `id`, `kind` and values."""
        return career_entries.list_entries(self._context.store, self._resolve_key(candidate, DocumentKind.CV))

    def add_entry(self, candidate: str, kind: str, values: Mapping[str, str | int | None]) -> Correction:
        """Add a `position`, `education` or `credential`. `list_entries` shows the names of the `values`."""
        node = self._resolve_key(candidate, DocumentKind.CV)
        return self._commit_correction(
            career_entries.build_add_entry_correction(self._context.store, node, candidate, kind, values)
        )

    def change_entry(self, candidate: str, entry: str, values: Mapping[str, str | int | None]) -> Correction:
        """Set `values` on the entry with the id `entry`. An empty value clears the old one."""
        node = self._resolve_key(candidate, DocumentKind.CV)
        return self._commit_correction(
            career_entries.build_change_entry_correction(self._context.store, node, candidate, entry, values)
        )

    def remove_entry(self, candidate: str, entry: str) -> Correction:
        node = self._resolve_key(candidate, DocumentKind.CV)
        return self._commit_correction(
            career_entries.build_change_entry_correction(self._context.store, node, candidate, entry, None)
        )

    def merge(self, entity: str, into: str) -> Correction:
        """Make one entity part of another, in every document, now and later."""
        source, target = (editing.resolve_stored_entity(self._context.store, name) for name in (entity, into))
        if source.key == target.key:
            raise InputError(
                "same_entity", '"{entity}" and "{into}" are already one entity.', entity=entity, into=into
            )
        return self._commit_correction(Correction(CorrectionAction.MERGE, entity=source.key), target)

    def split(self, entity: str, wording: str, *, into: str | None = None) -> Correction:
        """Move one wording out of an entity, into an entity of its own or into `into`."""
        source = editing.resolve_stored_entity(self._context.store, entity)
        target = editing.resolve_split_target(
            self._context.store, source, wording, _normalize_nonempty_wording(into or wording)
        )
        return self._commit_correction(
            Correction(CorrectionAction.SPLIT, entity=source.key, wording=normalize_wording(wording)), target
        )

    def rename(self, entity: str, name: str) -> Correction:
        """Change the name under which an entity is shown. Its key and all scores stay."""
        stored = editing.resolve_stored_entity(self._context.store, entity)
        renamed = replace(stored, name=_normalize_nonempty_wording(name), base_name=None)
        return self._commit_correction(
            Correction(CorrectionAction.RENAME, entity=stored.key, wording=stored.name), renamed
        )

    def all(self) -> list[Correction]:
        """Return all corrections, oldest first."""
        return corrections.list_corrections(self._context.store.read)

    def undo(self, code: str) -> Correction:
        for correction in self.all():
            if correction.code == code:
                editing.commit_corrections(self._context.store, self._context.progress, undone=[correction])
                return correction
        raise NotFoundError("correction_not_found", "No correction has the code {code}.", code=code)

    def generate_training_examples(self) -> Iterator[Row]:
        """Yield the corrected documents as training rows for the tagger."""
        return training_examples.generate_training_examples(self._context.store)

    def retag(self, *, everything: bool = False) -> int:
        """Extract again the stored texts that another model or other rules read, and return their number."""
        context = self._context
        return retagging.retag_documents(
            context.store, context.extract, context.extractor.id, everything, context.progress
        )

    def duplicates(self, *, joined: bool = False) -> list[DuplicatePair]:
        """Return the possible duplicates, most probable first, or with `joined` the merged pairs."""
        return review.list_duplicates(self._context.store, joined)

    def merge_duplicates(self, document: str, other: str, *, kind: DocumentKind | str | None = None) -> None:
        """Merge two candidates under the id of `document`, or link two ads as re-posts."""
        node = self._resolve_key(document, kind)
        review.merge_documents(self._context.store, node, self._resolve_key(other, parse_document_kind(node)))

    def dismiss_duplicates(
        self, document: str, other: str, *, kind: DocumentKind | str | None = None
    ) -> None:
        """Record that two documents are not duplicates, so that they are neither listed nor joined."""
        node = self._resolve_key(document, kind)
        review.mark_not_duplicates(
            self._context.store, node, self._resolve_key(other, parse_document_kind(node))
        )

    def part_duplicate(self, document: str, *, kind: DocumentKind | str | None = None) -> None:
        """Undo the automatic or manual merge of `document`."""
        review.unmerge_document(self._context.store, self._resolve_key(document, kind), document)

    def _resolve_key(self, document: str, kind: DocumentKind | str | None) -> str:
        return resolve_document_key(
            self._context.store, document, DocumentKind.from_name(kind) if kind else None
        )

    def _commit_correction(self, correction: Correction, target: Entity | None = None) -> Correction:
        if target:
            correction = replace(correction, target=target.key, name=target.phrase, level=target.level)
        editing.commit_corrections(self._context.store, self._context.progress, made=[correction])
        return correction


def _normalize_nonempty_wording(text: str) -> str:
    if not text.strip():
        raise InputError("empty_wording", "An entity's wording cannot be empty.")
    return " ".join(text.split())
