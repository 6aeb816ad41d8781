"""Lays a View out on the table's screen."""

from display.screen import figures
from display.screen.canvas import ALARM, DIM, GOLD, GREY, NIGHT, PANEL, RAISED, TEAL, WHITE, Box, Canvas
from display.screen.controls import NEXT, UNDO, Controls, Menu, PadKey, Switch, Target
from display.view import Question, Row, Step, View

_MARKS = {"acting": "▶ ", "owed": "▷ ", "next": "› ", "waiting": "", "out": "✗ "}
_HEALTH = {"ok": ("✓", GREY), "trouble": ("✗", (255, 130, 130))}
_HINTS = {
    "card": ("Next takes the first choice. ", "Hold Next if it is no new card"),
    "die": ("Next takes the {}. ", "Hold Next to roll it again"),
    "throw": ("Next counts it. ", "Hold Next if it was no roll"),
}
_EDGE, _HEAD, _FOOT = 8, 28, 36


def paint(canvas: Canvas, view: View, controls: Controls) -> None:
    canvas.surface.fill(NIGHT)
    body = Box(_EDGE, _HEAD + 2, canvas.width - 2 * _EDGE, canvas.height - _HEAD - _FOOT - 6)
    _header(canvas, view)
    menu = controls.menu_of(view)
    if controls.pad_open and view.pad:
        _pad(canvas, body, view.pad.label, controls.typed)
    elif menu is not None:
        _menu(canvas, body, *menu)
    elif view.live:
        canvas.picture(view.live, body)
        canvas.tap(body, "show table")
    elif view.question:
        wide = body.w * 0.4
        _question(canvas, body._replace(w=wide), view.question, lit=bool(view.next_means))
        _table(canvas, Box(body.x + wide + 10, body.y, body.w - wide - 10, body.h), view)
    else:
        _table(canvas, body, view)
    _footer(canvas, view, controls)


def _table(canvas: Canvas, body: Box, view: View) -> None:
    wide = min(body.w * (0.42 if view.code else 0.31), (body.h - 44) * (1 if view.code else 0.71))
    x, w = body.x, body.w
    if view.face or view.token or not view.question:
        _feature(canvas, Box(body.x, body.y, wide, body.h), view)
        x, w = x + wide + 12, w - wide - 12
    strip = 33 if view.timeline else 0
    call = min(132, body.h * (0.44 if strip or len(view.rows) > 8 else 0.5))
    canvas.text(view.lead.upper(), Box(x, body.y, w, 14), 12, GREY, bold=True)
    names = [
        name + ("," if n < len(view.names) - 2 else " &" if n == len(view.names) - 2 else "")
        for n, name in enumerate(view.names)
    ]
    pieces = (
        names[0].replace(" (", "\n(").split("\n")
        if len(names) == 1 and len(names[0]) < 30
        else names
        if len(names) > 1
        else names[0].split()
    )
    aside = 22 * bool(view.reminder)
    canvas.paragraph(pieces, Box(x, body.y + 14, w, call - 48 - aside), 60, 13, GOLD, bold=True)
    canvas.paragraph(view.reminder.split(), Box(x, body.y + call - 56, w, 22), 16, 9, WHITE, bold=True)
    canvas.paragraph(view.then.split(), Box(x, body.y + call - 35, w, 34), 19, 11, TEAL)
    if strip:
        _timeline(canvas, Box(x, body.y + call + 1, w, strip - 4), view.timeline)
    _roster(canvas, Box(x, body.y + call + strip + 2, w, body.h - call - strip - 2), view.rows)


def _header(canvas: Canvas, view: View) -> None:
    right = canvas.width - _EDGE
    for health in reversed(view.devices):
        mark, colour = _HEALTH.get(health.state, ("–", DIM))
        right -= 8 + canvas.text(
            f"{mark} {health.name}", Box(0, 0, right, _HEAD), 9.5, colour, health.state == "trouble", "right"
        )
    used = _EDGE + 10 + canvas.text(f"Round {view.round}", Box(_EDGE, 0, 160, _HEAD), 19, WHITE, bold=True)
    canvas.text(view.title, Box(used, 2, right - used, _HEAD), 11, GREY, least=9)


def _feature(canvas: Canvas, box: Box, view: View) -> None:
    place, caption, note = Box(box.x, box.y, box.w, min(box.h - 44, box.w / 0.71)), view.caption, view.note
    if view.code:
        figures.qr_code(canvas, place, view.code.link)
        canvas.tap(place, "show table")
        caption, note = view.code.title, view.code.link.partition("#")[0]
    elif view.face:
        (figures.die if view.face.isdigit() else figures.card)(canvas, place, view.face)
    elif view.thrown:
        figures.dice(canvas, place, view.thrown)
    elif view.token:
        figures.token(canvas, place, view.token)
    else:
        figures.back(canvas, place)
        caption = ""
    canvas.text(caption, Box(box.x, place.y + place.h + 3, box.w, 16), 13, WHITE, True, "centre", 8)
    canvas.paragraph(note.split(), Box(box.x, place.y + place.h + 19, box.w, 25), 11, 8, GREY, align="centre")


def _timeline(canvas: Canvas, box: Box, steps: list[Step]) -> None:
    room = max(3, int(box.w // 46))
    now = next((n for n, step in enumerate(steps) if step.state != "past"), 0)
    first = max(0, min(now - 1, len(steps) - room))
    more = len(steps) - first - room
    cells = Box(box.x, box.y, box.w - 20 * (more > 0), box.h).grid(min(room, max(4, len(steps))), 1, 2)
    for step, cell in zip(steps[first:], cells, strict=False):
        fill, ink = {"past": (NIGHT, DIM), "now": (GOLD, NIGHT), "ahead": (RAISED, WHITE)}[step.state]
        canvas.fill(cell, fill, 3)
        canvas.text(step.label, Box(cell.x + 2, cell.y + 1, cell.w - 4, 14), 12, ink, True, "centre", 6.5)
        canvas.text(
            "+".join(step.names), Box(cell.x + 2, cell.y + 15, cell.w - 4, 12), 10, ink, align="centre", least=8.5
        )
    if more > 0:
        canvas.text(f"+{more}", Box(box.x, box.y, box.w, box.h), 9, GREY, align="right")


def _roster(canvas: Canvas, box: Box, rows: list[Row]) -> None:
    deep = max(1, int(box.h // 19))
    columns = min(-(-len(rows) // deep), max(2, int(box.w // 140))) or 1
    shown = rows
    if len(rows) > deep * columns:  # those who matter just now, and then as many others as fit
        urgent = sorted(
            range(len(rows)), key=lambda n: ("acting", "owed", "next", "waiting", "out").index(rows[n].state)
        )
        shown = [rows[n] for n in sorted(urgent[: deep * columns - 1])]
    lines = max(1, -(-(len(shown) + (shown is not rows)) // columns))
    cells = Box(box.x, box.y, box.w, min(box.h, lines * 30)).grid(columns, lines, 2)
    cells = [cells[line * columns + column] for column in range(columns) for line in range(lines)]
    for row, cell in zip(shown, cells, strict=False):
        _row(canvas, cell, row)
    if shown is not rows:
        canvas.text(f"and {len(rows) - len(shown)} more", cells[-1], 11, GREY, align="centre")


def _row(canvas: Canvas, box: Box, row: Row) -> None:
    canvas.fill(box, NIGHT if row.state == "out" else RAISED if row.state in ("acting", "owed") else PANEL)
    if row.state in ("acting", "owed"):
        canvas.fill(box, GOLD, line=1)
    canvas.tap(box, Menu(row.name))
    dice = all(held.face[-1].isdigit() for held in row.cards)
    cards, tall = row.cards[-16 if dice else -7 :], min(box.h - 4, 20)
    wide = min(tall * (1.0 if dice else 1.55), box.w * 0.55 / max(1, len(cards)) - 2)
    right = box.x + box.w - 2 - len(cards) * (wide + 2)
    for number, held in enumerate(cards):
        figures.small(canvas, Box(right + number * (wide + 2), box.y + (box.h - tall) / 2, wide, tall), held)
    ink = {"acting": GOLD, "owed": GOLD, "next": TEAL, "waiting": WHITE, "out": DIM}[row.state]
    extra, size = " · ".join(filter(None, [*row.badges, row.detail])), min(16, box.h * 0.7)
    name, line = _MARKS[row.state] + row.name, Box(box.x + 5, box.y, right - box.x - 8, box.h)
    if extra and box.h >= 24 and canvas.measure(name, size, True) + canvas.measure(extra, size * 0.75) + 7 > line.w:
        canvas.text(name, line._replace(y=box.y + 1, h=box.h * 0.56), size * 0.85, ink, True, least=9)
        canvas.text(extra, line._replace(y=box.y + box.h * 0.55, h=box.h * 0.4), 9, GREY, least=7)
        return
    used = 7 + canvas.text(name, line._replace(w=line.w * (0.68 if row.badges else 1)), size, ink, True, least=9.5)
    if line.w - used > 14:
        canvas.text(extra, Box(line.x + used, box.y + 1, line.w - used, box.h), size * 0.75, GREY, least=7.5)


def _footer(canvas: Canvas, view: View, controls: Controls) -> None:
    bar = Box(0, canvas.height - _FOOT, canvas.width, _FOOT)
    text, alarm = (view.notice or view.prompt), view.alarm and bool(view.notice)
    if controls.line is not None:
        text, alarm = f"> {controls.line[-70:]}_", False
    elif view.question and view.undo_means and not alarm:
        text = _HINTS[view.question.of][0].format(view.next_means) * bool(view.next_means) + _HINTS[view.question.of][1]
    elif view.notice and not alarm and view.prompt and len(text + view.prompt) < 90:
        text += f". {view.prompt}"
    canvas.fill(bar, ALARM if alarm else PANEL, 0)
    buttons: list[tuple[str, Target]] = [("☰", Menu()), ("Undo", UNDO), ("Next", NEXT)]
    if view.pad:
        buttons.insert(1, ("123", Switch.PAD))
    strip = Box(bar.w - 42 * len(buttons) - 2, bar.y + 3, 42 * len(buttons) - 3, bar.h - 6)
    for (label, command), cell in zip(buttons, strip.grid(len(buttons), 1, 3), strict=True):
        canvas.button(cell, label, command, 11, lit=command == NEXT)
    canvas.paragraph(("⚠ " * alarm + text).split(), Box(_EDGE, bar.y + 1, strip.x - 2 * _EDGE, bar.h - 2), 14, 9, WHITE)


def _question(canvas: Canvas, box: Box, question: Question, lit: bool) -> None:
    canvas.fill(box, PANEL)
    box, (*guesses, no_card) = box.inset(6), question.choices
    canvas.text(question.text, box._replace(h=22), 17, GOLD, True, least=10)
    canvas.paragraph(question.note.split(), Box(box.x, box.y + 22, box.w, 24), 11, 8, WHITE)
    bottom = Box(box.x, box.y + box.h - 28, box.w, 28)
    lines = -(-len(guesses) // 6)
    row = Box(box.x, bottom.y - (14 + 30 * lines) * bool(guesses), box.w, 10 + 30 * lines)
    canvas.picture(question.picture, Box(box.x, box.y + 48, box.w, row.y - box.y - 52))
    cells = [*(row.grid(min(6, len(guesses)), lines, 4 - (len(guesses) > 4)) if guesses else ()), bottom]
    for number, (choice, cell) in enumerate(zip(question.choices, cells, strict=True), 1):
        first = lit and number - 1 == question.likeliest
        canvas.button(
            cell,
            choice.label,
            choice.command,
            13 if choice is no_card else 16 if question.of == "die" else 20,
            lit=first,
        )
        if question.of != "die":
            canvas.text(str(number), cell.inset(3)._replace(h=10), 9, NIGHT if first else GREY)


def _pad(canvas: Canvas, body: Box, label: str, typed: str) -> None:
    left, right = body.grid(2, 1, 10)
    canvas.paragraph(label.split(), left._replace(h=left.h * 0.35), 24, 12, GOLD, True, "centre")
    canvas.text(typed or "_", Box(left.x, left.y + left.h * 0.35, left.w, left.h * 0.45), 80, WHITE, True, "centre")
    canvas.button(Box(left.x, left.y + left.h - 36, left.w, 36), "Close", Switch.CLOSE)
    for key, cell in zip("789456123⌫0↵", right.grid(3, 4, 4), strict=True):
        canvas.button(cell, key, PadKey(key), 26, lit=key == "↵")


def _menu(canvas: Canvas, body: Box, title: str, buttons: list[tuple[str, Target]]) -> None:
    canvas.text(title, body._replace(h=28), 20, GOLD, True, least=12)
    buttons = [*buttons, ("Close", Switch.CLOSE)]
    columns = 3 + (len(buttons) > 12)
    rows = max(3, -(-len(buttons) // columns))
    cells = Box(body.x, body.y + 32, body.w, body.h - 32).grid(columns, rows, 5)
    for (label, target), cell in zip(buttons, cells, strict=False):
        canvas.button(cell, label, target, 15)
