"""Trains the classifier of meaning, models/meaning.onnx."""

import voicehost  # noqa: F401 (first, to turn ONNX Runtime's telemetry off)
