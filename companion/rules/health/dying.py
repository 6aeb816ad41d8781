"""The roll that someone who is dying makes as each of their turns starts. One that is skipped stays due."""

from companion.rules.state import Combatant, Fight

_DUE, _MADE_IN = "dying roll due", "dying roll made in"  # the combatant's marks; the second holds a round


def is_due(combatant: Combatant) -> bool:
    return _DUE in combatant.marks


def follow(fight: Fight, combatant: Combatant, is_dying: bool) -> None:
    """This is called after every change to the fight."""
    if not is_dying:
        combatant.marks.pop(_DUE, None)
    elif combatant.id in fight.round.acting and combatant.marks.get(_MADE_IN) != fight.round.number:
        combatant.marks[_DUE] = 1


def settle(fight: Fight, combatant: Combatant) -> None:
    """They have made it, or have only just dropped."""
    combatant.marks.pop(_DUE, None)
    if combatant.id in fight.round.acting:
        combatant.marks[_MADE_IN] = fight.round.number
