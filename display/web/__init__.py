"""The HTTP server that phones talk to."""
