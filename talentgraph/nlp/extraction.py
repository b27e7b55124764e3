"""The extraction pipeline: structure parsing, redaction, tagging, grouping and parsing."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import pairwise

from talentgraph.career import Career, Qualifier
from talentgraph.errors import InputError
from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.nlp.encoders.profile import compute_profile_vector
from talentgraph.nlp.grouping import group_spans
from talentgraph.nlp.parsing import parse_document
from talentgraph.nlp.redaction.masking import mask_personal_data
from talentgraph.nlp.structure.ad_parser import (
    AdPrediction,
    load_ad_model,
    predict_ad_structure,
    predict_ad_structures,
)
from talentgraph.nlp.structure.claims import mark_unheld_mentions
from talentgraph.nlp.structure.facts import derive_career_facts
from talentgraph.nlp.structure.linking import link_career_to_entities
from talentgraph.nlp.structure.parser import StructureParser
from talentgraph.nlp.tagging.tagger import Tagger
from talentgraph.nlp.version import compute_rules_version
from talentgraph.records import Document, DocumentKind, Extraction, Label, Need, Span
from talentgraph.text.blocks import split_paragraphs
from talentgraph.text.language import ENGLISH, detect_language
from talentgraph.text.sentences import find_sentence_spans

# A longer span is noise, and its key could exceed the size limit of Neo4j's index.
MAX_SPAN_CHARS = 200
# A sentence is less evidence of boilerplate than a paragraph, so it must be long and nearly certain.
_MIN_SKIPPED_SENTENCE_CHARS, _SKIPPED_SENTENCE_PROBABILITIES = 50, (0.95, 0.98)
# The title and the opening of an ad are always tagged.
_ALWAYS_TAGGED_CHARS = 200
_DOTTED_COUNTRY = re.compile(r"(?<![\w.])[EU]\.(?:[A-Z]\.){1,2}(?= \w)")


@dataclass(frozen=True, slots=True)
class Extractor:
    tagger: Tagger
    encoder: PhraseEncoder
    structure_parser: StructureParser = field(default_factory=StructureParser)
    records_version: bool = True
    """Whether each extraction carries `id`, which is slow to compute the first time."""

    def __post_init__(self) -> None:
        if unknown := set(self.tagger.labels) - set(Label):
            raise InputError(
                "unsupported_model_labels",
                "The graph cannot store this model's labels: {labels}. Use another model.",
                labels=", ".join(sorted(unknown)),
                supported_labels=", ".join(Label),
            )

    @property
    def id(self) -> str:
        """The version of the models and of the rules. An extraction that carries another is stale."""
        return f"{self.tagger.id}+{compute_rules_version()}"

    def extract(self, documents: Sequence[Document]) -> list[Extraction]:
        """Return one extraction per document. No result depends on the other `documents`."""
        with ThreadPoolExecutor(self.tagger.thread_count) as pool:
            careers = list(pool.map(self._parse_career, documents))
            ads = [document.text for document in documents if document.kind is DocumentKind.AD]
            ad_predictions = iter(
                predict_ad_structures(ads, load_ad_model(self.tagger.gpu))
                if self.tagger.gpu
                else pool.map(predict_ad_structure, ads)
            )
            predictions = [
                next(ad_predictions) if each.kind is DocumentKind.AD else None for each in documents
            ]
        texts = list(map(_remove_abbreviation_dots, map(mask_personal_data, documents, careers)))
        sections = list(map(_split_for_tagging, careers, predictions, texts))
        section_spans = self.tagger.stream_spans(
            [section for document_sections in sections for _, section in document_sections]
        )
        extractions = []
        for document, career, prediction, text, document_sections in zip(
            documents, careers, predictions, texts, sections, strict=True
        ):
            spans = [
                span.shift_offsets(offset)
                for offset, _ in document_sections
                for span in next(section_spans)
                if span.end - span.start <= MAX_SPAN_CHARS
            ]
            extractions.append(self._build_extraction(document, career, prediction, text, spans))
        return extractions

    def _parse_career(self, document: Document) -> Career:
        if document.kind is DocumentKind.AD:
            return Career()
        career = self.structure_parser.parse_career(document.text, document.own_date)
        read_date = date.fromtimestamp(document.read_at)
        # A job that starts after a file's date shows that the date is that of a template.
        if any(career.updated < (item.start or "") <= str(read_date) for item in career.positions):
            return self.structure_parser.parse_career(document.text, read_date)
        return career

    def _build_extraction(
        self,
        document: Document,
        career: Career,
        prediction: AdPrediction | None,
        masked_text: str,
        spans: Sequence[Span],
    ) -> Extraction:
        """Run the stages after tagging: grouping, parsing and profile encoding."""
        extraction = parse_document(document, group_spans(masked_text, spans), prediction)
        if document.kind is DocumentKind.CV:
            extraction = _attach_career(extraction, career)
        return replace(
            extraction,
            facts=replace(extraction.facts, language=_detect_document_language(document.text, masked_text)),
            profile=compute_profile_vector(extraction.edges, self.encoder),
            tagger=self.id if self.records_version else "",
        )


def _detect_document_language(text: str, masked_text: str) -> str | None:
    """Foreign names must not make a text foreign. But masking is unreliable in another language."""
    language = detect_language(masked_text)
    return language if language in (None, ENGLISH) else detect_language(text) or language


def _attach_career(extraction: Extraction, career: Career) -> Extraction:
    """Add `career` to a CV's `extraction`, with what follows from it for the mentions and facts."""
    denials = (Qualifier(m.start, m.end, "denied") for m in extraction.mentions if m.need is Need.NOT_NEEDED)
    career = replace(career, qualifiers=tuple(sorted({*career.qualifiers, *denials})))
    place = str(extraction.document.fields.get("location") or "") or career.location
    extraction = replace(extraction, career=career, facts=replace(extraction.facts, place=place))
    return derive_career_facts(mark_unheld_mentions(link_career_to_entities(extraction)))


def _remove_abbreviation_dots(text: str) -> str:
    """Rewrite "U.S. GAAP", which the tagger takes for two sentences, as "US GAAP". Offsets do not change."""
    return _DOTTED_COUNTRY.sub(lambda match: match[0].replace(".", "").ljust(len(match[0])), text)


def _split_for_tagging(career: Career, prediction: AdPrediction | None, text: str) -> list[tuple[int, str]]:
    """Split `text` into the parts that are tagged separately, each with its offset.

    These are an ad's paragraphs, which recur across ads, and a CV's sections, whose order varies by layout.
    A later paragraph that asks for nothing is left out, since its mentions would make no edge.
    """
    if prediction:
        return [
            (start, _blank_boilerplate_sentences(paragraph, start, prediction))
            for start, paragraph in split_paragraphs(text)
            if not (start and prediction.is_boilerplate(start, start + len(paragraph)))
        ]
    starts = sorted({0, *(section.start for section in career.sections)})
    return [(start, text[start:end]) for start, end in pairwise([*starts, len(text)])]


def _blank_boilerplate_sentences(paragraph: str, offset: int, prediction: AdPrediction) -> str:
    """Replace the sentences that ask for nothing by spaces, which the tagger does not encode."""
    parts, kept_start = [], 0
    for start, end in find_sentence_spans(paragraph):
        if (
            offset + start >= _ALWAYS_TAGGED_CHARS
            and end - start >= _MIN_SKIPPED_SENTENCE_CHARS
            and prediction.is_boilerplate(offset + start, offset + end, *_SKIPPED_SENTENCE_PROBABILITIES)
        ):
            parts += [paragraph[kept_start:start], " " * (end - start)]
            kept_start = end
    return "".join([*parts, paragraph[kept_start:]])
