"""Reads cards in pictures, and follows them on a live table. Opens no device."""

import os

# onnxruntime would otherwise keep a device identifier and send usage events to its maker. It reads this as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
