"""Distinguishes CVs from cover letters and other enclosures, by headings and file names."""

import re
from pathlib import PurePosixPath

from talentgraph.records import Document
from talentgraph.text.headings import CvSection, parse_cv_heading
from talentgraph.text.language import ENGLISH, detect_language

_GREETING = re.compile(
    r"^(?:(?:dear|hello|hi|good (?:morning|afternoon))\b[^\n]{0,60}|to whom it may concern\W*)$",
    re.IGNORECASE | re.MULTILINE,
)
_SIGN_OFF = re.compile(
    r"^(?:yours\b|sincerely|(?:\w+ ){0,2}regards|best\W*$|respectfully|(?:many )?thank)",
    re.IGNORECASE | re.MULTILINE,
)
_COVER_LETTER_NAME = re.compile(
    r"(?:cover(?:ing)?|motivation(?:al)?)[\W_]*letter|letter[\W_]*of", re.IGNORECASE
)
_CV_NAME = re.compile(r"(?<![a-z])(?:cv|r[eé]sum[eé]|curriculum)(?![a-z])", re.IGNORECASE)
_CAREER_SECTIONS = {CvSection.WORK, CvSection.EDUCATION, CvSection.SKILLS}
# For each type: a pattern for the file name or first line, and a pattern for the start of the text.
_NON_CV_PATTERNS = {
    "README": (
        r"^(?:read ?me|change ?log)\b|^(?:sources?|notice)$",
        r"^\W*(?:pip|npm) install |^this (?:folder|archive|zip) ",
    ),
    "licence": (
        r"^(?:(?:mit|apache|driving|driver['’]?s) )?(?:licen[cs]e|copying)$",
        r"permission is hereby granted|redistribution and use in source|^\W*(?:apache|gnu .*) license\b"
        r"|\Acreative commons |\Athis (?:work|program|software) (?:may be|is) (?:distributed|licensed)",
    ),
    "certificate": (
        r"(?:certificate|diploma|transcript)s?$",
        r"^\W*(?:this (?:is to certify|certifies) that"
        r"|certificate of (?:completion|achievement|attendance)$)",
    ),
    "portfolio": (r"(?:portfolio|work samples?)$", r"\Awelcome to my portfolio"),
    "reference letter": (
        r"(?:reference|recommendation) letter|letter of (?:reference|recommendation)",
        "(?!)",
    ),
    "financial document": (
        r"^(?:(?:tax|vat|sales|pro ?forma) )?(?:invoice|receipt|pay ?slip|pay stub|quotation|purchase order"
        r"|credit note|bank statement|expenses? (?:claim|report)|time ?sheet)s?(?: no| number)?$",
        r"^\W*(?:(?:tax |vat )?invoice (?:no|number|date|#|\d)|bill(?:ed)? to\b|(?:amount|total) due\b"
        r"|balance due\b|sub-?total\b|net pay\b|(?:opening|closing) balance\b)",
    ),
    "contract": (
        r"^(?:\w+ ){0,3}agreement$|^(?:employment contract|contract of employment|offer letter|privacy "
        r"(?:policy|notice)|terms (?:and conditions|of \w+))$",
        r"^\W*this (?:[\w-]+ ){0,3}(?:agreement|contract) is (?:made|entered|between)",
    ),
}
_AMOUNT = r"\W{1,6}\d[\d,. ]*[.,]\d\d\b"
# Wordings that documents of each type have. A CV that only mentions such documents has few of them.
_MARKERS = {
    "job ad": r"we(?: are|['’]re) (?:looking|seeking|hiring|recruiting|committed)|you(?: will|['’]ll)"
    r"|we offer|about (?:us|you|the (?:role|job|team|position))|(?:to|please) apply|apply (?:now|by|online)"
    r"|equal (?:employment )?opportunity(?=/| employer)|closing date|join (?:us|our)|is seeking|this role"
    r"|(?:ideal|successful|selected|qualified) (?:candidate|applicant)s?(?= (?:will|must|should|is|has))"
    r"|(?:candidate|applicant|application|incumbent)s? (?:will|must|should|may|who|are)"
    r"|(?:minimum|preferred|required|desired) (?:qualification|requirement|skill)s|must (?:have|be|possess)"
    r"|(?:is|are) (?:required|preferred|desirable|a plus)|or (?:its |the )?equivalent|nice to have"
    r"|will be (?:responsible|required|expected|considered|given)|competitive (?:salary|pay)|^benefits\W*$"
    r"|(?:send|submit|upload|attach) (?:us )?(?:your|an?) (?:cv|r[eé]sum[eé]|cover|application|letter)"
    r"|(?:this|the) position (?:is|will|requires|reports)|regard(?:less of| to) race|open until filled"
    r"|^salary(?: range)?:|\d\+ years|^(?:requirements|required|essential|desirable|preferred)(?=:|$)"
    r"|(?:required|preferred)(?=\.?$)|at least \w+ years|you (?:have|need|are|bring|should|must)|must hold"
    r"|we (?:require|need|want)|would be (?:an advantage|welcome)|is a bonus|person specification"
    r"|^what you|invites applications|join a",
    "financial document": rf"(?:total|vat|tax|amount|pay|salary|gross|net|balance|insurance)(?={_AMOUNT})"
    r"|^invoice\W+\d|payment terms:|pay(?:able)? within|sort code|iban\W+[a-z]{2}\d\d|unit price|qty"
    r"|(?:pay (?:date|period)|tax code|(?:employee|account) (?:no|number)|due date)(?=\W{1,3}\d)"
    r"|^(?:deductions|earnings(?: statement)?)$",
    "contract": r"(?<!i )shall(?: not)?|whereas|(?:either|the other|both) part(?:y|ies)|the parties"
    r"|(?<!i )hereby|this (?:agreement|contract)|governed by|in witness|hereinafter|(?:may|to) terminate"
    r"|(?:employee|employer|tenant|landlord|contractor|supplier)(?= (?:shall|agrees|may))|clause \d",
    "record of a meeting": r"^(?:present|attendees|apologies|absent|actions?|decision|next meeting)(?=:)"
    r"|^(?:agenda|action items|(?:\w+ ){0,3}minutes)\W*$|call(?:ed)? to order|any other business"
    r"|it was (?:agreed|resolved|noted|decided)|motion (?:carried|passed)|adjourned|seconded by",
    "manual": r"^step \d|^(?:warning|caution|note|tip)(?=:)|^(?:table of )?contents$|make sure that you"
    r"|^(?:\w+ ){0,3}(?:guide|handbook|manual)$|^how to|you (?:should|must|may|need to)|your \w+ should"
    r"|(?:^|(?<=[.,:] ))(?:click|press|select|enter|do not|check your|list your)|see (?:section|page|figure)"
    r"|employees must",
}
_LETTER_MARKERS = (
    r"(?:i am|i['’]m|we are) (?:writing|pleased|delighted)|look forward to hearing|^(?:re|subject):"
    r"|^yours\b|^sincerely|^(?:\w+ ){0,2}regards|i (?:can )?confirm|no hesitation"
    r"|please (?:contact|sign|find)|we regret|your (?:account|application|letter)"
)
DATE_RANGE = re.compile(
    r"(?:\b(?:19|20)|\b[a-z]{3}[/ '’-]+)\d\d\s*(?:[–—→-]|to)\s*"
    r"(?:(?:\w+[\s./]+){0,2}(?:19|20)\d\d|[a-z]{3}[/ '’-]+\d\d|present|current|now|date)\b",
    re.IGNORECASE,
)
_CAREER_EVIDENCE = re.compile(
    r"\b(?:experienced?|skill(?:s|ed)|worked|career|degree|bachelor|diploma|[bm]sc|phd|graduated?|proficient"
    r"|fluent|certified|qualified|apprenticeship|internship|responsible for|years (?:as|in|of|at|with)"
    r"|i(?: am|['’]m| was| work as) an?|(?:i|s?he) (?:holds?|ha(?:ve|s) (?:been|taught|run|led|\w+ed))"
    r"|to (?:obtain|secure|acquire) an?(?: \w+){0,2} (?:position|role)|seeking an?|i joined"
    rf"|(?:since|from) (?:\w+ )?(?:19|20)\d\d)\b|{DATE_RANGE.pattern}",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\bI(?: am|['’]m| have| was)\b")
_PROSE_OR_AMOUNT = re.compile(r"\b(?:the|is|are|was|will|you|your|we|it|this|please|\d+[.,]\d\d)\b", re.I)
_MAX_WORDS_WITHOUT_EVIDENCE = 15
_MAX_KEYWORD_LIST_WORDS = 100
_WORDS_PER_EVIDENCE = 150
_MAX_OUTWEIGHED_EVIDENCE = 3
_MAX_SCANNED_CHARACTERS = 20_000


def has_cv_sections(text: str) -> bool:
    """Return whether `text` has at least two CV headings."""
    return len(_find_section_headings(text)) >= 2


def _find_section_headings(text: str) -> list[CvSection]:
    return list(filter(None, map(parse_cv_heading, text.splitlines())))


def detect_non_cv_type(document: Document, file_name: str) -> str:
    """Return the type of a file that is clearly not a CV, or "". A short text can be a CV."""
    text, stem = document.text, PurePosixPath(file_name).stem
    has_career_section = not _CAREER_SECTIONS.isdisjoint(_find_section_headings(text))
    if not has_career_section:
        name, first_line = (
            " ".join(re.findall(r"(?:[^\W\d_]|['’])+", part)) for part in (stem, text.split("\n")[0])
        )
        for file_type, (name_pattern, text_pattern) in _NON_CV_PATTERNS.items():
            # The whole first line must match, because "Nurse with a midwifery diploma" is a CV.
            has_type_name = re.search(name_pattern, name, re.I) or re.fullmatch(
                f"(?:my )?(?:{name_pattern})", first_line, re.I
            )
            if (has_type_name and not _CV_NAME.search(stem)) or re.search(
                text_pattern, text[:600], re.I | re.M
            ):
                return file_type
    if _is_cover_letter(text, file_name):
        return "cover letter"
    if (
        not has_cv_sections(text)
        and _count_distinct_matches(_LETTER_MARKERS, text) >= 2
        and not _CV_NAME.search(stem)
    ):
        return "letter"
    if _CV_NAME.search(stem):
        return ""
    if file_type := _detect_non_cv_type_by_wording(document):
        return file_type
    is_cv = has_career_section or _CV_NAME.search(text[:100]) or _is_keyword_list(text)
    return "" if is_cv or has_career_evidence(document) else "document of another kind"


def _detect_non_cv_type_by_wording(document: Document) -> str:
    """Return the type with the most markers, if they outweigh the name, headings and date ranges."""
    text = document.text[:_MAX_SCANNED_CHARACTERS]
    sections, range_count = set(_find_section_headings(text)), len(DATE_RANGE.findall(text))
    # A contract's term or a pay period is a date range too, so the first one counts only under CV headings.
    cv_evidence_count = max(range_count - 1, 0) + bool(_FIRST_PERSON.search(text))
    if len(sections) >= 2:
        has_both_histories = {CvSection.WORK, CvSection.EDUCATION} <= sections
        cv_evidence_count += bool(range_count) + bool(document.name) + has_both_histories
    if cv_evidence_count > _MAX_OUTWEIGHED_EVIDENCE:
        return ""
    counts = {file_type: _count_distinct_matches(pattern, text) for file_type, pattern in _MARKERS.items()}
    file_type = max(counts, key=counts.__getitem__)
    return file_type if counts[file_type] >= 2 + 2 * cv_evidence_count else ""


def _count_distinct_matches(pattern: str, text: str) -> int:
    return len(set(re.findall(rf"\b(?:{pattern})(?![a-z])", text.lower(), re.MULTILINE)))


def _is_keyword_list(text: str) -> bool:
    """Return whether `text` is a few words, or a short list of duties or skills without sentences."""
    word_count = len(text.split())
    return word_count <= _MAX_WORDS_WITHOUT_EVIDENCE or (
        word_count <= _MAX_KEYWORD_LIST_WORDS
        and len(_PROSE_OR_AMOUNT.findall(text)) <= word_count / 15
        and detect_language(text) in (None, ENGLISH)
    )


def has_career_evidence(document: Document) -> bool:
    """Return whether a text without CV headings starts with a name, or has a CV's wording or date ranges."""
    text = document.text
    has_contact = bool(document.fields.keys() & {"email", "phone"})
    if document.name and document.name in (text[:200] if has_contact else text.partition("\n")[0]):
        return True
    # The wordings are English, so in another language contact details must suffice.
    if has_contact and detect_language(text) not in (None, ENGLISH):
        return True
    return len(_CAREER_EVIDENCE.findall(text)) > len(text.split()) // _WORDS_PER_EVIDENCE


def _is_cover_letter(text: str, file_name: str) -> bool:
    """Return whether `text` is a cover letter with no CV in the same file."""
    greeting = _GREETING.search(text[:1500])
    is_addressed = greeting and (greeting[0].lower().startswith(("dear", "to ")) or _SIGN_OFF.search(text))
    return bool(
        is_addressed or _COVER_LETTER_NAME.search(f"{file_name}\n{text[:40]}")
    ) and not has_cv_sections(text)


def remove_references_section(text: str) -> str:
    """Return `text` without its references section, which holds other people's contact details."""
    if "refere" not in text.lower():
        return text
    kept_lines, is_in_references = [], False
    for line in text.split("\n"):
        if section := parse_cv_heading(line):
            is_in_references = section is CvSection.REFERENCES
        if not is_in_references:
            kept_lines.append(line)
    return "\n".join(kept_lines)
