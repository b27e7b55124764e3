"""Every error in the package has a code, and each remedy fits the errors of its code."""

import ast
import pickle
import re
from collections import defaultdict
from pathlib import Path
from string import Formatter

import pytest

import talentgraph
from talentgraph.cli import remedies as cli_remedies
from talentgraph.errors import InputError, append_remedy
from talentgraph.web import remedies as web_remedies

PACKAGE_DIRECTORY = Path(talentgraph.__file__).parent


def list_field_names(template):
    return {re.match(r"\w*", name)[0] for _, name, _, _ in Formatter().parse(template) if name is not None}


@pytest.fixture(scope="module")
def error_calls():
    """The path and the syntax tree of each call that constructs one of the package's errors."""
    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE_DIRECTORY.rglob("*.py")}
    nodes = [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]
    classes = [node for _, node in nodes if isinstance(node, ast.ClassDef)]
    names = {"TalentGraphError"}
    while subclasses := {c.name for c in classes if names & set(map(ast.unparse, c.bases))} - names:
        names |= subclasses
    return [
        (path.relative_to(PACKAGE_DIRECTORY), node)
        for path, node in nodes
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in names
        # A starred argument passes on an error that was constructed elsewhere.
        if not any(isinstance(argument, ast.Starred) for argument in node.args)
        and all(k.arg for k in node.keywords)
    ]


def test_every_error_has_a_code_and_a_literal_template_with_its_parameters(error_calls):
    assert len(error_calls) > 100
    for path, call in error_calls:
        location = f"{path}:{call.lineno}"
        assert [type(argument) for argument in call.args] == [ast.Constant] * 2, location
        code, template = (argument.value for argument in call.args)
        assert re.fullmatch(r"[a-z][a-z0-9_]+", code), location
        assert list_field_names(template) <= {keyword.arg for keyword in call.keywords}, location
        if path.parts[0] != "cli":
            assert not re.search(r"(?<!\S)--[a-z]|`talentgraph ", template), location


@pytest.mark.parametrize("module", [cli_remedies, web_remedies])
def test_a_remedy_uses_only_parameters_that_its_errors_have(error_calls, module):
    parameter_sets = defaultdict(list)
    for _, call in error_calls:
        parameter_sets[call.args[0].value].append({keyword.arg for keyword in call.keywords})
    for code, template in module.REMEDIES.items():
        assert parameter_sets[code], code
        assert list_field_names(template) <= set.intersection(*parameter_sets[code]), code


def test_braces_in_a_value_stay_text_through_pickling_and_a_remedy():
    error = pickle.loads(pickle.dumps(InputError("file_exists", "{path} exists.", path="{0}.txt")))
    message = append_remedy(str(error), error.code, error.parameters, {"file_exists": "Rename {path}."})
    assert message == "{0}.txt exists. Rename {0}.txt."
