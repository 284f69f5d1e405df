"""The benchmarks that scripts/benchmark runs."""

import voicehost  # noqa: F401 (first, to turn ONNX Runtime's telemetry off)
