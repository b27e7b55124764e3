"""The terms of a job: seniority, years asked, contract, place, workplace and pay."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from talentgraph.career import find_stated_grades
from talentgraph.facts import Facts
from talentgraph.nlp.parsing.ad_headings import AdSection
from talentgraph.nlp.parsing.locations import find_job_location
from talentgraph.nlp.parsing.sentence_frames import FramedSentence, normalize_frame_text
from talentgraph.records import Document, Need, RequirementClause, Span
from talentgraph.text.workplace import parse_remote_field


def _compile_value_patterns(**patterns: str) -> dict[str, re.Pattern[str]]:
    """Return the pattern of each value. Of several that match, the first wins."""
    return {value: re.compile(rf"\b(?:{pattern})\b") for value, pattern in patterns.items()}


_CONTRACT = _compile_value_patterns(
    internship=r"intern|internship|apprenticeship",
    temporary=r"temporary|temp|fixed[- ]?term|seasonal|(?:maternity|parental) (?:leave )?cover|ftc|locum"
    r"|per diem",
    contract=r"contractor|freelancer?|(?<!smart )contract(?! (?:manag|admin|special|analy|negot|law|review"
    r"|compl|offic|coord)\w*)",
    part_time=r"part[-_ ]?time",
    full_time=r"full[-_ ]?time|permanent",
)
_KIND = r"(?:(?:full|part)[- ]?time|permanent|temporary|fixed[- ]term|seasonal|freelance|contract|internship)"
_STATED_CONTRACT = re.compile(
    r"\b(?:(?:employment|job|contract|position|appointment|work) (?:type|status)|^type|^contract|^hours"
    rf"|^schedule): ?(.{{3,40}})|\b((?:{_KIND},? ){{1,3}})(?:[\w-]+,? ){{0,2}}?(?:role|position|job|post"
    r"|opportunity|basis|vacancy|contract)\b|\b(?:this is|role is|position is|job is|seeks|seeking|hiring"
    rf"|looking for) (?:an? )?(?:paid )?((?:{_KIND}\b,? ?)+)|\b(\d+[- ]months?,? (?:fixed[- ]term|contract"
    rf"|internship|ftc|maternity cover))|(?:^|[,|(] ?|- )((?:{_KIND}(?:,? |,)?)+)(?=$|[,.|)]|- )"
)
_DAYS = r"(?:[1-4]|one|two|three|four)\+? days?(?: (?:a|per|each) week|/week)?"
_STATED_WORKPLACE = _compile_value_patterns(
    hybrid=r"hybrid(?=$|[,.:;)|]| [-(|]| (?:work\w*|role|position|schedule|job|basis|model|policy|in|from"
    rf"|with)\b)|{_DAYS} (?:\w+ ){{0,3}}(?:office|on[- ]?site|home|remote(?:ly)?)|(?:office"
    rf"|on[- ]?site|home|remote(?:ly)?) (?:\w+ ){{0,2}}{_DAYS}",
    onsite=r"(?:not|no) (?:an? |eligible for |offer |open to |fully )*remote|remote(?: \w+)? is not"
    r"|remote: no|(?:on[- ]?site|in[- ]person|in[- ]office|office[- ]based)(?=$|[,.)|]"
    r"| (?:role|position|job|only|in|at)\b)",
    remote=r"(?:fully|100%|is|entirely) remote|remote[- ](?:first|role|position|job|only|within|in|from"
    r"|friendly)|work(?:ing)? (?:fully )?(?:remotely|from home|from anywhere)|remote: yes"
    r"|(?<![a-z] )remote(?=$|[,.)|]| [-(|])|home[- ]based",
)
# A course or an interview can be hybrid or in person, whatever the job is.
_EVENT_CONTEXT = re.compile(
    r"\b(?:online|on-line|virtual|face[- ]to[- ]face|courses?|instruction|sessions?|interviews?|events?"
    r"|website|internships|depending)\b"
)
# Some weeks or days a year away from the office are a perk.
_TEMPORARY = re.compile(
    r"\b(?:weeks|months?|days)\b[^.;]{0,40}\b(?:a|per|each|every) (?:year|summer)\b|\babroad\b"
)
_NUMBER = r"\d++(?:[,.'’]\d++|(?<!\d{4}) \d{3}\b)*+"
_AMOUNT = rf"(?:[A-Z]{{0,3}}[$£€₹] ?|[A-Z]{{3}} )?{_NUMBER}(?:[kK]\b)?(?: ?(?:€|[A-Z]{{3}}\b))?"
_CURRENCY = re.compile("[$£€₹]|[A-Z]{3}")
_PAY_RANGE = rf"{_AMOUNT}(?:\s*(?:[-–—]|to|and)\s*{_AMOUNT})?"
_PAY_PERIOD = r"(?:(?: ?/ ?| per | an? )(?:hour|hr|day|week|month|year|yr|annum)\b| annually| hourly)"
_PAY = re.compile(f"{_PAY_RANGE}{_PAY_PERIOD}?")
# An amount after a label, or a rate that is a line of its own.
_EXPLICIT_PAY = re.compile(
    r"\b(?i:(?:salary|wage|compensation|remuneration|pay(?=:| ra))(?:\s(?:range|rate|of|is|from|between)\b)*)"
    rf"[\s:–-]{{1,4}}({_PAY.pattern})|^(?:[-•*] )?({_PAY_RANGE}{_PAY_PERIOD})\.?$",
    re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<=\w{4})\. ")
_ALTERNATIVE_ROUTE = re.compile(r";\s*or\b|\bOR\b|\b[Oo]r,?\s*(?:\n|\(?\d[.)]|$)|[\n.]\s*Or\b")
_WORKPLACE_HINTS = ("remote", "hybrid", "site", "office", "home", "in person", "in-person", "anywhere")
_CONTRACT_HINTS = ("time", "perm", "temp", "term", "season", "freel", "contract", "intern", "month")


def extract_job_terms(
    document: Document,
    classified: Sequence[tuple[FramedSentence, AdSection]],
    clauses: Sequence[RequirementClause],
    term_spans: Sequence[Span],
) -> Facts:
    """Return the ad's facts. The source's fields override the title, which overrides the text."""
    title = normalize_frame_text(document.title or document.text[:100].partition("\n")[0])
    frames = [
        sentence.frame
        for sentence, section in classified
        if section is not AdSection.EMPLOYER or ":" in sentence.frame[:20]
    ]
    employment = normalize_frame_text(str(document.fields.get("employment_type", "")))
    # An ad that is typed as one paragraph has no title of its own, and below a title "lead" is a verb.
    role = title if document.title else _SENTENCE_END.split(title)[0]
    levels = [
        wording
        for span in term_spans
        if span.label == "seniority"
        and span.start >= len(role)
        and (wording := document.text[span.start : span.end].lower()) != "lead"
    ]
    return Facts(
        seniority=_find_seniority([role.rpartition("looking for ")[2], *levels]),
        years=_select_required_years(document.text, clauses),
        contract=_find_first_matching_value(
            _CONTRACT, chain([employment, title], _find_stated_contracts(frames))
        ),
        place=str(document.fields.get("location") or "") or find_job_location(document.text),
        remote=_extract_workplace_type(document, title, frames),
        pay=None if document.fields.get("pay") else _extract_pay_text(document.text, term_spans),
    )


def _find_seniority(wordings: Iterable[str]) -> str | None:
    """Return the first stated grade on the scale of ads, which has no `manager` and no `director`."""
    grades = (grade for wording in wordings for grade in find_stated_grades(wording) if grade != "manager")
    return next(("executive" if grade == "director" else grade for grade in grades), None)


def _find_first_matching_value(vocabulary: dict[str, re.Pattern[str]], texts: Iterable[str]) -> str | None:
    return next(
        (value for text in texts for value, wording in vocabulary.items() if wording.search(text)), None
    )


def _filter_by_substrings(frames: Iterable[str], hints: Sequence[str]) -> Iterable[str]:
    """A substring test is far cheaper than a pattern, and rules out most sentences."""
    return (frame for frame in frames if any(map(frame.__contains__, hints)))


def _find_stated_contracts(frames: Iterable[str]) -> Iterator[str]:
    for frame in _filter_by_substrings(frames, _CONTRACT_HINTS):
        match = _STATED_CONTRACT.search(frame)
        if match and "experience" not in frame[match.end() : match.end() + 30]:
            yield match[match.lastindex or 0]


def _extract_workplace_type(document: Document, title: str, frames: Sequence[str]) -> str | None:
    stated = parse_remote_field(document.fields.get("remote"))
    if stated:
        return "remote" if stated is True else stated
    job_frames = (
        frame
        for frame in _filter_by_substrings(frames, _WORKPLACE_HINTS)
        if not (_EVENT_CONTEXT.search(frame) or _TEMPORARY.search(frame))
    )
    heading = f"{title} {normalize_frame_text(str(document.fields.get('location', '')))}"
    match = _find_first_matching_value(
        _STATED_WORKPLACE, [*re.split(r"[(,|]| - ", heading), "|".join(job_frames)]
    )
    # Many sources write `False` where nobody set the flag, so it yields to the text.
    return match or ("onsite" if stated is False else None)


def _extract_pay_text(text: str, term_spans: Sequence[Span]) -> str | None:
    """Return the whole amount or range that the first `pay` span overlaps, or else an explicit one."""
    predicted = (
        match[0]
        for span in term_spans
        if span.label == "pay"
        for match in _PAY.finditer(text, max(span.start - 60, 0), span.end + 60)
        if match.start() < span.end and span.start < match.end()
    )
    explicit = (match[1] or match[2] for match in _EXPLICIT_PAY.finditer(text))
    return next((" ".join(pay.split()) for pay in chain(predicted, explicit) if _CURRENCY.search(pay)), None)


def _select_required_years(text: str, clauses: Sequence[RequirementClause]) -> float | None:
    """Return the most years that a required clause asks for; of alternative routes, those of the first."""
    years: list[float] = []
    previous_start = 0
    for clause in clauses:
        if clause.years and clause.need is Need.REQUIRED:
            if years and _ALTERNATIVE_ROUTE.search(text, previous_start, clause.start):
                break
            years.append(clause.years)
            previous_start = clause.start
    return max(years, default=None)
