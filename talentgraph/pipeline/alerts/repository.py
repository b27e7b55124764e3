"""Stores alerts as edges from a CV's submission to an ad's, which follow a merge and go with the person."""

import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple
from uuid import uuid4

from talentgraph.graph.store import QueryRunner, Row, Store, load_query


class AlertKind(StrEnum):
    NEW_CV = "new_cv"
    NEW_AD = "new_ad"


@dataclass(frozen=True, slots=True)
class Alert:
    id: str
    kind: AlertKind
    ad: str
    ad_title: str
    candidate: str
    name: str
    title: str
    score: float
    created_at: float


class StrongPair(NamedTuple):
    kind: AlertKind
    ad: str
    candidate: str
    score: float


def count_new_submissions(store: Store) -> int:
    return int(store.read(load_query("count_new_submissions", __package__))[0]["count"])


def list_new_submissions(store: Store) -> list[Row]:
    """Return the `key`, `node`, `digest`, `shown` and `received_at` of what no check has covered yet."""
    return store.read(load_query("list_new_submissions", __package__))


def list_open_ads(store: Store) -> list[Row]:
    """Return each open ad's `id`, `first_read_at` and `has_preferences`, those being worked on first."""
    return store.read(load_query("list_open_ads", __package__))


def list_saved_candidate_ids(store: Store) -> list[str]:
    return [row["id"] for row in store.read(load_query("list_saved_candidates", __package__))]


def save_alerts(store: Store, pairs: Iterable[StrongPair], checked: Sequence[Row]) -> int:
    """Add an alert for each of `pairs` that never had one, mark `checked` as covered; return the count."""
    alerts = {(pair.ad, pair.candidate): pair._asdict() | {"id": str(uuid4())} for pair in pairs}
    query = load_query("save_alerts", __package__)
    rows = store.write_under_lock(query, alerts=list(alerts.values()), checked=list(checked), now=time.time())
    return int(rows[0]["count"])


def list_pending_alerts(run: QueryRunner, ad_id: str | None = None) -> list[Alert]:
    """Return the alerts of open ads that nobody has dismissed or decided on, the latest and best first."""
    return _list_alerts(run, ad=ad_id)


def list_candidate_alerts(run: QueryRunner, candidate_id: str) -> list[Alert]:
    return _list_alerts(run, candidate=candidate_id)


def list_due_alerts(run: QueryRunner) -> list[Alert]:
    """Return the alerts whose next delivery attempt is due."""
    return _list_alerts(run, due_at=time.time())


def dismiss_alerts(store: Store, ids: Collection[str]) -> None:
    store.write_under_lock(load_query("dismiss_alerts", __package__), ids=list(ids))


def set_next_delivery(store: Store, alert: Alert, due_at: float | None) -> None:
    """Schedule the next attempt to deliver `alert`. With `None` there is no other."""
    query = load_query("set_next_delivery", __package__)
    store.write_under_lock(query, id=alert.id, candidate=alert.candidate, due_at=due_at)


def _list_alerts(run: QueryRunner, **filters: object) -> list[Alert]:
    rows = run(
        load_query("list_alerts", __package__), **dict.fromkeys(("ad", "candidate", "due_at")) | filters
    )
    return [Alert(kind=AlertKind(row.pop("kind")), **row) for row in rows]
