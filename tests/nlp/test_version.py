import ast
import re
import shutil

import pytest

from talentgraph.nlp import extraction
from talentgraph.nlp.version import PACKAGE_DIRECTORY, compute_rules_version
from talentgraph.records import Document, DocumentKind
from tests.support.extractions import write_extractions


@pytest.fixture
def package_copy(tmp_path):
    ignore = shutil.ignore_patterns("tagger", "__pycache__", "web")
    return shutil.copytree(PACKAGE_DIRECTORY, tmp_path / "talentgraph", ignore=ignore)


@pytest.mark.parametrize(
    ("pattern", "old", "new"),
    [
        ("technical_skill.txt", b"PySpark", b"PySpark | spark for python"),
        ("phrases.npz", b"terms", b"words"),
        ("cv.onnx", b"tokens", b"pieces"),
        ("honorifics.py", b'"mme"', b'"mlle"'),
        ("cvs.py", b"max(", b"min("),
        ("cvs.py", b"Need.NOT_NEEDED", b"Need.PREFERRED"),
        ("cvs.py", b".search(", b".match("),
        ("cvs.py", b" <= _MAX", b" < _MAX"),
    ],
)
def test_edit_changes_the_version(package_copy, pattern, old, new):
    for path in package_copy.rglob(pattern):
        path.write_bytes(path.read_bytes().replace(old, new, 1))
    assert compute_rules_version(package_copy) != compute_rules_version()


def test_renaming_and_reformatting_keep_the_version(package_copy):
    for path in package_copy.rglob("*.py"):
        source = ast.unparse(ast.parse(path.read_bytes()))
        source = re.sub(r"\b(mask_personal_data|entity_for|_MAX_YEARS|parse_cv)\b", r"\1_renamed", source)
        source = source.replace("parsing.cvs", "parsing.resumes")
        path.write_text(f'"""Another docstring."""\n{source}  # A comment.\n', encoding="utf-8")
    (package_copy / "nlp/parsing/cvs.py").rename(package_copy / "nlp/parsing/resumes.py")
    for path in package_copy.rglob("title.txt"):
        path.write_bytes(b"# A comment.\r\n" + path.read_bytes().replace(b"\n", b" \r\n"))
    assert compute_rules_version(package_copy) == compute_rules_version()


def test_retag_finds_extractions_of_other_rules(graph, monkeypatch):
    graph.ingest(Document(DocumentKind.CV, "ana", "Ana Ruiz\nAccountant with Excel"), "cv")
    assert graph.corrections.retag() == 0
    monkeypatch.setattr(extraction, "compute_rules_version", lambda: "edited")
    assert [graph.corrections.retag(), graph.corrections.retag()] == [1, 0]


def test_retag_masks_a_name_that_was_not_detected_on_loading(graph, store):
    document = Document(DocumentKind.CV, "ruby", "Ruby Spark\nData Engineer\nSkills: Python")
    write_extractions(store, *graph.context.extract([document]))
    graph.corrections.retag(everything=True)
    rows = graph.cypher("MATCH (:Candidate)-[:HAS]->(s:TechnicalSkill) RETURN s.name AS name")
    assert [row["name"] for row in rows] == ["Python"]
