"""The one corpus reader, mixer and synthesiser that the benchmarks and the training share."""

import voicehost  # noqa: F401 (first, to turn ONNX Runtime's telemetry off)
