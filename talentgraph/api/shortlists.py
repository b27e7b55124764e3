"""A ranking together with the recruiters' decisions and notes."""

from dataclasses import dataclass, replace

from more_itertools import map_reduce

from talentgraph.api.matching import DocumentReference, Matcher, ResolvedDocument
from talentgraph.graph.document_keys import make_document_key
from talentgraph.graph.store import Store
from talentgraph.pipeline.decisions import (
    Decision,
    DecisionAction,
    DecisionEvent,
    compute_application_states,
    compute_current_decisions,
    list_decision_events,
)
from talentgraph.queries.browsing.listing import DocumentSummary, read_summaries
from talentgraph.queries.eligibility import explain_ineligibility, find_eligible_ids
from talentgraph.queries.matching.results import Match, Preferences
from talentgraph.queries.matching.unscorable import UnscoredCandidate, list_unscored_candidates
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind

MAX_LISTED_UNSCORED = 20


@dataclass(frozen=True, slots=True)
class Shortlist:
    ad: DocumentSummary | None
    """`None` for a pasted ad that is not stored."""
    matches: list[Match]
    decisions: dict[str, Decision]
    candidates: dict[str, DocumentSummary]
    """Everyone in `matches` or `history`, by id."""
    history: dict[str, list[DecisionEvent]]
    """Each candidate's decisions and notes for this ad, oldest first."""
    not_scored: ResultPage[UnscoredCandidate]
    stages: dict[str, str]
    """The stage of each candidate on the ad's board."""

    def explain_rank_or_absence(self, match: Match) -> list[str]:
        """Return the reasons why the candidate of `match` is or is not listed."""
        listed_ids = [listed.id for listed in self.matches]
        if match.id in listed_ids:
            return [f"Listed, at number {listed_ids.index(match.id) + 1}."]
        if match.ruled_out:
            return list(match.ruled_out)
        if self.matches and match.score <= (last_score := self.matches[-1].score):
            return [f"Scores {match.score:.1f}, and the last one listed scores {last_score:.1f}."]
        return ["Scores well enough, but the CV is too unlike the ad as a whole to be found for it."]


def build_shortlist(
    matcher: Matcher, ad: ResolvedDocument, preferences: Preferences, limit: int
) -> Shortlist:
    store, ad_id = matcher.context.store, ad if isinstance(ad, str) else None
    pending_state = store.read_executor.submit(_read_ad_state, store, ad_id, preferences)
    matches = matcher.rank_candidates(ad, limit, preferences)
    summary, events, not_scored = pending_state.result()
    # An ad can have thousands of applicants who are neither listed nor decided on.
    shown_ids = {match.id for match in matches}
    shown_ids |= {event.candidate for event in events if event.action is not DecisionAction.APPLIED}
    history = map_reduce((e for e in events if e.candidate in shown_ids), lambda event: event.candidate)
    candidates = read_summaries(store, DocumentKind.CV, [*(match.id for match in matches), *history])
    return Shortlist(
        summary,
        matches,
        {decision.candidate: decision for decision in reversed(compute_current_decisions(events))},
        {candidate.id: candidate for candidate in candidates},
        dict(history),
        not_scored,
        {application.candidate: application.stage for application in compute_application_states(events)},
    )


def _read_ad_state(
    store: Store, ad_id: str | None, preferences: Preferences
) -> tuple[DocumentSummary | None, list[DecisionEvent], ResultPage[UnscoredCandidate]]:
    """Return what does not depend on the ranking. `ad_id` is `None` for an ad that is not stored."""
    eligible_ids = find_eligible_ids(store, ad_id, preferences)
    not_scored = list_unscored_candidates(store, 0, MAX_LISTED_UNSCORED, eligible_ids)
    if ad_id is None:
        return None, [], not_scored
    summary = next(iter(read_summaries(store, DocumentKind.AD, [ad_id])), None)
    return summary, list_decision_events(store.read, make_document_key(DocumentKind.AD, ad_id)), not_scored


def explain_match(
    matcher: Matcher, ad: ResolvedDocument, preferences: Preferences, candidate: DocumentReference
) -> Match:
    match = matcher.explain_pair(ad, matcher.resolve_cv(candidate), preferences)
    ad_id = ad if isinstance(ad, str) else None
    reasons = explain_ineligibility(matcher.context.store, ad_id, match.id, preferences)
    return replace(match, ruled_out=(*reasons, *match.ruled_out))
