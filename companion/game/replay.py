"""Deals a whole round again, with the right input in place of a slip.

A slip can have touched more than one hand: who was owed what, which turns an arrival missed, and which cards
Turncrier's own deck still held. So each state keeps the round's changes on a *tape*, which is amended and played again.
If that would alter a turn that has been played, or the slip is on no tape, only the hands are: see `corrections.py`.
"""

import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Union

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.game import commands as c
from companion.game import handlers
from companion.rules.cards import Face, from_spelling, spelling
from companion.rules.events import Dealt, Deed, Event, OddTotal, SetAside, TurnCalled, TwoMoreOwed
from companion.rules.reading.names import same
from companion.rules.refusal import Refusal
from companion.rules.round import corrections
from companion.rules.round.corrections import Amendment
from companion.rules.round.rulings import SURPRISED
from companion.rules.round.secrecy import differs_only_in_secret
from companion.rules.state import Fight

_LONGEST_TAPE = 1000  # changes; this bounds the work of a correction

if TYPE_CHECKING:
    AnyChange = c.Change
else:
    AnyChange = Union[*handlers.CHANGES]


class Step(Struct, frozen=True, array_like=True):
    change: AnyChange  # a Deal names whoever got it, as the card lies before them whatever is mended
    paid: bool  # it supplied something that was owed
    secret: bool = False  # it concerned only the hidden, so the table's round does not rest on it


class Tape(Struct, frozen=True):
    start: int  # the revision from which the steps were played
    steps: tuple[Step, ...]


def pack(tape: Tape | None) -> bytes:
    return zlib.compress(msgspec.json.encode(tape, enc_hook=spelling), 1) if tape else b""


def unpack(packed: bytes) -> Tape | None:
    """None, too, for one from a release whose commands differ."""
    try:
        return msgspec.json.decode(zlib.decompress(packed), type=Tape, dec_hook=from_spelling)
    except (zlib.error, msgspec.DecodeError):
        return None


def extended(tape: Tape | None, revision: int, before: Fight, change: c.Change, after: Fight) -> Tape | None:
    """The tape for `after`. `revision` is that of `before`."""
    if after.over:
        return None
    if before.round_id != after.round_id and not after.round.begun:
        return Tape(revision + 1, ())
    if before.round_id != after.round_id or not (tape or before.round.begun):
        tape = Tape(revision, ())
    if not tape or len(tape.steps) >= _LONGEST_TAPE:
        return None
    if isinstance(change, c.Several):
        return Tape(
            tape.start, (*tape.steps, *(_step(before, replace(one, typed=""), False) for one in change.changes))
        )
    change, paid = replace(change, typed=""), False
    who = next((event.who for event in after.events if isinstance(event, Dealt | SetAside)), None)
    if isinstance(change, c.Throw):  # a die at a time, so that each can be mended
        dice = (_step(before, c.Deal(face, who, sender=change.sender), who is not None) for face in change.faces)
        return Tape(tape.start, (*tape.steps, *dice))
    if isinstance(change, c.Deal):
        change, paid = replace(change, who=who), who is not None
    elif isinstance(change, c.Next):
        paid = bool(before.round.debts) or not before.round.playing
    elif isinstance(change, c.Rescore) and corrections.is_first_score(before, change.who):
        change = c.Score(change.total, change.who, sender=change.sender)
    return Tape(tape.start, (*tape.steps, _step(before, change, paid)))


def _step(before: Fight, change: c.Change, paid: bool) -> Step:
    is_secret = bool(change.concerns) and before.hidden().issuperset(change.concerns)
    return Step(change, paid, is_secret and not isinstance(change, c.Edit))  # which may reveal them


def corrected(
    tape: Tape, before: Fight, change: c.Change, fight_at: Callable[[int], Fight | None]
) -> tuple[Fight, Tape] | None:
    """The fight that the right input would have given, if `change` corrects a slip on which no turn has rested."""
    if not isinstance(change, c.Mend | c.Give | c.Swap | c.Rescore | c.ClearCondition | c.BringIn):
        return None
    amendments = handlers.amendments(before, change)
    steps = _amended(list(tape.steps), before, change, amendments)
    if steps is None or not (start := fight_at(tape.start)) or not (played := _play(start, steps, tape.steps)):
        return None
    fight, needed = played
    if not _has_taken_hold(fight, before, change, amendments) or _alters_a_turn(fight, before, change, amendments):
        return None
    fight.events = _news(fight, before, change)
    return fight, Tape(tape.start, needed)


def _news(replayed: Fight, before: Fight, change: c.Change) -> list[Event]:
    """Tells what the right input brought about, who acts now, and whose cards from Turncrier have changed with it."""
    now, then = replayed.round, before.round
    news: list[Event] = [
        e for e in replayed.events if isinstance(e, Deed | TwoMoreOwed | OddTotal) and e.who in change.concerns
    ]
    news += [TurnCalled(who=id) for id in now.last_turn.claims if id not in then.last_turn.claims]
    own = (
        id for id, entry in then.entries.items() if entry.hand and entry.sheet.automatic and id not in change.concerns
    )
    changed = (id for id in own if id in now.entries and now.entries[id].hand not in ([], then.entries[id].hand))
    return news + [Deed("is dealt anew, as that changed what was left to deal", who=id) for id in changed]


def _play(fight: Fight, steps: list[Step], old: tuple[Step, ...]) -> tuple[Fight, tuple[Step, ...]] | None:
    """The fight after them and those that were needed, or None if one at the table no longer means what it did.

    Its events are those of the steps that are not among the `old`.
    """
    played, news, unchanged = list[Step](), list[Event](), set(map(id, old))
    first_round = fight.round_id if fight.round.playing else None
    for step in steps:
        # The first may come at the last round's last action, so the debts say nothing of it.
        is_in_the_round = fight.round_id != first_round
        if is_in_the_round and _is_needless(fight, step):
            continue
        if is_in_the_round and isinstance(step.change, c.Deal | c.Next) and fight.round.debts and not step.paid:
            return None
        after = fight.copy() if step.secret else replace(fight, events=[])
        try:
            handlers.apply(after, step.change)
        except Refusal:
            if step.secret:
                continue
            return None
        fight = after
        played.append(step)
        news += [] if id(step) in unchanged else fight.events
    return replace(fight, events=news), tuple(played)


def _has_taken_hold(replayed: Fight, before: Fight, change: c.Change, amendments: list[Amendment]) -> bool:
    """The right card may have been set aside, or a later step may have overruled the right total."""
    entries = replayed.round.entries
    if (replayed.round_id, replayed.names()) != (before.round_id, before.names()):
        return False
    if isinstance(change, c.Rescore):
        return change.who in entries and entries[change.who].total == change.total
    return all(one.right_who in entries and one.right_face in entries[one.right_who].dealt for one in amendments)


def _alters_a_turn(replayed: Fight, before: Fight, change: c.Change, amendments: list[Amendment]) -> bool:
    if before.hidden().issuperset(change.concerns):
        return not differs_only_in_secret(before, replayed)
    now, then = ([set(turn.claims) for turn in fight.round.turns] for fight in (replayed, before))
    if isinstance(change, c.BringIn):  # unless the tape is from a release in which a press did less
        return len(now) > max(1, len(then))
    if max(len(now), len(then)) <= 1:
        return False
    if corrections.call_rests_on(before, amendments, change.who if isinstance(change, c.Rescore) else None):
        now[-1:], then[-1:] = [], []
    return (now, replayed.round.action_card) != (then, before.round.action_card)


def _is_needless(fight: Fight, step: Step) -> bool:
    """Whether it paid a debt that only the slip had made, such as the two cards for a joker that was none."""
    round = fight.round
    if isinstance(step.change, c.Deal):
        return step.paid and step.change.who not in round.debts
    return step.paid and round.playing and not round.debts


def _amended(steps: list[Step], before: Fight, change: c.Change, amendments: list[Amendment]) -> list[Step] | None:
    """The steps with the right input in place of the slip, if that is among them."""
    right: dict[int, c.Change] = {}
    deals = {one: found for one in amendments if (found := _deal_of(steps, one.face, one.who))}
    doubtful = {deal.face for _, deal in deals.values() if deal.doubtful and not isinstance(change, c.Mend)}
    match change:
        case _ if amendments and len(deals) == len(amendments):
            for one, (n, deal) in deals.items():
                right[n] = c.Deal(one.right_face, one.right_who, one.right_face in doubtful, sender=deal.sender)
        case c.Rescore(total, who) if (place := _score_of(steps, who)) is not None:
            right = {place: c.Score(total, who, sender=change.sender)}
        case c.ClearCondition(who, _, label) if same(label) == SURPRISED and before.who(who).surprised:
            slips = ((n, step.change) for n, step in enumerate(steps) if isinstance(step.change, c.Surprise))
            right = {n: replace(s, whom=tuple(id for id in s.whom if id != who)) for n, s in slips if who in s.whom}
        case c.BringIn() if (place := _taken_out_just_now(steps, change)) is not None:
            return steps[:place] + steps[place + 1 :]
    return [replace(step, change=right[n]) if n in right else step for n, step in enumerate(steps)] if right else None


def _since_rewritten(steps: list[Step], who: int) -> int:
    """The place of the last step that changed their hand other than by dealing to it, or -1."""
    rewrites = (c.Score, c.Sum, c.Rescore, c.Mend, c.Give, c.Swap, c.BringIn)
    places = (n for n, step in enumerate(steps) if isinstance(step.change, rewrites) and who in step.change.concerns)
    return max(places, default=-1)


def _deal_of(steps: list[Step], face: Face, who: int) -> tuple[int, c.Deal] | None:
    """The first that brought them that face, with its place."""
    changes = list(enumerate(step.change for step in steps))[_since_rewritten(steps, who) + 1 :]
    return next(
        ((n, one) for n, one in changes if isinstance(one, c.Deal) and (one.face, one.who) == (face, who)), None
    )


def _score_of(steps: list[Step], who: int) -> int | None:
    place = _since_rewritten(steps, who)
    return place if place >= 0 and isinstance(steps[place].change, c.Score | c.Sum) else None


def _taken_out_just_now(steps: list[Step], back: c.BringIn) -> int | None:
    """Once a card, a roll or a press has followed, they come back as an arrival."""
    for place, step in reversed(list(enumerate(steps))):
        if isinstance(step.change, c.ToAMember) and step.change.who == back.who and step.change.member != back.member:
            break  # it may be another member that is meant, or have gone to another
        if isinstance(step.change, c.TakeOut) and step.change.who == back.who:
            return place
        if isinstance(step.change, c.Next | c.Deal | c.Score | c.Sum) and not step.secret:
            break
    return None
