"""Removes what identifies a person from text that people will read: a quote, a note or a whole CV."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse, product

from talentgraph.career import TextSpan
from talentgraph.nlp.parsing.locations import TOWN, extract_cv_header
from talentgraph.nlp.redaction.masking import mask_personal_data
from talentgraph.nlp.redaction.names import find_name_spans
from talentgraph.places.gazetteer import find_places, normalize_place_name
from talentgraph.records import Extraction, Label
from talentgraph.text.honorifics import HONORIFIC_PATTERN
from talentgraph.text.lexicon import is_english_word, is_given_name, is_proper_noun
from talentgraph.text.normalization import fold_case_and_accents, fold_for_search
from talentgraph.text.organizations import LEGAL_FORM_PATTERN

PLACEHOLDER = "[…]"

_WORD = re.compile(r"[^\W\d_]{2,}")
_TERM_WORD = re.compile(r"\w+|&")
_ARTICLE_OR_REMARK = re.compile(r"^the | ?\([^()]*\)|,.*", re.IGNORECASE)
_LEGAL_SUFFIX = re.compile(rf"[ ,]+{LEGAL_FORM_PATTERN}\.?$", re.IGNORECASE)
# "MS Word" and "Ms Word" name a product.
_HONORIFIC = re.compile(rf"\b(?=[A-Z])(?i:(?!ms ){HONORIFIC_PATTERN})\.? $")
_ADDRESS = re.compile(r"(?<!\S)\S{0,100}(?:@|\w[./]\w)\S{0,200}")
# A PDF's text can lose a slash, or have a space in its place.
_LINK = re.compile(r"(?:https?:/[/ ]?|www\.)(?:www\.)?(?P<site>[\w-]*)[^\s|<>]*|\b10\.\d{4,9}/\S+")
_USER_NAME = re.compile(r"(?:^|[\t|•·:] ?)@?([a-z][a-z\d_.-]{3,30})(?= ?(?:$|[\t|•·]))", re.MULTILINE)
_REGISTRATION_NUMBER = re.compile(
    r"\b[A-Z]{0,4}-?\d{6,}[A-Z]?\b|(?<=[Pp]atent\s)[\d,/]{7,}"
    r"|(?:#|\b(?:[Nn]o|[Nn]umber|PIN|ID)\b)[.: #]{0,3}(?P<labelled>(?=(?:[A-Z-]{0,4}\d){4})[\w-]+)"
)
_FULL_NAME = re.compile(r"\b(?=([A-Z][^\W\dA-Z_]+) (?:[A-Z]\. )?([A-Z][^\W\d_]+(?:-[A-Z]\w+)?))")
_PLACE_PAIR = re.compile(rf"\b(?=({TOWN}), ({TOWN}))")
_PLURAL_PRONOUN = re.compile(r"\bthe(?:y|m|ir)\b", re.IGNORECASE)
_STATED_PLURAL_PRONOUN = re.compile(r"\bthey ?/|/ ?they\b", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;](?= )")
_MASKED_RUN = re.compile(r"\0(?:[ \t]*\0)*")


class CvAnonymizer:
    """Masks one person's names, contacts, ids, employers, schools, towns and demographic details."""

    def __init__(self, cvs: Sequence[Extraction], name: str) -> None:
        """`cvs` are all of the person's versions, and `name` is the one shown, which a user may have set."""
        self._document = cvs[0].document
        self._names = {name, *(cv.document.name for cv in cvs), *(cv.career.name or "" for cv in cvs)} - {""}
        self._has_plural_pronouns = any(_STATED_PLURAL_PRONOUN.search(cv.document.text) for cv in cvs)
        skills = {
            cv.document.text[mention.start : mention.end]
            for cv in cvs
            for mention in cv.mentions
            if mention.entity.label is Label.TECHNICAL_SKILL
        }
        self._skill_words = set(_split_folded_words(" ".join(skills)))
        # The e-mail address often spells a name that the parser has missed.
        email_words = _split_folded_words(str(self._document.fields.get("email", "")).partition("@")[0])
        name_words = {
            *_split_folded_words(" ".join(self._names)),
            *(word for word in email_words if len(word) > 2 and not is_english_word(word)),
        }
        # A name that is also one of the person's skills, such as Ruby, is masked only where it is a name.
        self._name_words = name_words - self._skill_words
        terms = {term for cv in cvs for term in _list_identifying_terms(cv, self._skill_words)}
        self._terms = _compile_terms_pattern(terms)
        self._products = _compile_terms_pattern(
            skill for skill in skills if (term := self._terms.match(skill)) and term.end() < len(skill)
        )

    def mask_text(self, text: str) -> str:
        """Return `text` with `PLACEHOLDER` for each run of identifying words."""
        blanked = mask_personal_data(replace(self._document, text=text))
        characters = [old if old == new else "\0" for old, new in zip(text, blanked, strict=True)]
        # The scorer needs no separator beside a blank, but a reader does.
        for separator in _SEPARATOR.finditer(text):
            characters[separator.start()] = separator[0]
        # Unless the CV states them as the person's own, these pronouns stand for clients or colleagues.
        for pronoun in () if self._has_plural_pronouns else _PLURAL_PRONOUN.finditer(text):
            characters[pronoun.start() : pronoun.end()] = pronoun[0]
        for start, end in self._find_identifying_spans(text):
            characters[start:end] = "\0" * (end - start)
        return _MASKED_RUN.sub(PLACEHOLDER, "".join(characters))

    def _find_identifying_spans(self, text: str) -> Iterator[TextSpan]:
        for name in self._names:
            yield from find_name_spans(text, name)
        for word in _WORD.finditer(text):
            if not word[0].islower() and fold_case_and_accents(word[0]) in self._name_words:
                yield word.span()
        for address in _ADDRESS.finditer(text):
            if any(len(word) > 3 and word in address[0].lower() for word in self._name_words):
                yield address.span()
        # A masked employer in "Microsoft Excel" would be easier to guess than an unmasked one.
        product_starts = {match.start() for match in self._products.finditer(text)}
        yield from (term.span() for term in self._terms.finditer(text) if term.start() not in product_starts)
        for pattern in (_LINK, _REGISTRATION_NUMBER):
            yield from (match.span() for match in pattern.finditer(text))
        yield from _find_full_name_spans(text, self._skill_words)
        yield from _find_place_spans(text)


def _split_folded_words(text: str) -> list[str]:
    return _WORD.findall(fold_case_and_accents(text))


def _find_full_name_spans(text: str, skill_words: Collection[str]) -> Iterator[TextSpan]:
    """Yield the names of other people, such as a co-author or a manager."""
    for match in _FULL_NAME.finditer(text):
        first, last = map(fold_case_and_accents, match.groups())
        is_first_name = is_given_name(first) and not is_english_word(first) and first not in skill_words
        is_surname = is_proper_noun(last) or not is_english_word(last)
        if (is_first_name and is_surname) or _HONORIFIC.search(
            text, max(0, match.start() - 8), match.start()
        ):
            yield match.start(1), match.end(2)


def _find_place_spans(text: str) -> Iterator[TextSpan]:
    """Yield each place that is followed by its state or country, as a school's town is."""
    for match in _PLACE_PAIR.finditer(text):
        inner, outer = (find_places(normalize_place_name(name)) for name in match.groups())
        if any(area.contains(place) for place, area in product(inner, outer)):
            yield match.start(1), match.end(2)


def _list_identifying_terms(cv: Extraction, skill_words: set[str]) -> Iterator[str]:
    """Yield the employers, schools, towns, sites and ids of `cv`, with the short forms that prose uses."""
    text, fields = cv.document.text, cv.document.fields
    if len(record_id := str(fields.get("record_id", ""))) > 4:
        yield record_id
    # A quote can begin after the label of such a number.
    yield from (match["labelled"] for match in _REGISTRATION_NUMBER.finditer(text) if match["labelled"])
    for word in (*_USER_NAME.findall(extract_cv_header(text)), *_LINK.findall(text)):
        if len(word) > 3 and not is_english_word(word.strip(".")) and word.lower() not in skill_words:
            yield word.lower()
    # A name is in lower case in a link or an e-mail address too, so only English words count as common.
    common_words = skill_words | set(filter(is_english_word, filter(str.islower, _WORD.findall(text))))
    stated = (text[start:end] for start, end in cv.career.identity_spans)
    for term in filter(None, map(str.strip, (*stated, str(fields.get("location", ""))))):
        if fold_case_and_accents(term) not in fold_case_and_accents(cv.career.name or ""):
            for spelling in (term, fold_for_search(term)):
                yield spelling
                yield from _list_short_forms(spelling, common_words)


def _list_short_forms(term: str, common_words: Collection[str]) -> Iterator[str]:
    """Yield "Royal Mail Group", "Royal Mail", "Royal" and "RMG" for "The Royal Mail Group (UK) Ltd"."""
    name = _LEGAL_SUFFIX.sub("", _ARTICLE_OR_REMARK.sub("", term)).strip() or term
    words = name.split()
    yield name
    first_two = words[:2]
    if all(map(str.istitle, first_two)) and any(word.lower() not in common_words for word in first_two):
        yield " ".join(first_two)
    initials = "".join(word[0] for word in words if word.istitle() or word in ("&", "of"))
    for acronym in (initials, re.sub("[&o]", "", initials)):
        if len(acronym) > 2 and acronym.lower() not in common_words:
            yield acronym
    for word in (words[0].strip(",."), *filterfalse(is_english_word, _WORD.findall(term))):
        if len(word) > 3 and word.lower() not in common_words:
            yield word


def _compile_terms_pattern(terms: Iterable[str]) -> re.Pattern[str]:
    patterns = [_format_term_pattern(term) for term in sorted(terms, key=len, reverse=True) if len(term) > 1]
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns) or '(?!)'})(?:['’]s)?(?!\w)")


def _format_term_pattern(term: str) -> str:
    """Return a pattern for `term` with any spacing and punctuation between its words.

    Case is ignored, but an English word or an acronym does not match in lower case.
    """
    words = _TERM_WORD.findall(term) or [term]
    pattern = r"[^\w&]*+".join("(?:&|and)" if word in ("&", "and") else re.escape(word) for word in words)
    joined = "".join(words)
    is_ambiguous = not term.islower() and (len(joined) < 5 or is_english_word(joined))
    return f"{re.escape(term)}|{'(?![a-z])' * is_ambiguous}(?i:{pattern})"
