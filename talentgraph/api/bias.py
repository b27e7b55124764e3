"""Records the rankings that are shown, and reports selection rates by group."""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from talentgraph.api.matching import DocumentReference, Matcher, ResolvedDocument
from talentgraph.api.preferences import resolve_preferences, select_non_default_values
from talentgraph.errors import TalentGraphError
from talentgraph.graph.lookup import resolve_document_id
from talentgraph.graph.store import Store
from talentgraph.pipeline.rankings import save_ranking
from talentgraph.queries.bias.rankings import ShownRanking, list_rankings
from talentgraph.queries.matching.results import Match, Preferences
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind

if TYPE_CHECKING:
    from talentgraph.queries.bias.report import BiasReport


def record_shown_ranking(
    store: Store,
    ad: ResolvedDocument,
    matches: Sequence[Match],
    preferences: Preferences,
    by: str,
    export_settings: Mapping[str, object] = {},
) -> None:
    if not matches:
        return
    settings: dict[str, Any] = select_non_default_values(preferences) | {
        name: value for name, value in export_settings.items() if value
    }
    if "like" in settings:  # An id can hold a name.
        settings["like"] = len(settings["like"])
    scores = {match.id: match.score for match in matches}
    try:
        save_ranking(store, ad if isinstance(ad, str) else None, scores, settings, by)
    except TalentGraphError as error:  # A shortlist must work on a full disk and for a read-only account.
        logging.getLogger("talentgraph").warning("The ranking was not recorded. %s", error)


class BiasAudit:
    """Without the id of an `ad`, a list or a report covers all ads."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._context = matcher, matcher.context

    def record_ranking(
        self, ad: DocumentReference, matches: Sequence[Match], *, by: str = "", **preferences: Any
    ) -> None:
        """Record that `by` was shown `matches`, which `match` returned for `ad` and `preferences`."""
        resolved = self._matcher.resolve_ad(ad)
        request = resolve_preferences(self._matcher, resolved, **preferences)
        record_shown_ranking(self._context.store, resolved, matches, request, by)

    def list_rankings(
        self, ad: str | None = None, *, offset: int = 0, limit: int = 20
    ) -> ResultPage[ShownRanking]:
        """Return the rankings that were shown, latest first."""
        return list_rankings(self._context.store, self._resolve_id(ad), offset, limit)

    def build_report(self, groups: str | PathLike[str] | bytes, ad: str | None = None) -> "BiasReport":
        """Return selection rates by stage. `groups` is a CSV file or its content, which is never stored."""
        from talentgraph.queries.bias.groups import read_demographic_groups
        from talentgraph.queries.bias.report import build_bias_report

        content = groups if isinstance(groups, bytes) else Path(groups).read_bytes()
        store, stage_names = self._context.store, self._context.settings.stage_names
        return build_bias_report(
            store, read_demographic_groups(store, content), stage_names, self._resolve_id(ad)
        )

    def _resolve_id(self, ad: str | None) -> str | None:
        return resolve_document_id(self._context.store, DocumentKind.AD, ad) if ad else None
