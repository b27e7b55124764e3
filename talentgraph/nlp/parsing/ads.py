"""Parses an ad: its clauses, the need of each mention, and which mentions are alternatives."""

import re
from collections.abc import Sequence
from dataclasses import replace

from talentgraph.nlp.parsing.ad_headings import NON_REQUIREMENT_SECTIONS, SECTION_NEEDS
from talentgraph.nlp.parsing.ad_sections import classify_sentences
from talentgraph.nlp.parsing.alternatives import find_alternatives
from talentgraph.nlp.parsing.clauses import find_clauses
from talentgraph.nlp.parsing.cue_scope import resolve_stated_needs
from talentgraph.nlp.parsing.job_terms import extract_job_terms
from talentgraph.nlp.parsing.sentence_frames import MENTION_PLACEHOLDER, FramedSentence, build_sentence_frames
from talentgraph.nlp.structure.ad_parser import AdPrediction
from talentgraph.records import Document, Extraction, Label, Mention, Need

_COLLEAGUE_PREFIX = re.compile(
    r"\b(?:to|(?<!experience )with|by|alongside|under|(?<!applications )from|between|including|contact"
    r"|(?:direction|supervision|guidance|absence|behalf|team|office|leadership) of|(?:support|assist|help"
    r"|advis|manag|supervis|mentor|coach|overse|join|train|direct|lead|guid|inform|consult)(?:e|ee|s|es"
    r"|ing)?|(?<!looking )(?<!searching )(?<!recruiting )for(?= the| our)|(?:manager|supervisor|boss)(?: is"
    r"| will be|,|(?=:))):? (?:(?:the|our|an?|your|other|its|their) )?(?:(?!(?:as|be|become|hire|fill"
    r"|recruit|of|in|seek\w*|is|work)\b)[\w'-]+ ){0,2}$"
)
_EMPLOYER_APPOSITION = re.compile(
    r"[^,§]{2,50}, (?:an?|the|one of) [^,]{2,120}, (?:is (?:hiring|seeking|looking)|seeks|invites)"
)
_SUPERVISOR_SUFFIX = re.compile(r",? (?:who )?(?:(?:will be|is) your|will \w+ you)\b")
_LIST_SEPARATOR = re.compile(r"(?:,|,? and|,? or|,? and/or| ?/| &) ?(?:(?:the|our|an?|other) )?(?:[\w-]+ )?")
_EQUIVALENT_EXPERIENCE = re.compile(
    r"\bor,? (?:have |an? |the )*(?:equivalent|comparable|relevant|related|commensurate|similar|equal"
    r"|substantial|proven|significant)(?: (?!field|discipline|area|subject|and\b|with\b|plus\b"
    r"|degree)[\w/§-]+,?){0,3} (?:experience|combination)|\bequivalent (?:education|training)(?: and| or"
    r"|/|,) ?(?:\w+ )?experience|\b(?:equivalent|satisfactory) combination|\bor (?:the )?equivalent in\b"
    r"|\bexperience (?:\w+ ){0,3}equivalent|\bin lieu\b|\bin place of\b|\bqualified by experience"
    r"|(?:§|degree|field|,) or (?:at least |a minimum of )?(?!more)\S+ years'? (?:\S+ ){0,3}experience"
    r"|\bexperience\b.{0,40}\b(?:substitut|instead)|\bequivalent (?:\w+ )?experience (?:is|will|may|also"
    r"|accep|consid)"
)
_TEACHING_VERB = re.compile(r"\b(?:teach|advis|mentor|supervis|instruct)[^;:.]{0,60}$", re.IGNORECASE)
_STUDENT_SUFFIX = re.compile(
    r"(?:(?:,| and| or| and/or|/) ?(?:§|\w+)){0,2}(?:[ -]level)? (?:students|courses|classes|programs|levels)"
)
_REQUIRED_WITHOUT_EQUIVALENT = re.compile(r"^(?:(?!equivalent).)*\brequired[;,]")
_CUE_WORDS = frozenset(
    {"helpful", "useful", "beneficial", "desirable", "essential", "bonus", "asset", "plus"}
)
_COPULA = re.compile(r"\b(?:is|(?<!ou )are|but|would be|an?)\s(?:very )?$")
_EDUCATION_LABELS = (Label.EDUCATION_LEVEL, Label.FIELD_OF_STUDY)


def parse_ad(document: Document, mentions: Sequence[Mention], prediction: AdPrediction) -> Extraction:
    # The tagger may take the last word of "not required but helpful" for a trait; it is a cue.
    cues = {mention for mention in mentions if _is_cue_tagged_as_mention(document.text, mention)}
    extraction = _extract_needs_and_job_terms(
        document, [mention for mention in mentions if mention not in cues], prediction
    )
    waived = (replace(mention, need=Need.NOT_NEEDED) for mention in cues)
    return replace(
        extraction, mentions=tuple(sorted([*extraction.mentions, *waived], key=lambda mention: mention.start))
    )


def _is_cue_tagged_as_mention(text: str, mention: Mention) -> bool:
    is_cue_word = text[mention.start : mention.end].lower() in _CUE_WORDS
    return is_cue_word and _COPULA.search(text, max(0, mention.start - 20), mention.start) is not None


def _extract_needs_and_job_terms(
    document: Document, mentions: Sequence[Mention], prediction: AdPrediction
) -> Extraction:
    sentences = build_sentence_frames(document.text, mentions)
    classified = list(zip(sentences, classify_sentences(sentences, document.title), strict=True))
    title_start = document.text.find(document.title, 0, len(document.title) + 40) if document.title else -1
    title_end = title_start + len(document.title) if title_start >= 0 else 0
    # In "Assistant to the CEO" the job ends before "to".
    preposition_start = document.text.lower().find(" to ", 0, title_end)
    job_title_end = preposition_start if preposition_start > 0 else title_end
    job_title_keys = {mention.entity.key for mention in mentions if mention.start < job_title_end}
    annotated = list(mentions)
    for sentence_index, (sentence, section) in enumerate(classified):
        if not sentence.mentions:
            continue
        sentence_mentions = [mentions[index] for index in sentence.mentions]
        if section in NON_REQUIREMENT_SECTIONS and sentence.start >= title_end:
            needs = [Need.NOT_NEEDED] * len(sentence_mentions)
        else:
            default_need = SECTION_NEEDS.get(section, Need.REQUIRED)
            window = sentences[sentence_index : sentence_index + 2]
            needs = [need or default_need for need in resolve_stated_needs(_join_question_and_answer(window))]
            _waive_colleague_titles(sentence, sentence_mentions, job_title_keys, needs)
            _waive_student_education_levels(sentence, sentence_mentions, needs)
            if apposition := _EMPLOYER_APPOSITION.match(sentence.frame):
                waived_count = apposition[0].count(MENTION_PLACEHOLDER)
                needs[:waived_count] = [Need.NOT_NEEDED] * waived_count
            _downgrade_substitutable_degrees(window, sentence_mentions, needs)
        for index, mention, need in zip(sentence.mentions, sentence_mentions, needs, strict=True):
            is_job_title = mention.start < job_title_end and mention.entity.label is Label.TITLE
            if need is not mention.need and not is_job_title:
                annotated[index] = replace(mention, need=need)
    _assign_ids_to_alternatives(find_alternatives(document.text, sentences, annotated), annotated)
    clauses = find_clauses(prediction, classified, annotated)
    facts = extract_job_terms(document, classified, clauses, prediction.find_job_term_spans())
    return Extraction(document, tuple(annotated), facts, clauses=tuple(clauses))


def _join_question_and_answer(sentences: Sequence[FramedSentence]) -> str:
    """Return the first frame, joined with its answer if it is a question: "Java? Not needed"."""
    frame = sentences[0].frame
    has_answer = frame.endswith("?") and not sentences[-1].mentions and len(sentences[-1].frame) < 40
    return f"{frame} {sentences[-1].frame}" if has_answer else frame


def _waive_colleague_titles(
    sentence: FramedSentence, sentence_mentions: list[Mention], job_title_keys: set[str], needs: list[Need]
) -> None:
    """Set the need of another person's title, as in "reports to the CFO", to `NOT_NEEDED`."""
    is_colleague = False
    gaps = sentence.frame.split(MENTION_PLACEHOLDER)
    for index, (mention, before, after) in enumerate(zip(sentence_mentions, gaps, gaps[1:], strict=False)):
        is_colleague = mention.entity.label is Label.TITLE and bool(
            _COLLEAGUE_PREFIX.search(before[-70:])
            or _SUPERVISOR_SUFFIX.match(after)
            or (is_colleague and _LIST_SEPARATOR.fullmatch(before))
        )
        if is_colleague and mention.entity.key not in job_title_keys:
            needs[index] = Need.NOT_NEEDED


def _waive_student_education_levels(
    sentence: FramedSentence, sentence_mentions: list[Mention], needs: list[Need]
) -> None:
    """Set the need of the level in "supervise PhD students" to `NOT_NEEDED`."""
    gaps = sentence.frame.split(MENTION_PLACEHOLDER)
    for index, mention in enumerate(sentence_mentions):
        if mention.entity.label is Label.EDUCATION_LEVEL and _STUDENT_SUFFIX.match(
            MENTION_PLACEHOLDER.join(gaps[index + 1 :])
        ):
            before = sentence.text[: mention.start - sentence.start]
            needs[index] = Need.NOT_NEEDED if _TEACHING_VERB.search(before) else needs[index]


def _downgrade_substitutable_degrees(
    sentences: Sequence[FramedSentence], sentence_mentions: list[Mention], needs: list[Need]
) -> None:
    """Set the need of a degree and its field to `PREFERRED` if experience can replace them."""
    if not any(mention.entity.label is Label.EDUCATION_LEVEL for mention in sentence_mentions):
        return
    frames = [
        sentences[0].frame,
        *(after.frame for after in sentences[1:] if len(after.mentions) < 2 and not after.is_item),
    ]
    wording = " ".join(frames).replace("(", "")
    if _EQUIVALENT_EXPERIENCE.search(wording):
        # In "BSc required; MSc or equivalent experience preferred" the BSc has no substitute.
        is_required = Need.PREFERRED in needs and _REQUIRED_WITHOUT_EQUIVALENT.search(wording)
        for index, mention in enumerate(sentence_mentions):
            if (
                mention.entity.label in _EDUCATION_LABELS
                and needs[index] is Need.REQUIRED
                and not is_required
            ):
                needs[index] = Need.PREFERRED


def _assign_ids_to_alternatives(groups: list[list[int]], annotated: list[Mention]) -> None:
    choice_id = 0
    for group in groups:
        needed_indexes = [index for index in group if annotated[index].need is not Need.NOT_NEEDED]
        if len({annotated[index].entity.key for index in needed_indexes}) < 2:
            continue
        # "Python (preferred) or Java" is one requirement, and it is required.
        needs = {annotated[index].need for index in needed_indexes}
        need = Need.REQUIRED if Need.REQUIRED in needs else Need.PREFERRED
        for index in needed_indexes:
            annotated[index] = replace(annotated[index], need=need, choice=choice_id)
        choice_id += 1
