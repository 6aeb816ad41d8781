"""Port 80 on the hotspot. A phone that is told there is no internet leaves, or opens a browser that keeps nothing."""

import socketserver
import threading
from http.server import BaseHTTPRequestHandler

PORT = 80
_APPLE = "<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>"
# What Android, Apple, Windows and Firefox expect. systemd/turncrier-hotspot.conf leads their hosts here.
_ANSWERS = {
    "/generate_204": "",
    "/gen_204": "",
    "/hotspot-detect.html": _APPLE,
    "/library/test/success.html": _APPLE,
    "/connecttest.txt": "Microsoft Connect Test",
    "/ncsi.txt": "Microsoft NCSI",
    "/success.txt": "success\n",
}


class _Handler(BaseHTTPRequestHandler):
    server: "Probes"
    timeout = 5

    def do_GET(self) -> None:
        answer = _ANSWERS.get(self.path.partition("?")[0])
        self.send_response(302 if answer is None else 200 if answer else 204)
        if answer is None:
            self.send_header("Location", self.server.site)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(answer or "")))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write((answer or "").encode())

    def log_message(self, *_: object) -> None:
        """Phones ask all evening."""


class Probes(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    block_on_close = False

    def __init__(self, host: str, site: str) -> None:
        """Whoever asks for anything else is sent to `site`. Raises OSError if the port cannot be had."""
        super().__init__((host, PORT), _Handler)
        self.site = site
        threading.Thread(target=self._serve, name="probes", daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """A phone that hangs up is nothing to report."""

    def close(self) -> None:
        """Without waiting."""
        threading.Thread(target=self.shutdown, daemon=True).start()

    def _serve(self) -> None:
        with self:
            self.serve_forever()
