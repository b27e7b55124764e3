"""The filters that choose who is listed. They change no score."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from talentgraph.graph.store import Store, load_query
from talentgraph.places.filters import PlaceFilter
from talentgraph.places.gazetteer import Coordinates
from talentgraph.records import DocumentKind

FAILURE_MESSAGES = {
    "place": "The CV does not give the place asked for.",
    "near": "The CV gives no town within the distance asked for.",
    "years": "The CV shows fewer years of work than asked for.",
    "level": "The CV shows no education at the level asked for.",
    "languages": "The CV lacks a language asked for.",
    "language_level": "The CV does not show a language at the level asked for.",
    "source": "The CV is not from a source asked for.",
    "updated_since": "The CV is undated, or older than the date asked for.",
    "relevant_years": "The CV shows fewer years in like jobs than asked for.",
}
UNSTATED_PROFICIENCY = "unstated"


@dataclass(frozen=True, slots=True)
class LanguageFilter:
    keys: Sequence[str]
    """The keys under which the language can be stored."""
    proficiencies: Sequence[str]
    """The proficiencies that pass, which can include `UNSTATED_PROFICIENCY`."""


@dataclass(frozen=True, slots=True)
class MatchFilters:
    places: tuple[str, ...] = ()
    near: Coordinates | None = None
    within: float | None = None
    years: float | None = None
    level: int | None = None
    languages: tuple[LanguageFilter, ...] = ()
    sources: tuple[str, ...] = ()
    updated_since: str | None = None
    relevant_years: float | None = None
    """The scorer applies this one, since it depends on the ad."""

    @property
    def needs_graph(self) -> bool:
        return replace(self, relevant_years=None) != MatchFilters()


def select_passing_ids(
    store: Store, kind: DocumentKind, ids: Sequence[str], filters: MatchFilters
) -> list[str]:
    """Return those of `ids` that pass `filters`, in their order. An ad must also be open."""
    failures = find_filter_failures(store, kind, ids, filters)
    return [id for id in ids if failures.get(id) == []]


def find_filter_failures(
    store: Store, kind: DocumentKind, ids: Sequence[str], filters: MatchFilters
) -> dict[str, list[str]]:
    """Return the names of the filters that each of `ids` fails."""
    query_name = "filter_ads" if kind is DocumentKind.AD else "filter_candidates"
    parameters = asdict(filters) | {"near": filters.near and filters.near._asdict()}
    rows = store.read(load_query(query_name, __package__), ids=list(ids), **parameters)
    if places := list(map(PlaceFilter.parse, filters.places)):
        for row in rows:
            if not any(place.matches(row["place"], row["place_keys"]) for place in places):
                row["failures"].insert(0, "place")
    return {row["id"]: row["failures"] for row in rows}
