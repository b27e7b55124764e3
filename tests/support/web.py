"""Constants and helpers for the tests of the web UI and the REST API."""

import json

from talentgraph.api.demo import SAMPLE_DIRECTORY
from tests.support.waiting import wait_until

OWNER_SECRET = "the-secret-of-this-run"
MARKUP = '<script>document.title = "run"</script><img src=x onerror="document.title = 1">'


def make_auth_headers(secret):
    return {"Authorization": f"Bearer {secret}"}


def read_sample_text(collection, id):
    lines = (SAMPLE_DIRECTORY / f"{collection}.jsonl").read_text(encoding="utf-8").splitlines()
    return next(row["text"] for row in map(json.loads, lines) if row["id"] == id)


def wait_for_import(client, response):
    """Return the finished job that `response` started, and the first page of its report."""
    assert response.status_code == 202, response.text
    url = f"/api/imports/{response.json()['id']}"
    wait_until(lambda: client.get(url).json()["state"] == "done")
    return client.get(url).json(), client.get(f"{url}/report").json()["items"]


def get_error_code(response):
    [error] = response.json().values()
    assert list(error) == ["status", "code", "message", "reason", "parameters"]
    assert error["status"] == response.status_code
    return error["code"]
