"""A View for a person at a terminal."""

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from display.view import Held, View, face_text, is_red, listed, sides_of

_MARKS = {"acting": "▶", "owed": "▷", "next": "›", "waiting": " ", "out": "✗"}


def console(stderr: bool = False) -> Console:
    """One that prints names as they are, never as markup or emoji codes."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def _held(held: Held) -> Text:
    text = f"[{face_text(held.face)}]" if sides_of(held.face) else face_text(held.face)
    return Text(f"({text})", "dim strike") if held.spent else Text(text, "bold red" if is_red(held.face) else "bold")


def feature(view: View) -> str:
    shown = face_text(view.face) if view.face else view.token
    return f"{view.caption}: {shown}" if shown else ""


def panel(view: View) -> RenderableType:
    rows = Table.grid(padding=(0, 2))
    for row in view.rows:
        name = Text(f"{_MARKS[row.state]} {row.name}", {"acting": "bold yellow", "out": "dim"}.get(row.state, ""))
        rows.add_row(
            name, Text(" ").join(map(_held, row.cards)), Text(", ".join(filter(None, [*row.badges, row.detail])), "dim")
        )
    styles = {"past": "dim", "now": "reverse", "ahead": ""}
    steps = [Text(f"{'▶ ' * (s.state == 'now')}{s.label} {'+'.join(s.names)}", styles[s.state]) for s in view.timeline]
    above = [
        Text(view.notice, "italic"),
        Text(feature(view)),
        Text.assemble(f"{view.lead}: ", (listed(view.names), "bold yellow")),
        Text(view.reminder, "bold"),
        *(Text(f"{note.name}: {note.text}", "magenta") for note in view.notes),
        Text(view.then, "cyan"),
    ]
    below = [Text(" · ").join(steps), Text(view.note, "dim"), Text(view.prompt, "dim")]
    return Panel(
        Group(*filter(None, above), "", rows, "", *filter(None, below)),
        title=Text(f"Round {view.round} · {view.title}"),
        expand=False,
    )


def line(view: View) -> str:
    """The same in one line, for a log or a table with no screen."""
    call = f"{view.lead}: {listed(view.names)}"
    return ". ".join(filter(None, [f"Round {view.round}", feature(view), call, view.reminder, view.then]))
