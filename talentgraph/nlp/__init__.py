"""Extraction of mentions, entities and facts from a document."""

import os

# ONNX Runtime sends telemetry on import, before `disable_telemetry_events` can be called.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
