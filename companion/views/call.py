"""Who acts, who is next and what each holds, for a reader whose fight may have prompts that the table has passed."""

from typing import NamedTuple

from companion.rules.cards import Face
from companion.rules.round import flow, prompts
from companion.rules.state import Fight, Prompt
from companion.rules.still import once, still


class Call(NamedTuple):
    fight: Fight  # as one order of turns
    acting: dict[int, int]  # moves by id
    up_next: list[int]
    prompt: Prompt | None = None  # that is being played, apart from the table's turn
    ends_a_round: bool = False  # the table has ended the prompt's round, but is not yet into the next

    @property
    def round(self) -> int:
        return self.fight.round.number - self.ends_a_round


def call_in(fight: Fight) -> Call:
    prompt, round = prompts.apart(fight), fight.round
    shown = _as_called(fight) if fight.prompts or round.hidden() else still(fight)
    if not prompt:
        return Call(shown, shown.round.acting, flow.up_next(shown))
    later = fight.prompts[1:2]
    if later and not prompts.is_shared(fight, later[0]):
        up_next = list(later[0].acting)
    else:
        up_next = [*(id for one in later for id in one.acting), *round.acting] or flow.up_next(shown)
    needs_no_deal = round.playing and len(round.turns) <= 1 and flow.system_of(fight).rolled_once(round.options)
    is_last_of_its_round = prompt.round == round.number - 1 and (needs_no_deal or not round.begun)
    # The players have seen that round end, and their fight has no hidden one's prompt.
    is_private = any(one.round == prompt.round and fight.hidden() & one.acting.keys() for one in fight.prompts)
    ends_a_round = is_last_of_its_round and is_private
    return Call(shown, prompt.acting, [] if ends_a_round and not later else up_next, prompt, ends_a_round)


@once
def _as_called(fight: Fight) -> Fight:
    return still(prompts.as_called(fight))


@once
def hands(fight: Fight) -> dict[int, list[tuple[Face, bool]]]:
    return {combatant.id: flow.hand(fight, combatant.id) for combatant in fight.roster}


@once
def scores(fight: Fight) -> dict[int, int | None]:
    system = flow.system_of(fight)
    return {id: system.score_of(fight, id) for id in fight.round.entries}
