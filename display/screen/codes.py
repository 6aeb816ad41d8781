"""The QR code that opens a page, and before it the one that joins the hotspot."""

from display.screen import figures
from display.screen.canvas import GREY, WHITE, Box, Canvas
from display.view import Code

_APART = 0.12  # of the box: a phone's camera that sees both may take either


def paint(canvas: Canvas, box: Box, code: Code) -> None:
    address = code.link.partition("#")[0]
    if not code.wifi:
        _one(canvas, box, code.link, code.title, address)
        return
    across = box.w > box.h * 0.9
    first, second = box.grid(1 + across, 2 - across, (box.w if across else box.h / 3) * _APART)
    _one(canvas, first, code.wifi.link, "1. Join the Wi-Fi", f"{code.wifi.name}  {code.wifi.password}")
    _one(canvas, second, code.link, f"2. {code.title.partition(':')[0]}", address)


def _one(canvas: Canvas, box: Box, link: str, title: str, detail: str) -> None:
    lines = min(58, box.h * 0.24)
    side = min(box.w, box.h - lines)
    picture, words = box.centred(box.w, side + lines).top(side, lines * 0.1)
    figures.qr_code(canvas, picture, link)
    above, below = words.top(lines * 0.52)
    canvas.text(title, above, min(22, above.h), WHITE, True, "centre", 11)
    canvas.text(detail, below.inset(-8, 0), min(16, below.h), GREY, align="centre", least=9)
