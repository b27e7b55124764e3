"""The training examples and targets of the CV model and of the ad model."""

import random
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from more_itertools import split_before

from scripts.train_structure.batches import (
    IGNORED_TARGET,
    Head,
    TargetMask,
    TrainingData,
    build_target_mask,
)
from scripts.train_structure.corpus import LabelledText, Segment
from scripts.train_structure.cv_augmentation import CvAugmenter
from scripts.train_structure.noise import add_noise
from scripts.train_structure.sampling import SpanTextSampler, TextSampler
from scripts.train_structure.templates import TemplateRenderer
from talentgraph.nlp.structure.ad_labels import (
    AD_HEAD_COLUMNS,
    AD_HEAD_SIZES,
    AD_SECTIONS,
    CLAUSE_LABELS,
    KEY_TAGS,
    MINOR_TAGS,
    TERM_LABELS,
)
from talentgraph.nlp.structure.labels import (
    HEAD_COLUMNS,
    HEAD_SIZES,
    LABEL_VALUES,
    LABELS,
    POSITION_LABELS,
    VALUES_BY_LABEL,
)
from talentgraph.nlp.tagging.decoding import encode_bio_tags, find_overlapping_words
from talentgraph.nlp.tagging.windows import Offsets
from talentgraph.records import ClauseKind, Need, Span


class CvTask:
    heads: ClassVar[Sequence[Head]] = tuple(
        map(Head, HEAD_COLUMNS, (1.0, 0.7, 0.4, 0.05), (False, True, True, False))
    )

    def __init__(self, data: TrainingData, rng: random.Random) -> None:
        self._data, self._rng = data, rng
        sampler = SpanTextSampler(data.labelled, data.word_lists, rng)
        self._augmenter = CvAugmenter(data.labelled, sampler, TemplateRenderer(data.grammar, sampler))

    def sample_labelled(self) -> LabelledText:
        # A generated CV is a tenth as long as a real one.
        if self._rng.random() < 0.15:
            return self._augmenter.generate_short_cv()
        return self._augmenter.augment(self._rng.choice(self._data.labelled))

    def sample_unlabelled(self) -> str:
        return self._augmenter.augment_text(self._rng.choice(self._data.unlabelled))

    def encode_targets(self, labelled: LabelledText, words: Offsets) -> TargetMask:
        ranges = [Span(span.start, span.end, span.label) for span in labelled.spans]
        classes = np.full((len(HEAD_SIZES), len(words)), IGNORED_TARGET)
        tags, values, boundaries, sections = classes
        tags[:], sections[:] = encode_bio_tags(ranges, words, LABELS), 0
        last_groups: dict[bool, int] = {}
        for span, span_range in zip(labelled.spans, ranges, strict=True):
            indexes = find_overlapping_words(words, span_range)
            if (span.label, span.value) in LABEL_VALUES:
                values[indexes] = LABEL_VALUES.index((span.label, str(span.value)))
            if span.group is not None:
                is_position = span.label in POSITION_LABELS
                boundaries[indexes] = last_groups.get(is_position) != span.group
                last_groups[is_position] = span.group
            if span.label == "section":
                sections[indexes.start :] = 1 + VALUES_BY_LABEL["section"].index(str(span.value))
        return build_target_mask(classes, HEAD_SIZES)


class AdTask:
    """In an ad without `section` spans, only the key requirements are labelled."""

    heads: ClassVar[Sequence[Head]] = tuple(
        map(Head, AD_HEAD_COLUMNS, (1.0, 0.5, 0.3, 0.3, 0.2), (False, False, True, True, False))
    )

    def __init__(self, data: TrainingData, rng: random.Random) -> None:
        self._data = data
        clauses = [
            f"<requirement {str(span.value).partition('/')[0]}/VALUE>{ad.text[span.start : span.end]}</>"
            for ad in data.labelled
            for span in ad.spans
            if span.label in CLAUSE_LABELS and str(span.value).endswith(Need.REQUIRED)
        ]
        self._sampler = TextSampler({**data.word_lists, "labelled_clause": clauses}, rng)
        self._renderer = TemplateRenderer(data.grammar, self._sampler)

    def sample_labelled(self) -> LabelledText:
        sampler = self._sampler
        # A generated ad is a tenth as long as a real one.
        if sampler.is_drawn(0.45):
            segments = self._renderer.render_rule("ad")
            if sampler.is_drawn(0.3):
                segments = self._restyle_headings(segments)
        else:
            segments = sampler.rng.choice(self._data.labelled).to_segments()
            sections = list(split_before(segments, lambda segment: segment.label == "section"))
            if sections[1:] and sampler.is_drawn(0.3):
                sections = [section for section in sections if sampler.is_drawn(0.7)]
                generated = [Segment("\n"), *self._renderer.render_rule("sentence"), Segment("\n")]
                sections.insert(sampler.rng.randint(0, len(sections)), generated)
            segments = [segment for section in sections for segment in section]
        return LabelledText.from_segments("", add_noise(segments, sampler))

    def sample_unlabelled(self) -> str:
        segments = add_noise([Segment(self._sampler.rng.choice(self._data.unlabelled))], self._sampler)
        return "".join(segment.text for segment in segments)

    def encode_targets(self, labelled: LabelledText, words: Offsets) -> TargetMask:
        # A `requirement` may be key or minor.
        ranges = [
            Span(span.start, span.end, span.label.replace("requirement", "key")) for span in labelled.spans
        ]
        is_exhaustive = any(span.label == "section" for span in ranges)
        classes = np.full((len(AD_HEAD_SIZES), len(words)), IGNORED_TARGET)
        clause_tags, term_tags, kinds, needs, sections = classes
        clause_tags[:] = encode_bio_tags(ranges, words, CLAUSE_LABELS)
        term_tags[:] = encode_bio_tags(ranges, words, TERM_LABELS) if is_exhaustive else IGNORED_TARGET
        may_be_minor = np.zeros(len(words), bool)
        for span, span_range in zip(labelled.spans, ranges, strict=True):
            indexes = find_overlapping_words(words, span_range)
            if span.label == "section":
                sections[indexes.start :] = AD_SECTIONS.index(str(span.value))
            elif span_range.label in CLAUSE_LABELS:
                kind, need = str(span.value).split("/")
                kinds[indexes] = list(ClauseKind).index(ClauseKind(kind))
                needs[indexes] = list(Need).index(Need(need))
                may_be_minor[indexes] = span.label == "requirement"
        mask = build_target_mask(classes, AD_HEAD_SIZES)
        mask[may_be_minor, MINOR_TAGS] = mask[may_be_minor, KEY_TAGS]
        mask[clause_tags == 0, MINOR_TAGS] = not is_exhaustive
        return mask

    def _restyle_headings(self, segments: Sequence[Segment]) -> list[Segment]:
        """Change the case of the first line of each section, and the gap before it."""
        change_case = self._sampler.rng.choice([str.capitalize, str.upper, str.lower, str.title])
        gap = self._sampler.choose("|\n")
        restyled = list(segments)
        for index, segment in enumerate(segments[:-1]):
            heading, line_break, rest = segments[index + 1].text.partition("\n")
            if segment.label == "section" and line_break and restyled[index - 1].text.endswith("\n"):
                restyled[index + 1] = Segment(f"{gap}{change_case(heading)}\n{rest}")
        return restyled
