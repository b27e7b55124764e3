"""Runs a tagger again over the stored texts."""

from collections.abc import Mapping
from functools import partial

from more_itertools import chunked

from talentgraph.graph.store import Store, Transaction, load_query
from talentgraph.pipeline.loading import MAX_BATCH_DOCUMENTS, ExtractFunction
from talentgraph.pipeline.submissions.materialization import save_and_materialize
from talentgraph.pipeline.submissions.repository import (
    find_submissions,
    mark_submissions_stale,
    read_extractions,
)
from talentgraph.progress import Progress
from talentgraph.records import Extraction


def retag_documents(
    store: Store, extract: ExtractFunction[Extraction], tagger: str, everything: bool, progress: Progress
) -> int:
    """Extract again what has another version than `tagger`, and return the count. Each batch is committed."""
    if everything:
        store.run_transaction(partial(mark_submissions_stale, keys=None))
    keys = [row["key"] for row in store.read(load_query("list_stale_submissions"), tagger=tagger)]
    retagged_count = 0
    with progress("Retagging", len(keys)) as advance:
        for batch in chunked(keys, MAX_BATCH_DOCUMENTS):
            documents = {key: stored.document for key, stored in read_extractions(store.read, batch).items()}
            extractions = dict(zip(documents, extract(list(documents.values())), strict=True))
            retagged_count += store.run_transaction(partial(_write_extractions, extractions=extractions))
            advance(len(batch))
    return retagged_count


def _write_extractions(tx: Transaction, extractions: Mapping[str, Extraction]) -> int:
    # A document may have been edited or erased while it was being tagged.
    unchanged = [
        submission.with_extraction(extractions[key])
        for key, submission in find_submissions(tx.run, extractions).items()
        if submission.digest == extractions[key].document.digest
    ]
    save_and_materialize(
        tx, unchanged, {submission.key: extractions[submission.key] for submission in unchanged}
    )
    return len(unchanged)
