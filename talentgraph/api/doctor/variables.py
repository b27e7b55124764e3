"""Checks of the settings. Any value may be a misplaced secret, so only names are shown."""

import os
from pathlib import Path

from talentgraph.api.doctor.findings import CheckResults, Severity
from talentgraph.settings import ENV_PREFIX, Settings
from talentgraph.variables import find_unknown_environment_variables


def check_variable_names() -> CheckResults:
    for name, suggestion in find_unknown_environment_variables().items():
        if suggestion:
            yield Severity.FAULT, f"{name} is no setting, and is ignored; rename it {suggestion}."
        else:
            yield Severity.WARNING, f"{name} is no setting, and is ignored; docs/settings.md lists them."


def check_setting_values(settings: Settings) -> CheckResults:
    set_names = sorted(settings.model_fields_set)
    names = ", ".join(ENV_PREFIX + name.upper() for name in set_names)
    yield Severity.OK, f"Set: {names}." if set_names else "All are at their defaults."
    for name in ("neo4j_user", "neo4j_password", "neo4j_database"):
        if name in set_names and not settings.neo4j_uri:
            advice = f"set {ENV_PREFIX}NEO4J_URI too, or unset it"
            yield (
                Severity.WARNING,
                f"{ENV_PREFIX}{name.upper()} is ignored, as the local Neo4j is used; {advice}.",
            )
    if "/" in settings.allowed_hosts:
        yield Severity.WARNING, f"{ENV_PREFIX}ALLOWED_HOSTS holds an address; write only HOST or HOST:PORT."
    if (home := os.environ.get(f"{ENV_PREFIX}HOME")) and not Path(home).expanduser().is_absolute():
        advice = "give its full path"
        yield (
            Severity.WARNING,
            f"{ENV_PREFIX}HOME is relative, so each working directory gets its own graph; {advice}.",
        )
