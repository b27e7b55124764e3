"""The manual is held to the product."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from talentgraph import TalentGraph
from talentgraph.cli import app
from talentgraph.settings import ENV_PREFIX, Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_readmes_example_runs(graph, tmp_path, monkeypatch, capsys):
    (tmp_path / "applications").mkdir()
    (tmp_path / "applications/ana.txt").write_text("Ana Silva\nData Engineer\nI have experience with Python.")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TALENTGRAPH_HOME", str(graph.context.settings.home))
    exec(re.search(r"```python\n(.*?)```", PAGES[0].read_text(encoding="utf-8"), re.DOTALL)[1])
    assert re.fullmatch(r"ana~\w+ \d+\.\d+ \['Airflow'\]\n", capsys.readouterr().out)


def test_every_setting_is_described():
    described = re.findall(rf"^\| `{ENV_PREFIX}(\w+)`", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    assert sorted(described) == sorted(name.upper() for name in Settings.model_fields)


def test_every_command_is_described():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    commands = set(get_command(app).commands) - {"demo"}
    assert [name for name in commands if not re.search(rf"(?:talentgraph |`){name}\b", manual)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_shown_take_the_options_shown(page):
    for line in re.findall(
        r"(?:^|`)talentgraph ([^`#&|>\n]+)", page.read_text(encoding="utf-8"), re.MULTILINE
    ):
        command = get_command(app)
        for word in line.split():
            command = getattr(command, "commands", {}).get(word, command)
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert set(re.findall(r"(?<= )--[a-z-]+", line)) <= {*known, "--help"}, line


def test_the_python_reference_has_exactly_the_public_methods():
    reference = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    methods = {name for name in vars(TalentGraph) if name[0] != "_" and callable(getattr(TalentGraph, name))}
    assert set(re.findall(r"`(?:TalentGraph\.)?([a-z_]+)\(", reference)) == methods
    graph = TalentGraph.open()
    for namespace, names in re.findall(r"^\| `graph\.(\w+)` \|.*?: (.*)", reference, re.MULTILINE):
        assert set(re.findall(r"`(\w+)`", names)) <= set(dir(getattr(graph, namespace))), namespace
