"""The camera's questions and holdups, in words."""

from companion.game.syntax import quote
from companion.rules.cards import JOKER, die
from companion.rules.round import flow
from companion.rules.state import Fight
from companion.views.status import ACTION_SPOT, Doubt, Holdup, WasItThrown, WhichFace, WhoseCard
from display.view import Action, Question, face_text, listed

_MOST_SHORT = 4  # that are named
_NO_CARD = Action("No new card", "answer none")


def question(doubt: Doubt, fight: Fight) -> Question:
    names = fight.names()
    if isinstance(doubt, WhichFace | WasItThrown):
        return _of_dice(doubt, [f"For {names[doubt.owner]}"] if doubt.owner in names else [], names)
    if isinstance(doubt, WhoseCard):
        choices = [
            Action(names.get(seat, "Action card"), f"answer {doubt.card} {names.get(seat, '-')}")
            for seat in doubt.seats
            if seat == ACTION_SPOT or seat in names
        ]
        return Question(f"Whose is the {face_text(doubt.card.text)}?", [*choices, _NO_CARD], doubt.picture, likeliest=0)
    text = "Which card is this?"
    if doubt.twin:
        text = f"Is this another {'joker' if doubt.guesses[0] == JOKER else doubt.guesses[0].pretty}?"
    notes = [f"For {names[doubt.owner]}"] if doubt.owner in names else []
    if doubt.passed:
        notes.append("A stand-in plays for now")
    elif not doubt.guesses:
        notes.append("Lay it again, or name it")
    choices = [Action(face_text(guess.text), f"answer {guess}") for guess in doubt.guesses]
    return Question(text, [*choices, _NO_CARD], doubt.picture, ". ".join(notes), 0 if choices else None)


def _of_dice(doubt: WhichFace | WasItThrown, notes: list[str], names: dict[int, str]) -> Question:
    if isinstance(doubt, WasItThrown):
        spelt = [face.text for face in doubt.faces]
        command = " ".join(["roll", *spelt, quote(names[doubt.owner]) if doubt.owner in names else ""]).strip()
        choices = [
            Action(f"Yes: {listed([face.pretty for face in doubt.faces])}", command),
            Action("No roll", "answer none"),
        ]
        return Question("Was this a throw?", choices, doubt.picture, ". ".join(notes), 0, "throw")
    faces = die(doubt.sides)
    choices = [Action(face.pretty, f"answer {face.text}") for face in faces]
    notes += ["Turncrier's own die plays for now"] if doubt.passed else []
    return Question(
        "This die is cocked. Which face counts?" if doubt.cocked else "Which face is up?",
        [*choices, Action("Leave it" if doubt.passed else "Roll again", "answer none")],
        doubt.picture,
        ". ".join(notes),
        faces.index(doubt.guess) if doubt.guess else None,
        "die",
    )


def dealt_round(fight: Fight, kept: tuple[int, ...]) -> Fight:
    """The fight without the debts that questions keep, so that it calls for the card that will be dealt next."""
    if not kept:
        return fight
    rest = fight.copy()
    for id in kept:
        if id in rest.round.debts:
            rest.round.debts.remove(id)
    return rest if flow.owed_real(rest) is not None else fight


def holdup(why: Holdup, fight: Fight) -> str:
    names = fight.names()
    lines = [f"{names[seat]} has a card too many" for seat in why.overfull if seat in names]
    if ACTION_SPOT in why.overfull:
        lines.append("The action card came early")
    if lines and (short := [names[id] for id in why.short if id in names]):
        lines.append(f"{listed(short[:_MOST_SHORT])} {'is' if len(short) == 1 else 'are'} short")
    return ". ".join(lines)
