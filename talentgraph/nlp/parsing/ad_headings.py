"""An ad's headings: which lines are headings, and which section each one opens."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from talentgraph.nlp.parsing.sentence_frames import FramedSentence, normalize_frame_text
from talentgraph.records import Need


class AdSection(Enum):
    OPEN = auto()
    """The introduction, an overview, or the text under an unknown heading."""
    DUTIES = auto()
    REQUIRED = auto()
    PREFERRED = auto()
    NOT_NEEDED = auto()
    EMPLOYER = auto()
    BENEFITS = auto()
    NOTICES = auto()
    """Pay, how to apply and legal notices."""


NON_REQUIREMENT_SECTIONS = (AdSection.EMPLOYER, AdSection.BENEFITS, AdSection.NOTICES)
"""The sections that state no requirement."""
SECTION_NEEDS = {AdSection.PREFERRED: Need.PREFERRED, AdSection.NOT_NEEDED: Need.NOT_NEEDED}
"""The need that a section gives to its contents, unless that is `REQUIRED`."""


@dataclass(frozen=True, slots=True)
class AdHeading:
    label: str
    section: AdSection | None
    """`None` if only the formatting identifies the line as a heading."""
    is_standalone: bool
    """False for a label with its content on the same line, as in "Nice to have: Go"."""

    @property
    def names_only_topic(self) -> bool:
        """Whether it names only a subject, such as "Education", that any section may have."""
        return _TOPICS.fullmatch(self.label) is not None

    @property
    def labels_single_value(self) -> bool:
        """Whether a single value follows, as after "Salary"."""
        return self.section is AdSection.NOTICES and _FIELD.search(self.label) is not None


_TOPIC = (
    r"(?:qualifications?|skills?|skill ?sets?|experiences?|requirements?|education|knowledge|abilities"
    r"|criteria|competenc(?:y|ies)|attributes|qualities|background|certifications?|licen[sc]es?|languages?"
    r"|expertise)"
)
_TOPICS = re.compile(rf"(?:(?:{_TOPIC}|and|&|technical|soft|job|other|work|additional|your|personal)[ ,/]*)+")
_FIELD = re.compile(r"salary|^pay\b|date|deadline|hours|location|^contact")
# The first match determines the section.
_SECTION_WORDINGS = [
    (
        AdSection.REQUIRED,
        r"(?:require\w+|minimum|essential|qualifications) ?(?:and|&|/) ?(?:preferred|desir\w+)",
    ),
    (
        AdSection.NOTICES,
        r"^(?:preferred|desired|optional) (?:start|date|location|hours|time|doc)|^qualifications review$",
    ),
    (
        AdSection.PREFERRED,
        r"\b(?:prefer(?:r?ed|ences?|abl[ey]|\b)|desir(?:ed|ables?)|(?:nice|good|great)[- ]to[- ]haves?"
        r"|optional|ideally|plus(?:es|ses)?$|a plus|^(?:a |added )?bonus(?:es)?(?:$| [(-]|,)|a bonus"
        r"|advantage(?:ous|s)?$|(?:bonus|extra|brownie|plus) (?:points?|credit|if|skills|qualif|exp)"
        r"|stand out|sets? you apart|even better|icing on|cherry on|(?:helpful|useful|beneficial)(?:$| but"
        r"| to| if| skills| ex)|^assets?$|an asset|(?:be|it's) (?:great|nice|awesome|amazing)|love (?:it if"
        r"|to see)|wish ?list|(?:might|may) also have|not (?:required|essential|necessary|a must),? but"
        r"|^extras$|you an edge|^(?:great|nice|good) if|selective certification"
        r"|^(?:our |the )?(?:tech(?:nology|nical)? )?stack$|^our tech\w*$|(?:tools|technologies"
        r"|tech) we use)",
    ),
    (
        AdSection.NOT_NEEDED,
        r"^(?:what(?:'s| is) )?not (?:required|needed|necessary)$|not looking for$|will not (?:do|be doing)$"
        r"|(?:you|we) (?:do|will) not (?:need|require|expect)(?: to \w+)?$|(?:role|job) is not$"
        r"|(?:teach you|you(?:'ll| will) learn)$|^no need (?:for|to know)$",
    ),
    (
        AdSection.BENEFITS,
        r"\b(?:benefits?(?: (?:include|summary|package|overview|information|and)\b| &|$)|perks|we offer"
        r"|on offer|our offer|we provide|in it for you|you(?:'ll| will)? (?:get|receive|enjoy|gain)$"
        r"|in return|rewards$|^(?:the |our )?package$|get from us|expect (?:from us|as a)"
        r"|why (?:join|work|you should (?:join|work)|you(?:'ll| will) (?:love|like)|us))",
    ),
    (
        AdSection.NOTICES,
        r"\b(?:compensation|salary|^pay\b|remuneration|to apply|^apply|next steps|instructions|deadline"
        r"|applications?(?: (?:proce\w+|materials|review|requirements|close|must|should|package)|$)"
        r"|(?:interview|hiring|selection|recruit\w+) (?:process|stages|steps)|clos(?:e|ing) date"
        r"|equal (?:\w+ )?opport\w+|eeo|eoe|inclusion$|diversity(?: statement|$|,| and| &)|discrimination"
        r"|accommodations?$|privacy(?: notice| policy|$)|notices?$|disclaimer|required (?:document|material)"
        r"|submit\b|background check|covid|loan forgiveness|process notes?|notes to|inquiries|residency req"
        r"|^contact(?: us| details| information)?$)",
    ),
    (
        AdSection.REQUIRED,
        r"\b(?:requirements?|required|essentials?(?! (?:job )?(?:functions|duties))|must[- ]haves?|minimum"
        r"|mandatory|about you|who you are|you(?:'ll| will| should| must)? (?:have|bring|need|are)"
        r"|looking for|we look for|we (?:need|expect|require)|your (?:profile|background|experience|skills)"
        r"|^profile|ideal candidate|about the candidate|(?:good|great) fit|thrive|person specification"
        r"|it takes|prerequisites|^you$|(?:key|core|basic) (?:skills|qualif\w+))\b",
    ),
    (
        AdSection.DUTIES,
        r"\b(?:responsibilit\w+|duties|you(?:'ll| will)|tasks|functions|day[- ]to[- ]day|accountabilities"
        r"|your (?:mission|impact|role|day)|activities|expected to|can expect to)\b",
    ),
    (
        AdSection.OPEN,
        r"^(?:(?:about|the|this|job|program and job) )*(?:role|job|post|vacancy|position|opportunity"
        r"|description|summary|overview|purpose|work)(?: (?:summary|overview|description|purpose|details))?$"
        r"|^about (?:the|this) .*(?:role|position|job)$|can expect$",
    ),
    (
        AdSection.EMPLOYER,
        r"^(?:about\b|who we are|what we do|life at|meet\b|how we work|working at|what we value"
        r"|what we(?:'re| are) build|(?:company|agency|department|division|employer)(?: \w+)?$"
        r"|(?:our|the|your) (?:company|story|mission|values|culture|vision|team|client|university|college"
        r"|department|community|products?|customers)$)",
    ),
]
_SECTION_PATTERNS = [(section, re.compile(pattern)) for section, pattern in _SECTION_WORDINGS]
_STATEMENT = re.compile(
    r".*§.* (?:is|are|would|required|preferred|a plus|desired|desirable|helpful|essential)\b"
    rf"|\W*+(?!(?:also|what|it|bonus|nice|prefer\w*|highly|strongly|additional|not|other|{_TOPIC})\b).+ "
    r"(?:preferred|required|a plus|a bonus|an advantage|an asset|desired|desirable|helpful|beneficial)\W*$"
)
_HEADING_OPENER = re.compile(
    r"(?:what|who|why|how|about|great if|nice|good to|bonus|our|your|the|you|we offer|it would|it'd|must"
    r"|even|extra|key|in this|preferred|desired|desirable|required|minimum|essential|basic|equal|benefits"
    r"|perks|not|to apply|application|skills|things)\b"
)
_FUNCTION_WORDS = frozenset({"a", "an", "and", "at", "for", "in", "of", "on", "or", "the", "to", "with"})
_SURROUNDING_PUNCTUATION = re.compile(r"^\W+|\W+$")


def parse_ad_heading(sentence: FramedSentence, following: FramedSentence | None) -> AdHeading | None:
    head, colon, rest = sentence.text[:160].partition(":")
    is_standalone = not rest.strip("*_ ")
    if len(head.split()) > (6 if not is_standalone else 14 if colon else 9):
        return None
    if not is_standalone and sentence.frame.startswith("§:") and not _is_benefits_or_bonus_label(head):
        return None
    label = _SURROUNDING_PUNCTUATION.sub("", normalize_frame_text(head))
    if not colon and not _has_heading_shape(sentence, label, following):
        return None
    section = next((section for section, wording in _SECTION_PATTERNS if wording.search(label)), None)
    heading = AdHeading(label, section, is_standalone)
    return (
        heading
        if section
        or heading.names_only_topic
        or (is_standalone and (_is_emphasized(sentence) or _is_standalone_label(sentence, following)))
        else None
    )


def _is_benefits_or_bonus_label(head: str) -> bool:
    """The tagger may take these for skills; before a colon they are labels."""
    return head.lower() in ("benefits", "perks", "bonus")


def _has_heading_shape(sentence: FramedSentence, label: str, following: FramedSentence | None) -> bool:
    text = sentence.text
    precedes_list = (
        following is not None and following.is_item and following.list_marker != sentence.list_marker
    )
    if (sentence.is_item and not precedes_list) or _STATEMENT.match(sentence.frame):
        return False
    if text.endswith((".", ",", ";")) and not text.endswith("..."):
        return False
    if sentence.mentions and not (_is_emphasized(sentence) or label.startswith("about ")):
        # A line that is all one mention, such as "Compensation", is a heading only above a list.
        return sentence.frame == "§" and (precedes_list or _is_benefits_or_bonus_label(text))
    words = text.split()
    is_title_case = all(not word[0].islower() or word in _FUNCTION_WORDS for word in words)
    return is_title_case or precedes_list or len(words) < 3 or _HEADING_OPENER.match(label) is not None


def _is_emphasized(sentence: FramedSentence) -> bool:
    text = sentence.text
    if text.startswith("#") or (text.startswith("**") and text.rstrip(":").endswith("**")):
        return True
    if sentence.is_item:
        return False
    if text.isupper():
        return len(sentence.frame.strip("§ ,/")) > 3
    return text.endswith(":") and _is_short_label(sentence)


def _is_standalone_label(sentence: FramedSentence, following: FramedSentence | None) -> bool:
    """Return whether `sentence` is a few words after an empty line, above a list or a paragraph."""
    precedes_content = following is not None and (following.is_item or len(following.text) > 80)
    return (
        precedes_content
        and sentence.prefix.count("\n") > 1
        and not sentence.is_item
        and _is_short_label(sentence)
    )


def _is_short_label(sentence: FramedSentence) -> bool:
    return not sentence.mentions and sentence.text[0].isupper() and sentence.text.count(" ") < 5
