"""The camera's questions and holdups, in words."""

from companion.rules.cards import pretty
from companion.rules.state import Fight
from companion.views.status import ACTION_SPOT, Holdup, WhichCard, WhoseCard
from display.view import Action, Question, face_text, listed

_MOST_OLD_CARDS, _MOST_SHORT = 3, 4  # that are named


def question(doubt: WhichCard | WhoseCard, fight: Fight) -> Question:
    if isinstance(doubt, WhichCard):
        text = "Is this another joker?" if doubt.second_joker else "Which card is this?"
        choices = [Action(face_text(guess), f"answer {guess}") for guess in doubt.guesses]
    else:
        text, names = f"Whose is the {face_text(doubt.card)}?", fight.names()
        choices = [
            Action(names.get(seat, "Action card"), f"answer {doubt.card} {names.get(seat, '-')}")
            for seat in doubt.seats
            if seat == ACTION_SPOT or seat in names
        ]
    return Question(text, [*choices, Action("No new card", "answer none")], doubt.picture)


def holdup(why: Holdup, fight: Fight) -> str:
    if why.new_among_old:
        return "Old cards are still in view: clear them, or press Next to count the new ones"
    if why.old_cards:
        cards = ", ".join(map(pretty, why.old_cards[:_MOST_OLD_CARDS])) + "…" * (len(why.old_cards) > _MOST_OLD_CARDS)
        return f"Camera waits for the old cards to go ({cards})"
    names = fight.names()
    lines = [f"{names[seat]} has a card too many" for seat in why.overfull if seat in names]
    if ACTION_SPOT in why.overfull:
        lines.append("The action card came early")
    if lines and (short := [names[id] for id in why.short if id in names]):
        lines.append(f"{listed(short[:_MOST_SHORT])} {'is' if len(short) == 1 else 'are'} short")
    return ". ".join(lines)
