"""Records that the CVs of an import applied to the ads that they name."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from talentgraph.graph.document_keys import make_document_key
from talentgraph.graph.store import Transaction, load_query
from talentgraph.pipeline.decisions import DecisionAction, append_decision_events
from talentgraph.records import Document, DocumentKind


def record_applications(tx: Transaction, cvs: Sequence[Document]) -> dict[tuple[str, str], str]:
    """Record the applications of the stored `cvs`. Return a note for each CV id and ad name that failed."""

    @cache
    def find_ad_keys(name: str, source: str) -> list[str]:
        query = load_query("find_ads_by_id_or_title", __package__)
        rows = tx.run(query, name=name, source=source, by_title=False)  # This one reads only indexes.
        rows = rows or tx.run(query, name=name, source=source, by_title=True)
        return list(rows[0]["keys"]) if rows else []

    cv_keys_by_ad, notes = defaultdict(set), {}
    for cv in cvs:
        for name in cv.applied_to:
            ad_keys = find_ad_keys(name, cv.id.partition(":")[0])
            if len(ad_keys) == 1:
                cv_keys_by_ad[ad_keys[0]].add(make_document_key(DocumentKind.CV, cv.id))
            else:
                cause = "several ads match; give its full id" if ad_keys else "no such ad is stored; load it"
                notes[cv.id, name] = (
                    f'The application to "{name[:80]}" was not recorded: {cause}, then this CV again.'
                )
    for ad_key, cv_keys in cv_keys_by_ad.items():
        append_decision_events(tx, ad_key, cv_keys, DecisionAction.APPLIED)
    return notes
