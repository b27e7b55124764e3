"""Rule-based parsing of the context of mentions: an ad's requirements and a CV's work history."""

from collections.abc import Sequence
from dataclasses import replace

from talentgraph.nlp.parsing.ads import parse_ad
from talentgraph.nlp.parsing.cvs import parse_cv
from talentgraph.nlp.parsing.proficiency import assign_language_proficiency
from talentgraph.nlp.structure.ad_parser import AdPrediction, predict_ad_structure
from talentgraph.records import Document, DocumentKind, Extraction, Mention


def parse_document(
    document: Document, mentions: Sequence[Mention], ad_prediction: AdPrediction | None = None
) -> Extraction:
    """Return the facts of `document`, and its `mentions` (in text order) annotated from their context."""
    extraction = (
        parse_ad(document, mentions, ad_prediction or predict_ad_structure(document.text))
        if document.kind is DocumentKind.AD
        else parse_cv(document, mentions)
    )
    return replace(extraction, mentions=assign_language_proficiency(document.text, extraction.mentions))
