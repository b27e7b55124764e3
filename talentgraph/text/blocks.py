"""Block segmentation by line shape, which is robust to letter case and line wrapping."""

import re
from itertools import pairwise

from talentgraph.text.line_breaks import ends_mid_phrase

_BLANK_LINE = re.compile(r"\n\s*\n\s*")
# A paragraph of `_MIN_PARAGRAPH_CHARS` is long enough to be tagged without further context.
_MAX_UNSPLIT_CHARS, _MIN_PARAGRAPH_CHARS, _MAX_HEADING_CHARS = 1200, 250, 60

_LINE_BREAK_OR_TAB = re.compile(r"[\n\t]\s*(?=(\S{1,30}))")
# No page is narrower than the minimum, and a line longer than the maximum was not wrapped.
_MIN_LINE_WIDTH_CHARS, _MAX_LINE_WIDTH_CHARS = 28, 100
# In a proportional font, a full line can have fewer characters than the longest line.
_FULL_LINE_RATIO = 0.6


def split_paragraphs(text: str) -> list[tuple[int, str]]:
    """Return the offset and text of each block that is tagged separately.

    A long paragraph forms one block with its heading, so it gets the same tags wherever it recurs.
    """
    if len(text) <= _MAX_UNSPLIT_CHARS:
        return [(0, text)]
    boundaries = [0, *(gap.end() for gap in _BLANK_LINE.finditer(text)), len(text)]
    split_offsets = {0, len(text)}
    for previous_start, start, end in zip([0, *boundaries], boundaries, boundaries[1:], strict=False):
        if end - start >= _MIN_PARAGRAPH_CHARS:
            split_offsets |= {previous_start if start - previous_start < _MAX_HEADING_CHARS else start, end}
    return [(start, text[start:end].rstrip()) for start, end in pairwise(sorted(split_offsets))]


def find_list_item_starts(text: str) -> list[int]:
    """Return the offsets that no span may cross: after a tab, a blank line or an unwrapped line break.

    The tagger's tokenizer drops white space, so only these offsets separate the items of a one-per-line list.
    """
    width = max(
        _FULL_LINE_RATIO * min(max(map(len, text.split("\n"))), _MAX_LINE_WIDTH_CHARS), _MIN_LINE_WIDTH_CHARS
    )
    starts = []
    for gap in _LINE_BREAK_OR_TAB.finditer(text.rstrip()):
        *previous_lines, line = text[max(gap.start() - 2 * _MAX_LINE_WIDTH_CHARS, 0) : gap.start()].split(
            "\n"
        )
        if gap[0].count("\n") == 1:
            # In text that was wrapped twice or set in a narrow column, short lines continue too.
            may_continue = line[:1].isupper() or any(
                len(previous) >= width for previous in previous_lines[-1:]
            )
            if len(line) + len(gap[1]) >= width or (may_continue and gap[1].islower()):
                continue
        # A comma continues the sentence, but ends the span.
        if not ends_mid_phrase(line.lower().rstrip(", \t\r")):
            starts.append(gap.end())
    return starts
