"""An offline, hands-free host for the party game Mouton Mouton."""

import os

# Left on, ONNX Runtime writes a device id and queues an upload. Helper processes inherit this.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
