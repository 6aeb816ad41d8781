"""A fight as a View, and as a line of the log. Give these the players' fight for the players."""

from typing import Literal

from companion.rules.cards import dice_named
from companion.rules.events import RoundEnded
from companion.rules.lineup.colours import colours
from companion.rules.round import flow
from companion.rules.state import PARTY, Combatant, Fight, Length, Prompt, Turn
from companion.rules.system import Readout, Span
from companion.rules.systems.registry import TRACKS
from companion.views import looks, news
from companion.views.call import Call, call_in
from display.view import Held, Pad, Row, Step, Tone, View, listed

_TIMES = {1: "", 2: " (twice)", 3: " (three times)"}
_IN_ORDER = "Acting in this order"
_MOST_STEPS = 40  # of the timeline, either side of now


def _actors(fight: Fight, acting: dict[int, int]) -> list[str]:
    names = fight.names()
    return [names[id] + _TIMES.get(moves, f" ({moves} times)") for id, moves in acting.items()]


def log_line(fight: Fight) -> str:
    call, owed, parts = call_in(fight), flow.owed_real(fight), news.lines(fight, fight.events)
    parts += filter(None, [flow.system_of(fight).log_note(fight)])
    if call.acting:
        card = call.prompt.action_card if call.prompt else fight.round.action_card
        parts += [f"Action card {card.pretty}"] if card else []
        parts.append(f"Acting: {listed(_actors(fight, call.acting))}")
    if owed is not None:
        parts.append(f"Waiting for {fight.who(owed).name}")
    return ". ".join(parts)


def view_of(played: Fight, told: Fight | None = None) -> View:
    """`told` is the fight whose news is shown, if this one is a copy."""
    call, events = call_in(played), (told or played).events
    fight, up_next = call.fight, call.up_next
    round, system, names = fight.round, flow.system_of(fight), fight.names()
    readout, owed = system.readout(fight), flow.owed_real(fight)
    shown = View(system.title, call.round, "Acting now", _actors(fight, round.acting), prompt=readout.prompt)
    shown.notice = ". ".join(news.lines(fight, events))
    shown.face = readout.face.text if readout.face else None
    shown.token, shown.caption, shown.note = readout.token, readout.caption, readout.note
    shown.aloud = ". ".join(news.lines(fight, news.worth_saying(events)))
    shown.called, shown.turn = [names[id] for id in round.acting], f"{fight.number}.{round.number}.{len(round.turns)}"
    shown.resting = fight.over or not fight.roster
    shown.reminder = ". ".join(readout.reminders + ([] if fight.is_public else readout.for_the_gm))
    if len(round.acting) > 1:
        called = round.turns[-1].claims if round.turns else {}
        shown.lead = "Acting together" if called.keys() >= round.acting.keys() else _IN_ORDER
    if up_next:
        shown.following, shown.condition = [names[id] for id in up_next], readout.condition
        shown.then = ", ".join(filter(None, [f"Next: {listed(shown.following)}", readout.condition]))
        shown.by_chance = readout.by_chance
        if lapsing := [names[id] for id in up_next if fight.who(id).holding]:
            shown.next_hint = f"ends the hold of {listed(lapsing)}"
    elif why := flow.last_action(fight):
        shown.then, shown.prompt = news.why_it_ends(why), "Press Next to end the round"
        shown.then, shown.next_hint = "The round's last turn" if round.acting else shown.then, "ends the round"
        if holders := [c.name for c in fight.roster if c.holding]:
            lasts = flow.holds_outlast_the_round(fight)
            shown.then = f"{listed(holders)} can still use a held action" + (", or keep it" if lasts else "")
            shown.prompt += "" if lasts else ": held actions then lapse"
            shown.next_hint += "" if lasts else ", and held actions"
    if not round.acting:
        shown.lead, shown.names = "Nobody is acting", ["Press Next"]
    if fight.over:
        shown.lead, shown.names, shown.prompt = (
            "Between fights",
            ["The fight is over"],
            "Start the next fight",
        )
        shown.face, shown.token, shown.note, shown.reminder = None, None, "", ""
    elif not round.playing or round.debts:
        _show_the_deal(shown, fight, owed)
    shown.private = not fight.hidden().isdisjoint(call.acting)
    if call.prompt:
        _show_the_prompt(shown, call, call.prompt, played)
    elif shown.private and played.round.acting and not round.debts:
        shown.next_hint = f"also ends the turn of {listed([names[id] for id in played.round.acting])}"
    elif shown.lead == _IN_ORDER and not shown.next_hint:
        shown.next_hint = "once all of them have acted"
    if not (shown.face or shown.token) and (throw := news.thrown(fight, events)):
        shown.caption, shown.thrown = f"{names[throw[0]]} rolled", [face.text for face in throw[1]]
    roll_is_of_use = system.dice and (not system.takes_scores or flow.last_action(fight))
    if roll_is_of_use and not (shown.pad or shown.resting):
        shown.pad = Pad(f"The d{next(flow.bare_dice(played))} shows", "roll ")
    steps = system.upcoming(fight) if round.playing else []
    shown.rows = [_row(call, c, owed, readout) for c in fight.roster]
    if readout.timeline:
        past = [_step(fight, turn, names, "past") for turn in round.turns[-_MOST_STEPS:]]
        for step in past[-1:]:
            step.state = "now"
        shown.timeline = [
            s for s in past + [_step(fight, turn, names, "ahead") for turn in steps[:_MOST_STEPS]] if s.names
        ]
    _dress(shown.rows, fight, round.turns + steps if readout.timeline else [])
    shown.call = listed(shown.names) if owed is None or call.prompt else f"{shown.lead} {names[owed]}"
    return shown


def _show_the_prompt(shown: View, call: Call, prompt: Prompt, table: Fight) -> None:
    """The table has gone on from it, so whoever is next needs no card or count to act."""
    names, round = table.names(), table.round
    shown.lead, shown.names = "Hidden turn" if shown.private else "Acting now", _actors(table, prompt.acting)
    shown.called, shown.following = [names[id] for id in prompt.acting], [names[id] for id in call.up_next]
    shown.turn += f".{prompt.round}.{len(table.prompts)}"
    shown.condition = ""
    shown.prompt, shown.next_hint = "Press Next", "passes this turn, unseen" if shown.private else ""
    if prompt.round != round.number or prompt.action_card or not prompt.label:
        shown.face, shown.token = (
            (prompt.action_card.text, None) if prompt.action_card else (None, prompt.label or None)
        )
        shown.caption, shown.reminder = "Drawn for them alone" if prompt.action_card else "", ""
    if prompt.round != round.number:
        shown.then = f"A turn from round {prompt.round}"
        if shown.private:
            shown.then += f". The table has gone on to round {round.number}"
    elif shown.private and round.acting:
        shown.then = f"The table is shown {listed(_actors(table, round.acting))} acting"
    else:
        shown.then = f"Next: {listed(shown.following)}" if shown.following else ""


def _dress(rows: list[Row], fight: Fight, turns: list[Turn]) -> None:
    colour_of = colours(fight.roster)
    order = dict.fromkeys([*(id for turn in turns for id in turn.claims), *fight.names()])
    places = {id: place for place, id in enumerate(order)}
    for row, combatant in zip(rows, fight.roster, strict=True):
        row.colour, row.initials = looks.PALETTE[colour_of[combatant.id]], looks.initials(combatant.name)
        row.score, row.portrait = flow.score_of(fight, combatant.id), combatant.sheet.portrait
        row.place, row.party = places[combatant.id], combatant.sheet.side == PARTY


def _show_the_deal(shown: View, fight: Fight, owed: int | None) -> None:
    round, system = fight.round, flow.system_of(fight)
    shown.called, shown.following, shown.condition = [] if owed is None else [fight.who(owed).name], [], ""
    if not round.begun and round.ending:
        shown.then = f"Round {round.number - 1} is over. {news.why_it_ends(round.ending.reason, round.ending.card)}"
        shown.notice = ". ".join(news.lines(fight, (e for e in fight.events if not isinstance(e, RoundEnded))))
    if owed is None:
        shown.lead, shown.names = f"Round {round.number}", ["Press Next"]
        if not fight.roster:
            shown.lead, shown.names, shown.prompt = (
                "Welcome",
                ["Nobody is here yet"],
                "Add combatants from the GM's page",
            )
        return
    name, real = fight.who(owed).name, [id for id in round.debts if not round.entries[id].sheet.automatic]
    thing = "card" if system.deals == "card" else "roll"
    shown.next_hint = f"{'deals' if thing == 'card' else 'rolls for'} the rest"
    shown.lead, shown.names = "Deal to" if thing == "card" else "Roll for", [name]
    what = "Deal a card"
    if thing == "roll":
        what = (
            f"Throw {dice_named(system.dice_owed(round, owed))}"
            if system.takes_scores
            else f"Roll the d{system.dice[0]}"
        )
    span = system.span(fight, owed) if system.takes_scores else Span((), 0, 0)
    if round.playing:
        shown.reminder = ""  # it is for those who act
    shown.prompt = f"{what}{' to take off' if span.lost else ''}, or press Next for the rest"
    if round.begun or not round.ending:
        after = next((f"Then {fight.who(id).name}. " for id in real if id != owed), "")
        one, many = ("die", "dice") if system.takes_scores else (thing, f"{thing}s")
        shown.then = f"{after}{len(real)} {many if len(real) > 1 else one} to go"
    if span.alone:
        shown.pad = Pad(f"{name}'s dice: the {span.noun}", "dice ", f" {name}")
    elif system.takes_scores:
        shown.pad = Pad(f"{name}'s total", "score ", f" {name}")


def _step(fight: Fight, turn: Turn, names: dict[int, str], state: Literal["past", "ahead"]) -> Step:
    return Step(
        flow.system_of(fight).label(turn, fight), [names[id] for id in turn.claims if id in fight.round.entries], state
    )


def _condition(fight: Fight, label: str, length: Length) -> str:
    by = next((one.name for one in fight.roster if one.id == length.by), "") if length.by else ""
    if length.unit == "start":
        return f"{label} until {by} starts" if by else f"{label} until turn starts"
    if length.unit == "turn":
        return f"{label} {length.left} {'turn' if length.left == 1 else 'turns'}" + (f" of {by}" if by else "")
    return f"{label} {length.left or ''}".strip()


def _row(call: Call, combatant: Combatant, owed: int | None, readout: Readout) -> Row:
    fight = call.fight
    id, name, sheet, round = combatant.id, combatant.name, combatant.sheet, fight.round
    counted = flow.system_of(fight).counted
    row = Row(
        name,
        "waiting",
        [Held(counted(face).text, not live) for face, live in flow.hand(fight, id)],
        readout.details.get(id, ""),
    )
    if not combatant.standing:
        row.state = "out"
    elif id == owed or id in call.acting or id in call.up_next:
        row.state = "owed" if id == owed else "acting" if id in call.acting else "next"
    is_set_aside = combatant.holding or combatant.surprised
    badges: dict[str, tuple[object, Tone | None]] = {
        f"×{combatant.standing}": (sheet.count > 1 and combatant.standing, None),
        "hidden": (sheet.hidden, None),
        "holding": (combatant.holding, "hold"),
        "surprised": (combatant.surprised, "condition"),
        **{
            track.counted(boxes): (True, "wound")
            for name, track in TRACKS.items()
            if (boxes := combatant.harm.get(name))
        },
        "next deal": (combatant.standing and not (is_set_aside or fight.over) and id not in round.entries, None),
    }
    own = [(badge, tone) for badge, (applies, tone) in badges.items() if applies]
    own += [(_condition(fight, *condition), "condition") for condition in combatant.conditions.items()]
    row.badges = readout.badges.get(id, []) + [badge for badge, _ in own]
    row.tones = {badge: tone for badge, tone in own if tone}
    return row
