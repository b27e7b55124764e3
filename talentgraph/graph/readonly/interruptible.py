"""Rewrites a user's Cypher so that its list expressions stop when the transaction is terminated.

Neo4j checks for termination between rows, but not inside `reduce`, a list comprehension or a predicate such
as `any`. Reading the statement clock does check, so each iteration is made to read it.
"""

import re
from collections.abc import Iterator

_CHECK_PREFIX, _CHECK_SUFFIX = " CASE WHEN datetime.statement() IS NOT NULL THEN ", " END "
_LIST_FUNCTIONS = frozenset({"all", "any", "none", "single", "reduce"})
# Neo4j decodes escapes before it tokenizes. An escaped backslash is left alone, or it would be decoded twice.
_ASCII_ESCAPE = re.compile(r"\\\\|\\u00(?!5[cC])([0-7][0-9a-fA-F])")
_TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n]*|/\*.*?\*/)|'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|(?:`[^`]*+`)++|[.$]?\w+|\S""",
    re.DOTALL,
)


def add_termination_checks(text: str) -> str:
    """Return a query with the same rows as the valid query `text`. Unaliased columns may change names."""
    text = _ASCII_ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else match[0], text)
    insertions = [
        insertion
        for start, end in _find_loop_bodies(text)
        for insertion in ((start, _CHECK_PREFIX), (end, _CHECK_SUFFIX))
    ]
    for offset, fragment in sorted(insertions, reverse=True):
        text = text[:offset] + fragment + text[offset:]
    return text


def _find_loop_bodies(text: str) -> Iterator[tuple[int, int]]:
    """Yield the offsets of one expression per loop that is evaluated in every iteration."""
    # The tokens directly inside each open bracket, beginning with that bracket.
    stack: list[list[re.Match[str]]] = [[]]
    for token in _TOKEN.finditer(text):
        if token[0] in ("(", "[", "{"):
            stack.append([token])
        elif token[0] in (")", "]", "}") and len(stack) > 1:
            tokens = [*stack.pop(), token]
            function_name = stack[-1][-1][0].lower() if stack[-1] else ""
            if tokens[0][0] == "[" or (tokens[0][0] == "(" and function_name in _LIST_FUNCTIONS):
                yield from _find_predicate_or_projection(tokens)
            stack[-1].append(token)
        elif not token["comment"]:
            stack[-1].append(token)


def _find_predicate_or_projection(tokens: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    """Yield the predicate, or else the projection, of `[variable IN list WHERE predicate | projection]`."""
    words = [token[0].lower() for token in tokens]
    has_variable = any(
        word == "in" and words[index] in ("(", "[", ",") for index, word in enumerate(words[2:])
    )
    bar_index = words.index("|") if "|" in words else -1
    # After a colon, a bar may belong to a label expression, which only Neo4j's parser can tell.
    if not has_variable or ("|" in words and ":" in words[:bar_index]):
        return
    for index in range(4, len(words[:bar_index]) - 1):
        if words[index] == "where" and words[index - 1] != "in":
            yield tokens[index].end(), tokens[bar_index].start()
            return
    if "|" in words:
        yield tokens[bar_index].end(), tokens[-1].start()
