"""Checks of the installation. They start no server, download nothing and change nothing."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from talentgraph.api.doctor import installation, machine, services, variables
from talentgraph.api.doctor.findings import CheckResults, Finding, Severity
from talentgraph.errors import InputError, TalentGraphError, append_remedy
from talentgraph.settings import Settings

__all__ = ["Finding", "Severity", "examine"]

_CHECKS = {
    "settings": variables.check_setting_values,
    "data folder": machine.check_data_directory,
    "disk": machine.check_disk,
    "memory": machine.check_memory,
    "local neo4j": machine.check_local_neo4j,
    "graph": services.check_graph,
    "queue": services.check_queue,
    "model": installation.check_model,
    "programs": installation.check_file_converters,
    "gpu": installation.check_gpu,
}


def examine(
    only: Collection[str] = _CHECKS, remedies: Mapping[str, str] = {}, **overrides: Any
) -> Iterator[Finding]:
    """Run all checks, or `only` some. Other keywords override settings, as in `TalentGraph.open`.

    `remedies` maps the code of a finding to the advice that the calling interface appends to its message.
    """
    if "settings" in only:
        yield from _run_check("settings", variables.check_variable_names, remedies)
    try:
        settings = Settings.from_environment(**overrides)
    except InputError as error:
        yield Finding("settings", Severity.FAULT, f"{error} Correct that, and the other checks can run.")
        return
    for name in only:
        yield from _run_check(name, partial(_CHECKS[name], settings), remedies)


def _run_check(
    name: str, check: Callable[[], CheckResults], remedies: Mapping[str, str]
) -> Iterator[Finding]:
    try:
        for result in check():
            finding = Finding(name, *result)
            yield replace(finding, message=append_remedy(finding.message, finding.code or "", {}, remedies))
    except TalentGraphError as error:
        message = append_remedy(str(error), error.code, error.parameters, remedies)
        yield Finding(name, Severity.FAULT, message, error.code)
    except OSError as error:
        yield Finding(name, Severity.FAULT, f"{error.filename} cannot be used ({error.strerror}).")
    except ImportError as error:
        yield Finding(name, Severity.FAULT, f"A library does not load ({error}); install talentgraph again.")
