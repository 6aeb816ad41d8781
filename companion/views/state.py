"""The state that docs/interfaces.md promises. Give it the players' fight for the players."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.state import Fight
from companion.rules.still import once
from companion.views import refusals
from companion.views.call import call_in, hands, scores


class Actor(Struct):
    name: str
    moves: int


class Summary(Struct, gc=False):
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


def state(fight: Fight, revision: int, refusal: Refusal | None = None, question: str | None = None) -> State:
    error, code = (refusals.for_gm(refusal, fight), refusal.code) if refusal else (None, None)
    return replace(_state_of(fight), revision=revision, question=question, error=error, error_code=code)


@once
def _state_of(fight: Fight) -> State:
    call = call_in(fight)
    fight, prompt = call.fight, call.prompt
    round, names, owed = fight.round, fight.names(), None if call.ends_a_round else flow.owed_real(fight)
    turn = prompt.turn if prompt else round.turns[-1] if round.turns else None
    is_dealing = flow.dealing(fight) and not call.ends_a_round
    action_card, score_of = (prompt and prompt.action_card) or round.action_card, scores(fight)
    return State(
        revision=0,
        system=round.system,
        round=call.round,
        awaiting="fight" if fight.over else "deal" if is_dealing else "next",
        awaiting_for=None if owed is None else names[owed],
        acting=[Actor(names[id], moves) for id, moves in call.acting.items()],
        up_next=[names[id] for id in call.up_next],
        action_card=str(action_card) if action_card else None,
        phase=turn.phase if turn else None,
        hands={names[id]: [face.short for face, live in hand if live] for id, hand in hands(fight).items()},
        combatants=[
            Summary(one.name, one.sheet.side, not one.standing, score_of.get(one.id), list(one.conditions))
            for one in fight.roster
        ],
        question=None,
        error=None,
        error_code=None,
    )
