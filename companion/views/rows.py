"""Each combatant as a row of a View."""

import unicodedata
from functools import lru_cache

from companion.rules.lineup.colours import COLOURS, colours
from companion.rules.round import flow
from companion.rules.state import PARTY, Combatant, Fight, Length, Turn
from companion.rules.system import Readout
from companion.rules.systems.registry import TRACKS
from companion.views.call import Call, hands, scores
from display.view import Held, Row, RowState, Tone

# All are light enough to bear dark letters, and to show on the dark screen.
_SHADES = "#ff7b72 #ffa657 #f2d65c #b5e06a #62d28f #5fd4d0 #7cc4ff #8f9dff #c49bff #ff9bd2 #d9b99b #c3cad6"
_PALETTE = dict(zip(COLOURS, _SHADES.split(), strict=True))


def rows_of(call: Call, readout: Readout, turns: list[Turn]) -> list[Row]:
    """Each row's place goes by its first among those `turns`, and then by the roster."""
    fight = call.fight
    counted, hand_of, score_of, colour_of = (
        flow.system_of(fight).counted,
        hands(fight),
        scores(fight),
        colours(fight.roster),
    )
    order = dict.fromkeys([*(id for turn in turns for id in turn.claims), *hand_of])
    places = {id: place for place, id in enumerate(order)}
    states: dict[int | None, RowState] = dict.fromkeys(call.up_next, "next")
    states |= dict.fromkeys(call.acting, "acting")
    states[flow.owed_real(fight)] = "owed"
    rows = []
    for combatant in fight.roster:
        id, sheet, badges = combatant.id, combatant.sheet, _badges(fight, combatant)
        row = Row(
            name=sheet.name,
            state=states.get(id, "waiting") if combatant.standing else "out",
            cards=[Held(counted(face).text, not live) for face, live in hand_of[id]],
            detail=readout.details.get(id, ""),
            badges=[*readout.badges.get(id, ()), *badges],
            score=score_of.get(id),
            place=places[id],
            colour=_PALETTE[colour_of[id]],
            initials=_initials(sheet.name),
            portrait=sheet.portrait,
            party=sheet.side == PARTY,
        )
        if badges:
            row.tones = {badge: tone for badge, tone in badges.items() if tone}
        rows.append(row)
    return rows


def _badges(fight: Fight, combatant: Combatant) -> dict[str, Tone | None]:
    badges: dict[str, Tone | None] = {}
    if combatant.sheet.count > 1 and combatant.standing:
        badges[f"×{combatant.standing}"] = None
    if combatant.sheet.hidden:
        badges["hidden"] = None
    if combatant.holding:
        badges[flow.system_of(fight).holds.badge] = "hold"
    if combatant.surprised:
        badges["surprised"] = "condition"
    for name, track in TRACKS.items() if combatant.harm else ():
        if boxes := combatant.harm.get(name):
            badges[track.counted(boxes)] = "wound"
    is_set_aside = combatant.holding or combatant.surprised
    if combatant.id not in fight.round.entries and combatant.standing and not (is_set_aside or fight.over):
        badges["next deal"] = None
    for label, length in combatant.conditions.items():
        badges[_condition(fight, label, length)] = "condition"
    return badges


def _condition(fight: Fight, label: str, length: Length) -> str:
    by = next((one.name for one in fight.roster if one.id == length.by), "") if length.by else ""
    if length.unit == "start":
        return f"{label} until {by} starts" if by else f"{label} until turn starts"
    if length.unit == "turn":
        return f"{label} {length.left} {'turn' if length.left == 1 else 'turns'}" + (f" of {by}" if by else "")
    return f"{label} {length.left or ''}".strip()


@lru_cache(maxsize=1024)
def _initials(name: str) -> str:
    """Gives OW for Old Wen, and G2 for Goblin 2."""
    words = [word for part in name.split() if (word := "".join(filter(str.isalnum, part)))] or ["?"]
    first, last = words[0][0].upper(), words[-1]
    if len(words) == 1:
        return first
    if last.isdigit():
        return first + last[-2:]
    return first + last[0].upper() if unicodedata.name(first[0], "").startswith(("LATIN", "GREEK", "CYR")) else first
