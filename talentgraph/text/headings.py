"""The section headings of a CV."""

import re
from enum import Enum, auto


class CvSection(Enum):
    WORK = auto()
    EDUCATION = auto()
    HIGHLIGHTS = auto()
    """Achievements, projects or a line of skills after a job, where more jobs may follow."""
    SKILLS = auto()
    REFERENCES = auto()
    OTHER = auto()


_QUALIFIER = (
    r"(?:(?:technical|key|core|professional|personal|computer|additional|other|selected|career|side|it|my"
    r"|work|relevant|employment|academic) )?"
)
_HEADING_PATTERNS = {
    CvSection.WORK: r"(?:(?:work(?:ing)?|professional|relevant|related|employment|career|job|teaching"
    r"|clinical|military|industry|other|additional|previous|earlier|recent|research|selected|leadership|sales"
    r"|management|technical|key|my) ){0,2}(?:experiences?|history|employment|positions(?: held)?"
    r"|appointments|internships?|jobs|roles)|career(?: to date)?|work|(?:professional|work) background"
    r"|military service|where i['’]ve worked|academic experience",
    CvSection.EDUCATION: r"(?:(?:my|professional|technical|relevant) (?=education|training))?"
    r"(?:education(?:al)?|academic|studies|school(?:ing)?|training)(?: (?:background|history|qualif\w+))?",
    CvSection.HIGHLIGHTS: rf"{_QUALIFIER}(?:highlights|accomplishments|achievements|projects|tools)",
    CvSection.SKILLS: rf"{_QUALIFIER}(?:skills?(?: highlights)?"
    r"|competenc(?:ies|es)|qualifications|expertise)",
    CvSection.REFERENCES: rf"{_QUALIFIER}(?:references|referees)",
    CvSection.OTHER: rf"{_QUALIFIER}(?:(?:executive )?(?:summary|profile)|objective|awards|honou?rs"
    r"|certifications?|certificates|licen[sc]es|courses|languages|interests|hobbies|publications"
    r"|presentations|affiliations|memberships?|information|details|activities|tickets|strengths|development"
    r"|about me|contact|volunteer(?:ing| work| experience)?|community (?:service|involvement))",
}
_ALTERNATIVES = "|".join(f"(?P<{section.name}>{pattern})" for section, pattern in _HEADING_PATTERNS.items())
_HEADING = re.compile(
    rf"[\W_]{{0,6}}(?:{_ALTERNATIVES})(?: ?(?:and|&|/|,) [a-z ]{{3,25}})?[*_ ]*(?::|$)", re.IGNORECASE
)
# These are also surnames, table cells and the last words of wrapped sentences.
_AMBIGUOUS = re.compile(
    r"(?i:work|jobs|roles|positions|career|internships?|appointments|school|studies|academic|educational"
    r"|tools|skill|information|activities|tickets|development|presentations|volunteer|honou?rs)"
    r"(?:$| ?[,/&]| and )|[a-z].*(?:[,/]| and \w+ )"
)
_MAX_HEADING_LENGTH = 60


def parse_cv_heading(line: str) -> CvSection | None:
    """Return the section that `line` opens if that is certain without context, and otherwise `None`."""
    label = re.split("[:\t]", line[:_MAX_HEADING_LENGTH])[0].strip(" .-–—=#*_|•")
    heading = _HEADING.match(" ".join(label.split()))
    is_certain = label.isupper() or not _AMBIGUOUS.match(label)
    return CvSection[heading.lastgroup or ""] if heading and is_certain else None


def is_cv_heading(line: str) -> bool:
    """Return whether `line` holds an unambiguous heading and nothing else."""
    has_content = len(line) >= _MAX_HEADING_LENGTH or re.search(r"\w.*[:\t].*\w", line)
    return not has_content and parse_cv_heading(line) is not None
