"""Classifies the subject of an ad's sentence: applicant, employer or application. `§` is a mention."""

import re

from talentgraph.nlp.grouping.casing import is_common_word
from talentgraph.nlp.parsing.sentence_frames import FramedSentence

_DEMAND = re.compile(
    r"\b(?:looking for|we seek|seek(?:s|ing)? (?:an?|to (?:hire|fill|recruit))|(?:is|are|'re) hiring"
    r"|recruiting (?:an?|for)|invites? applica|(?:we|you)(?:'ll| will)? (?:need|require|ask for)"
    r"|(?:must|should) (?:also )?(?:have|know|hold|possess|speak|bring|be (?:able|fluent|profici))"
    r"|requires? (?:an? )?(?:valid )?§|without §|with no §|unless you)"
    r"|§ (?:\w+ ){0,3}(?:required|preferred|essential|a must|a plus|needed)\b"
)
_QUALIFICATION = re.compile(
    r"\b(?:(?:successful|ideal|selected|right|preferred) (?:candidate|applicant)|candidates with"
    r"|you (?:have|know|hold|possess|speak|bring)|(?:knowledge|understanding) of|ability to"
    r"|competencies(?::| may)|(?:experience|expertise|proficien\w+|fluen\w+|familiar\w*) (?:with|in|as"
    r"|using))"
)
_OF_THE_EMPLOYER = re.compile(r"\b(?:we|our|its|is (?:an?|the)|has)\b")
_ADDRESSES_READER = re.compile(r"\b(?:you(?:'ll| will)|this (?:role|position)|as an? (?:\w+ )?§)")
_ABOUT_THE_JOB = re.compile(
    r"\b(?:you|your|candidates?|applicants?|incumbent|role|position|job|post|the work|responsib\w+|duties"
    r"|experience|skills|years of|people who|someone|must|require[ds]?|seek\w*|needs?|want|ask|expect"
    r"|prefer\w*|look for|accept|consider|hire|reports? to|under (?:\w+ ){1,2}(?:supervision|direction)"
    r"|(?:the|this|an?) (?:\w+ )?§ (?:will|is|\w+s)|as (?:an?|our) (?:\w+ )?§(?= |,|$)|love|plus|bonus"
    r"|the § (?:\w+ ){1,3}will|is recruiting)\b"
)
_EMPLOYER = re.compile(
    r"(?:we|our|founded|established|headquartered|backed|trusted|located|since \d+"
    r"|(?:as the|at) [\w&.' §]{2,60}, (?:we|our)|join [\w&. ]{2,30}, (?:an?|the|one of))\b"
    r"|[^§]{2,110}? (?:is (?:an?|the|one of|home|proud|on a mission|building)|was founded|has been"
    r"|(?:is|are) (?:committed|dedicated)|provides|offers|serves|sells|makes|builds|helps|speciali[sz]es)\b"
)
_NARRATIVE = re.compile(
    r"(?:the|this|it|its|these|they|with|in|as|at|by|from|today|for|through)\b|(?:\S+ ){1,3}(?:we|our)\b"
)
_ORGANIZATION_SUBJECT = re.compile(
    r"(?:(?:having|with|as|in|since|founded|located)\b[^,§]{3,80}, |(?:\w+ly|today), )?"
    r"(?:the|this|\S+'s) (?:[\w&'(),§-]+ ){0,5}?(?:division|bureau|office|unit|department|agency"
    r"|administration|college|university|school|company|firm|institute|cent(?:er|re)|campus|program(?:me)?"
    r"|(?:team|section)(?= (?:at \w+ |also )?(?!uses|is|has)\w+s\b))\b"
    r"(?! §| manager| assistant| head| chair| nurse| director| coordinator| officer| lead| analyst)"
)
_PROPER_NOUN_SUBJECT = re.compile(
    r"(?:(?:\w+ly|Today|(?:By|With|Through|Since|Founded|Based) [^,]{3,120}), )?"
    r"(?P<name>[A-Z][A-Za-z]{2,20})(?:['’]s \w+| [A-Z]\w+){0,3}(?:, [^,]{3,60},)? (?:also |now )?"
    r"[a-z]{2,20}[a-rt-z]s (?!(?:and|or|of|is|are)\b)\w"
)
# What a university or a department teaches, whatever the subject of the sentence is called.
_ACADEMIC_OFFERING = re.compile(
    r"\b(?:(?:offers|awards|grants|confers)\b.{0,120}\b(?:degrees?|majors?|minors?|programs?|programmes?"
    r"|concentrations?)|prepares (?:its )?(?:students|graduates)|enrolls|is (?:home to|accredited|ranked))\b"
)
# Documents to send, and further information. These contain "required", but state no requirement.
_APPLICATION_INSTRUCTION = re.compile(
    r"\b(?:(?:upload|submit|attach|enclose)\b.{0,60}\b(?:cover letter|transcripts|statements?)"
    r"|letters? of (?:recommendation|reference)s? (?:should|must|will)|retirement (?:plan|system) (?:for|is)"
    r"|(?:for )?(?:additional|more|further) information (?:about|on|regarding|can)|exam (?:#|no\.)"
    r"|application supplement)"
)
_ABOUT_THE_HIRE = re.compile(
    r"\b(?:you|candidates?|applica\w+|incumbent|role|positions?|will|must|(?:seek|hir|recruit|look|need"
    r"|requir)\w*)\b"
)
_STACK = re.compile(r"\b(?:we (?:\w+ly )?(?:use|work (?:with|in)|run on|value)|our (?:\w+ )?stack)\b")
_NOTICE = re.compile(
    r"\b(?:equal (?:employment )?opportunit\w+ (?:employer|and|/)|affirmative action (?:employer"
    r"|institution)|without regard to|discriminat\w+ (?:on|against)|regardless of (?:race|age|gender)"
    r"|reasonable accommodation|we(?:'ll| will| also)? (?:offer|provide|pay for|fund|sponsor|cover)"
    r"|benefits (?:include|package)|perks|employees (?:enjoy|get)|you(?:'ll| will)? (?:also )?(?:get"
    r"|receive) (?!to\b)|paid (?:time off|leave|holiday)|(?:free|subsidi[sz]ed|company-paid) (?:\w+ )?(?:§"
    r"|lessons|classes|courses|lunch|gym)|civil service (?:exam|list)|tuition (?:reimb|waiv|assist)"
    r"|to apply,|apply (?:online|via|through|by)|(?:send|submit|upload|attach|e-?mail|include"
    r"|provide)\b[^.]{0,60}\b(?:cv|resume|résumé|cover letter|(?:your|an|online) application"
    r"|curriculum vitae|transcripts?)\b|(?:questions|inquiries)\b.{0,60}\bcontact"
    r"|(?:the|our) (?:interview|hiring process)s? (?:will|is|incl))"
)
_MAX_BOILERPLATE_CHARS = 400
"""A longer one is a list that has lost its line breaks, and may hold requirements too."""


def has_explicit_requirement(frame: str) -> bool:
    return bool(_DEMAND.search(frame))


def has_requirement(frame: str) -> bool:
    """Whether a sentence asks something of the reader. "We have experience with SAP" does not."""
    match = _QUALIFICATION.search(frame)
    return has_explicit_requirement(frame) or bool(
        match and not _OF_THE_EMPLOYER.search(frame, 0, match.start())
    )


def is_addressed_to_reader(frame: str) -> bool:
    return has_requirement(frame) or bool(_ADDRESSES_READER.search(frame))


def is_about_employer(sentence: FramedSentence, follows_description: bool) -> bool:
    """If `follows_description`, a subject such as "it" or "they" refers to the employer."""
    frame = sentence.frame
    has_employer_subject = (
        _EMPLOYER.match(frame)
        or (follows_description and _NARRATIVE.match(frame))
        or is_organization_description(sentence)
    )
    return bool(has_employer_subject) and not (
        sentence.is_item or _ABOUT_THE_JOB.search(frame) or has_requirement(frame)
    )


def is_organization_description(sentence: FramedSentence) -> bool:
    frame = sentence.frame
    is_subject = (
        _ORGANIZATION_SUBJECT.match(frame)
        or _ACADEMIC_OFFERING.search(frame)
        or _starts_with_company_name(sentence)
    )
    return bool(is_subject) and not _ABOUT_THE_HIRE.search(frame)


def mentions_tech_stack(frame: str) -> bool:
    return bool(_STACK.search(frame))


def is_application_boilerplate(frame: str) -> bool:
    return (
        bool(_APPLICATION_INSTRUCTION.search(frame))
        and not _QUALIFICATION.search(frame)
        and len(frame) < _MAX_BOILERPLATE_CHARS
    )


def is_legal_or_benefits_notice(frame: str) -> bool:
    return bool(_NOTICE.search(frame))


def _starts_with_company_name(sentence: FramedSentence) -> bool:
    """As in "Zentra automates payroll". "Prepare reports" opens with a word, and "SAP runs" a mention."""
    match = _PROPER_NOUN_SUBJECT.match(sentence.text)
    if not match or sentence.is_item or is_common_word(name := match["name"].lower()):
        return False
    return name in sentence.frame and not (
        _ABOUT_THE_JOB.search(sentence.frame) or has_requirement(sentence.frame)
    )
