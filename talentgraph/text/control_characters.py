"""Removes the characters that could drive a terminal, reorder text, or make an output file invalid."""

import re

# C0 and C1 controls except tab and line feed, bidirectional controls, surrogates and noncharacters.
_CONTROL_CHARACTERS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def strip_control_characters(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("", text)
