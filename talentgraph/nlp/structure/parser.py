"""Runs the CV structure model."""

from datetime import date
from pathlib import Path

from talentgraph.career import Career
from talentgraph.nlp.structure.career import build_career
from talentgraph.nlp.structure.decoding import decode_structure_spans
from talentgraph.nlp.structure.labels import StructureSpan
from talentgraph.nlp.structure.model import STRUCTURE_MODEL_DIRECTORY, StructureModel
from talentgraph.text.contacts import deobfuscate_emails


class StructureParser:
    """Threads can share an instance."""

    def __init__(self, weights_path: Path = STRUCTURE_MODEL_DIRECTORY / "cv.onnx") -> None:
        self._model = StructureModel(weights_path)

    def parse_career(self, text: str, cv_date: date) -> Career:
        """Parse `text` as of `cv_date`: a degree that ends later is in progress."""
        return build_career(text, self.predict_spans(text, cv_date), cv_date)

    def predict_spans(self, text: str, cv_date: date) -> list[StructureSpan]:
        # The model would take the parts of an obfuscated address for a name or a town.
        text = deobfuscate_emails(text)
        return decode_structure_spans(text, *self._model.compute_logits([text], cv_date.year)[0])
