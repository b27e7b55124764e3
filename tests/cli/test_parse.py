import json

import pytest
from typer.testing import CliRunner

from talentgraph.cli import app
from tests.support.structured_cv import CV_TEXT, EXPECTED_WORK


@pytest.fixture
def run_parse(tmp_path):
    """A function that writes files, and runs `parse` on their directory."""

    def run(contents_by_name, *options):
        (directory := tmp_path / "cvs").mkdir()
        for name, content in contents_by_name.items():
            (directory / name).write_text(content, encoding="utf-8")
        home = tmp_path / "home"
        result = CliRunner().invoke(
            app, ["parse", str(directory), *options], env={"TALENTGRAPH_HOME": str(home)}
        )
        assert not home.exists()
        return result

    return run


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_parse_prints_json_resume(run_parse, options):
    result = run_parse({"maren.txt": CV_TEXT}, *options)
    resume = json.loads(result.stdout)
    assert (result.exit_code, result.stderr) == (0, "")
    assert resume["basics"] == {
        "name": "Maren Okafor",
        "email": "maren.okafor@example.org",
        "location": {"city": "Leeds", "region": "UK", "countryCode": "GB"},
    }
    assert resume["work"] == EXPECTED_WORK
    assert resume["education"] == [
        {
            "institution": "University of Hull",
            "studyType": "BSc",
            "area": "Mathematics",
            "status": "completed",
        }
    ]
    assert resume["certificates"] == [{"name": "First Aid at Work", "status": "expired"}]
    assert {"name": "Python"} in resume["skills"]
    assert resume["languages"] == [{"language": "German", "fluency": "fluent"}]
    assert resume["meta"]["id"].startswith("maren")


def test_unreadable_file_is_reported_and_the_others_are_parsed(run_parse):
    result = run_parse({"empty.pdf": "", "maren.txt": CV_TEXT}, "--json")
    assert result.exit_code == 1
    assert result.stderr.startswith("failed") and "empty.pdf: The file is empty" in result.stderr
    assert json.loads(result.stdout)["work"] == EXPECTED_WORK


def test_name_column_overrides_the_name_in_the_text(run_parse):
    result = run_parse({"export.jsonl": json.dumps({"name": "M. Okafor-Hale", "text": CV_TEXT})}, "--json")
    assert json.loads(result.stdout)["basics"]["name"] == "M. Okafor-Hale"


def test_cv_in_another_language_has_a_note(run_parse):
    text = (
        "Jonas Weber\nBerufserfahrung\nBuchhalter bei einer Firma für Maschinenbau und zuständig für Löhne."
    )
    result = run_parse({"jonas.txt": text}, "--json")
    [note] = json.loads(result.stdout)["meta"]["notes"]
    assert "not in English" in note and note in result.stderr
