"""Ranks the graded pools with the score, with each of its parts, and with Node2Vec added.

    python -m benchmarks.accuracy.matching DATA SPLIT

It loads the ads and CVs of `SPLIT`, which is `train` or `dev`, into the graph in TALENTGRAPH_HOME.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.corpus import read_records, to_document
from scripts.train_judge.corpus import make_public_cv
from scripts.train_structure import corpus
from talentgraph import TalentGraph
from talentgraph.api.matching import Stored
from talentgraph.records import DocumentKind

NODE2VEC_POINTS = (10, 25)
NODE2VEC_COSINE = (
    "MATCH (a:Ad {id: $ad}), (c:Candidate {id: $cv}) "
    "RETURN coalesce(2 * vector.similarity.cosine(a.embedding, c.embedding) - 1, 0) AS cosine"
)


def compute_ndcg(scores, gains):
    """Return nDCG@10. Tied candidates share their gains, so that the input order has no effect."""
    scores = np.round(scores, 9)
    tied_gains = np.array([gains[scores == score].mean() for score in scores])
    discounts = 1 / np.log2(np.arange(2, min(len(gains), 10) + 2))
    return tied_gains[np.argsort(-scores)][:10] @ discounts / (np.sort(gains)[::-1][:10] @ discounts)


def score_pair(graph: TalentGraph, ad: str, cv: str) -> dict[str, float]:
    """Return the pair's score under each ranker."""
    match = graph.why(Stored(ad), Stored(cv))
    [row] = graph.context.store.read(NODE2VEC_COSINE, ad=ad, cv=match.id)
    return {
        "random order": 0,
        **{f"`{part.name}` alone": part.points for part in match.parts},
        "Node2Vec alone": row["cosine"],
        **{
            f"the score, plus {n} points of Node2Vec": match.score + n * row["cosine"]
            for n in NODE2VEC_POINTS
        },
        "the score": match.score,
    }


def main() -> None:
    data_directory, split = Path(sys.argv[1]), sys.argv[2]
    pools = corpus.read_records(data_directory / f"matching/graded-pools/{split}.jsonl")
    ids = {f"{pool['set']}-{pool['ad']}" for pool in pools}
    ids |= {f"livecareer-{id}" for pool in pools for id in pool["grades"]}
    ads, cvs = (
        [row for row in read_records(data_directory, kind) if row["id"] in ids] for kind in DocumentKind
    )
    ndcgs = defaultdict(list)
    with TalentGraph.open() as graph:
        graph.ingest([to_document(DocumentKind.AD, row) for row in ads], "ad")
        graph.ingest(list(map(make_public_cv, cvs)), "cv")
        graph.embed()
        for pool in pools:
            scores = [
                score_pair(graph, f"{pool['set']}-{pool['ad']}", f"livecareer-{id}") for id in pool["grades"]
            ]
            gains = 2.0 ** np.array(list(pool["grades"].values())) - 1
            for name in scores[0]:
                ndcgs[name].append(compute_ndcg([each[name] for each in scores], gains))
    print("| ranked by | nDCG@10 |\n|---|---|")
    for name, values in ndcgs.items():
        print(f"| {name} | {np.mean(values):.3f} |")


if __name__ == "__main__":
    main()
