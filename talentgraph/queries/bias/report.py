"""Selection rates and impact ratios by stage."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from talentgraph.graph.store import Store, load_query
from talentgraph.pipeline.decisions import Decision, compute_application_states, list_decision_events
from talentgraph.queries.bias.groups import CandidateGroups
from talentgraph.queries.bias.rankings import ShownRanking, list_rankings

LISTED_STAGE = "listed"
MIN_IMPACT_RATIO = 0.8
MIN_REFERENCE_SHARE = 0.02
"""A smaller group does not set the highest rate, since one person would decide it."""

Outcomes = list[tuple[str, bool]]
"""For each pair of an ad and a candidate, the candidate's id and whether they were selected."""


@dataclass(frozen=True, slots=True)
class SelectionRate:
    category: str
    stage: str
    group: str | None
    """`None` counts those whose group is unknown."""
    candidates: int
    selected: int
    rate: float
    impact_ratio: float | None
    """`rate` divided by the highest rate. `None` for the unknown group, or if nobody was selected."""
    is_flagged: bool


@dataclass(frozen=True, slots=True)
class BiasReport:
    rates: list[SelectionRate]
    ranking_count: int
    application_count: int
    unmatched_row_count: int
    """The rows of the file that name no stored candidate."""


def build_bias_report(
    store: Store, groups: CandidateGroups, stage_names: Sequence[str], ad_id: str | None
) -> BiasReport:
    ad_keys = [row["key"] for row in store.read(load_query("list_decided_ads", __package__), ad=ad_id)]
    events, steps = list_decision_events(store.read, *ad_keys), stage_names[:-1]
    applications = compute_application_states(events)
    # The last move counts, so moving someone back corrects a mistake. A rejection keeps the stage reached.
    reached = {
        (event.ad, event.candidate): steps.index(event.stage) for event in events if event.stage in steps
    }
    rankings = list_rankings(store, ad_id, 0, 10**9).items
    outcomes = {LISTED_STAGE: list(_generate_was_ranked_outcomes(rankings, applications, groups))} | {
        stage: [(item.candidate, reached.get((item.ad, item.candidate), 0) >= index) for item in applications]
        for index, stage in enumerate(steps)
        if index
    }
    rates = [
        rate
        for category, group_by_id in groups.categories.items()
        for stage, stage_outcomes in outcomes.items()
        for rate in _compute_selection_rates(category, stage, stage_outcomes, group_by_id)
    ]
    return BiasReport(rates, len(rankings), len(applications), groups.unmatched_row_count)


def _generate_was_ranked_outcomes(
    rankings: Sequence[ShownRanking], applications: Sequence[Decision], groups: CandidateGroups
) -> Iterator[tuple[str, bool]]:
    """An ad's pool is its applicants if only they were ever ranked, and otherwise everyone in the file."""
    listed_ids, applicant_ids = (
        defaultdict[str | None, set[str | None]](set),
        defaultdict[str | None, set[str]](set),
    )
    for ranking in rankings:
        listed_ids[ranking.ad].update(ranking.candidates)
    for application in applications:
        if application.applied:
            applicant_ids[application.ad].add(application.candidate)
    sourced_ad_ids = {ranking.ad for ranking in rankings if not ranking.settings.get("applicants")}
    for ad_id, ids in listed_ids.items():
        pool = applicant_ids[ad_id] | (groups.candidate_ids if ad_id in sourced_ad_ids else set())
        yield from ((id, id in ids) for id in pool)


def _compute_selection_rates(
    category: str, stage: str, outcomes: Outcomes, group_by_id: Mapping[str, str]
) -> Iterator[SelectionRate]:
    totals = Counter(group_by_id.get(id) for id, _ in outcomes)
    selected = Counter(group_by_id.get(id) for id, is_selected in outcomes if is_selected)
    rates = {group: selected[group] / total for group, total in totals.items()}
    min_size = MIN_REFERENCE_SHARE * (totals.total() - totals[None])
    highest = max((rate for group, rate in rates.items() if group and totals[group] >= min_size), default=0)
    for group in sorted(totals, key=lambda group: (group is None, group)):
        ratio = round(rates[group] / highest, 4) if group and highest else None
        is_flagged = ratio is not None and ratio < MIN_IMPACT_RATIO
        yield SelectionRate(
            category, stage, group, totals[group], selected[group], round(rates[group], 4), ratio, is_flagged
        )
