"""Brings a fight that an earlier release stored up to date."""

from collections import Counter

import msgspec
from msgspec.structs import replace

from companion.rules.events import Reason
from companion.rules.round import prompts
from companion.rules.state import EDITION, Ending, Fight

_REASONS: dict[str, Reason] = {
    "Everyone has acted": "all acted",
    "Everyone has moved": "all moved",
    "The end-of-round token was drawn": "end token",
}


class _Round(msgspec.Struct):
    """The fields that a round no longer has."""

    ended: str = ""  # why the one before did, as a sentence
    shuffle: str = ""
    begun_in_secret: bool = False
    buried: list[str] = []  # the cards of the hidden who had left it


class _Fight(msgspec.Struct):
    round: _Round


def upgrade(fight: Fight, stored: bytes) -> Fight:
    """`fight` is what was decoded from the JSON in `stored`."""
    if fight.edition == EDITION:
        return fight
    round, was = fight.round, msgspec.json.decode(stored, type=_Fight).round
    fight.edition, round.must_shuffle = EDITION, was.shuffle == "openly"
    if was.ended and not round.begun:
        round.ending = Ending(_REASONS.get(was.ended, "unbeaten"), round.action_card)
    if was.begun_in_secret and not round.playing:
        round.begun, round.action_card = False, round.ending.card if round.ending else None
    for turn in round.turns:
        for id in turn.claims.keys() - round.entries.keys():
            round.spent.setdefault(id, []).extend(turn.claims[id])
    for id, entry in round.entries.items():
        entry.sheet = replace(entry.sheet, hidden=fight.who(id).sheet.hidden)
    _put_back_the_hidden_cards(fight, was.buried)
    _part_the_hidden_turns(fight)
    return fight


def _put_back_the_hidden_cards(fight: Fight, buried: list[str]) -> None:
    """They used to come from the table's deck."""
    round = fight.round
    theirs = Counter([*buried, *(card for entry in round.entrants(hidden=True).values() for card in entry.hand)])
    round.seen, round.real = dict(Counter(round.seen) - theirs), list((Counter(round.real) - theirs).elements())


def _part_the_hidden_turns(fight: Fight) -> None:
    """They used to be among the table's. The one in play becomes a prompt, after which Next calls whoever follows."""
    round, hidden = fight.round, fight.hidden()
    their_own = [bool(turn.claims) and hidden.issuperset(turn.claims) for turn in round.turns]
    for id in [id for id in round.acting if id in hidden]:
        prompts.go_on_unseen(fight, id)
    round.turns = [turn for turn, is_theirs in zip(round.turns, their_own, strict=True) if not is_theirs]
    for prompt in fight.prompts:
        prompt.after = len(round.turns) - 1
