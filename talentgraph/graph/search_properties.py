"""The node properties that search and completion read, derived from a document's displayed values."""

import re
from collections.abc import Iterable, Mapping, Sequence

from talentgraph.graph.corrections import find_wording_spans
from talentgraph.graph.store import Row
from talentgraph.records import CV_SEPARATOR, Mention, Need
from talentgraph.text.normalization import fold_for_search

MIN_PHONE_DIGITS = 7

_CAPTION_PROPERTIES = ("name", "title", "company", "place", "location", "email")
_INDEXED_PROPERTIES = (*_CAPTION_PROPERTIES, "phone", "posted", "record_id")
_DIGIT_RUN = re.compile(rf"\d(?:[ ./()-]{{0,3}}\d){{{MIN_PHONE_DIGITS - 1},}}", re.ASCII)
# A version number may follow the symbol, as in "C++11".
_SYMBOL_NAME = re.compile(r"(?<![^\W_])\.?[^\W_]{1,20}[+#]{1,3}(?![^\W\d_]|[+#])|(?<![^\W_])\.[^\W_]{1,20}\b")
_SINGLE_LETTER = re.compile(r"[A-Z0-9](?<!\w.)\b")
_BEFORE_ITEM = re.compile(r"(?:^|[,;:(|•*]|[\w+#]{2}/|\b(?:and|or|in|with))[ \t]*\Z", re.MULTILINE)
_AFTER_ITEM = re.compile(
    r"[ \t]*(?:\.?[ \t]*\r?$|[,;)|•]|/[\w+#]{2}|(?<=[ \t])(?:and|or|programming)\b)", re.MULTILINE
)


def build_search_properties(
    properties: Mapping[str, object], entity_names: Iterable[str], denials: Sequence[Mention]
) -> Row:
    """Return the search properties for a node's `properties`, without the `denials` in the indexed text."""
    text = _remove_negated_mentions(str(properties.get("text", "")), denials)
    values = dict.fromkeys(str(properties.get(name, "")) for name in _INDEXED_PROPERTIES)
    caption = "\n".join(str(properties.get(name, "")) for name in (*_CAPTION_PROPERTIES, "id"))
    return {
        "search_text": append_symbol_tokens(
            fold_for_search("\n".join([*values, text, *sorted(entity_names)]))
        ),
        "search_title": fold_title_for_index(str(properties.get("title", ""))),
        "search_phones": find_phone_keys(f"{properties.get('phone', '')}\n{text}"),
        "search_caption": fold_for_search(caption).lower(),
    }


def fold_title_for_index(title: str) -> str:
    """The analyzer would read "Asst.Manager" as one word."""
    return re.sub(r"[._:]", " ", fold_for_search(title).lower())


def make_symbol_token(name: str) -> str | None:
    """Return the index's token for a `name` such as "C++", ".NET" or "R", or `None` for another term.

    The analyzer drops punctuation, so C, C++, C# and an initial would be one token, as would .NET and net.
    """
    is_symbol = _SYMBOL_NAME.fullmatch(name) or _SINGLE_LETTER.fullmatch(name.upper())
    return f"qzq{name.lower().encode().hex()}" if is_symbol else None


def append_symbol_tokens(text: str) -> str:
    """Return `text` with the tokens of its symbol names, unless it has them."""
    words = (word for word in text.split() if "+" in word or "#" in word or "." in word[:-1])
    names = _SYMBOL_NAME.findall(" ".join(words))
    # A single letter is a name only as a list item: not in "John C. Smith", "A/C" or "R&D".
    names += [
        letter[0]
        for letter in _SINGLE_LETTER.finditer(text)
        if _AFTER_ITEM.match(text, letter.end())
        and _BEFORE_ITEM.search(text, max(letter.start() - 40, 0), letter.start())
    ]
    tokens = " ".join(filter(None, map(make_symbol_token, names)))
    return text if tokens in text else f"{text}\n{tokens}"


def select_negated_mentions(mentions: Iterable[Mention]) -> list[Mention]:
    """Return the negated `mentions` of a CV, as in "no Java"."""
    return [mention for mention in mentions if mention.need is Need.NOT_NEEDED]


def parse_phone_query_keys(query: str) -> list[str]:
    """Return the key of `query` if it is a phone number and nothing else."""
    is_number = not any(map(str.isalpha, query))
    return sorted(find_phone_keys(query), key=len)[-1:] if is_number else []


def find_phone_keys(text: str) -> list[str]:
    """Return a key for each run of digits that could be a phone number.

    A key has the digits in reverse, without dialling zeros. So the key of a number without its country code
    is a prefix of the key of the whole number.
    """
    text = fold_for_search(text).replace("(0)", "")
    # A slash separates either an area code from its number, or two numbers.
    runs = _DIGIT_RUN.findall(text)
    runs += _DIGIT_RUN.findall(",".join(runs).replace("/", ","))
    keys = {re.sub(r"\D", "", run).lstrip("0")[::-1] for run in runs}
    return sorted(key for key in keys if len(key) >= MIN_PHONE_DIGITS)


def _remove_negated_mentions(text: str, denials: Sequence[Mention]) -> str:
    newest_cv_length = len(text.partition(CV_SEPARATOR)[0])
    spans = [(denial.start, denial.end) for denial in denials]
    # A denial also overrides what the person's older CVs, which follow in `text`, say in those words.
    for start, end in list(spans):
        spans += [
            span
            for span in find_wording_spans(text, text[start:end])
            if span[0] > max(start, newest_cv_length)
        ]
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
