"""Parses a source's `remote` field, which is either a flag or a workplace type."""

import re
from collections.abc import Iterable

_FLAGS = dict.fromkeys(("true", "yes", "y", "1", "x"), True) | dict.fromkeys(("false", "no", "n", "0"), False)
# In order of precedence.
_WORKPLACE_TYPES: dict[bool | str, re.Pattern[str]] = {
    "hybrid": re.compile(r"\b(?:hybrid|part(?:ly|ial(?:ly)?) remote)\b"),
    "onsite": re.compile(r"\b(?:on[- ]?site|in[- ]person|(?<!home )office|no[nt]?[- ]remote)\b"),
    True: re.compile(r"\b(?:remote|telecommute|home office|work from home|wfh)\b"),
}
_FLAG_COLUMN = re.compile(r"(?:job)?(?:is)?(?:remote(?:allowed|work)?|telecommuting|hybrid)")
_TYPE_COLUMN = re.compile(
    r"workplace(?:types?)?|(?:work)?locationtype|(?:remote|workfromhome|wfh)(?:type|status|policy)"
    r"|work(?:ing)?(?:arrangement|model?|setting|type)"
)


def select_remote_status_cell(normalized_columns: Iterable[str], cells: Iterable[str]) -> str:
    """Return the row's most specific statement of its workplace: a type, or else a flag."""
    stated_types, flags = [], []
    for column, cell in zip(normalized_columns, cells, strict=False):
        if _TYPE_COLUMN.fullmatch(column):
            stated_types.append(cell)
        elif _FLAG_COLUMN.fullmatch(column) and "hybrid" not in column:
            flags.append(cell)
        elif _FLAG_COLUMN.fullmatch(column) and parse_remote_field(cell) is True:
            stated_types.append("hybrid")
    return next((cell for cell in stated_types + flags if parse_remote_field(cell) is not None), "")


def parse_remote_field(value: object) -> bool | str | None:
    """Return `True` for remote work, "hybrid", "onsite", `False` for an unset flag, or `None` if unknown."""
    text = str(value).strip().lower().replace("_", " ").removesuffix(".0")
    if text in _FLAGS:
        return _FLAGS[text]
    return next((result for result, pattern in _WORKPLACE_TYPES.items() if pattern.search(text)), None)
