"""The part of the screen that is read from across the table: who acts, who is next, and the action card."""

import math

from display.screen import codes, figures, roster
from display.screen.canvas import ALARM, DIM, GOLD, GREY, NIGHT, PANEL, RAISED, TEAL, WHITE, Box, Canvas, rgb, tint
from display.screen.controls import Menu
from display.view import Step, Timer, View, sides_of

_GAP, _STRIP, _CAPTION = 8, 38, 22
_MOST_FACES = 4
_LONGEST_NAME = 20  # characters, among several
_STEP = 66  # the narrowest that one of the timeline's may be


def paint(canvas: Canvas, box: Box, view: View, now: float) -> None:
    if view.timeline:
        strip, box = box.bottom(_STRIP, _GAP)
        _timeline(canvas, strip, view)
    top, rest = box.top(min(170, box.h * 0.42), _GAP)
    call(canvas, top, view, now)
    if view.code and view.code.wifi:
        codes.paint(canvas, rest, view.code)
        return
    tall = min(rest.h - _CAPTION, rest.w * 0.55)
    square = view.code or view.thrown or not view.face or sides_of(view.face)
    if view.code or view.face or view.thrown or view.token or view.card_pad:
        feature, rest = rest.left(min(tall, rest.w * 0.4) if square else tall * figures.CARD, 14)
        _feature(canvas, feature, view)
    _following(canvas, rest, view)


def seconds_left(timer: Timer, now: float) -> int:
    return max(0, math.ceil(timer.began + timer.seconds - now))


def call(canvas: Canvas, box: Box, view: View, now: float) -> None:
    rows = [row for name in view.called for row in view.rows if row.name == name]
    colour = rgb(rows[0].colour) if len(rows) == 1 else GOLD if rows else GREY
    ground = tint(colour, 0.2) if rows else PANEL
    canvas.framed(box, ground, colour if rows else RAISED, 2.5, 14)
    canvas.tap(box, Menu("row", rows[0].name) if len(rows) == 1 else Menu("fight"))
    inner = box.inset(12, min(10, box.h * 0.08))
    if view.timer:
        bar, inner = inner.bottom(min(20, inner.h * 0.3))
        _timer(canvas, bar, view.timer, now)
    if len(rows) == 1 and rows[0].tones and not view.question:
        line, inner = inner.bottom(21, 4)
        roster.notes(canvas, line, rows[0], list(rows[0].tones))
    canvas.mark("call", inner, "rise", (view.turn, view.lead, view.names), ground)
    if rows:
        faces, inner = inner.left(min(inner.h, inner.w * 0.25), 12)
        across = 1 + (len(rows) > 1)
        cells = faces.square().grid(across, across, 2)
        for row, cell in zip(rows[:_MOST_FACES], cells[::3] if len(rows) == 2 else cells, strict=False):
            figures.avatar(canvas, cell.inset(-4, -4) if len(rows) == 2 else cell, row)
    lead, inner = inner.top(min(20, inner.h * 0.34))
    canvas.text(view.lead.upper(), lead, lead.h * 0.8, colour, bold=True, least=10)
    canvas.paragraph(_pieces(view.names), inner, 84, 16, WHITE, bold=True)


def _pieces(names: list[str]) -> list[str]:
    """Where a line may be broken: within a lone name, and else only between names."""
    if len(names) == 1:
        return names[0].split()
    named = [name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…" for name in names]
    if len(named) > _MOST_FACES:
        named[_MOST_FACES - 1 :] = [f"{len(named) - _MOST_FACES + 1} more"]
    return [*(f"{name}," for name in named[:-2]), f"{named[-2]} &", named[-1]]


def _timer(canvas: Canvas, box: Box, timer: Timer, now: float) -> None:
    left = seconds_left(timer, now)
    digits, bar = box.right(58, 8)
    bar = bar.centred(bar.w, box.h * 0.4)
    canvas.fill(bar, NIGHT if left else ALARM)
    if left:
        canvas.fill(bar._replace(w=bar.w * left / timer.seconds), WHITE)
    canvas.text(f"{left // 60}:{left % 60:02}" if left else "Time", digits, box.h, WHITE, True, "right", 10)


def _feature(canvas: Canvas, box: Box, view: View) -> None:
    words = view.code.title if view.code else view.caption
    private = view.code and view.code.private
    words += f", on {view.code.network}" if view.code and private and view.code.network else ""
    caption, place = box.bottom(_CAPTION if canvas.measure(words, 13, True) < box.w else _CAPTION * 1.5)
    shaped = place.centred(min(place.w, place.h * figures.CARD), min(place.h, place.w / figures.CARD))
    if view.code:
        figures.qr_code(canvas, place, view.code.link)
    elif view.face and sides_of(view.face):
        figures.die(canvas, place, view.face)
    elif view.face:
        figures.card(canvas, shaped, view.face)
    elif view.thrown:
        figures.dice(canvas, place, view.thrown)
    elif view.token:
        figures.token(canvas, place, view.token)
    else:
        figures.back(canvas, shaped)
        words = ""
    if words and not view.code:
        canvas.mark("feature", place, "flip", (view.face, view.thrown, view.token, view.caption, view.turn))
    canvas.paragraph(words.split(), caption.inset(-4), 16, 10, GOLD if private else WHITE, True, "centre")


def _following(canvas: Canvas, box: Box, view: View) -> None:
    if view.note:
        note, box = box.bottom(min(36, box.h * 0.2))
        canvas.paragraph(view.note.split(), note, 15, 10, GREY)
    if view.reminder:
        reminder, box = box.top(box.h * 0.32, 4)
        canvas.paragraph(view.reminder.split(), reminder, 22, 11, GOLD, bold=True)
    if not view.following:
        sentences = view.then.split(". ", 1)
        for sentence, line in zip(
            sentences, box.centred(box.w, min(box.h, 130)).grid(1, len(sentences), 0), strict=True
        ):
            canvas.paragraph(sentence.split(), line, 28, 13, TEAL)
        return
    lead, box = box.centred(box.w, min(box.h, 130)).top(18)
    condition, names = box.bottom(min(30, box.h * 0.3) * bool(view.condition))
    canvas.text("NEXT", lead, 16, TEAL, bold=True)
    canvas.paragraph(_pieces(view.following), names, 52, 19, WHITE, bold=True)
    canvas.text(view.condition, condition, min(26, condition.h), TEAL, least=12)


def _timeline(canvas: Canvas, box: Box, view: View) -> None:
    steps, room = view.timeline, max(3, int(box.w // _STEP))
    now = next((n for n, step in enumerate(steps) if step.state != "past"), 0)
    first = max(0, min(now - 1, len(steps) - room))
    if (more := len(steps) - first - room) > 0:
        count, box = box.right(30)
        canvas.text(f"+{more}", count, 13, GREY, align="right")
    for step, cell in zip(steps[first:], box.grid(min(room, max(4, len(steps))), 1, 3), strict=False):
        _step(canvas, cell, step)


def _step(canvas: Canvas, box: Box, step: Step) -> None:
    fill, ink = {"past": (NIGHT, DIM), "now": (WHITE, NIGHT), "ahead": (PANEL, WHITE)}[step.state]
    canvas.fill(box, fill, 6)
    label, names = box.inset(3, 2).top(18)
    canvas.text(step.label, label, 15, ink, True, "centre", 9)
    canvas.text("+".join(step.names), names, 13, ink, align="centre", least=11)
