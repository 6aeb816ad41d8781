"""The camera's questions and holdups, in words."""

from companion.rules import flow
from companion.rules.cards import JOKER
from companion.rules.state import Fight
from companion.views.status import ACTION_SPOT, Holdup, WhichCard, WhoseCard
from display.view import Action, Question, face_text, listed

_MOST_SHORT = 4  # that are named
_NO_CARD = Action("No new card", "answer none")


def question(doubt: WhichCard | WhoseCard, fight: Fight) -> Question:
    names = fight.names()
    if isinstance(doubt, WhoseCard):
        choices = [
            Action(names.get(seat, "Action card"), f"answer {doubt.card} {names.get(seat, '-')}")
            for seat in doubt.seats
            if seat == ACTION_SPOT or seat in names
        ]
        return Question(f"Whose is the {face_text(doubt.card)}?", [*choices, _NO_CARD], doubt.picture)
    text = "Which card is this?"
    if doubt.twin:
        text = f"Is this another {'joker' if doubt.guesses[0] == JOKER else face_text(doubt.guesses[0])}?"
    notes = [f"For {names[doubt.owner]}"] if doubt.owner in names else []
    if doubt.passed:
        notes.append("A stand-in plays for now")
    elif not doubt.guesses:
        notes.append("Lay it again, or name it")
    choices = [Action(face_text(guess), f"answer {guess}") for guess in doubt.guesses]
    return Question(text, [*choices, _NO_CARD], doubt.picture, ". ".join(notes))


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
