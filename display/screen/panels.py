"""What takes the fight's place for a while: a question, the number pad, a menu, a code, the guide, or the rest page."""

import math

from display.screen import codes, figures
from display.screen.canvas import GOLD, GREY, PANEL, RAISED, TEAL, WHITE, Box, Canvas
from display.screen.controls import Buttons, Menu, PadKey, Switch
from display.view import Guidance, Question, Row, View

_LOWEST_BUTTON, _NARROWEST_BUTTON = 46, 150
_SHORT_LABEL = 6  # characters
_MOST_AT_REST = 8


def question(canvas: Canvas, box: Box, view: View, asked: Question) -> None:
    canvas.framed(box, PANEL, GOLD, 2, 14)
    (*guesses, refusal), (title, box) = asked.choices, box.inset(10, 10).top(28)
    canvas.text(asked.text, title, 25, GOLD, True, least=13)
    note, box = box.top(24, 4)
    canvas.text(asked.note, note, 17, WHITE, least=11)
    bottom, box = box.bottom(48, 8)
    picture, box = box.left(box.w * (0.42 if guesses else 1), 8)
    canvas.picture(asked.picture, picture)
    columns = 1 if len(guesses) < 5 else 3
    cells = box.grid(columns, max(2, math.ceil(len(guesses) / columns)), 6)
    for number, (choice, cell) in enumerate(zip(guesses, cells, strict=False)):
        canvas.button(cell, choice.label, choice.command, 30, lit=bool(view.next_means) and number == asked.likeliest)
    if view.card_pad == "answer":
        other, bottom = bottom.left(bottom.w / 2 - 3, 6)
        canvas.button(other, "Another card…" if guesses else "Name it…", Menu("card"))
    canvas.button(bottom, refusal.label, refusal.command)


def pad(canvas: Canvas, body: Box, label: str, typed: str) -> None:
    words, keys = body.top(body.h * 0.4, 12) if canvas.upright else body.left(body.w / 2, 12)
    title, words = words.top(words.h * 0.3)
    close, words = words.bottom(52)
    canvas.paragraph(label.split(), title, 34, 16, GOLD, True, "centre")
    canvas.text(typed or "_", words, 110, WHITE, True, "centre")
    canvas.button(close, "Close", Switch.CLOSE)
    for key, cell in zip("789456123⌫0↵", keys.grid(3, 4, 6), strict=True):
        canvas.button(cell, key, PadKey(key), 38, lit=key == "↵")


def menu(canvas: Canvas, body: Box, title: str, buttons: Buttons, page: int) -> None:
    head, body = body.top(46, 8)
    close, head = head.right(110, 8)
    canvas.text(title, head, 30, GOLD, True, least=16)
    canvas.button(close, "Close", Switch.CLOSE)
    short = all(len(label) <= _SHORT_LABEL for label, _ in buttons)
    most_columns = int(body.w // (_NARROWEST_BUTTON * (0.7 if short else 1)))
    most_rows = int(body.h // (_LOWEST_BUTTON + 6))
    if len(buttons) > (room := most_columns * most_rows):
        first = page % math.ceil(len(buttons) / (room - 1)) * (room - 1)
        buttons = [*buttons[first : first + room - 1], ("More ›", Switch.MORE_BUTTONS)]
    columns = min(most_columns, max(4 if short else 3 - canvas.upright, math.ceil(len(buttons) / (most_rows * 0.7))))
    rows = max(most_rows * 2 // 3, math.ceil(len(buttons) / columns))
    for (label, target), cell in zip(buttons, body.grid(columns, rows, 6), strict=False):
        canvas.button(cell, label, target, 30 if short else 22)


def until_tapped(canvas: Canvas, body: Box, view: View) -> None:
    """A camera's view, or a code that was asked for."""
    if view.live:
        canvas.picture(view.live, body)
    elif view.code:
        codes.paint(canvas, body, view.code)
    canvas.tap(body, "show table")


def guide(canvas: Canvas, body: Box, view: View, step: Guidance) -> None:
    marks, body = body.inset(8, 6).top(6, 10)
    for number, mark in enumerate(marks.grid(step.of, 1, 6), 1):
        canvas.fill(mark, TEAL if number <= step.number else RAISED, 3)
    code = view.code
    if view.live or code:
        if canvas.upright:
            body, place = body.top(190, 8)
        else:
            place, body = body.right(body.w * (0.66 if view.live or (code and code.wifi) else 0.5), 16)
        if view.live:
            canvas.picture(view.live, place)
        elif code:
            codes.paint(canvas, place, code)
    passed, body = body.centred(min(body.w, 560), min(body.h, 260)).top(26, 4)
    canvas.text(
        f"✓ {step.passed}" if step.passed else f"STEP {step.number} OF {step.of}", passed, 17, TEAL, True, least=11
    )
    title, text = body.top(body.h * (0.4 if body.w < 400 else 0.3), 6)
    canvas.paragraph(step.title.split(), title, 44, 20, WHITE, True)
    canvas.paragraph(step.text.split(), text.top(text.h if body.w < 400 else 90)[0], 22, 12, GREY)


def rest(canvas: Canvas, body: Box, view: View) -> None:
    body = body.inset(16, 12)
    if view.code:
        share = 0.55 if view.code.wifi else 0.43
        place, body = body.bottom(body.h * 0.52, 12) if canvas.upright else body.right(body.w * share, 24)
        codes.paint(canvas, place, view.code)
    party = [row for row in view.rows if row.party]
    columns = 3 + (len(party) > 6)
    lines = math.ceil(len(party[:_MOST_AT_REST]) / columns)
    lead, body = body.centred(body.w, min(body.h, 110 + max(50, 150 * lines))).top(26)
    title, body = body.top(70 if party else 130, 10)
    canvas.text(view.lead.upper(), lead, 17, TEAL, True)
    canvas.paragraph(view.names[0].split(), title, 46, 20, WHITE, True)
    if len(party) > _MOST_AT_REST:
        more, body = body.bottom(20)
        canvas.text(f"and {len(party) - _MOST_AT_REST} more", more, 15, GREY, align="centre")
    for row, cell in zip(party, body.grid(columns, lines or 1, 8), strict=False):
        _companion(canvas, cell, row)


def _companion(canvas: Canvas, box: Box, row: Row) -> None:
    canvas.tap(box, Menu("row", row.name))
    words, face = box.bottom(42, 4)
    name, note = words.top(23)
    figures.avatar(canvas, face, row)
    canvas.text(row.name, name, 19, WHITE, True, "centre", 12)
    notes = ["fallen"] * (row.state == "out") + row.badges + ["✓ seated"] * row.seated
    canvas.text(" · ".join(notes), note, 14, GREY, align="centre", least=10)
