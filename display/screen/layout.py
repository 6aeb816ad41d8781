"""Lays a View out on the table's screen, lying or upright."""

from collections.abc import Callable
from functools import partial

from display.screen import panels, roster, stage
from display.screen.canvas import ALARM, DIM, GREY, PANEL, WHITE, Box, Canvas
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
    foot, rest = canvas.box.bottom(_FOOT + _MESSAGE * canvas.upright, 8)
    head, body = rest.inset(_EDGE).top(_HEAD)
    panel = _panel(canvas, body, view, controls)
    canvas.set_scene((canvas.box, canvas.unit, object() if panel else len(view.rows)))
    canvas.part(head, (view.resting, view.round, view.title, view.devices), partial(_header, canvas, head, view))
    if panel:
        panel()
    else:
        front, rows = body.top(_UPRIGHT_STAGE, _EDGE) if canvas.upright else body.left(body.w * _STAGE, _EDGE)
        canvas.part(front.inset(-_EDGE / 2), object(), partial(_front, canvas, front, view, now))
        roster.paint(canvas, rows, view.rows, controls.rows_page)
    bar = *_message(view, controls), _buttons(view)
    canvas.part(foot, bar, partial(_footer, canvas, foot, *bar))


def _panel(canvas: Canvas, body: Box, view: View, controls: Controls) -> Callable[[], None] | None:
    """What is painted in the fight's place, if anything."""
    if controls.pad:
        return partial(panels.pad, canvas, body, controls.pad.label, controls.typed)
    if menu := controls.menu_of(view):
        return partial(panels.menu, canvas, body, *menu, controls.menu_page)
    asked_for = view.code and view.code.asked_for
    if view.guide and not asked_for:
        return partial(panels.guide, canvas, body, view, view.guide)
    if view.live or asked_for:
        return partial(panels.until_tapped, canvas, body, view)
    return partial(panels.rest, canvas, body, view) if view.resting else None


def _front(canvas: Canvas, box: Box, view: View, now: float) -> None:
    if view.question:
        call, box = box.top(_SLIM_CALL, 8)
        stage.call(canvas, call, view, now)
        panels.question(canvas, box, view, view.question)
    else:
        stage.paint(canvas, box, view, now)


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


def _buttons(view: View) -> Buttons:
    buttons: Buttons = [("☰", Menu("fight"))]
    if view.guide:
        back: Buttons = [("Back", "guide back")] * (view.guide.number > 2)
        return [*buttons, *back, ("Skip" if view.guide.onward == "Skip" else "Next", "guide next")]
    buttons += [("Card", Menu("card"))] if view.card_pad == "card" else []
    buttons += [("123", Switch.PAD)] if view.pad and (view.pad.urgent or view.card_pad != "card") else []
    buttons.append(("Undo", UNDO if view.may_undo else None))
    if view.resting:
        return [*buttons, ("Start", Menu("encounters") if view.encounters else None)]
    return [*buttons, ("Next", NEXT if view.may_next else None)]


def _footer(canvas: Canvas, box: Box, text: str, alarm: bool, buttons: Buttons) -> None:
    canvas.fill(box, ALARM if alarm else PANEL, 0)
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
    cannot_start = view.resting and view.rows and not view.encounters
    prompt = view.no_encounters if cannot_start else view.prompt
    both = ". ".join(filter(None, [view.notice, prompt]))
    return both if len(both) < 92 else view.notice or prompt, False
