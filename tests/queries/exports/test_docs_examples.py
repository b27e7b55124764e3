"""Runs the Python examples of docs/clients.md unchanged."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

EXPECTED_OUTPUT = {"networkx": "SQL\n", "neo4j": "['ana']\n", "py2neo": "['ana']\n3\n"}
PAGE = Path("docs/clients.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "example", re.findall(r"```python\n(.+?)```", PAGE, re.DOTALL), ids=lambda example: example.split()[1]
)
def test_example_prints_expected_output(graph, example):
    result = subprocess.run(
        [sys.executable, "-c", example],
        env={**os.environ, "TALENTGRAPH_HOME": str(graph.context.settings.home)},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert (result.stdout, result.stderr) == (EXPECTED_OUTPUT[example.split()[1]], "")
