"""The list of combatants, in the order of their turns."""

from functools import partial

from display.screen import figures
from display.screen.canvas import ALARM, DIM, GOLD, GREY, NIGHT, PANEL, RAISED, TEAL, WHITE, Box, Canvas, rgb, tint
from display.screen.controls import Menu, Switch
from display.screen.lettering import Colour
from display.view import Row, Tone, sides_of

_MARKS = {"acting": "▶", "owed": "▷", "next": "›", "waiting": "", "out": "✗"}
_PILLS: dict[Tone | None, tuple[str, Colour, Colour]] = {
    "wound": ("✚ ", ALARM, WHITE),
    "hold": ("❚❚ ", TEAL, NIGHT),
    "condition": ("◆ ", GOLD, NIGHT),
    None: ("", RAISED, WHITE),
}
_LOW = (255, 123, 114)  # the bar of someone who is badly hurt
_FINGER = 40  # pixels: no row is lower, so that it can be read and tapped
_LOWEST, _HIGHEST, _TWO_LINES, _TWO_TIGHT_LINES = 17.5, 62, 44, 34  # units
_MOST_CARDS, _MOST_DICE = 6, 8
_MOST_SHRUNK = 0.75  # of a badge's size, so that all may fit


def paint(canvas: Canvas, box: Box, rows: list[Row], page: int) -> None:
    room = max(2, int(box.h / max(_LOWEST, _FINGER / canvas.unit)))
    shown = sorted(rows, key=lambda row: row.place)
    if len(rows) > room:
        shown = _page_of(shown, room - 1, page)
    lines = room if len(rows) > room else max(1, len(rows))
    cells = box._replace(h=min(box.h, lines * _HIGHEST)).grid(1, lines, min(4, box.h / lines * 0.08))
    for number, cell in enumerate(cells):
        if number < len(shown):
            canvas.part(cell, shown[number], partial(_row, canvas, cell, shown[number]))
        else:
            more = (len(rows) - len(shown)) * (number == lines - 1)
            canvas.part(cell, more, partial(_more, canvas, cell, more))


def _more(canvas: Canvas, box: Box, count: int) -> None:
    if count:
        canvas.text(f"and {count} more ›", box, min(18, box.h * 0.7), GREY, True, "centre")
        canvas.tap(box, Switch.MORE_ROWS)


def _page_of(rows: list[Row], size: int, page: int) -> list[Row]:
    """The first has those who act, are next or hold, and then those who come after them. The fallen come last."""
    now = next((row.place for row in rows if row.state in ("acting", "owed")), 0)
    urgency = {"acting": 0, "owed": 0, "next": 1, "waiting": 2, "out": 3}
    ranked = sorted(
        rows, key=lambda row: (min(urgency[row.state], 1 if "hold" in row.tones.values() else 3), row.place < now)
    )
    first = page % -(-len(rows) // size) * size
    return sorted(ranked[first : first + size], key=lambda row: row.place)


def _row(canvas: Canvas, box: Box, row: Row) -> None:
    colour, radius = rgb(row.colour), box.h * 0.18
    if row.state in ("acting", "owed"):
        canvas.framed(box, tint(colour, 0.26), colour, min(2.5, box.h * 0.08), radius)
        canvas.mark("turn", box, "glide", row.name, WHITE)
    elif row.state != "out":
        canvas.fill(box, PANEL, radius)
    canvas.tap(box, Menu("row", row.name))
    if row.bar is not None:
        _bar(canvas, box.inset(radius, 0).bottom(min(3, box.h * 0.09))[0], row.bar)
    ink, tall = DIM if row.state == "out" else WHITE, min(box.h * 0.8, 42)
    mark, rest = box.inset(4).left(min(16, box.h * 0.6), 1)
    face, rest = rest.left(tall, 7)
    figures.avatar(canvas, face, row)
    canvas.text(_MARKS[row.state], mark, mark.w * (1.7 if row.state == "next" else 1), ink, True, "centre")
    detail = row.detail.removeprefix(f"score {row.score}").lstrip(", ")
    if row.score is not None:
        score, rest = rest.right(min(box.h, 44) * 1.05, 6)
        canvas.text(str(row.score).replace("-", "−"), score.inset(2), min(26, box.h * 0.72), ink, True, "right", 8)
    if box.h >= (_TWO_TIGHT_LINES if row.badges else _TWO_LINES) and (row.badges or detail):
        rest = rest if row.tones else _hand(canvas, rest, row, min(tall, 27))
        name, line = rest.centred(rest.w, min(rest.h - 4, 48)).top(min(rest.h - 4, 48) * 0.56)
        name = _hand(canvas, name, row, name.h - 3) if row.tones else name  # their badges get the whole of a line
        canvas.text(row.name, name, name.h * 0.9, ink, True, least=13)
        notes(canvas, line.inset(0, 0.5), row, row.badges, detail)
        return
    rest, size = _hand(canvas, rest, row, min(tall, 27)), min(22, box.h * 0.7)
    name = rest._replace(w=rest.w * (0.55 if row.badges else 1))
    used = canvas.text(row.name, name, size, ink, True, least=size * 0.75)
    notes(canvas, rest.left(used, 8)[1].inset(0, max(box.h * 0.12, box.h / 2 - 9)), row, row.badges, detail)


def _bar(canvas: Canvas, box: Box, share: float) -> None:
    canvas.fill(box, RAISED, box.h / 2)
    if share:
        canvas.fill(box._replace(w=box.w * share), TEAL if share > 0.5 else _LOW, box.h / 2)


def _hand(canvas: Canvas, box: Box, row: Row, tall: float) -> Box:
    """Returns the room that is left. Where not all can show, it is the spent that do not."""
    dice = all(sides_of(held.face) for held in row.cards)
    most, crowded = _MOST_DICE if dice else _MOST_CARDS, bool(row.tones)
    cards = list(enumerate(row.cards))
    if len(cards) > (3 if crowded else most):
        cards = [(place, held) for place, held in cards if not held.spent][-most:]
    if not cards:
        return box
    wide = min(tall * (1.0 if dice else 1.5), box.w * (0.4 if crowded else 0.55) / len(cards) - 2)
    hand, rest = box.right(len(cards) * (wide + 2) - 2, 6)
    for (place, held), cell in zip(cards, hand.centred(hand.w, tall).grid(len(cards), 1, 2), strict=True):
        figures.small(canvas, cell, held)
        if not held.spent:
            canvas.mark((row.name, place), cell, "land", held.face)
    return rest


def notes(canvas: Canvas, box: Box, row: Row, badges: list[str], detail: str = "") -> None:
    """Badges, the weightiest first and as many as fit; then the detail."""
    pills = [(badge, *_PILLS[row.tones.get(badge)]) for badge in sorted(badges, key=lambda one: one not in row.tones)]
    widths = [canvas.measure(sign + badge, 1, True) + 0.8 for badge, sign, *_ in pills]
    size = box.h * 0.74
    size = max(size * _MOST_SHRUNK, min(size, (box.w - 3 * len(pills)) / max(1, sum(widths))))
    for number, ((badge, sign, fill, ink), width) in enumerate(zip(pills, widths, strict=True)):
        kept = (
            size
            * 4.2
            * (number < len(pills) - 1 and (sum(widths[number:]) * size + 3 * (len(pills) - number - 1)) > box.w + 1)
        )
        if width * size + kept > box.w + 1 and (number or box.w - kept < size * 4):
            canvas.text(f"{len(pills) - number} more", box, size, WHITE, least=size * 0.7)
            return
        pill, box = box.left(min(width * size, box.w - kept), 3)
        canvas.fill(pill, fill, box.h * 0.3)
        canvas.text(sign + badge, pill.inset(size * 0.3), size, ink, True, "centre")
    if box.w > size * 3:
        canvas.text(detail, box.left(1)[1], box.h * 0.8, GREY, least=box.h * 0.6)
