"""The cues with which an ad requires, prefers or waives a mention. `§` is a mention."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from talentgraph.records import Need


@dataclass(frozen=True, slots=True)
class RequirementCue:
    start: int
    end: int
    need: Need
    precedes_scope: bool
    """True for "must have", and false for "is a plus"."""


_INTENSIFIERS = (
    r"(?:(?:an?|be|also|really|very|highly|strongly|strictly|absolutely|necessarily|considered|as|much|big"
    r"|huge|strong|definite|distinct|major|real|added|welcome|nice|great|significant|hard|strict|absolute"
    r"|always|actually) )*"
)
_REQUIRED_WORD = (
    r"(?:required|needed|necessary|essential|mandatory|compulsory|vital|crucial|critical|imperative|expected"
    r"|indispensable|obligatory|important|(?:pre-?)?requisites?|requirements?|must(?:[- ]haves?)?|necessity)"
)
_PREFERRED_WORD = (
    r"(?:preferr?ed|preferable|desir(?:ed|able)|advantageous|beneficial|helpful|useful|optional|welcomed?"
    r"|appreciated|valued|valuable|ideal(?! for)|recommended|favou?red|handy"
    r"|(?:nice|good|great)[- ]to[- ]haves?)"
)
_PREFERRED_NOUN = (
    r"(?:plus(?:es|ses)?|bonus(?:es)?|advantages?|assets?|benefit|merit|differentiator|extra|addition)"
)
KNOWLEDGE_NOUN = (
    r"(?:experience|knowledge|background|familiarity|expertise|exposure|skills?|training|proficiency"
    r"|qualifications?|understanding|fluency)"
)
_POSSESSION_VERB = (
    r"(?:have|know|speak|hold|possess|used?|worked|bring|been|come|familiar|tried|done|written|an?)"
)
# An adjective is a cue only as a predicate: "required reports" and "preferred vendors" ask for nothing.
_PREDICATE_END = (
    r"(?= ?(?:$|[-.,;:!()/|§])| (?:and|or|but|for|in|to|as|at|with|by|if|though|although|while|however"
    r"|since|because|so|from|on|upon|within|prior|before|too|here|yet|whereas|when)\b)"
)

_IDIOMS = (
    r"(?:as|when|where|if|whenever) (?:is |may be )?(?:required|needed|necessary|desired)",
    r"(?:not|no) (?:only|just|merely|less|fewer|more|later|limited|matter)(?! a (?:plus|bonus|nice))",
)
_NOT_OPTIONAL = (
    rf"(?:not|never|more than) (?:just |only |merely )?{_INTENSIFIERS}"
    r"(?:optional|negotiable|unnecessary|unimportant|nice[- ]to[- ]have|plus|bonus)",
    r"non-? ?negotiable",
)
_WAIVED_AFTER = (
    rf"(?:not|never|no longer|no|by no means|nor) {_INTENSIFIERS}"
    rf"(?:{_REQUIRED_WORD}|relevant|used|assumed|deal[- ]?breaker|barrier|problem"
    rf"|part of (?:the|this) \w+){_PREDICATE_END}",
    r"(?<=§ )(?:is|are) not(?=\W*$)",
    r"unnecessary|irrelevant|(?:does|do) not matter|not something (?:you|we)",
    r"(?:can|will) be (?:taught|learn(?:ed|t)|picked up)",
    rf"training (?:is |will be )?(?:provided|given)(?! (?:in|on|for) ){_PREDICATE_END}",
)
_WAIVED_BEFORE = (
    r"(?:not|never|no longer) (?:\w+ly )?"
    r"(?:need|require|expect|ask|insist|care|mind|use|have to|looking for|involve|want|touch)(?:ing)?",
    r"(?<=will )not be (?:using|writing|doing|working with|asked|tested)",
    r"need not|no (?:need|requirement)|not (?:required|expected|necessary|essential) to",
    rf"(?:no|zero) (?:[\w-]+,? ){{0,3}}?{KNOWLEDGE_NOUN}",
    r"no (?:(?:prior|previous|formal|specific|special) )?(?=§)",
    r"neither|(?<!is )not (?:in )?(?=§)|not an? (?=§)|(?:with or|even) without",
    r"(?:rather than|instead of|as opposed to)(?= (?:\w+ )?§)",
    rf"(?:if you|who)(?: do| have|'ve| are|'re) (?:not|never)(?: yet)? {_POSSESSION_VERB}",
    r"(?:if you|who)(?: lack|(?: are|'re) new to)",
    r"(?:we(?:'ll| will| can)?|happy to) (?:teach|train) you|you(?:'ll| will) be (?:taught|trained)",
    r"training (?:is |will be )?(?:provided|given) (?:in|on|for)",
)
_PREFERRED_BEFORE = (
    r"ideally|preferably|optionally|desirably|even better|may (?:be )?required?",
    r"(?:bonus|extra|brownie|plus) (?:points?|credit|marks)|bonus (?:if|for)",
    r"preferences?(?= (?:is|will|may|for|given|to|in|shall)\b)|priority (?:will be|is) given",
    r"(?:we|would|we'd|strongly) prefer|prefer(?= §| candidates| someone| experience)|(?:we'd|we would) love",
    r"(?:stand out|helps?|not hurt) (?:if|to have|to know)",
    rf"(?:{_PREFERRED_WORD}|great|nice|good|{_PREFERRED_NOUN}) "
    r"(?:if you|that|to (?:have|know)(?= [a-z§])(?! (?:and|but)\b))",
    rf"(?:preferred|desired|desirable) (?:candidates?(?! will be resp)|applicants?|{KNOWLEDGE_NOUN})",
)
_PREFERRED_AFTER = (
    rf"(?<! and ){_PREFERRED_WORD}{_PREDICATE_END}(?<!welcome)|welcome(?! to){_PREDICATE_END}"
    r"|encouraged(?= to apply|\W*$)",
    rf"(?:an?|is|are|be|as) {_INTENSIFIERS}{_PREFERRED_NOUN}{_PREDICATE_END}",
    rf"(?<=[(]){_PREFERRED_NOUN}(?=[)])|(?<=- )(?:plus|bonus)\W*$|(?:bonus|plus)(?=:)",
    r"not hurt|(?:helps|(?:would|will) (?:also )?help)(?=\W*$|,)",
    r"(?:would|will) (?:also )?be (?:great|nice|good|awesome|amazing|fantastic)|(?<=, )great(?=\W*$)",
    r"sets? you apart|(?:makes?|help) you stand out|give you an edge|icing on the cake",
    r"(?:given|receive|get|have) (?:\w+ )?(?:preference|priority)|favou?rably|in your favou?r",
    r"highly regarded|of (?:benefit|advantage)|in handy|if (?:possible|you have it)",
)
_REQUIRED_BEFORE = (
    r"(?<!a )must(?![- ]haves?\W*$)|requires?|(?:required|expected|needs?) to|at (?:a )?minimum",
    r"(?:you|we)(?:'ll| will)?(?: also| do| definitely)? need(?! not)",
)
_REQUIRED_AFTER = (f"{_REQUIRED_WORD}{_PREDICATE_END}", "is key")

# The first match at an offset wins, so a negated cue comes before its plain form.
_CUE_TYPES = (
    (_IDIOMS, None, False),
    (_NOT_OPTIONAL, Need.REQUIRED, False),
    (_WAIVED_AFTER, Need.NOT_NEEDED, False),
    (_WAIVED_BEFORE, Need.NOT_NEEDED, True),
    (_PREFERRED_BEFORE, Need.PREFERRED, True),
    (_PREFERRED_AFTER, Need.PREFERRED, False),
    (_REQUIRED_BEFORE, Need.REQUIRED, True),
    (_REQUIRED_AFTER, Need.REQUIRED, False),
)
_GROUPS = "|".join(f"({'|'.join(wordings)})" for wordings, _, _ in _CUE_TYPES)
_CUE = re.compile(rf"(?<![\w-])(?=[a-z])(?:{_GROUPS})(?![a-z])")
_AMBIGUOUS_ADJECTIVE = re.compile(
    r"helpful|useful|valu\w+|ideal|handy|beneficial|important|critical|expected|vital"
)
_PREDICATE = re.compile(rf"(?:^|[§(:)-]|\b(?:is|are|be|but|'s|very|\w+ly|also|though|{KNOWLEDGE_NOUN})) ?$")

_ABSENCE = re.compile(
    r"\b(?:without|unless|lack\w*|no(?= )"
    r"|(?:do|does|have|'ve|can|are|'re) (?:not|never)(?! apply| hire| consider| accept))\b"
)
_LACKING = re.compile(r"\b(?:without|lack\w*|no|not|never) (?:\S+ ){0,4}§")
_REFUSAL = re.compile(
    r"\b(?:(?:not|never) (?:\w+ ){0,2}?(?:apply|consider(?:ed)?|hired?|accept(?:ed)?|eligible|qualify|succeed"
    r"|shortlist(?:ed)?|interview(?:ed)?|suitable|progress|proceed|for you|fit|do this|do the|get by|get far"
    r"|we can do without)"
    r"|rejected|declined|disqualified|ineligible|impossible|you will struggle|(?<!not a )deal[- ]?breaker"
    r"|unable to (?:consider|accept|hire)|no (?:one|candidate|applica\w+) (?:will|can|is|gets))\b"
)
_REASSURANCE = re.compile(
    r"\b(?:not (?:hesitate|worry|let|be (?:rejected|discouraged|deterred|put off)|(?:be )?disqualif\w+"
    r"|rule you out)|anyway|(?:welcome|encouraged|invited) to apply|(?<!no one )(?:can|may|still) apply"
    r"|(?:also|still) be considered|(?:will|can|may) be considered(?! without))\b"
)


def find_requirement_cues(frame: str, start: int, end: int) -> Iterator[RequirementCue]:
    for match in _CUE.finditer(frame[start:end].rstrip()):
        _, need, precedes_scope = _CUE_TYPES[(match.lastindex or 1) - 1]
        cue_start, cue_end = start + match.start(), start + match.end()
        is_attributive = _AMBIGUOUS_ADJECTIVE.fullmatch(match[0]) and not _PREDICATE.search(
            frame, max(0, cue_start - 20), cue_start
        )
        if need and not is_attributive:
            yield RequirementCue(cue_start, cue_end, need, precedes_scope or frame.startswith(":", cue_end))


def infer_need_from_absence_clause(clause: str) -> Need | None:
    """Return the need that a clause about lacking something implies, as "do not apply without" does."""
    if not _ABSENCE.search(clause):
        return None
    if _REASSURANCE.search(clause) and not clause.lstrip().startswith(
        ("no applica", "no candidate", "no one")
    ):
        return Need.NOT_NEEDED if _LACKING.search(clause) else None
    return Need.REQUIRED if _REFUSAL.search(clause) else None
