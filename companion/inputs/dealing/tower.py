"""What the dice tower says, as commands and notices; and which throw in its tray a `DROP` stands for."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from companion.game.commands import Deal
from companion.game.commands import Throw as Roll
from companion.game.session import Outcome, Session
from companion.inputs.dealing.die_kinds import kind_of, kinds_owed, kinds_taken, must_be_typed
from companion.inputs.dealing.roller import Roller, is_muddled
from companion.loop import Work
from companion.rules.cards import read_roll
from companion.rules.round import flow
from companion.rules.round.flow import coming
from companion.rules.state import Fight
from companion.views import phrases
from companion.views.notices import Noticeboard
from hardware.tower_lines import Heard
from vision.throws.events import Throw

# Seconds. The firmware speaks once its beam has been clear for a while, so a die may lie still before its DROP comes.
_JUST_BEFORE, _BEFORE, _GRACE = 0.8, 2.0, 0.5
_TO_ARRIVE, _TO_SETTLE = 2.5, 10.0
_PLAINLY = 0.9  # the chance of another shape above which it is refused, and not asked about
_NEVER = float("-inf")


class _Unclaimed(NamedTuple):
    """A throw that has landed with no DROP, so far."""

    at: float
    throw: Throw
    otherwise: Callable[[], None] | None  # counts it as a throw by hand; None if such a throw does not count


class TowerInput:
    def __init__(
        self, session: Session, board: Noticeboard, roller: Roller, post: Callable[[Work], None],
        clock: Callable[[], float],
    ) -> None:  # fmt: skip
        self._session, self._board, self._roller, self._post, self._clock = session, board, roller, post, clock
        self.die_fell = False  # and its face has yet to be typed
        self.drops = False  # it has said DROP, so it does not know faces itself
        self._watched = False  # a camera is over its tray
        self._dropped_at: float | None = None  # of a die that has yet to be seen
        self._unclaimed: _Unclaimed | None = None
        self._counted_at = self._numbered_at = _NEVER  # when a DROP last had its die; when it last sent a number
        self.taken_elsewhere: Callable[[str], bool] = lambda _: False  # a die, given what was read of it
        session.on_outcome.append(self._move_on)

    @property
    def is_connected(self) -> bool:
        health = self._board.devices.get("Tower")
        return health is not None and health.state != "trouble"

    def hear(self, heard: Heard) -> None:
        """From the tower's thread."""
        self._post(partial(self._obey, heard))

    @property
    def awaits_a_die(self) -> bool:
        return self._dropped_at is not None

    def see(self, throw: Throw, own_camera: bool, by_hand: Callable[[], None]) -> None:
        """Takes a throw that came through it. For any other that may count, it calls `by_hand`."""
        if not (self.awaits_a_die or self.is_connected):
            by_hand()
        elif throw.how == "moved" and not (own_camera and len(throw.dice) == 1):
            return  # but a lone die in its tray may have been dropped again, and have fallen much as before
        elif self.awaits_a_die:
            self._count(throw)
        else:
            self._give_up_the_unclaimed()
            may_be_by_hand = not own_camera and _is_of_their_own_dice(throw, self._session.fight)
            self._unclaimed = _Unclaimed(self._clock(), throw, by_hand if may_be_by_hand else None)

    def unplug(self) -> None:
        self.drops = self.die_fell = False
        self.only_a_trial()

    def only_a_trial(self) -> None:
        self._dropped_at = self._unclaimed = None

    def tend(self, watched: bool, unsettled: bool) -> None:
        self._watched, now = watched, self._clock()
        if self._dropped_at is None:
            if (late := self._unclaimed) and now - late.at > (_JUST_BEFORE if late.otherwise else _BEFORE):
                self._give_up_the_unclaimed()
            return
        waited = now - self._dropped_at
        landed_just_before = self._unclaimed and self._dropped_at - self._unclaimed.at < _JUST_BEFORE
        no_other_is_coming = not unsettled and (waited > _GRACE or landed_just_before)
        if self._unclaimed and no_other_is_coming:
            self._count(self._unclaimed.throw)
        elif not (watched or self.die_fell):
            self._ask_for_the_face()
        elif waited > (_TO_SETTLE if unsettled else _TO_ARRIVE):
            self._dropped_at = self._unclaimed = None
            if not self.die_fell:
                self._board.say(phrases.MISSED_THE_TRAY)

    def _give_up_the_unclaimed(self) -> None:
        unclaimed, self._unclaimed = self._unclaimed, None
        if not unclaimed or (len(unclaimed.throw.dice) == 1 and unclaimed.at - self._numbered_at < _BEFORE):
            return  # a die that reports its own face has been counted
        is_part_of_a_drop = unclaimed.at - self._counted_at < 2 * _BEFORE
        if unclaimed.otherwise:
            unclaimed.otherwise()
        elif unclaimed.throw.how == "thrown" and not is_part_of_a_drop and flow.owed_real(self._session.fight):
            self._board.mention(phrases.NOT_DROPPED)

    def _obey(self, heard: Heard) -> None:
        read = phrases.TOWER_READ.format(heard.text) if heard.kind == "roll" else phrases.TOWER_SENSED
        if heard.kind in ("roll", "drop") and (self._session.fight.over or self.taken_elsewhere(read)):
            return
        if heard.kind == "roll":
            self._numbered_at = self._clock()
            self._session.attempt(partial(self._roll, heard), "tower")
        elif heard.kind == "drop":
            self.drops, self.die_fell, self._dropped_at = True, False, self._clock()
            if not (self._watched and self._can_read_the_next_die()):
                self._ask_for_the_face()
        elif heard.kind in ("bad", "noise"):
            self._board.say(phrases.TOWER.format(heard.text))

    def _roll(self, heard: Heard) -> None:
        """A number that names no die is a roll of the die that the system expects."""
        fight = self._session.fight
        sides = heard.sides or next(flow.bare_dice(fight, self._roller.next_owed(coming(fight))))
        self._session.run(Deal(read_roll(heard.text, sides), sender="tower"))

    def _can_read_the_next_die(self) -> bool:
        fight = coming(self._session.fight)
        who = self._roller.next_owed(fight)
        return any(kind in kinds_taken(fight, who) for kind in kinds_owed(fight, who)[:1])

    def _ask_for_the_face(self) -> None:
        self.die_fell = True
        self._board.say(phrases.DIE_FELL, alarm=False)

    def _count(self, throw: Throw) -> None:
        self._dropped_at, self._unclaimed, self.die_fell, self._counted_at = None, None, False, self._clock()
        fight, then, dice = self._session.fight, coming(self._session.fight), list(throw.dice)
        who = self._roller.next_owed(then)
        kinds = kinds_taken(then, who)
        if not kinds or any(one.die.kind in must_be_typed(then, who) for one in dice):
            self._ask_for_the_face()
        elif _is_of_their_own_dice(throw, fight) and not fight.round.debts:  # at a round's last action, an attack
            self._board.mention(phrases.NO_ROLL_OWED)
        elif odd := [one.die.kind for one in dice if not kind_of(one, kinds) and one.die.chance > _PLAINLY]:
            self._board.say(phrases.WRONG_DIE.format(odd[0], kinds[0]))
        elif any(one.cocked for one in dice):
            self._board.say(phrases.COCKED)
        elif not is_muddled(dice):
            owed = self._roller.owed(then)
            self._roller.count(dice, kinds, who, "tower")
            if len(dice) > 1:  # one at a time is the usual way
                self._roller.ask_for_the_rest(owed, dice[0], throw.picture)
        elif not self._roller.offer(dice, kinds, who, throw.picture, ""):
            self._board.say(phrases.UNREAD)

    def _move_on(self, outcome: Outcome) -> None:
        rolled = isinstance(outcome.command, Deal | Roll)
        if self.die_fell and (outcome.public or rolled):
            self.die_fell, self._dropped_at = False, None


def _is_of_their_own_dice(throw: Throw, fight: Fight) -> bool:
    """Says whether it has dice with which the players roll for their scores, and so perhaps for their attacks."""
    kinds = kinds_owed(fight, flow.owed_real(fight))
    return flow.system_of(fight).takes_scores and any(one.die.kind in kinds for one in throw.dice)
