"""The open ads, with the number of candidates in each stage."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from talentgraph.graph.store import Store, load_query
from talentgraph.queries.browsing.listing import DocumentSummary, read_summaries
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind


@dataclass(frozen=True, slots=True)
class OpenAd:
    ad: DocumentSummary
    stages: dict[str, int]


def list_open_ads(store: Store, stage_names: Sequence[str], offset: int, limit: int) -> ResultPage[OpenAd]:
    [row] = store.read(load_query("list_open_ads", __package__), offset=offset, limit=limit)
    counts = {ad["id"]: dict.fromkeys(stage_names, 0) | Counter(ad["stages"]) for ad in row["ads"]}
    items = [OpenAd(ad, counts[ad.id]) for ad in read_summaries(store, DocumentKind.AD, list(counts))]
    return ResultPage.from_slice(offset, items, row["total"])
