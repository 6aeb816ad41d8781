"""The buttons for health and conditions. A name completes each command."""

from companion.rules.health.rule import HP
from companion.rules.reading.names import quote, same
from companion.rules.round import conditions, flow
from companion.rules.state import Combatant, Condition, Fight
from companion.rules.system import System
from companion.views import health
from display.view import Action, Member, Row, View

_CONDITIONS = "Conditions"  # the group of their buttons
_BOXES = {f"+{n}": f"+{n}" for n in range(1, 13)} | {"−1": "-1", "−2": "-2", "−3": "-3", "None": "0"}
_HIT_POINTS = [Action("Damage", "damage "), Action("Heal", "heal "), Action("Temporary", "temp ")]
_FALLS, _BACK_IN = Action("Falls", "out"), Action("Back in", "in")


def add_menus(view: View, fight: Fight) -> None:
    """Adds what is the same for everyone."""
    system = flow.system_of(fight)
    tracks = {track.name.title(): track.name for track in system.health.tracks}
    view.menus = {track: [Action(n, f"{verb} {word}") for n, word in _BOXES.items()] for track, verb in tracks.items()}
    view.tracks, view.hit_points = list(tracks), _HIT_POINTS
    usual = {} if fight.over else system.conditions
    view.conditions = [Action(label, f"condition {quote(label)} {n}", _CONDITIONS) for label, n in usual.items()]


def add_to(row: Row, view: View, fight: Fight, combatant: Combatant) -> None:
    """Adds what is their own. Hit points take the place of the wounds of a game that has none of its own."""
    system, row.has_hit_points = flow.system_of(fight), HP.name in combatant.sheet.stats
    if not (row.has_hit_points and HP in system.health.keys) or any(one.harm for one in combatant.members.values()):
        row.menus = (*view.tracks, *row.menus)
    if combatant.conditions:
        is_full = len({same(one.label) for one in combatant.conditions}) >= conditions.MOST_CONDITIONS
        usual = system.conditions
        row.barred_conditions = tuple(one for one in usual if is_full or conditions.borne_by_all(combatant, one))
        whole = {one.label: one for one in sorted(combatant.conditions, key=lambda one: -one.member)}
        row.actions += tuple(action for one in whole.values() for action in _changes(fight, one, not one.member))
    if combatant.sheet.count > 1:
        listed = {0, *combatant.members, *(one.member for one in combatant.conditions)}
        row.count, row.members = combatant.sheet.count, {n: _member(fight, system, combatant, n) for n in listed}


def _changes(fight: Fight, condition: Condition, with_its_value: bool = True) -> list[Action]:
    label, value = condition.label, condition.value
    highest = next((most for known, most in flow.system_of(fight).valued.items() if same(known) == same(label)), 0)
    is_plain = with_its_value and value and not (condition.length.left or fight.over)
    values = [n for n in (value - 1, value + 1) if is_plain and 0 < n <= highest]
    others = [Action(f"{label} {n}", f"condition {quote(label)} {n}", _CONDITIONS) for n in values]
    return [Action(f"End {label}", f"clear {quote(label)}", _CONDITIONS), *others]


def _member(fight: Fight, system: System, combatant: Combatant, number: int) -> Member:
    member, exact = combatant.member(number), health.is_exact(combatant, "table" if fight.is_public else "gm")
    borne = conditions.of_member(combatant, number) if member.stands else []
    badges = health.of_a_member(system.health, combatant.sheet, member, exact)
    actions = [*([] if member.is_out else [_FALLS]), *([] if member.state == "up" else [_BACK_IN])]
    return Member(
        [*badges, *(health.condition_in_words(fight, one) for one in borne)],
        member.stands,
        any(badges.values()),
        actions + [action for one in borne for action in _changes(fight, one)],
    )
