"""The QR code that opens a page, and before it the one that joins the hotspot."""

from display.screen import figures
from display.screen.canvas import GOLD, GREY, WHITE, Box, Canvas
from display.screen.lettering import Colour
from display.view import Code

_APART = 0.12  # of the box: a phone's camera that sees both may take either


def paint(canvas: Canvas, box: Box, code: Code) -> None:
    address, colour = code.link.partition("#")[0], GOLD if code.private else WHITE
    if not code.wifi:
        _one(canvas, box, code.link, code.title, colour, address, *[f"Wi-Fi: {code.network}"] * bool(code.network))
        return
    across = box.w > box.h * 0.9
    first, second = box.grid(1 + across, 2 - across, (box.w if across else box.h / 3) * _APART)
    _one(canvas, first, code.wifi.link, "1. Join the Wi-Fi", WHITE, code.wifi.name, f"Password: {code.wifi.password}")
    _one(canvas, second, code.link, f"2. {code.title.partition(':')[0]}", colour, address, "")


def _one(canvas: Canvas, box: Box, link: str, title: str, colour: Colour, *details: str) -> None:
    line = min(24, box.h * 0.1)
    lines = line * (1.4 + len(details))
    side = min(box.w, box.h - lines)
    picture, words = box.centred(box.w, side + lines).top(side, line * 0.2)
    figures.qr_code(canvas, picture, link)
    above, words = words.top(line * 1.2)
    canvas.text(title, above, min(22, above.h), colour, True, "centre", 11)
    for detail in details:
        below, words = words.top(line)
        canvas.text(detail, below.inset(-8, 0), min(16, below.h), GREY, align="centre", least=9)
