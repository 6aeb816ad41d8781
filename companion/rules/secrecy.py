"""The one place where secrets are removed, by id: all that the players see is made from what this returns.

Nothing that is done to a hidden combatant may change the players' fight, unless it moves play on for them too.
"""

from collections.abc import Collection

from msgspec.structs import replace

from companion.rules.cards import JOKER
from companion.rules.events import Event, Redone, TurnCalled, Undone
from companion.rules.state import Call, Fight, Round
from companion.rules.system import is_hidden


def as_players_see_it(secret: Fight, before: Fight | None = None) -> Fight:
    """`before` is what they saw last. If they have nothing new to see, that very object is returned, news and all."""
    fight = secret.copy()
    hidden = secret.hidden()
    _forget_their_turns(fight, hidden)
    _forget_their_cards(fight.round, hidden)
    fight.roster = [combatant for combatant in fight.roster if combatant.id not in hidden]
    _keep_the_conditions(fight)
    _make_the_standing_call(fight, secret.round.acting)
    for entry in fight.round.entries.values():
        entry.taken.sort()
    fight.seed, fight.draws, fight.next_id, fight.source, fight.events = 0, 0, 0, None, []
    fight.title = ""  # it may name what lies in wait
    news = _public(secret.events, fight)
    if before and fight == replace(before, events=[]) and all(isinstance(event, Undone | Redone) for event in news):
        return before
    fight.events = news
    return fight


def keep_the_call(fight: Fight, before: Fight, seen: Fight, concerned: Collection[int]) -> None:
    """A ruling on a hidden one can take back the turn that the players had `seen` called. For them it stands."""
    round, was = fight.round, seen.round
    round.standing_call = None
    in_secret = bool(concerned) and before.hidden().issuperset(concerned)
    if not (was.turns and round.playing and (in_secret or before.round.standing_call)):
        return
    now = as_players_see_it(fight)
    if now.round_id != seen.round_id:
        return
    called_anew = any(isinstance(event, TurnCalled) for event in now.events)
    if not called_anew and (now.round.turns, now.round.acting) != (was.turns, was.acting):
        # What the GM has just done to someone who really is acting shows as it is.
        acting = {id: moves for id, moves in was.acting.items() if not (id in concerned and id in before.round.acting)}
        round.standing_call = Call(len(was.turns), was.turns[-1], acting)


def _public(events: list[Event], fight: Fight) -> list[Event]:
    visible = fight.names()
    return [event for event in events if event.who is None or event.who in visible]


def _forget_their_turns(fight: Fight, hidden: set[int]) -> None:
    round = fight.round
    if round.turns and is_hidden(round.turns[-1], fight):
        still_shown = {id: moves for id, moves in round.shown.items() if id in round.entries}
        round.acting = round.acting | still_shown | round.acting  # a held action goes ahead, as in any turn
    round.acting, round.shown = {id: moves for id, moves in round.acting.items() if id not in hidden}, {}
    round.turns = [turn for turn in round.turns if not is_hidden(turn, fight)]
    for turn in round.turns:
        turn.claims = {id: numbers for id, numbers in turn.claims.items() if id not in hidden}
        turn.lapsed = [id for id in turn.lapsed if id not in hidden]
    round.debts = [id for id in round.debts if id not in hidden]
    round.first = [id for id in round.first if id not in hidden]


def _forget_their_cards(round: Round, hidden: set[int]) -> None:
    theirs = [round.entries.pop(id) for id in hidden & round.entries.keys()]
    unknown = [*round.buried, *(card for entry in theirs for card in entry.hand)]
    seen = {card: count - unknown.count(card) for card, count in round.seen.items() if card != JOKER}
    round.seen, round.real, round.buried = {card: count for card, count in seen.items() if count > 0}, [], []
    round.shuffle = "" if round.shuffle == "in secret" else round.shuffle
    if round.begun_in_secret and not round.playing:
        round.begun, round.action_card = False, round.ending.card if round.ending else None
    round.begun_in_secret = False


def _keep_the_conditions(fight: Fight) -> None:
    """One that ran out, or ran down, would show that the turn is over."""
    present = fight.names()
    for counted in (one for one in reversed(fight.round.counted) if one.who in present):
        bearer = fight.who(counted.who)
        bearer.conditions[counted.label], bearer.by_turn[counted.label] = 0, counted.was
    fight.round.counted = []


def _make_the_standing_call(fight: Fight, really_acting: Collection[int]) -> None:
    round = fight.round
    call, round.standing_call = round.standing_call, None
    if not call:
        return
    present = fight.names()
    call.turn.claims = {id: numbers for id, numbers in call.turn.claims.items() if id in present}
    round.turns[call.number - 1 :] = [call.turn]
    others = {id: moves for id, moves in round.acting.items() if id in really_acting and id not in call.acting}
    round.acting = {id: moves for id, moves in call.acting.items() if id in round.entries} | others
    for id in call.turn.claims.keys() & round.entries.keys():
        entry = round.entries[id]
        entry.taken += [number for number in call.turn.claims[id] if number not in entry.taken]
    for id in present.keys() & call.turn.lapsed:
        fight.who(id).holding = False
