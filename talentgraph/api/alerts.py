"""Finds the strong matches of new CVs and new ads, and lists, dismisses and delivers them as alerts."""

from collections.abc import Collection, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace

from talentgraph.api.matching import Matcher
from talentgraph.api.preferences import resolve_preferences
from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.document_keys import parse_document_id, parse_document_kind
from talentgraph.graph.leases import hold_lease
from talentgraph.graph.lookup import resolve_document_id
from talentgraph.graph.store import Row
from talentgraph.pipeline.alerts import repository
from talentgraph.pipeline.alerts.repository import Alert, AlertKind, StrongPair
from talentgraph.queries.matching.explanation import FIT_THRESHOLDS
from talentgraph.queries.matching.ranking import MIN_JUDGED_AD_COUNT
from talentgraph.queries.matching.results import Fit, Preferences
from talentgraph.records import DocumentKind

MAX_RANKING_COUNT = 2000
"""Bounds the work of one check after a bulk import."""
MAX_CVS_PER_AD, MAX_ADS_PER_CV = 200, 20
_MIN_STRONG_SCORE = next(score for score, fit in FIT_THRESHOLDS if fit is Fit.STRONG)


@dataclass(frozen=True, slots=True)
class AlertCheck:
    created: int = 0
    sent: int = 0
    error: str = ""
    """Why a delivery failed. It is retried."""


class AlertManager:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._context = matcher, matcher.context

    def check(self, *, create: bool = True) -> AlertCheck:
        """Create the alerts for what was loaded since the last check, and send those that are due."""
        store, url, secret = self._context.store, *self._context.settings.webhook
        create = create and self.count_unchecked() > 0
        if not (create or (url and repository.list_due_alerts(store.read))):
            return AlertCheck()
        with hold_lease(store, "alerts") as is_acquired:
            created_count = self._create_alerts() if is_acquired and create else 0
            if not (is_acquired and url):
                return AlertCheck(created_count)
            from talentgraph.pipeline.alerts.webhook import deliver_alerts

            delivery = deliver_alerts(store, url, secret)
        return AlertCheck(created_count, delivery.sent, delivery.error)

    def count_unchecked(self) -> int:
        return repository.count_new_submissions(self._context.store)

    def dismiss(self, ids: Collection[str]) -> None:
        """Remove the alerts `ids` from the list, for every user."""
        repository.dismiss_alerts(self._context.store, [ids] if isinstance(ids, str) else ids)

    def list_pending(self, ad: str | None = None) -> list[Alert]:
        """Return the alerts that nobody has dismissed or decided on, for all open ads or for `ad`."""
        store = self._context.store
        return repository.list_pending_alerts(
            store.read, resolve_document_id(store, DocumentKind.AD, ad) if ad else None
        )

    def _create_alerts(self) -> int:
        store = self._context.store
        submissions = repository.list_new_submissions(store)
        new: dict[DocumentKind, dict[str, float]] = {kind: {} for kind in DocumentKind}
        for row in submissions:
            if row["shown"]:  # A copy or an older CV is no news.
                new[parse_document_kind(row["node"])][parse_document_id(row["node"])] = row["received_at"]
        ads, last_cv_time = repository.list_open_ads(store), max(new[DocumentKind.CV].values(), default=0)
        earlier_ads = [ad for ad in ads if ad["first_read_at"] < last_cv_time]
        new_ads = [ad for ad in ads if ad["id"] in new[DocumentKind.AD]]
        pairs = [
            *self._find_strong_pairs(AlertKind.NEW_CV, earlier_ads, new[DocumentKind.CV].keys()),
            *self._find_strong_pairs(
                AlertKind.NEW_AD, new_ads, set(repository.list_saved_candidate_ids(store))
            ),
        ]
        return repository.save_alerts(store, pairs, submissions)

    def _find_strong_pairs(
        self, kind: AlertKind, ads: Sequence[Row], cv_ids: Set[str]
    ) -> Iterator[StrongPair]:
        """Rank from the side that prepares fewer ads. Only a ranking for an ad applies its preferences."""
        matcher = self._matcher
        ranks_by_cv = len(cv_ids) * MIN_JUDGED_AD_COUNT < len(ads)
        plain_ad_ids = {ad["id"] for ad in ads if ranks_by_cv and not ad["has_preferences"]}
        other_ad_ids = [ad["id"] for ad in ads if ad["id"] not in plain_ad_ids]
        # A document that cannot be scored, or was removed meanwhile, has no match.
        for ad_id in other_ad_ids[:MAX_RANKING_COUNT] if cv_ids else ():
            with suppress(InputError, NotFoundError):
                # Weights and examples change the order, and not the fit.
                preferences = replace(resolve_preferences(matcher, ad_id), weights={}, like=())
                for match in matcher.rank_candidates(
                    ad_id, MAX_CVS_PER_AD, preferences, cv_ids, _MIN_STRONG_SCORE
                ):
                    if match.fit is Fit.STRONG:
                        yield StrongPair(kind, ad_id, match.id, match.score)
        for cv_id in cv_ids if plain_ad_ids else ():
            with suppress(InputError, NotFoundError):
                for match in matcher.rank_ads(cv_id, MAX_ADS_PER_CV, Preferences()):
                    if match.fit is Fit.STRONG and match.id in plain_ad_ids:
                        yield StrongPair(kind, match.id, cv_id, match.score)
