"""What the GM is offered for one combatant, on the phone and on the touch screen."""

from companion.game.syntax import quote
from companion.rules import flow, rulings
from companion.rules.state import Combatant, Fight
from display.view import Action


def actions(fight: Fight, combatant: Combatant, tied: bool) -> list[Action]:
    id, name, sheet, round = combatant.id, combatant.name, combatant.sheet, fight.round
    keys = flow.system_of(fight).keys
    actions = {
        ("One falls" if combatant.standing > 1 else "Out", "out"): combatant.standing,
        ("Back in", "in"): combatant.fallen,
        ("Hold", "hold"): id in round.acting and not combatant.holding,
        ("Start on Hold", "hold"): rulings.may_ambush(fight, combatant),
        ("Act now", "act"): combatant.holding,
        ("First in the tie", "first"): tied,
        ("Surprised", "surprise"): rulings.may_be_surprised(fight, combatant),
        ("Wound +1", "wound +1"): True,
        ("Wound −1", "wound -1"): combatant.wounds,
        ("Reveal", "reveal"): sheet.hidden,
        **{
            (speed.title(), f"speed {speed}"): "speed" in keys and speed != sheet.speed
            for speed in ("fast", "normal", "slow")
        },
        **{(f"End {label}", f"clear {quote(label)}"): True for label in combatant.conditions},
    }
    return [Action(label, f"{command} {name}") for (label, command), applies in actions.items() if applies]
