import vision  # noqa: F401  It turns off onnxruntime's telemetry, so it must load first.
