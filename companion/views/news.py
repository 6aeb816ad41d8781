"""Events in words. Most need none, as the fight itself shows them."""

from collections.abc import Iterable

from companion.rules import events
from companion.rules.cards import D12, JOKER, Die, Face
from companion.rules.events import Event, Reason
from companion.rules.state import Fight
from display.view import listed

_REASONS: dict[Reason, str] = {
    "all acted": "No turn is left",
    "all moved": "Nobody is left to move",
    "unbeaten": "Nobody beat the {card}",
    "end token": "The end-of-round token was drawn",
}
_SPOKEN = events.Deed, events.OddTotal, events.Surprised, events.HoldLost, events.HoldLapsed, events.ConditionEnded


def why_it_ends(reason: Reason, card: Face | None = None) -> str:
    return _REASONS[reason].format(card=card and card.pretty)


def thrown(fight: Fight, happened: Iterable[Event]) -> tuple[int, list[Face]] | None:
    """Whose real dice have counted, and their faces."""
    dice = [e for e in happened if isinstance(e, events.Dealt) and e.real and isinstance(e.face, Die)]
    who = dice[0].who if dice else None
    return (who, [die.face for die in dice]) if who is not None and who in fight.names() else None


def worth_saying(happened: Iterable[Event]) -> list[Event]:
    return [event for event in happened if isinstance(event, _SPOKEN)]


def lines(fight: Fight, happened: Iterable[Event]) -> list[str]:
    if not (happened := list(happened)):
        return []
    names = fight.names()
    who, faces = thrown(fight, happened) or (0, [])
    rolled = [f"{names[who]} rolled {listed([face.pretty for face in faces])}"] if faces and faces[0] not in D12 else []
    present = (event for event in happened if event.who is None or event.who in names)
    return rolled + [line for event in present if (line := _line(event, "" if event.who is None else names[event.who]))]


def _line(event: Event, name: str) -> str:
    match event:
        case events.RoundEnded(number, "all acted"):
            return f"Round {number} ends"
        case events.RoundEnded(number, reason, card):
            return f"Round {number} ends. {why_it_ends(reason, card)}"
        case events.SetAside(face):
            return f"{'A joker' if face == JOKER else face.pretty} is set aside: draw again"
        case events.TwoMoreOwed():
            return f"A joker: two more cards for {name}"
        case events.MemberFell(left):
            return f"{name}: {left} left"
        case events.WaitsForDeal():
            return f"{name} joins at the next deal"
        case events.AlreadyHere():
            return f"{name} is here already"
        case events.Deed(words):
            return f"{name} {words}"
        case events.OddTotal(total, least, most):
            return f"{name} can roll {least} to {most}, not {total}, but it counts"
        case events.FacesReplaced(sum):
            return f"{sum} stands for all of {name}'s dice, also those given before"
        case events.Surprised():
            return f"{name} is surprised"
        case events.ConditionEnded(label):
            return f"{name} is no longer {label.casefold()}"
        case events.HoldLapsed():
            return f"{name}'s held action lapses"
        case events.HoldLost(label):
            return f"{name} is {label.title()}, and is no longer on Hold"
        case events.TurnsStand():
            return "The turns that were played stand"
        case events.TakenForFoes():
            return "The list gives no sides, so they are taken for foes"
        case events.SystemDeferred():
            return "This counts from the next deal"
        case events.Undone():
            return "Undone"
        case events.Redone():
            return "Redone"
    return ""
