"""The marks, filters and weights that are kept with an ad.

They are JSON under the key of the ad's submission. Example candidates are edges to their submissions instead,
so that they follow a merge and are erased with the person.
"""

import json
import time
from collections.abc import Collection, Mapping
from typing import Any

from talentgraph.graph.store import QueryRunner, Transaction, load_query
from talentgraph.pipeline.submissions.repository import require_submissions


def save_preferences(
    tx: Transaction, ad_key: str, values: Mapping[str, Any], example_keys: Collection[str]
) -> None:
    """Replace the preferences of the ad `ad_key`."""
    require_submissions(tx.run, [ad_key, *example_keys])
    delete_preferences(tx, ad_key)
    if values or example_keys:
        properties = {"key": ad_key, "values": json.dumps(values, default=dict), "saved_at": time.time()}
        tx.run(
            load_query("save_preferences", __package__), properties=properties, examples=list(example_keys)
        )


def read_preferences(run: QueryRunner, ad_key: str) -> dict[str, Any]:
    for row in run(load_query("read_preferences", __package__), node=ad_key):
        return {**json.loads(row["values"]), **({"like": row["examples"]} if row["examples"] else {})}
    return {}


def delete_preferences(tx: Transaction, ad_key: str) -> None:
    tx.run(load_query("delete_preferences", __package__), node=ad_key)


def list_example_ad_ids(run: QueryRunner, cv_key: str) -> list[str]:
    """Return the ads that have the candidate `cv_key` as an example."""
    return [row["ad"] for row in run(load_query("list_ads_with_cv_as_example", __package__), node=cv_key)]
