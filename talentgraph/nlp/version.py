"""The version of the rules, tables and vectors that an extraction depends on besides the tagger.

It is computed from the installed files, so an edit changes it with no further step. Source code is hashed
as a syntax tree without the project's identifiers, so renaming, reformatting and comments do not change it.
"""

import ast
import builtins
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from talentgraph.records import Label, Need

PACKAGE_DIRECTORY = Path(__file__).parents[1]

_ENTRY_MODULE = "nlp.extraction"
# These hold no rule. The tagger has an id of its own.
_IGNORED_MODULES = {"errors", "records", "nlp.gpu", "nlp.tagging.tagger", "nlp.version"}
_TABLE_PATTERN, _BINARY_PATTERNS = "nlp/**/*.txt", ("nlp/**/*.npz", "text/**/*.gz", "nlp/**/structure/*.onnx")
_IGNORED_FIELDS = {"annotation", "returns", "ctx"}
_SCOPES = (
    ast.FunctionDef,
    ast.ClassDef,
    ast.Lambda,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
)
# Names that no refactoring can change, and whose replacement by another changes the result.
_FIXED_NAMES = {name for name in dir(builtins) if not name.startswith("_")}
_FIXED_ATTRIBUTES = {
    *(name for owner in (str, list, set, dict, re.Match, re.Pattern) for name in vars(owner)),
    *re.RegexFlag.__members__,
    *Label.__members__,
    *Need.__members__,
}


@cache
def compute_rules_version(package_directory: Path = PACKAGE_DIRECTORY) -> str:
    """Return a hash of the extraction's source code and data files under `package_directory`."""
    contents = [
        *(
            "\0".join(_tokenize_anonymized_ast(tree, {}, {})[1:]).encode()
            for tree in _parse_reachable_modules(package_directory)
        ),
        *(_read_normalized_table(path) for path in package_directory.glob(_TABLE_PATTERN)),
        *(path.read_bytes() for pattern in _BINARY_PATTERNS for path in package_directory.glob(pattern)),
    ]
    digests = sorted(hashlib.sha256(content).digest() for content in contents if content)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:12]


def _parse_reachable_modules(package_directory: Path) -> Iterator[ast.Module]:
    """Yield the entry module and every module of the package that it imports, directly or not."""
    pending, visited = [_ENTRY_MODULE], set(_IGNORED_MODULES)
    while pending:
        if (name := pending.pop()) in visited:
            continue
        visited.add(name)
        stem = package_directory.joinpath(*name.split("."))
        for path in filter(Path.is_file, (stem.with_suffix(".py"), stem / "__init__.py")):
            yield (tree := ast.parse(path.read_bytes()))
            for node in tree.body:
                if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("talentgraph."):
                    module = (node.module or "").removeprefix("talentgraph.")
                    pending += [
                        module,
                        *(f"{module}.{alias.name}" for alias in node.names if alias.name.islower()),
                    ]


def _read_normalized_table(path: Path) -> bytes:
    lines = (" ".join(line.split()) for line in path.read_text(encoding="utf-8").splitlines())
    return "\n".join(line for line in lines if line and not line.startswith("#")).encode()


def _tokenize_anonymized_ast(
    node: ast.AST, module_names: dict[str, str], local_names: dict[str, str], depth: int = 0
) -> list[str]:
    """Return the structure and literals of `node`, with each identifier replaced by its index in a scope."""
    tokens = [type(node).__name__]
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()) | ast.Assign([ast.Name("__all__")]):
            return []
        case ast.Raise():
            return tokens
        case ast.Constant(value):
            return [ascii(value)]
        case ast.Name(name) if name in local_names:
            return [local_names[name]]
        case ast.Name(name):
            return [name if name in _FIXED_NAMES else module_names.setdefault(name, str(len(module_names)))]
        case ast.Attribute(attr=name) if name in _FIXED_ATTRIBUTES:
            tokens.append(name)
        case ast.Attribute(attr=name) if name.isupper():
            tokens.append(module_names.setdefault(f".{name}", str(len(module_names))))
        case _ if isinstance(node, _SCOPES):
            depth += 1
            bound_names = dict.fromkeys(_find_bound_names(node))
            local_names = local_names | {name: f"{depth}.{index}" for index, name in enumerate(bound_names)}
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in _IGNORED_FIELDS:
                child_tokens = _tokenize_anonymized_ast(child, module_names, local_names, depth)
                tokens += [*child_tokens, field] if child_tokens else []
    return tokens


def _find_bound_names(scope: ast.AST) -> Iterator[str]:
    """Yield the parameters and assignment targets of `scope`, without those of its inner scopes."""
    for child in ast.iter_child_nodes(scope):
        if isinstance(child, ast.arg):
            yield child.arg
        elif isinstance(child, ast.Name):
            yield from [child.id] if isinstance(child.ctx, ast.Store) else ()
        elif not isinstance(child, _SCOPES):
            yield from _find_bound_names(child)
