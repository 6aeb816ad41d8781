"""Makes a correction exact, by playing the round again with the right input in place of the slip.

A slip can have touched more than one hand: who was owed what, which turns an arrival missed, and which cards
Turncrier's own deck still held. So each state keeps the round's changes on a *tape*. The tape is amended and played
again, and the result is taken unless it would alter a turn that has been played. If it would, or if there is no tape,
the round as `rules/round/corrections.py` mended it stands.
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
from companion.rules.events import Dealt, Deed, Event, SetAside
from companion.rules.reading.names import same
from companion.rules.refusal import Refusal
from companion.rules.round import corrections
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
    tape: Tape, before: Fight, change: c.Change, mended: Fight, fight_at: Callable[[int], Fight | None]
) -> tuple[Fight, Tape] | None:
    """The fight that the right input would have given, if `change` is a correction and nothing has rested on the slip.

    `mended` is what `change` made of `before`.
    """
    steps = _amended(list(tape.steps), before, change)
    if steps is None or not (start := fight_at(tape.start)) or not (played := _play(start, steps)):
        return None
    fight, needed = played
    if not _may_stand(fight, before, change, mended):
        return None
    fight.events = [] if isinstance(change, c.BringIn) else mended.events + _dealt_anew(fight, mended, change)
    return fight, Tape(tape.start, needed)


def _dealt_anew(replayed: Fight, mended: Fight, change: c.Change) -> list[Event]:
    """Tells of those whose cards from Turncrier are not what they were, though the correction did not name them."""
    now, then = replayed.round.entries, mended.round.entries
    others = (id for id in now if id in then and id not in change.concerns and now[id].sheet.automatic)
    changed = (id for id in others if then[id].hand and now[id].hand != then[id].hand)
    return [Deed("is dealt anew, as that changed what was left to deal", who=id) for id in changed]


def _play(fight: Fight, steps: list[Step]) -> tuple[Fight, tuple[Step, ...]] | None:
    """The fight after them and those that were needed, or None if one at the table no longer means what it did."""
    played: list[Step] = []
    first_round = fight.round_id if fight.round.playing else None
    for step in steps:
        # The first may come at the last round's last action, so the debts say nothing of it.
        is_in_the_round = fight.round_id != first_round
        if is_in_the_round and _is_needless(fight, step):
            continue
        if is_in_the_round and isinstance(step.change, c.Deal | c.Next) and fight.round.debts and not step.paid:
            return None
        after = fight.copy() if step.secret else fight
        try:
            handlers.apply(after, step.change)
        except Refusal:
            if step.secret:
                continue
            return None
        fight = after
        played.append(step)
    return fight, tuple(played)


def _may_stand(replayed: Fight, before: Fight, change: c.Change, mended: Fight) -> bool:
    if replayed.round_id != mended.round_id or replayed.names() != mended.names():
        return False
    if isinstance(change, c.Rescore) and replayed.round.entries[change.who].total != change.total:
        return False  # a later step has overruled it
    if before.hidden().issuperset(change.concerns):
        return differs_only_in_secret(before, replayed)
    if isinstance(change, c.BringIn):  # unless the tape is from a release in which a press did less
        return len(replayed.round.turns) <= max(1, len(before.round.turns))
    just_begun = max(len(before.round.turns), len(replayed.round.turns)) <= 1
    return just_begun or _calls(replayed) in (_calls(before), _calls(mended))


def _is_needless(fight: Fight, step: Step) -> bool:
    """Whether it paid a debt that only the slip had made, such as the two cards for a joker that was none."""
    round = fight.round
    if isinstance(step.change, c.Deal):
        return step.paid and step.change.who not in round.debts
    return step.paid and round.playing and not round.debts


def _amended(steps: list[Step], before: Fight, change: c.Change) -> list[Step] | None:
    """The steps with the right input in place of the slip, if that is among them."""
    right: dict[int, c.Change] = {}
    match change:
        case c.Mend(old, new, who):
            right = {place: replace(deal, face=new, doubtful=False) for place, deal in _deals(steps, old, who)[:1]}
        case c.Give(face, taker, giver) if taker in before.round.debts:
            right = {place: replace(deal, who=taker) for place, deal in _deals(steps, face, giver)[:1]}
        case c.Give(face, taker, giver):
            theirs = corrections.face_at(before, corrections.given_in_exchange(before, taker))
            right = _exchanged(_deals(steps, face, giver)[:1] + _deals(steps, theirs, taker)[-1:])
        case c.Swap(face, who, other_face, other):
            right = _exchanged(_deals(steps, face, who)[:1] + _deals(steps, other_face, other)[:1])
        case c.Rescore(total, who) if (place := _score_of(steps, who)) is not None:
            right = {place: c.Score(total, who, sender=change.sender)}
        case c.ClearCondition(label, who) if same(label) == SURPRISED and before.who(who).surprised:
            slips = ((n, step.change) for n, step in enumerate(steps) if isinstance(step.change, c.Surprise))
            right = {n: replace(s, whom=tuple(id for id in s.whom if id != who)) for n, s in slips if who in s.whom}
        case c.BringIn(who) if (place := _taken_out_just_now(steps, who)) is not None:
            return steps[:place] + steps[place + 1 :]
    return [replace(step, change=right.get(n, step.change)) for n, step in enumerate(steps)] if right else None


def _exchanged(deals: list[tuple[int, c.Deal]]) -> dict[int, c.Change]:
    if len(deals) < 2:
        return {}
    (here, one), (there, other) = deals
    return {here: replace(other, who=one.who), there: replace(one, who=other.who)}


def _since_rewritten(steps: list[Step], who: int) -> int:
    """The place of the last step that changed their hand other than by dealing to it, or -1."""
    rewrites = (c.Score, c.Sum, c.Rescore, c.Mend, c.Give, c.Swap, c.BringIn)
    places = (n for n, step in enumerate(steps) if isinstance(step.change, rewrites) and who in step.change.concerns)
    return max(places, default=-1)


def _deals(steps: list[Step], face: Face, who: int) -> list[tuple[int, c.Deal]]:
    """Those that brought them that face, each with its place."""
    changes = list(enumerate(step.change for step in steps))[_since_rewritten(steps, who) + 1 :]
    return [(n, deal) for n, deal in changes if isinstance(deal, c.Deal) and (deal.face, deal.who) == (face, who)]


def _score_of(steps: list[Step], who: int) -> int | None:
    place = _since_rewritten(steps, who)
    return place if place >= 0 and isinstance(steps[place].change, c.Score | c.Sum) else None


def _taken_out_just_now(steps: list[Step], who: int) -> int | None:
    """Once a card, a roll or a press has followed, they come back as an arrival."""
    for place, step in reversed(list(enumerate(steps))):
        if isinstance(step.change, c.TakeOut) and step.change.who == who:
            return place
        if isinstance(step.change, c.Next | c.Deal | c.Score | c.Sum) and not step.secret:
            break
    return None


def _calls(fight: Fight) -> tuple[list[set[int]], Face | None]:
    return [set(turn.claims) for turn in fight.round.turns], fight.round.action_card
