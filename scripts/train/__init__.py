"""Rebuilds the ear. models/ear.md has the command and the data."""

import voicehost  # noqa: F401 (first, to turn ONNX Runtime's telemetry off)
