"""Generated clients depend on the operation ids, so a released one never changes."""

from pathlib import Path

import pytest

from talentgraph import TalentGraph
from talentgraph.web.app import create_app
from tests.support.web import OWNER_SECRET

RELEASED_OPERATIONS = {
    "add_source": "POST /api/sources",
    "add_tag": "POST /api/corrections/add",
    "audit": "GET /api/audit",
    "complete": "GET /api/completions",
    "decide": "POST /api/decisions",
    "discard_failed": "POST /api/queue/discard",
    "dismiss_duplicates": "POST /api/duplicates/dismiss",
    "entity_map": "GET /api/map",
    "export_candidate": "POST /api/candidates/{id}/export",
    "export_shortlist": "POST /api/shortlist/export",
    "forget_candidate": "DELETE /api/candidates/{id}",
    "get_ad": "GET /api/ads/{id}",
    "get_candidate": "GET /api/candidates/{id}",
    "get_import": "GET /api/imports/{id}",
    "import_report": "GET /api/imports/{id}/report",
    "list_ads": "GET /api/ads",
    "list_candidates": "GET /api/candidates",
    "list_corrections": "GET /api/corrections",
    "list_decisions": "GET /api/ads/{id}/decisions",
    "list_duplicates": "GET /api/duplicates",
    "list_imports": "GET /api/imports",
    "list_queries": "GET /api/queries",
    "list_sources": "GET /api/sources",
    "match_ad": "GET /api/ads/{id}/matches",
    "match_candidate": "GET /api/candidates/{id}/jobs",
    "merge_duplicates": "POST /api/duplicates/merge",
    "merge_entities": "POST /api/corrections/merge",
    "name_candidate": "POST /api/corrections/name",
    "neighbourhood": "GET /api/neighbourhood",
    "part_duplicate": "POST /api/duplicates/part",
    "queue_status": "GET /api/queue",
    "remove_source": "DELETE /api/sources/{name}",
    "remove_tag": "POST /api/corrections/remove",
    "rename_entity": "POST /api/corrections/rename",
    "requirements": "POST /api/shortlist/requirements",
    "retry_failed": "POST /api/queue/retry",
    "run_cypher": "POST /api/cypher",
    "run_query": "GET /api/queries/{name}",
    "shortlist": "POST /api/shortlist",
    "split_entity": "POST /api/corrections/split",
    "sync_source": "POST /api/sources/{name}/sync",
    "totals": "GET /api/totals",
    "undo_correction": "DELETE /api/corrections/{code}",
    "upload": "POST /api/imports",
    "why": "POST /api/shortlist/why",
}


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    with TalentGraph.open(home=tmp_path_factory.mktemp("home")) as graph:
        return create_app(graph, OWNER_SECRET).openapi()["paths"]


def test_released_operations_keep_their_ids(paths):
    operations = {
        operation["operationId"]: f"{method.upper()} {path}"
        for path in paths
        for method, operation in paths[path].items()
    }
    assert {id: operations.get(id) for id in RELEASED_OPERATIONS} == RELEASED_OPERATIONS


def test_every_route_is_documented(paths):
    manual = (Path(__file__).parents[2] / "docs" / "rest.md").read_text(encoding="utf-8")
    assert [path for path in paths if f"{path}`" not in manual] == []
