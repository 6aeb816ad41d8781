"""Lays a View out on the table's screen, lying or upright."""

from display.screen import panels, roster, stage
from display.screen.canvas import ALARM, DIM, GREY, NIGHT, PANEL, WHITE, Box, Canvas
from display.screen.controls import NEXT, UNDO, Buttons, Controls, Menu, Switch
from display.view import View

_HEALTH = {
    "ok": ("✓ {}", GREY),
    "trouble": ("✗ {}", (255, 130, 130)),
    "absent": ("No {}", DIM),
    "starting": ("{}…", DIM),
}
_HINTS = {
    "card": ("Next takes the first choice. ", "Hold Next if it is no new card"),
    "die": ("Next takes the {}. ", "Hold Next to roll it again"),
    "throw": ("Next counts it. ", "Hold Next if it was no roll"),
}
_EDGE, _HEAD, _FOOT, _MESSAGE, _BUTTON = 10, 38, 54, 42, 72
_STAGE = 0.54  # of a lying screen's width
_UPRIGHT_STAGE, _SLIM_CALL = 360, 64


def paint(canvas: Canvas, view: View, controls: Controls, now: float) -> None:
    canvas.surface.fill(NIGHT)
    foot, rest = canvas.box.bottom(_FOOT + _MESSAGE * canvas.upright, 8)
    head, body = rest.inset(_EDGE).top(_HEAD)
    _header(canvas, head, view)
    if controls.pad:
        panels.pad(canvas, body, controls.pad.label, controls.typed)
    elif menu := controls.menu_of(view):
        panels.menu(canvas, body, *menu, controls.menu_page)
    elif view.live:
        canvas.picture(view.live, body)
        canvas.tap(body, "show table")
    elif view.code and view.code.asked_for:
        panels.code(canvas, body, view.code)
        canvas.tap(body, "show table")
    elif view.resting:
        panels.rest(canvas, body, view)
    else:
        _fight(canvas, body, view, controls, now)
    _footer(canvas, foot, view, controls)


def _fight(canvas: Canvas, body: Box, view: View, controls: Controls, now: float) -> None:
    front, rows = body.top(_UPRIGHT_STAGE, _EDGE) if canvas.upright else body.left(body.w * _STAGE, _EDGE)
    if view.question:
        call, front = front.top(_SLIM_CALL, 8)
        stage.call(canvas, call, view, now)
        panels.question(canvas, front, view, view.question)
    else:
        stage.paint(canvas, front, view, now)
    roster.paint(canvas, rows, view.rows, controls.rows_page)


def _header(canvas: Canvas, box: Box, view: View) -> None:
    round = "Turncrier" if view.resting else f"Round {view.round}"
    box = box.left(canvas.text(round, box, 26, WHITE, bold=True), 12)[1]
    for health in reversed(view.devices):
        if health.state != "off" and (health.state == "trouble" or not canvas.upright):
            words, colour = _HEALTH[health.state]
            wide = canvas.text(
                words.format(health.name.lower() if health.state == "absent" else health.name),
                box,
                13,
                colour,
                health.state == "trouble",
                "right",
            )
            box = box.right(wide, 10)[1]
    canvas.text(view.title, box._replace(y=box.y + 3), 16, GREY, least=12)


def _footer(canvas: Canvas, box: Box, view: View, controls: Controls) -> None:
    text, alarm = _message(view, controls)
    canvas.fill(box, ALARM if alarm else PANEL, 0)
    buttons: Buttons = [("☰", Menu("fight"))]
    buttons += [("Card", Menu("card"))] if view.card_pad == "card" else []
    buttons += [("123", Switch.PAD)] if view.pad and (view.pad.urgent or view.card_pad != "card") else []
    buttons += [("Undo", UNDO), ("Start", Menu("encounters")) if view.resting else ("Next", NEXT)]
    box = box.inset(_EDGE, 5)
    strip, words = box.bottom(_FOOT - 10, 2) if canvas.upright else box.right(_BUTTON * len(buttons), _EDGE)
    for (label, target), cell in zip(buttons, strip.grid(len(buttons), 1, 5), strict=True):
        canvas.button(cell, label, target, 18, lit=label == buttons[-1][0])
    canvas.paragraph(("⚠ " * alarm + text).split(), words.inset(0, -2), 20, 12, WHITE)


def _message(view: View, controls: Controls) -> tuple[str, bool]:
    """With whether it is of trouble."""
    if controls.line is not None:
        return f"> {controls.line[-70:]}_", False
    if view.notice and view.alarm:
        return view.notice, True
    if view.question and view.undo_means:
        taking, refusing = _HINTS[view.question.of]
        return taking.format(view.next_means) * bool(view.next_means) + refusing, False
    both = ". ".join(filter(None, [view.notice, view.prompt]))
    return both if len(both) < 92 else view.notice or view.prompt, False
