"""Opens the graph for a command."""

import getpass
import importlib.util
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from talentgraph.cli.output import print_to_stderr, show_progress

if TYPE_CHECKING:
    from talentgraph.api import TalentGraph


def get_user_name() -> str:
    """Return the author of a command's changes. A container's user may have no name."""
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return ""


def _defer_import(package: str, name: str) -> None:
    """Make the module `name` of `package` load at the first access to one of its attributes."""
    qualified_name = f"{package}.{name}"
    if (
        qualified_name not in sys.modules
        and (spec := importlib.util.find_spec(qualified_name))
        and spec.loader
    ):
        spec.loader = importlib.util.LazyLoader(spec.loader)
        sys.modules[qualified_name] = module = importlib.util.module_from_spec(spec)
        setattr(sys.modules[package], name, module)
        spec.loader.exec_module(module)


def open_graph(**options: Any) -> "TalentGraph":
    # SciPy runs `from numpy import *`. These two modules are a third of its import time, and are never used.
    _defer_import("numpy", "f2py")
    _defer_import("numpy", "testing")
    from talentgraph.api import TalentGraph
    from talentgraph.variables import find_unknown_environment_variables

    for name, suggestion in find_unknown_environment_variables().items():
        if suggestion:
            # With a misspelt variable, the default value can select a different graph.
            print_to_stderr(f"Warning: {name} is no setting, and is ignored; did you mean {suggestion}?")
    return TalentGraph.open(progress=show_progress, **options)
