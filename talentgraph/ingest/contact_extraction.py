"""Extracts a candidate's name and phone number from a CV.

A wrong name is worse than none, so a name needs evidence besides its position.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from unicodedata import category

from talentgraph.ingest.cv_detection import DATE_RANGE
from talentgraph.text.contacts import EMAIL, find_email, find_phone_spans, has_phone_label
from talentgraph.text.headings import is_cv_heading
from talentgraph.text.honorifics import HONORIFIC_PATTERN
from talentgraph.text.lexicon import is_english_word, is_given_name, is_proper_noun
from talentgraph.text.normalization import fold_case_and_accents

_NON_PHONE_LABEL = re.compile(
    r"\b(?:fax|id|isbn|orcid|ssn|npi|licen[cs]e|passport|registration|security|account)\b[^\d\n|]*$", re.I
)
_WRAPPED_TOKEN = re.compile(r"(?<![\w.@+-])([\w.@+-]{1,100}) ?\r?\n *(?=([\w.@+-]{0,100}\w)( \w|:)?)")
_GENERIC_DOMAINS = ("com", "org", "net", "edu", "gov", "info", "biz", "dev", "xyz")
_CONTACT_BLOCK_CHARACTERS = 600
"""Contact details within this many characters of the start need no label."""

_NAME_LABEL = re.compile(r"\W*(?:full |candidate |applicant )?name[ *]*[:\t][\s:*]*(.+)", re.IGNORECASE)
_GIVEN_NAME_LABEL = r"(?:(?:first|given|christian) ?name|forename)(?:s|\(s\))?"
_SURNAME_LABEL = r"(?:(?:last|family) ?name|surname)(?:s|\(s\))?"
_FORM_VALUE = r"[^\W\d_][\w'’.-]*(?:,? [^\W\d_][\w'’.-]*){0,4}?(?= *(?:$|[\t|;]|  |,? (?:\w+ )?\w*name\b))"
_CANDIDATE_LABEL = re.compile(r"(?:candidate|applicant)(?: \w+)?", re.IGNORECASE)
_ORGANIZATION_SUFFIX = re.compile(
    r" (?:recruitment|staffing|resourcing|search|partners|associates|agency|group|ltd|limited|plc|inc)\.?$",
    re.IGNORECASE,
)
_CV_LABEL = re.compile(
    r"\b(?:curriculum vitae|r[eé]sum[eé]|cv)\b(?: of\b| for\b)?|^last updated.*", re.IGNORECASE
)
_SEPARATOR = re.compile(r"[\t|•·,:(/]| [–—-] |[–—]| {3,}")
_HONORIFIC = re.compile(rf"^(?:{HONORIFIC_PATTERN}\.? )+", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?: (?:Ph\.?D|MBA|MSc|BSc|CPA|CFA|PMP|RN|MD|ACCA)\.?)+$")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_INITIALS = re.compile(r"(?:[^\W\d_]\.){1,3}|[^\W\d_]|jr\.?|sr\.?|ii|iii|iv", re.IGNORECASE)
_PARTICLE = re.compile(
    "a[fl]|el|[eiy]|bin|bint[ei]?|ibn|d[aeiou]|d[ao]s|de[lnr]|della|l[ae]|l[ao]s|te[nr]|v[ao]n|zu"
)
_JOINED_PARTICLE = re.compile("^(?:[ae]l-|d['’])")
# These are given names, but in a CV they start a job title or a location.
_NOT_GIVEN_NAME = re.compile(
    "junior|senior|[sj]r|chief|head|master|general|major|staff|lead|first|peer|press"
    "|new|north|south|east|west|san|santa|saint|st|los|las|fort"
)
# These are also common words, but start no job title: "John Chef" is a name, and "Grant Writer" is not.
_USUALLY_GIVEN_NAME = re.compile(
    "amir|bob|brad|frank|grace|harry|jimmy|john|josh|ken|lee|maria|mark|martin|matt|max|mike|nick|peter|rob"
    "|sally|sue|terry|tom|tony|victor|will"
)
_JOB_WORD = re.compile(
    "(?:.{2,}(?:er|or|ist|ant|ian|ent|ive|man|person|ing|ion|al|ee|ess|ic)|admin|aide|analyst|apprentice"
    "|architect|associate|attorney|captain|chef|chief|clerk|coach|cook|counsel|expert|guard|guide|hand|intern"
    "|lead|nurse|pilot|rep|sale|secretary|staff|support|surgeon|tech)s?"
)
_FUNCTION_WORD = re.compile(r" (?:and|for|of|the) ", re.IGNORECASE)


def rejoin_wrapped_emails(text: str) -> str:
    """Remove a line break from inside an e-mail address."""
    if "@" not in text:
        return text
    return _WRAPPED_TOKEN.sub(
        lambda match: match[1] if _is_wrapped_email(*match.groups()) else match[0], text
    )


def _is_wrapped_email(start: str, end: str, following: str) -> bool:
    if not (EMAIL.fullmatch(start + end) and end.islower()):
        return False
    if "@" in end:
        return end.startswith("@") or (
            start.islower() and start[-1] in "._-" and not is_english_word(start[:-1])
        )
    if not EMAIL.fullmatch(start.rstrip(".")):
        return True
    # `start` is an address by itself, so `end` must complete its top-level domain and end the field.
    domain = start.rpartition(".")[2]
    is_complete = len(domain) == 2 or domain in _GENERIC_DOMAINS or is_english_word(domain)
    is_split = "." in start[-1] + end[0] or domain + end in _GENERIC_DOMAINS or not is_complete
    return is_split and not following


def find_phone(text: str, email: str = "") -> str:
    """Return the first number that is labelled, international, or near the other contact details."""
    email_offset = text.lower().find(email) if email else 0
    for start, end in find_phone_spans(text):
        number = text[start:end]
        is_among_contacts = start < _CONTACT_BLOCK_CHARACTERS or abs(start - email_offset) < 150
        is_phone = "+" in number or is_among_contacts or has_phone_label(text, start)
        if is_phone and not _NON_PHONE_LABEL.search(text[max(0, start - 30) : start]):
            return number if ")" in number else number.lstrip("(")
    return ""


def find_name_in_form_fields(text: str) -> str:
    """Return the name that a form gives in two labelled parts, or ""."""

    def find_value(label: str) -> str:
        pattern = rf"(?:^|[\t|,;]|  )[-*• ]*{label}[ *]*[:\t\n][\s:*]*(?!\w* ?name\b)({_FORM_VALUE})"
        match = re.search(pattern, text[:_CONTACT_BLOCK_CHARACTERS], re.IGNORECASE | re.MULTILINE)
        return match[1] if match else ""

    surname, given_name = find_value(_SURNAME_LABEL), find_value(_GIVEN_NAME_LABEL) or find_value("name")
    if surname and given_name:
        return given_name if surname in given_name.split() else f"{given_name} {surname}"
    # Europass has one label for both parts.
    both_labels = rf"(?:{_SURNAME_LABEL} ?/ ?{_GIVEN_NAME_LABEL}|{_GIVEN_NAME_LABEL} ?/ ?{_SURNAME_LABEL})"
    match = re.search(rf"(?im)^{both_labels}[\s:]+({_FORM_VALUE})", text[:_CONTACT_BLOCK_CHARACTERS])
    return match[1] if match else ""


def find_candidate_name(text: str, email: str = "", title: str = "") -> str:
    """Return the name as `text` spells it, or "" if the evidence is insufficient."""
    lines = [
        line
        for line in map(_strip_markup_and_cv_label, text[:5000].split("\n", 200)[:200])
        if line and line != title
    ]
    for line in lines[:15]:
        if (label_match := _NAME_LABEL.match(line)) and (
            name := next(_split_name_candidates(label_match[1]), "")
        ):
            words = _get_name_words(name)
            if words and (is_given_name(words[0]) or not all(map(_is_common_word, words))):
                return name
    for line, next_line in pairwise(lines[:10]):
        if _CANDIDATE_LABEL.fullmatch(line) and _is_likely_person_name(next_line):
            return next_line
    if lines and (name := _find_name_on_first_line(lines, bool(email))):
        return name
    if (
        len(lines) > 1
        and " " not in lines[0] + lines[1]
        and _is_likely_person_name(name := " ".join(lines[:2]))
    ):
        return name
    # After a sidebar the name can be on any line, and only the e-mail address confirms it.
    for line in lines if email else ():
        if line.count(",") == 1 and _email_matches_name(
            email, _get_name_words(" ".join(reversed(line.split(","))))
        ):
            return line
        for phrase in _split_name_candidates(line):
            if _email_matches_name(email, _get_name_words(phrase)):
                return phrase
    for line, next_line in zip(lines[1:3], [*lines[2:], ""], strict=False):
        # A line between a job title and dates is an employer, which can be named after a person.
        if is_cv_heading(lines[0]) or is_cv_heading(line) or DATE_RANGE.search(next_line):
            break
        if _is_likely_person_name(name := next(_split_name_candidates(line), "")) and (
            name == line or _has_email_or_phone(line)
        ):
            return name
    return ""


def _strip_markup_and_cv_label(line: str) -> str:
    line = line[:300].strip(" \t#*_=")
    return _CV_LABEL.sub("|", line).strip(" \t|:–—-")


def _split_name_candidates(line: str) -> Iterator[str]:
    for piece in _SEPARATOR.split(EMAIL.sub("|", line)):
        if phrase := _CREDENTIALS.sub("", _HONORIFIC.sub("", " ".join(piece.strip(" *_").split()))):
            yield phrase


def _get_name_words(phrase: str) -> list[str]:
    """Return the words without initials and particles, or [] if `phrase` is not shaped like a name."""
    tokens = phrase.split()
    if (
        not 2 <= len(tokens) <= 7
        or _NOT_GIVEN_NAME.fullmatch(fold_case_and_accents(tokens[0]).rstrip("."))
        or _FUNCTION_WORD.search(phrase)
    ):
        return []
    particles = set(filter(_PARTICLE.fullmatch, map(fold_case_and_accents, tokens[1:-1])))
    words = [
        token
        for token in tokens
        if not _INITIALS.fullmatch(token) and fold_case_and_accents(token) not in particles
    ]
    words = [_JOINED_PARTICLE.sub("", word) for word in words]
    is_name_shaped = all(
        _NAME_WORD.fullmatch(word) and (not word.islower() or phrase.islower()) for word in words
    )
    return words if is_name_shaped and len(words) <= 5 else []


def _is_common_word(word: str) -> bool:
    return any(
        len(part) > 2 and is_english_word(part) and not is_proper_noun(part) for part in word.split("-")
    )


def _is_job_title_word(word: str) -> bool:
    return _is_common_word(word) and bool(_JOB_WORD.fullmatch(fold_case_and_accents(word)))


def _has_email_or_phone(line: str) -> bool:
    return bool(find_email(line) or find_phone(line))


def _is_likely_person_name(phrase: str, precedes_title: bool = False) -> bool:
    """Return whether `phrase` starts with a given name and does not read as a job title."""
    words = _get_name_words(phrase)
    if len(words) < 2 or not is_given_name(first := words[0].partition("-")[0]):
        return False
    if any(map(_is_common_word, words[:-1])) or not _is_common_word(words[-1]):
        return not any(map(_is_common_word, words))
    if _is_job_title_word(words[-1]):
        # A short word in capitals, as in "ABA Therapist", is an acronym.
        is_only_a_name = not is_english_word(first) and (len(first) > 4 or not first.isupper())
        return len(words) == 2 and bool(
            precedes_title or is_only_a_name or _USUALLY_GIVEN_NAME.fullmatch(fold_case_and_accents(first))
        )
    return not (is_cv_heading(words[-1]) or words[-1].islower())


def _find_name_on_first_line(lines: list[str], has_email: bool) -> str:
    """Return the name that starts `lines[0]`. A following contact or title confirms an uncertain one."""
    phrase, next_line, *_ = *_split_name_candidates(lines[0]), *lines[1:2], "", ""
    if re.match(r", [A-Z]{2} \d", lines[0][len(phrase) :]) or _ORGANIZATION_SUFFIX.search(phrase):
        return ""
    precedes_contact = any(map(_has_email_or_phone, lines[:3]))
    last_word = next(_split_name_candidates(next_line), "").rpartition(" ")[2]
    precedes_title = (
        _is_job_title_word(last_word) and next_line.count(" ") < 6 and not is_cv_heading(next_line)
    )
    if _is_caseless_script_name(phrase) or (_is_mononym(phrase) and precedes_title and " " in next_line):
        return phrase if precedes_contact or precedes_title else ""
    if _is_likely_person_name(phrase, precedes_title and phrase == lines[0]):
        return phrase
    # With no separator after a name, the job title starts at the first common word.
    if _is_likely_person_name(
        name := " ".join(takewhile(lambda word: not _is_common_word(word), phrase.split()))
    ):
        return (
            ""
            if is_english_word(name.split()[0])
            and not _USUALLY_GIVEN_NAME.fullmatch(fold_case_and_accents(name.split()[0]))
            else name
        )
    # No list has every name, so non-English words are accepted unless they look like acronyms.
    words = _get_name_words(phrase)
    if len(words) < 2 - ("." in phrase) or is_english_word(words[0]) or any(map(_is_common_word, words[:-1])):
        return ""
    is_spelled_out = min(map(len, words)) > 4 or (precedes_title and any(map(is_proper_noun, words)))
    if not (" ".join(words).istitle() or (phrase.isupper() and is_spelled_out)):
        return ""
    if _is_common_word(words[-1]):
        is_surname = not (_is_job_title_word(words[-1]) or is_cv_heading(words[-1]))
        return (
            phrase if is_surname and (precedes_contact or (precedes_title and not phrase.isupper())) else ""
        )
    is_out_of_vocabulary = not any(map(is_english_word, words)) and not all(map(is_proper_noun, words))
    return phrase if has_email or is_out_of_vocabulary or precedes_contact or precedes_title else ""


def _is_mononym(phrase: str) -> bool:
    return phrase.isalpha() and phrase.istitle() and not is_english_word(phrase)


def _is_caseless_script_name(phrase: str) -> bool:
    """Return whether `phrase` is short and in a caseless script, such as Chinese, Arabic or Devanagari."""
    is_short = 1 < len(phrase) <= 40 and phrase.count(" ") < 4
    return is_short and all(category(character) in ("Lo", "Mn", "Mc", "Zs") for character in phrase)


def _email_matches_name(email: str, words: list[str]) -> bool:
    """Return whether `email` is derived from `words`, as ana.silva@, asilva@ and anas@ are."""
    if len(words) < 2 or (is_english_word(words[0]) and not is_given_name(words[0])):
        return False
    local_part, first, last = (
        re.sub("[^a-z]", "", fold_case_and_accents(part))
        for part in (email.split("@")[0], words[0], words[-1])
    )
    if not (first and last) or any(map(_is_common_word, words[:-1])):
        return False
    if _is_common_word(words[-1]):
        return (
            is_given_name(words[0])
            and not is_english_word(words[0])
            and local_part in (first + last, first[0] + last)
        )
    return (first in local_part and last in local_part) or local_part in (
        first[0] + last,
        first + last[0],
        last + first[0],
    )
