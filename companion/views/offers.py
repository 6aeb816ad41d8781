"""What the GM is offered, on the phone and on the touch screen: only what the system in play has."""

from typing import Any

from companion.game import handlers
from companion.game.commands import Deal
from companion.game.syntax import quote
from companion.rules.cards import DECK, JOKER, Face, die
from companion.rules.move import Move
from companion.rules.reading.names import in_order
from companion.rules.refusal import Refusal
from companion.rules.round import conditions, flow, prompts, rulings
from companion.rules.state import Combatant, Fight
from companion.views import phrases
from companion.views.status import Status
from display.view import Action, Pad, View

_MOST_SUMS = 27  # buttons that the smallest screen can show
_BOXES = {f"+{n}": f"+{n}" for n in range(1, 10)} | {"−1": "-1", "−3": "-3", "None": "0"}


def add_to(view: View, fight: Fight) -> None:
    system, tied = flow.system_of(fight), rulings.ties(fight)
    tracks = {track.name.title(): track.name for track in system.tracks}
    view.menus = {track: [Action(n, f"{verb} {word}") for n, word in _BOXES.items()] for track, verb in tracks.items()}
    view.tracks = list(tracks)
    view.may_next = not fight.over and (fight.round.begun or any(one.standing for one in fight.roster))
    view.barred_cards = _barred_cards(fight)
    if view.pad and view.pad.before == "roll " and not _would_take(fight, die(next(flow.bare_dice(fight)))[0]):
        view.pad = None
    for row, combatant in zip(view.rows, fight.roster, strict=True):
        actions, row.menus = _rulings(fight, combatant, combatant.id in tied, bool(view.timeline)), list(tracks)
        moves = (kind(system, fight, combatant) for kind in system.moves if combatant.id in fight.round.entries)
        for move in (move for move in moves if not move.bar()):
            if move.menu:
                row.menus.append(move.menu)
            if move.menu not in view.menus:
                (view.menus.setdefault(move.menu, []) if move.menu else actions).extend(buttons_of(move))
        actions += [] if fight.over else _conditions(fight, combatant)
        row.actions = [Action(one.label, f"{one.command} {row.name}", one.group) for one in actions]


def buttons_of(move: Move[Any]) -> list[Action]:
    """A name completes each command."""
    spell = quote if move.is_between_two() else str
    return [Action(label, f"{move.verb()} {spell(word)}".strip(), move.group) for label, word in move.offers().items()]


def add_sums(view: View, fight: Fight) -> None:
    """Each one's total, and what their dice can come to. The phone has pickers of its own for these."""
    system, debts = flow.system_of(fight), fight.round.debts
    for row, combatant in zip(view.rows, fight.roster, strict=True):
        if system.takes_scores and combatant.id in fight.round.entries:
            row.pad = Pad(f"{row.name}'s total", "rescore ", f" {row.name}")
        if system.takes_scores and combatant.id in debts:
            span = system.span(fight, combatant.id)
            if span.most - span.least < _MOST_SUMS:
                row.menus.insert(0, menu := f"{span.noun.capitalize()}, {span.least} to {span.most}")
                view.menus[menu] = [Action(str(n), f"{span.command}{n}") for n in range(span.least, span.most + 1)]


def add_touch_menus(view: View, status: Status) -> None:
    """What the phone has tabs for."""
    fight, codes, system = status.public, status.codes, flow.system_of(status.public)
    if codes.gm_is_about:
        view.no_encounters = phrases.START_ON_THE_PHONE
    else:
        again = [Action("↻ The same foes again", "new"), Action("↻ The party alone", "new party")]
        saved = [Action(label, f"start {label}") for label in in_order(status.rosters)]
        view.encounters = again + saved if fight.roster else saved
    has_camera = any(health.name == "Camera" and health.state != "off" for health in status.devices)
    if status.question and status.question.kind == "card":
        view.card_pad = "answer"
    elif system.deals == "card" and _would_take(
        fight, next((c for c in DECK if c.text not in view.barred_cards), JOKER)
    ):
        view.card_pad = "card"
    actions = {
        ("Leave the guide", "guide end"): status.guide and view.resting,
        ("End the fight", "end"): not view.resting,
        ("Redo", "redo"): status.table_may_redo,
        ("Switch the hotspot on", "hotspot"): codes.links.needs_hotspot,
        ("Players' code", "show players"): not (codes.links.needs_hotspot or codes.links.is_local),
        ("GM's code", "show phone"): not (codes.gm_has_joined or codes.links.is_local),
        ("The GM's phone is lost", "recover"): codes.may_recover and not codes.links.is_local,
        ("The phone is found", "show table"): codes.recovery_in is not None,
        ("No timer", "timer 0"): status.timer.seconds,
        ("Time each turn", "timer 60"): not status.timer.seconds,
        # This alone may be refused: to offer it only when someone is hidden would give them away.
        ("Reveal the hidden", "unveil"): not (codes.gm_is_about or view.resting),
        ("Stop aiming", "show table"): status.page in ("camera", "dice"),
        ("Aim the camera", "show camera"): has_camera and status.page != "camera",
        ("Aim the dice camera", "show dice"): status.dice_camera,
    }
    view.actions = [Action(*action) for action, applies in actions.items() if applies]


def _barred_cards(fight: Fight) -> list[str]:
    """After a round's last action, a card opens the next deal."""
    round = fight.round
    if flow.system_of(fight).deals != "card" or flow.last_action(fight):
        return []
    return [card.text for card in (*DECK, JOKER) if flow.system_of(fight).is_spent(round, card)]


def _would_take(fight: Fight, face: Face) -> bool:
    """Whether a card or a roll that comes with no name would be accepted."""
    try:
        handlers.apply(fight.copy(), Deal(face, sender="screen"))
    except Refusal:
        return False
    return True


def holding(in_order: bool) -> str:
    """Where a draw decides who follows, the table may want to make it with a real card."""
    return "hold then=next" if in_order else "hold"


def may_hold(fight: Fight, combatant: Combatant, in_order: bool) -> bool:
    """It is not offered to someone whose own turn comes next, which would end the hold."""
    id = combatant.id
    if combatant.holding or rulings.barred_from_holding(fight, combatant) or not flow.system_of(fight).holds.label:
        return False
    return bool(prompts.of(fight, id)) or (id in fight.round.acting and not (in_order and id in flow.up_next(fight)))


def may_act(fight: Fight, combatant: Combatant) -> bool:
    round = fight.round
    return combatant.holding and not fight.over and (round.playing or set(round.debts) <= round.hidden())


def _rulings(fight: Fight, combatant: Combatant, tied: bool, in_order: bool) -> list[Action]:
    system, sheet = flow.system_of(fight), combatant.sheet
    settings = ((key, choice) for key in system.keys if key.command for choice in key.choices)
    actions = {
        ("One falls" if combatant.standing > 1 else "Out", "out"): combatant.standing,
        ("Back in", "in"): combatant.fallen,
        (system.holds.label, holding(in_order)): may_hold(fight, combatant, in_order),
        ("Start on Hold", "hold"): rulings.may_ambush(fight, combatant)
        and not rulings.barred_from_holding(fight, combatant),
        ("Act now", "act"): may_act(fight, combatant),
        ("First in the tie", "first"): tied,
        ("Surprised", "surprise"): rulings.may_be_surprised(fight, combatant),
        ("Not surprised", f"clear {rulings.SURPRISED}"): combatant.surprised,
        ("Reveal", "reveal"): sheet.hidden,
        **{(f"{key.help}: {choice}", f"{key.name} {choice}"): choice != key.of(sheet) for key, choice in settings},
    }
    return [Action(*action) for action, applies in actions.items() if applies]


def _conditions(fight: Fight, combatant: Combatant) -> list[Action]:
    usual = flow.system_of(fight).conditions.items()
    gives = {label: f"condition {quote(label)} {n}" for label, n in usual if not conditions.borne(combatant, label)}
    if len(combatant.conditions) >= conditions.MOST_CONDITIONS:
        gives = {}
    ends = {f"End {label}": f"clear {quote(label)}" for label in combatant.conditions}
    return [Action(label, command, "Conditions") for label, command in (gives | ends).items()]
