"""An offline, hands-free host for the party game Mouton Mouton."""

import os

# Left on, ONNX Runtime writes a device id and queues an upload. It reads this as it is imported,
# so scripts import this package first. Helper processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Likewise for NumPy. One thread is plenty for small matrices, and idle ones spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
