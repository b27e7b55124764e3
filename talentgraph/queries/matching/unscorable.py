"""Documents that the tagger cannot process. They get no score, which would only measure their language."""

from collections.abc import Collection
from dataclasses import dataclass

from talentgraph.graph.store import Store, load_query
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind
from talentgraph.text.language import ENGLISH, get_language_name


@dataclass(frozen=True, slots=True)
class UnscoredCandidate:
    id: str
    name: str
    language: str | None
    reason: str


def explain_unsupported_language(kind: DocumentKind, language: str | None) -> str | None:
    """Return why a document in `language` cannot be scored, or `None` if it can."""
    if language in (None, ENGLISH):
        return None
    noun = "ad" if kind is DocumentKind.AD else "CV"
    return f"The {noun} is in {get_language_name(language)}, and only English can be scored."


def explain_unscorable_cv(language: str | None) -> str:
    return (
        explain_unsupported_language(DocumentKind.CV, language)
        or "The CV shows no title, skill, language or education."
    )


def list_unscored_candidates(
    store: Store, offset: int, limit: int, eligible_ids: Collection[str] | None = None
) -> ResultPage[UnscoredCandidate]:
    ids = None if eligible_ids is None else list(eligible_ids)
    [row] = store.read(
        load_query("list_unscored_candidates", __package__), offset=offset, limit=limit, ids=ids
    )
    items = [
        UnscoredCandidate(**candidate, reason=explain_unscorable_cv(candidate["language"]))
        for candidate in row["candidates"]
    ]
    return ResultPage.from_slice(offset, items, row["total"])
