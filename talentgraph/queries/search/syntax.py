"""The grammar of a boolean search: NOT binds tightest, then AND, then OR."""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import NamedTuple, NoReturn, TypeAlias

from talentgraph.errors import InputError
from talentgraph.text.normalization import fold_for_search

MAX_QUERY_CHARACTERS = 4000
MAX_NESTING_DEPTH = 30
MIN_PREFIX_CHARACTERS = 3

_OPERATORS = {"and": "AND", "&": "AND", "&&": "AND", "or": "OR", "|": "OR", "||": "OR", "not": "NOT"}
_TOKEN = re.compile(
    r"""(?P<quoted>["“”„][^"“”„]*["“”] | ['‘][^'‘’]*['’](?!\w))
      | (?P<unclosed>["“”„])
      | (?P<phone>(?=(?:[ ./()+–-]{0,3}\d){7}) (?:\+[ ]? | \(\+?\d+\)[ .-]?)?
            \d (?:(?:[ ./–-]{1,3} | [ -]?\(\d+\)[ -]?)? \d)+ (?![^\s),;|]))
      | (?P<field>(?ai:employer|school|title|credential):)
      | (?P<bracket>[()])
      | (?P<minus>[-!](?=\S))
      | (?P<word>\|\|? | [^\s"“”„(),;|]+)""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    is_prefix: bool = False
    """The term ended in `*`."""
    field: str | None = None
    """`employer`, `school`, `title` or `credential`."""

    def __str__(self) -> str:
        return f"{self.field}:{self.text}" if self.field else self.text


@dataclass(frozen=True, slots=True)
class Not:
    operand: "Expression"


@dataclass(frozen=True, slots=True)
class And:
    operands: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Or:
    operands: tuple["Expression", ...]


Expression: TypeAlias = Term | Not | And | Or


class _Token(NamedTuple):
    kind: str
    text: str
    position: int


def parse_search_query(text: str) -> Expression:
    """Return the syntax tree of `text`, or raise an `InputError` with the position of the error."""
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(
            "search_too_long",
            "A search may have {limit} characters at most; shorten it.",
            limit=MAX_QUERY_CHARACTERS,
        )
    # Text pasted from a page or a PDF has ligatures, full-width forms and format characters.
    visible = "".join(character for character in text if unicodedata.category(character) not in {"Cf", "Cs"})
    parser = _Parser(unicodedata.normalize("NFKC", visible.replace("´", "'")))
    if parser.next_token.kind == "end":
        raise InputError("search_empty", "The search is empty; give a term, as in: python AND NOT java")
    expression = parser.parse_disjunction(depth=0)
    if parser.next_token.kind != "end":
        _raise_syntax_error(parser.next_token, "this closing bracket was never opened")
    return expression


def _make_token(match: re.Match[str]) -> _Token:
    text = match[0]
    kinds = {"bracket": text, "minus": "NOT", "word": _OPERATORS.get(text.lower(), "word")}
    token = _Token(kinds.get(str(match.lastgroup), str(match.lastgroup)), text, match.start() + 1)
    if token.kind == "unclosed":
        _raise_syntax_error(token, "this quote is never closed")
    return token


def _raise_syntax_error(token: _Token, problem: str) -> NoReturn:
    location = "the end" if token.kind == "end" else repr(token.text)
    raise InputError(
        "search_syntax",
        "The search has an error at character {position} ({location}): {problem}.",
        position=token.position,
        location=location,
        problem=problem,
    )


def _parse_term(token: _Token) -> Term:
    text = " ".join((token.text[1:-1] if token.kind == "quoted" else token.text).split())
    if not any(character.isalnum() for character in text):
        _raise_syntax_error(token, "a term needs a letter or a digit")
    if "*" not in text:
        return Term(text)
    if not re.fullmatch(rf"[^\W_]{{{MIN_PREFIX_CHARACTERS},}}\*", fold_for_search(text)):
        _raise_syntax_error(token, f"* may only end a single word of {MIN_PREFIX_CHARACTERS} letters or more")
    return Term(text[:-1], is_prefix=True)


def _apply_field(expression: Expression, field: str) -> Expression:
    """Return `expression` with `field` on each term that has none."""
    if isinstance(expression, Term):
        return replace(expression, field=expression.field or field)
    if isinstance(expression, Not):
        return Not(_apply_field(expression.operand, field))
    return replace(expression, operands=tuple(_apply_field(item, field) for item in expression.operands))


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = [*map(_make_token, _TOKEN.finditer(text)), _Token("end", "", len(text) + 1)]

    @property
    def next_token(self) -> _Token:
        return self._tokens[0]

    def _accept(self, kind: str) -> bool:
        return self.next_token.kind == kind and bool(self._tokens.pop(0))

    def parse_disjunction(self, depth: int) -> Expression:
        operands = [self._parse_conjunction(depth)]
        while self._accept("OR"):
            operands.append(self._parse_conjunction(depth))
        return operands[0] if len(operands) == 1 else Or(tuple(operands))

    def _parse_conjunction(self, depth: int) -> Expression:
        operands = [self._parse_words(depth)]
        while self._accept("AND") or self.next_token.kind not in {"OR", ")", "end"}:
            operands.append(self._parse_words(depth))
        return operands[0] if len(operands) == 1 else And(tuple(operands))

    def _parse_words(self, depth: int) -> Expression:
        """Parse adjacent words, which match either all separately or as one name, such as `ms excel`."""
        terms = []
        while self.next_token.kind == "word" and "*" not in self.next_token.text:
            terms.append(_parse_term(self._tokens.pop(0)))
        if len(terms) > 1:
            return Or((Term(" ".join(term.text for term in terms)), And(tuple(terms))))
        return terms[0] if terms else self._parse_operand(depth)

    def _parse_operand(self, depth: int) -> Expression:
        token = self.next_token
        if depth > MAX_NESTING_DEPTH:
            _raise_syntax_error(token, f"brackets and NOT may nest {MAX_NESTING_DEPTH} deep at most")
        if self._accept("NOT"):
            return Not(self._parse_operand(depth + 1))
        if self._accept("field"):
            return _apply_field(self._parse_operand(depth + 1), token.text[:-1].casefold())
        if self._accept("("):
            inner = self.parse_disjunction(depth + 1)
            if not self._accept(")"):
                _raise_syntax_error(token, "this bracket is never closed")
            return inner
        if self._accept("phone"):
            number = _parse_term(token)
            # Adjacent numbers may also be separate terms, as in `iso 9001 14001`.
            groups = number.text.split()
            is_list = len(groups) > 1 and all(len(group) >= 4 and group.isdigit() for group in groups)
            return Or((number, And(tuple(map(Term, groups))))) if is_list else number
        if token.kind not in {"word", "quoted"}:
            _raise_syntax_error(token, "a term is missing here")
        return _parse_term(self._tokens.pop(0))
