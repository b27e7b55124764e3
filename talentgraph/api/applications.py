"""Applications and their stages: the board of an ad, and the changes that append to its history."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace

from more_itertools import always_iterable, map_reduce

from talentgraph.api.context import AppContext
from talentgraph.api.matching import DocumentReference, Matcher, Stored
from talentgraph.errors import InputError
from talentgraph.graph.document_keys import parse_document_id
from talentgraph.graph.lookup import resolve_document_key
from talentgraph.pipeline.decisions import (
    Decision,
    DecisionAction,
    append_decision_events,
    compute_application_states,
    list_decision_events,
)
from talentgraph.pipeline.submissions.attribution import resolve_submission_key
from talentgraph.records import DocumentKind


@dataclass(frozen=True, slots=True)
class Board:
    ad: str
    stages: dict[str, list[Decision]]
    """Every stage in order, with its candidates, the latest first."""


class ApplicationManager:
    """`candidates` is one id or several. A change is made for all of them, or for none."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._context = matcher, matcher.context

    def add(self, ad: DocumentReference, candidates: str | Iterable[str], *, by: str = "") -> str:
        """Record that the stored `candidates` applied to `ad`, and return its id."""
        return self.record_event(ad, candidates, DecisionAction.APPLIED, by=by)

    def move(
        self,
        ad: DocumentReference,
        candidates: str | Iterable[str],
        stage: str,
        note: str = "",
        *,
        by: str = "",
    ) -> str:
        """Move `candidates` to `stage`, and return the id of `ad`. For a rejection, `note` is the reason."""
        stage, stages = " ".join(stage.lower().split()), self._context.settings.stage_names
        if stage not in stages:
            raise InputError(
                "unknown_stage",
                'There is no stage "{stage}"; choose one of {choices}.',
                stage=stage,
                choices=", ".join(stages),
            )
        return self.record_event(ad, candidates, DecisionAction.MOVED, note, by, stage)

    def get_board(self, ad: str) -> Board:
        """Return the candidates of the ad with the id `ad` by stage, configured or not."""
        store = self._context.store
        key = resolve_document_key(store, ad, DocumentKind.AD)
        applications = compute_application_states(list_decision_events(store.read, key))
        stages: dict[str, list[Decision]] = {stage: [] for stage in self._context.settings.stage_names}
        return Board(parse_document_id(key), stages | map_reduce(applications, lambda item: item.stage))

    def record_event(
        self,
        ad: DocumentReference,
        candidates: str | Iterable[str],
        action: DecisionAction,
        note: str = "",
        by: str = "",
        stage: str | None = None,
    ) -> str:
        """Append an event for each of `candidates`, and return the id of `ad`, which is stored if needed."""
        store = self._context.store
        nodes = {resolve_document_key(store, id, DocumentKind.CV): id for id in always_iterable(candidates)}
        if not nodes:
            raise InputError("no_candidates_selected", "Select at least one candidate.")
        cv_keys = [resolve_submission_key(store, node, id) for node, id in nodes.items()]
        ad_key = resolve_document_key(store, get_or_store_ad(self._matcher, ad), DocumentKind.AD)
        store.run_transaction(
            lambda tx: append_decision_events(tx, ad_key, cv_keys, action, note.strip(), by, stage)
        )
        return parse_document_id(ad_key)


def get_or_store_ad(matcher: Matcher, reference: DocumentReference) -> str:
    """Return the id of an ad, and store a file or a `Pasted` text that is new."""
    if isinstance(reference, str) and not os.path.isfile(reference):  # noqa: PTH113
        reference = Stored(reference)  # A mistyped id must not become an ad.
    if isinstance(ad := matcher.resolve_ad(reference), str):
        return ad
    from talentgraph.pipeline.loading import write_batch

    document = replace(ad.document, id=f"pasted:{ad.document.digest[:10]}")
    write_batch([replace(ad, document=document, tagger=matcher.context.extractor.id)], matcher.context.store)
    return document.id


def resolve_applied_to_ad_id(
    context: AppContext, kind: DocumentKind | str, reference: DocumentReference | None
) -> str | None:
    """Return the id of the ad that an import of `kind` applies to, if `reference` names one."""
    if reference is None:
        return None
    if kind != DocumentKind.CV:
        raise InputError("only_cvs_apply", "Only CVs can apply to an ad.")
    return get_or_store_ad(Matcher(context), reference)
