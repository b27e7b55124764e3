"""Finds environment variables whose names resemble a setting but match none."""

import os
from difflib import get_close_matches

from talentgraph.settings import ENV_PREFIX, Settings

_SETTING_NAMES = [name.upper() for name in Settings.model_fields]


def find_unknown_environment_variables() -> dict[str, str | None]:
    """Map the name of each such variable to the setting that it probably misspells, or to `None`."""
    known_names = {ENV_PREFIX + setting for setting in _SETTING_NAMES}
    suggestions = {}
    for name in sorted(os.environ):
        prefix, _, suffix = name.upper().replace("TALENT_", "TALENT").partition("_")
        if name.upper() not in known_names and get_close_matches(f"{prefix}_", [ENV_PREFIX], cutoff=0.85):
            containing_names = [
                setting for setting in _SETTING_NAMES if suffix and f"_{suffix}_" in f"_{setting}_"
            ]
            close_names = containing_names or get_close_matches(suffix, _SETTING_NAMES, cutoff=0.75)
            suggestions[name] = ENV_PREFIX + close_names[0] if close_names else None
    return suggestions
