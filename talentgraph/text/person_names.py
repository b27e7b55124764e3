"""The form in which people's names are compared."""

import re

from talentgraph.text.normalization import fold_case_and_accents

_PLACEHOLDER_WORD = re.compile(
    r"(?:your|full|first|last|given|family|sur)?(?:name)?|here|candidate|applicant|anonymous|confidential"
    r"|redacted|unknown|none|n|a"
)


def make_name_key(name: str) -> str | None:
    """Return a key that is equal for "DOE, Jane" and "Jane A. Doe"."""
    words = re.findall(r"\w+", fold_case_and_accents(name))
    if all(map(_PLACEHOLDER_WORD.fullmatch, words)):
        return None
    full_words = [word for word in words if len(word) > 1]
    return " ".join(sorted(full_words if len(full_words) > 1 else words))
