"""E-mail addresses and phone numbers. Ingestion and masking share these, so all that is found is masked."""

import re
from collections.abc import Iterator

_AT, _DOT = (rf" ?[\[({{<] ?(?i:{word}) ?[\])}}>] ?" for word in ("at|@", r"dot|\."))
EMAIL = re.compile(
    rf"(?<![\w.+-])\w[\w.+%'-]{{0,63}}+(?:{_DOT}[\w+-]{{1,63}}+){{0,3}}(?:@|{_AT})"
    rf"(?:[\w-]{{1,63}}(?:\.|{_DOT})){{1,6}}[^\W\d_]{{2,24}}"
)
PHONE_LABEL = r"(?:(?:tele|cell |mobile |home |work )?phone|tel|mobile|mob|cell|fax|whatsapp|contact)"

# The country of a national number is unknown. Germany's numbering plan admits every length, and the
# fixed length of North America's separates a number from an adjacent postcode.
_REGIONS = ("DE", "US")
_NEXT_DIGIT = r"[ .()/+–-]{0,3}\d"
# The matcher is slow, so it only sees runs of seven or more digits. A run ends where a second number starts.
_DIGIT_RUN = re.compile(
    rf"[(+\d](?:{_NEXT_DIGIT}){{6,9}}(?:(?! [(+]| 0\d\d+ \d| ?/ ?[(+\d]{{3}}){_NEXT_DIGIT}){{0,30}}"
)
# A number with a country code needs no numbering plan, so one with a typing error is masked too.
_INTERNATIONAL = re.compile(rf"\(?\+(?:{_NEXT_DIGIT}){{8,15}}")
_LABEL_BEFORE = re.compile(rf"\b(?:{PHONE_LABEL}(?: number| no)?|[tmp](?=[:.]))\W*$", re.IGNORECASE)
_ZIP_CODE = re.compile(r"(?<=, [A-Z][A-Z] )\d{5}(?:-\d{4})?\b")
_DATES = re.compile(
    r"\(?(?:(?:[0-3]?\d[ ./-]){0,2}(?:19|20)\d\d(?:[./-][0-3]?\d){0,2}(?!\d)[ .()/–-]*)+\d{0,2}"
)
_NON_PHONE_NUMBER = re.compile(
    r"[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000|\d+(?:[ .]\d{3})* ?[–-] ?\d+[ .]?000"  # An amount or a range.
    r"|\d{5}-\d{4}|(?!\(?0\d+\)? ?/[\d -]+$).*/.*"  # A ZIP+4 code, or a slash that follows no area code.
)
_EMBEDDED_BEFORE = re.compile(r"(?:[\w$€£#=]|\d[,.]|[^\W\d][/-])\Z")
_EMBEDDED_AFTER = re.compile(r"[^\Wx]|[,.]\d|%")


def deobfuscate_emails(text: str) -> str:
    """Rewrite each "ana [at] example (dot) com" in `text` as "ana@example.com", padded to its length."""
    return EMAIL.sub(lambda match: re.sub(_DOT, ".", re.sub(_AT, "@", match[0])).ljust(len(match[0])), text)


def find_email(text: str) -> str:
    """Return the first e-mail address in `text`, deobfuscated and in lower case, or ""."""
    match = EMAIL.search(text)
    return deobfuscate_emails(match[0]).rstrip().lower() if match else ""


def find_phone_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offset of each phone number in `text`."""
    for run in _DIGIT_RUN.finditer(text):
        start, end = run.span()
        if zip_code := _ZIP_CODE.match(text, start):
            start = zip_code.end()
        if _DATES.fullmatch(text, start, end) and not has_phone_label(text, start):
            continue
        if _INTERNATIONAL.fullmatch(text, start, end):
            yield start, end
            continue
        from phonenumbers import Leniency, PhoneNumberMatcher  # It is slow to import.

        for region in _REGIONS:
            matches = PhoneNumberMatcher(text[start:end], region, Leniency.POSSIBLE)
            spans = [(start + match.start, start + match.end) for match in matches]
            if spans := [span for span in spans if _is_phone_number(text, *span)]:
                yield from spans
                break


def has_phone_label(text: str, start: int) -> bool:
    """Return whether a label such as "Tel:" precedes the offset `start`."""
    return bool(_LABEL_BEFORE.search(text, max(0, start - 30), start))


def _is_phone_number(text: str, start: int, end: int) -> bool:
    """Reject dates, amounts and identifiers, which can have the length of a phone number."""
    number = text[start:end]
    digit_count = sum(map(str.isdigit, number))
    if "+" in number or has_phone_label(text, start):
        return digit_count >= 7
    has_prefix = number.startswith(("0", "("))
    return digit_count in (range(9, 16) if has_prefix else range(9, 13)) and not (
        _DATES.fullmatch(number)
        or _NON_PHONE_NUMBER.fullmatch(number)
        or _EMBEDDED_BEFORE.search(text, max(0, start - 2), start)
        or _EMBEDDED_AFTER.match(text, end)
    )
