"""Applications, recruiters' verdicts, stage moves and notes, as an append-only history.

An event links the submission of a CV to that of an ad, so it follows them into a merge and out again, and
is erased with the person. The `CONSIDERED_FOR` edges are derived from the history.
"""

import time
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from functools import reduce

from more_itertools import map_reduce

from talentgraph.graph.store import QueryRunner, Transaction, load_query
from talentgraph.pipeline.submissions.repository import require_submissions
from talentgraph.settings import NEW_STAGE, REJECTED_STAGE


class Verdict(StrEnum):
    SAVED = "saved"
    DISMISSED = "dismissed"


class DecisionAction(StrEnum):
    APPLIED = "applied"
    SAVED = "saved"
    MOVED = "moved"
    DISMISSED = "dismissed"
    WITHDRAWN = "withdrawn"
    NOTED = "noted"


@dataclass(frozen=True, slots=True)
class DecisionEvent:
    ad: str
    ad_title: str
    candidate: str
    action: DecisionAction
    note: str
    by: str
    recorded_at: float
    stage: str | None = None
    """The target of a move."""


@dataclass(frozen=True, slots=True)
class Decision:
    """The current state of one candidate for one ad, with the latest note."""

    ad: str
    ad_title: str
    candidate: str
    verdict: Verdict | None = None
    """`None` for an applicant on whom no recruiter has decided."""
    note: str = ""
    by: str = ""
    decided_at: float = 0
    stage: str = ""
    applied: bool = False


def append_decision_events(
    tx: Transaction,
    ad_key: str,
    cv_keys: Collection[str],
    action: DecisionAction,
    note: str = "",
    by: str = "",
    stage: str | None = None,
) -> None:
    """Append one event for each of the submissions `cv_keys`. A repeated application appends none."""
    submissions = require_submissions(tx.run, [ad_key, *cv_keys])
    event = {"action": action, "note": note, "by": by, "stage": stage, "recorded_at": time.time()}
    tx.run(load_query("append_decision_events", __package__), ad=ad_key, cvs=list(cv_keys), event=event)
    update_decision_edges(tx, {submissions[key].node_key for key in cv_keys})


def list_decision_events(run: QueryRunner, *nodes: str) -> list[DecisionEvent]:
    """Return the history of the ads or candidates with the keys `nodes`, oldest first."""
    rows = run(load_query("list_decision_events", __package__), nodes=list(nodes))
    return [DecisionEvent(action=DecisionAction(row.pop("action")), **row) for row in rows]


def compute_application_states(events: Iterable[DecisionEvent]) -> list[Decision]:
    """Return the state of each pair that is in a stage after `events`, the latest first."""
    histories = map_reduce(events, lambda event: (event.ad, event.ad_title, event.candidate))
    states = (reduce(_apply_event, history, Decision(*pair)) for pair, history in histories.items())
    return sorted((state for state in states if state.stage), key=lambda state: -state.decided_at)


def compute_current_decisions(events: Iterable[DecisionEvent]) -> list[Decision]:
    """Return the verdicts in force after `events`, the latest first."""
    return [decision for decision in compute_application_states(events) if decision.verdict]


def list_dismissals(run: QueryRunner, node: str) -> list[Decision]:
    decisions = compute_current_decisions(list_decision_events(run, node))
    return [decision for decision in decisions if decision.verdict is Verdict.DISMISSED]


def update_decision_edges(tx: Transaction, nodes: Collection[str]) -> None:
    """Derive the `CONSIDERED_FOR` edges of the ads and candidates with these keys again."""
    if nodes:
        decisions = list(map(asdict, compute_application_states(list_decision_events(tx.run, *nodes))))
        tx.run(load_query("replace_decision_edges", __package__), nodes=list(nodes), decisions=decisions)


def _apply_event(state: Decision, event: DecisionEvent) -> Decision:
    state = replace(state, note=event.note or state.note)
    decided = replace(state, by=event.by, decided_at=event.recorded_at)
    match event.action:
        case DecisionAction.NOTED:
            return state
        case DecisionAction.APPLIED:
            return replace(state if state.stage else decided, applied=True, stage=state.stage or NEW_STAGE)
        case DecisionAction.WITHDRAWN:
            return replace(decided, verdict=None, stage=NEW_STAGE if state.applied else "")
        case DecisionAction.SAVED:
            stage = NEW_STAGE if state.stage in ("", REJECTED_STAGE) else state.stage
        case DecisionAction.DISMISSED | DecisionAction.MOVED:
            stage = event.stage or REJECTED_STAGE
    return replace(
        decided, stage=stage, verdict=Verdict.DISMISSED if stage == REJECTED_STAGE else Verdict.SAVED
    )
