"""Checks of the tagger, and of the optional programs and libraries."""

import subprocess
from contextlib import suppress
from pathlib import Path
from shutil import which
from typing import TYPE_CHECKING

from talentgraph.api.doctor.findings import CheckResults, Severity
from talentgraph.errors import InputError, TalentGraphError
from talentgraph.nlp.devices import resolve_device
from talentgraph.settings import Settings

if TYPE_CHECKING:
    from talentgraph.nlp.extraction import Extractor


def check_model(settings: Settings) -> CheckResults:
    if extractor := load_cached_extractor(settings.model):
        yield Severity.OK, f"The tagger {extractor.tagger.id} runs."
    else:
        advice = "unless it is a Hugging Face name, which its first use downloads, check it"
        yield Severity.WARNING, f"The model {settings.model} is not a directory here; {advice}."


def load_cached_extractor(model: str | None) -> "Extractor | None":
    """Return an extractor whose tagger has tagged a sentence, or `None` if `model` needs a download."""
    from huggingface_hub import errors, try_to_load_from_cache

    from talentgraph.nlp.encoders.phrase import PhraseEncoder
    from talentgraph.nlp.extraction import Extractor
    from talentgraph.nlp.tagging.tagger import CARD_FILE, Tagger

    if model and not Path(model).expanduser().parent.exists():
        with suppress(errors.HFValidationError):
            card = try_to_load_from_cache(model, CARD_FILE)
            if not isinstance(card, str):
                return None
            model = str(Path(card).parent)
    try:
        tagger = Tagger(model, threads=1)
        tagger.tag(["Accountant with Excel."])
    except (TalentGraphError, OSError):
        raise
    except Exception:  # Neither ONNX Runtime nor the tokenizer has an error class to catch.
        advice = "get a new copy of it" if model else "install talentgraph again"
        raise InputError("tagger_damaged", "The tagger is damaged; {advice}.", advice=advice) from None
    return Extractor(tagger, PhraseEncoder.load())


def check_file_converters(settings: Settings) -> CheckResults:
    from talentgraph.ingest.readers import doc

    if not which("tesseract"):
        yield Severity.NOTE, "Scans and photos cannot be read; for them, install Tesseract (tesseract-ocr)."
    elif b"eng" in subprocess.run(["tesseract", "--list-langs"], capture_output=True).stdout.split():
        yield Severity.OK, "Tesseract reads scans and photos."
    else:
        yield Severity.WARNING, "Tesseract has no English data; install it (tesseract-ocr-eng)."
    if doc.find_libreoffice():
        yield Severity.OK, "LibreOffice reads old .doc files."
    else:
        yield Severity.NOTE, "Old .doc files cannot be read; for them, install LibreOffice."


def check_gpu(settings: Settings) -> CheckResults:
    if not which("nvidia-smi"):
        yield Severity.OK, "There is no NVIDIA driver, so the CPU tags."
    elif resolve_device("auto") == "cuda":
        yield Severity.OK, "torch can use the GPU.", "gpu_available"
    else:
        advice = 'run `pip install ".[gpu]"` in a clone of talentgraph, with a torch that fits the driver'
        yield Severity.NOTE, f"There is an NVIDIA driver, but the CPU tags; for the GPU, {advice}."
