"""Pixels to cards. Opens no device and knows no rules."""

import os

# onnxruntime would otherwise keep a device identifier and send usage events to its maker. It reads this as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
