"""The real Neo4j Browser in Chromium, with the exported favourites and style."""

import json
import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from talentgraph.queries.catalogue import load_catalogue
from tests.support.browser import chromium  # noqa: F401
from tests.support.waiting import TIMEOUT_SECONDS

TIMEOUT_MS = 1000 * TIMEOUT_SECONDS
CREATE_DATA_TRANSFER = """([name, bytes]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([new Uint8Array(bytes)], name));
  return transfer;
}"""


def drop_file(page, file):
    transfer = page.evaluate_handle(CREATE_DATA_TRANSFER, [file.name, list(file.read_bytes())])
    page.locator(".filedrop").dispatch_event("drop", {"dataTransfer": transfer})


def run_favourite(page, name):
    page.get_by_test_id("savedScriptListItem").filter(has_text=name).get_by_test_id(
        "savedScriptsButton-Run"
    ).click()


def test_favourites_and_style_load_without_external_requests(chromium, graph, cli, tmp_path):  # noqa: F811
    files = json.loads(cli("export", "browser", "--json", cwd=tmp_path).stdout)
    link = json.loads(cli("db", "browser", "--json").stdout)["browser"]
    address = graph.db.start()
    assert address.password not in link
    page = chromium.new_page(viewport={"width": 1500, "height": 1000})
    page.set_default_timeout(TIMEOUT_MS)
    external_requests, sockets, console = [], set(), []

    def block_request(route):
        external_requests.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(address.browser.removesuffix("browser/")), block_request)
    page.on("websocket", lambda socket: sockets.add(socket.url))
    page.on("console", lambda message: console.append(message.text))

    page.goto(link)
    page.get_by_test_id("password").fill(address.password)
    page.get_by_test_id("connect").click()
    page.get_by_text("You are connected").first.wait_for()
    drop_file(page, tmp_path / files["style"])
    page.get_by_test_id("styleResetButton").wait_for()
    drop_file(page, tmp_path / files["favourites"])
    page.get_by_test_id("navigationFavorites").click()

    page.get_by_test_id("expandFolder-talentgraph tables").click()
    expect(page.get_by_test_id("savedScriptListItem")).to_have_count(
        len(load_catalogue()) + 1, timeout=TIMEOUT_MS
    )
    run_favourite(page, "Set the parameters")
    page.get_by_text("Successfully set your parameters").wait_for()
    run_favourite(page, load_catalogue()["title_steps"].question)
    page.get_by_role("cell", name="Clerk").wait_for()

    page.get_by_test_id("expandFolder-talentgraph pictures").click()
    run_favourite(page, "Ads that ask for a language")
    for caption, colour in {"analyst": "#b4bbc9", "French": "#f5a9cb", "German": "#f5a9cb"}.items():
        circle = page.locator("g.node").filter(has_text=caption).locator("circle.b-outline")
        expect(circle).to_have_attribute("fill", colour, timeout=TIMEOUT_MS)
    expect(page.locator("g.relationship")).to_have_count(2, timeout=TIMEOUT_MS)

    # Browser attempted external requests, so the server's Content Security Policy is what blocked them.
    assert external_requests == []
    assert any("https://" in line and "Content Security Policy" in line for line in console)
    assert sockets == {f"{address.uri.replace('bolt', 'ws')}/"}


def test_every_favourite_runs_with_the_parameters_that_it_names(graph, tmp_path):
    favourites, _ = graph.export_browser(tmp_path)
    with ZipFile(favourites) as archive:
        scripts = {name: archive.read(name).decode() for name in archive.namelist() if "/_" not in name}
    assert {f"talentgraph tables/{name}.cypher" for name in load_catalogue()} < set(scripts)
    for name, script in scripts.items():
        example = re.search(r":param (.+)|$", script)[1] or "{}"
        example = example.replace("AD ID", "analyst").replace("CANDIDATE ID", "ben").replace("Python", "SQL")
        [row] = graph.cypher(f"RETURN {example} AS parameters")
        assert graph.cypher(script, row["parameters"]), name


@pytest.mark.posix
def test_db_browser_opens_the_link_in_the_web_browser(graph, cli_subprocess, tmp_path):
    opener = tmp_path / "opener"
    opener.write_text(f'#!/bin/sh\nprintf %s "$1" > "{tmp_path}/opened"\n')
    opener.chmod(0o700)
    result = cli_subprocess("db", "browser", env={"BROWSER": str(opener)})
    assert (tmp_path / "opened").read_text() == graph.db.browser()
    assert graph.db.browser() in result.stdout
    assert graph.db.start().password not in result.stdout + result.stderr
