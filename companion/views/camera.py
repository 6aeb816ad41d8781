"""The camera's questions and holdups, in words."""

from msgspec.structs import replace

from companion.rules.cards import JOKER, Face, die
from companion.rules.reading.names import quote
from companion.rules.round import flow
from companion.rules.state import Fight
from companion.views.status import ACTION_SPOT, Holdup, Question
from display import view
from display.view import Action, face_text, listed

_MOST_SHORT = 4  # that are named
_NO_CARD = Action("No new card", "answer none")


def question(asked: Question, fight: Fight) -> view.Question:
    names = fight.names()
    notes = [f"For {names[asked.owner]}"] if asked.owner in names else []
    if asked.kind == "face":
        return _which_face(asked, notes)
    if asked.kind == "card":
        return _which_card(asked, notes)
    if asked.kind == "seat":
        card, seats = asked.guesses[0], [seat for seat in asked.seats if seat == ACTION_SPOT or seat in names]
        choices = [Action(names.get(seat, "Action card"), f"answer {card} {names.get(seat, '-')}") for seat in seats]
        return view.Question(f"Whose is the {face_text(card.text)}?", [*choices, _NO_CARD], asked.picture, likeliest=0)
    owner = [quote(names[asked.owner])] if asked.owner in names else []
    roll = " ".join(["roll", *(face.text for face in asked.guesses), *owner])
    faces = listed([face.pretty for face in asked.guesses])
    choices = [Action(f"Yes: {faces}", roll), Action("No roll", "answer none")]
    return view.Question(asked.wording or "Was this a throw?", choices, asked.picture, ". ".join(notes), 0, "throw")


def _which_card(asked: Question, notes: list[str]) -> view.Question:
    text = "Which card is this?"
    choices = [*(Action(face_text(guess.text), f"answer {guess}") for guess in asked.guesses), _NO_CARD]
    if asked.doubt == "twin":
        text = f"Is this another {_named(asked.guesses[0])}?"
    elif asked.doubt == "old":
        text = f"Was the {_named(asked.guesses[0])} just dealt?"
    elif asked.doubt == "aimed":
        cards = _named(asked.guesses[0]) if len(asked.cards) < 2 else f"{len(asked.cards)} cards"
        text = f"Deal the {cards} that you laid while aiming?"
        choices = [Action("Deal", f"answer {asked.guesses[0]}"), Action("Do not deal", "answer none")]
        if len(asked.cards) > 1:
            notes = [" ".join(face_text(card.text) for card in asked.cards)]
    if asked.passed:
        notes.append("A stand-in plays for now")
    elif not asked.guesses:
        notes.append("Lay it again, or name it")
    return view.Question(text, choices, asked.picture, ". ".join(notes), 0 if asked.guesses else None)


def _named(card: Face) -> str:
    return "joker" if card == JOKER else card.pretty


def _which_face(asked: Question, notes: list[str]) -> view.Question:
    text = "This die is cocked. Which face counts?" if asked.cocked else asked.wording or "Which face is up?"
    if asked.passed:
        notes.append("A stand-in plays for now")
    choices = [Action(face.pretty, f"answer {face.text}") for face in die(asked.sides)]
    no = "Leave it" if asked.passed else "Throw the rest" if asked.unseen else "Roll again"
    choices.append(Action(no, "answer none"))
    likeliest = die(asked.sides).index(asked.guesses[0]) if asked.guesses else None
    return view.Question(text, choices, asked.picture, ". ".join(notes), likeliest, "die")


def dealt_round(fight: Fight, kept: tuple[int, ...]) -> Fight:
    """The fight without the debts that questions keep, so that it calls for the card that will be dealt next."""
    if not kept:
        return fight
    rest = replace(fight.copy(), events=fight.events)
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
