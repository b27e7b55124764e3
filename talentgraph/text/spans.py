"""Operations on spans of text."""

import re
from collections.abc import Iterable


def mask_spans(text: str, spans: Iterable[tuple[int, int]], filler: str = " ") -> str:
    """Replace each character in `spans` by `filler`, except line breaks, so that offsets stay valid."""
    pieces, copied_end = [], 0
    for start, end in sorted(spans):
        if end > copied_end:
            start = max(start, copied_end)
            pieces += [text[copied_end:start], re.sub(r"[^\n]", filler, text[start:end])]
            copied_end = end
    return "".join([*pieces, text[copied_end:]])
