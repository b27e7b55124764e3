import base64
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from talentgraph import TalentGraph
from talentgraph.api.matching import Stored
from talentgraph.errors import InputError
from talentgraph.pipeline.alerts import webhook
from tests.support.hiring import ADS, load_ads, load_cvs
from tests.support.waiting import wait_until

SECRET = "the secret of the webhook"


@pytest.fixture
def receiver():
    """A webhook that answers with `statuses`, then with 204, and keeps each request."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.statuses.pop(0) if server.statuses else 204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.statuses, server.url = [], [], f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def check_and_list(graph):
    graph.alerts.check()
    return [(alert.kind, alert.ad, alert.candidate) for alert in graph.alerts.list_pending()]


@pytest.mark.parametrize("judged_ad_count", [0, 60], ids=["by CV", "by ad"])
def test_a_strong_new_cv_alerts_once(graph, monkeypatch, judged_ad_count):
    monkeypatch.setattr("talentgraph.api.alerts.MIN_JUDGED_AD_COUNT", judged_ad_count)
    load_ads(graph)
    load_cvs(graph)
    assert check_and_list(graph) == check_and_list(graph) == [("new_cv", "data", "ana")]
    graph.ads.close("data")
    assert check_and_list(graph) == []
    graph.ads.reopen("data")
    graph.alerts.dismiss(graph.alerts.list_pending("data")[0].id)
    load_cvs(graph)
    assert check_and_list(graph) == []


def test_a_new_ad_alerts_only_for_saved_candidates(graph):
    load_cvs(graph)
    load_ads(graph)
    assert check_and_list(graph) == []
    graph.decide(Stored("nurse"), "ana", "saved")
    title, text = ADS["data"]
    id = graph.ads.add(f"{text} We are in Leeds.", title=title)
    assert check_and_list(graph) == [("new_ad", id, "ana")]
    graph.applications.move(id, "ana", "screening")
    assert check_and_list(graph) == []


def test_an_ads_saved_filters_apply(graph):
    load_ads(graph)
    graph.ads.save_preferences("data", years=30)
    load_cvs(graph, "ana")
    assert check_and_list(graph) == []


def test_an_alert_survives_a_merge_and_a_restore_and_is_erased(remote, store, tmp_path):
    load_ads(remote)
    load_cvs(remote)
    remote.alerts.check()
    remote.corrections.merge_duplicates("bo", "ana")
    assert check_and_list(remote) == [("new_cv", "data", "bo")]
    remote.backup(tmp_path / "graph.backup")
    remote.restore(tmp_path / "graph.backup", replace=True)
    remote.corrections.part_duplicate("ana")
    assert check_and_list(remote) == [("new_cv", "data", "ana")]
    assert [alert["ad"] for alert in remote.export("ana")["alerts"]] == ["data"]
    remote.forget("ana")
    assert store.read("MATCH ()-[r:ALERT]->() RETURN r") == []


def test_the_webhook_is_signed_retried_and_gets_no_cv_text(graph, receiver, monkeypatch):
    monkeypatch.setattr(webhook, "MIN_RETRY_SECONDS", 0)
    receiver.statuses = [503]
    load_ads(graph)
    load_cvs(graph, "ana")
    with TalentGraph.open(
        home=graph.context.settings.home, webhook_url=receiver.url, webhook_secret=SECRET
    ) as sender:
        assert "503" in sender.alerts.check().error
        wait_until(lambda: sender.alerts.check().sent)
        assert sender.alerts.check().sent == 0
    (first_headers, _), (headers, body) = receiver.requests
    assert first_headers["webhook-id"] == headers["webhook-id"]
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    signature = base64.b64encode(hmac.digest(SECRET.encode(), signed, "sha256")).decode()
    assert headers["webhook-signature"] == f"v1,{signature}"
    assert list(json.loads(body)) == ["id", "kind", "ad", "ad_title", "candidate", "score", "created_at"]


def test_a_webhook_needs_a_secret():
    with pytest.raises(InputError, match="TALENTGRAPH_WEBHOOK_SECRET"):
        TalentGraph.open(webhook_url="https://hooks.example.org/")


def test_the_command(graph, run_json):
    load_ads(graph)
    load_cvs(graph, "ana")
    assert [row["candidate"] for row in run_json("alerts", "--dismiss")] == ["ana"]
    assert graph.alerts.list_pending() == []
