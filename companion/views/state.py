"""The state that docs/interfaces.md promises. Give it the players' fight for the players."""

from typing import Literal

from msgspec import Struct

from companion.rules import flow
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Fight
from companion.views import refusals


class Actor(Struct):
    name: str
    moves: int


class Summary(Struct):
    name: str
    side: str
    out: bool
    score: int | None
    conditions: list[str]


class State(Struct):
    revision: int
    system: str
    round: int
    awaiting: Literal["deal", "next", "fight"]
    awaiting_for: str | None
    acting: list[Actor]
    up_next: list[str]
    action_card: str | None
    phase: int | None
    hands: dict[str, list[str]]
    combatants: list[Summary]
    question: str | None
    error: str | None
    error_code: str | None


def _summary(fight: Fight, combatant: Combatant) -> Summary:
    score = flow.score_of(fight, combatant.id)
    return Summary(combatant.name, combatant.sheet.side, not combatant.standing, score, list(combatant.conditions))


def state(fight: Fight, revision: int, refusal: Refusal | None = None, question: str | None = None) -> State:
    round, names, owed = fight.round, fight.names(), flow.owed_real(fight)
    return State(
        revision=revision,
        system=round.system,
        round=round.number,
        awaiting="fight" if fight.over else "deal" if flow.dealing(fight) else "next",
        awaiting_for=None if owed is None else names[owed],
        acting=[Actor(names[id], moves) for id, moves in round.acting.items()],
        up_next=[names[id] for id in flow.up_next(fight)],
        action_card=round.action_card,
        phase=round.turns[-1].phase if round.turns else None,
        hands={name: [face for face, live in flow.hand(fight, id) if live] for id, name in names.items()},
        combatants=[_summary(fight, combatant) for combatant in fight.roster],
        question=question,
        error=refusals.for_gm(refusal, fight) if refusal else None,
        error_code=refusal.code if refusal else None,
    )
