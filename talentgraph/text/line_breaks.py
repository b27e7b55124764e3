"""Distinguishes soft line wraps from intentional line breaks."""

import re

_OPEN_END = re.compile(
    r"(?:[,&(]|(?<!\S)[^\s./]*/|[^\W\d_][-\xad]|\d [–—-]"
    r"|(?<![\w.-])(?:and|or|nor|but|of|the|an?|in|with|without|to|for|as|by|on|at|from|is|are|not|[Nn]o))\Z"
)
_MAX_WORD_LENGTH = 30


def ends_mid_phrase(line: str) -> bool:
    """Return whether `line` ends with a word or punctuation mark that requires a continuation."""
    tail = line[-_MAX_WORD_LENGTH:]
    return bool(_OPEN_END.search(tail, max(0, tail.rfind(" ") - 1)))
