"""Classifies each sentence of an ad by section, from the headings and from the sentence's subject."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from talentgraph.nlp.parsing import subjects
from talentgraph.nlp.parsing.ad_headings import AdHeading, AdSection, parse_ad_heading
from talentgraph.nlp.parsing.sentence_frames import FramedSentence, normalize_frame_text

_SECTIONS_WITH_SUBHEADINGS = (AdSection.REQUIRED, AdSection.DUTIES)


def classify_sentences(sentences: Sequence[FramedSentence], title: str) -> Iterator[AdSection]:
    """Yield the section of each of `sentences`."""
    tracker = _SectionTracker()
    for sentence, following in zip_longest(sentences, sentences[1:]):
        if (
            sentence is sentences[0]
            and title
            and normalize_frame_text(sentence.text) in normalize_frame_text(title)
        ):
            yield AdSection.REQUIRED
        elif heading := parse_ad_heading(sentence, following):
            yield tracker.enter_heading(heading, sentence)
        else:
            yield tracker.classify_sentence(sentence)


@dataclass(slots=True)
class _SectionTracker:
    """The state of a single pass over the sentences of an ad."""

    section: AdSection = AdSection.OPEN
    inline_section: AdSection | None = None
    """The section that an inline label opened. It ends with the line."""
    follows_heading: bool = False
    has_subheadings: bool = False
    expects_value: bool = False
    describes_employer: bool = False

    def enter_heading(self, heading: AdHeading, sentence: FramedSentence) -> AdSection:
        section = heading.section
        if heading.names_only_topic:
            # "Skills" right under "Preferred" divides that section; it does not end it.
            self.has_subheadings = self.has_subheadings or self.follows_heading
            keeps_section = self.section is AdSection.PREFERRED and (self.has_subheadings or sentence.is_item)
            section = self.section if keeps_section else AdSection.REQUIRED
        elif section is None:
            keeps_section = self.section in _SECTIONS_WITH_SUBHEADINGS or self.follows_heading
            section = self.section if keeps_section or heading.label in ("note", "notes") else AdSection.OPEN
        elif heading.is_standalone:
            self.has_subheadings = False
        self.follows_heading = heading.is_standalone
        self.expects_value = heading.labels_single_value and heading.is_standalone
        self.inline_section, self.describes_employer = None, False
        if heading.is_standalone or (section in _SECTIONS_WITH_SUBHEADINGS and not sentence.is_item):
            self.section = AdSection.OPEN if heading.labels_single_value else section
        elif not heading.labels_single_value:
            self.inline_section = section
        return section

    def classify_sentence(self, sentence: FramedSentence) -> AdSection:
        frame = sentence.frame
        is_value, self.expects_value, self.follows_heading = self.expects_value, False, False
        if sentence.opens_line:
            self.inline_section = None
        section = AdSection.NOTICES if is_value else self.inline_section or self.section
        if section is AdSection.EMPLOYER and subjects.is_addressed_to_reader(frame):
            section = self.section = AdSection.OPEN
            self.inline_section = None
        elif section is AdSection.OPEN:
            self.describes_employer = subjects.is_about_employer(
                sentence, follows_description=self.describes_employer
            )
            if self.describes_employer:
                section = AdSection.PREFERRED if subjects.mentions_tech_stack(frame) else AdSection.EMPLOYER
        if not sentence.mentions or (section is AdSection.DUTIES and sentence.is_item):
            return section
        if section is AdSection.BENEFITS:
            return (
                AdSection.OPEN
                if subjects.has_explicit_requirement(frame)
                and not subjects.is_legal_or_benefits_notice(frame)
                else section
            )
        if section in (AdSection.OPEN, AdSection.DUTIES) and subjects.is_organization_description(sentence):
            return AdSection.EMPLOYER
        if subjects.is_application_boilerplate(frame):
            return AdSection.NOTICES
        if subjects.is_legal_or_benefits_notice(frame) and (
            section is AdSection.NOTICES or not subjects.has_requirement(frame)
        ):
            return AdSection.NOTICES
        return AdSection.OPEN if section is AdSection.NOTICES and subjects.has_requirement(frame) else section
