"""What the dice tower says, as commands and notices; and which throw in its tray a `DROP` stands for."""

from collections.abc import Callable
from functools import partial

from companion.game.commands import Deal
from companion.game.commands import Throw as Roll
from companion.game.session import Outcome, Session
from companion.inputs.dealing.die_kinds import kind_of, kinds_owed, kinds_taken, must_be_typed
from companion.inputs.dealing.roller import Roller
from companion.loop import Work
from companion.rules.cards import read_roll
from companion.rules.round import flow
from companion.rules.round.flow import coming
from companion.views import phrases
from companion.views.notices import Noticeboard
from hardware.tower_lines import Heard
from vision.throws.events import Landed, Throw

# Seconds. The firmware speaks once its beam has been clear for a while, so a die may lie still before its DROP comes.
_JUST_BEFORE, _BEFORE, _GRACE = 0.8, 2.0, 0.5
_TO_ARRIVE, _TO_SETTLE = 2.5, 10.0
_PLAINLY = 0.9  # the chance of another shape above which it is refused, and not asked about
_NEVER = float("-inf")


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
        self._unclaimed: tuple[float, list[Landed]] | None = None  # that landed with no DROP, so far
        self._spoke_at = _NEVER
        self.taken_elsewhere: Callable[[str], bool] = lambda _: False  # a die, given what was read of it
        session.on_outcome.append(self._move_on)

    @property
    def is_connected(self) -> bool:
        health = self._board.devices.get("Tower")
        return health is not None and health.state != "trouble"

    def hear(self, heard: Heard) -> None:
        """From the tower's thread."""
        self._post(partial(self._obey, heard))

    def claims(self, throw: Throw, own_camera: bool) -> bool:
        """Whether it is the tower's to count or leave. On the open table, d6s that it did not announce are not."""
        dice = [one for one in throw.dice if one.how != "nudged"]
        if own_camera and self._dropped_at is not None:  # it was soon dropped again, and fell much as before
            dice = dice or list(throw.dice[:1] if len(throw.dice) == 1 else ())
        if self._dropped_at is None and not self.is_connected:
            return False
        if self._dropped_at is None and not own_camera and all(one.die.kind != "d12" for one in dice):
            return False
        if dice and self._dropped_at is not None:
            self._count(dice)
        elif any(one.how != "placed" for one in dice):
            self._unclaimed = self._clock(), dice
        return True

    def unplug(self) -> None:
        self.drops = self.die_fell = False
        self.only_a_trial()

    def only_a_trial(self) -> None:
        self._dropped_at = self._unclaimed = None

    def tend(self, watched: bool, unsettled: bool) -> None:
        self._watched, now = watched, self._clock()
        if self._dropped_at is None:
            if self._unclaimed and now - self._unclaimed[0] > _BEFORE:
                if now - self._spoke_at > 3 * _BEFORE and flow.owed_real(self._session.fight) is not None:
                    self._board.mention(phrases.NOT_DROPPED)
                self._unclaimed = None
            return
        waited = now - self._dropped_at
        landed_just_before = self._unclaimed and self._dropped_at - self._unclaimed[0] < _JUST_BEFORE
        no_other_is_coming = not unsettled and (waited > _GRACE or landed_just_before)
        if self._unclaimed and no_other_is_coming:
            self._count(self._unclaimed[1])
        elif not (watched or self.die_fell):
            self._ask_for_the_face()
        elif waited > (_TO_SETTLE if unsettled else _TO_ARRIVE):
            self._dropped_at = self._unclaimed = None
            if not self.die_fell:
                self._board.say(phrases.MISSED_THE_TRAY)

    def _obey(self, heard: Heard) -> None:
        read = phrases.TOWER_READ.format(heard.text) if heard.kind == "roll" else phrases.TOWER_SENSED
        if heard.kind in ("roll", "drop") and (self._session.fight.over or self.taken_elsewhere(read)):
            return
        if heard.kind == "roll":
            self._spoke_at = self._clock()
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

    def _count(self, dice: list[Landed]) -> None:
        self._dropped_at, self._unclaimed, self.die_fell, self._spoke_at = None, None, False, self._clock()
        fight, then = self._session.fight, coming(self._session.fight)
        who = self._roller.next_owed(then)
        kinds = kinds_taken(then, who)
        if not kinds or any(one.die.kind in must_be_typed(then, who) for one in dice):
            self._ask_for_the_face()
        elif any(one.die.kind == "d6" for one in dice) and not fight.round.debts:  # at a round's last action, an attack
            self._board.mention(phrases.NO_ROLL_OWED)
        elif odd := [one.die.kind for one in dice if not kind_of(one, kinds) and one.die.chance > _PLAINLY]:
            self._board.say(phrases.WRONG_DIE.format(odd[0], kinds[0]))
        elif any(one.cocked for one in dice):
            self._board.say(phrases.COCKED)
        else:
            self._roller.count(dice, kinds, who, "tower")

    def _move_on(self, outcome: Outcome) -> None:
        rolled = isinstance(outcome.command, Deal | Roll)
        if self.die_fell and (outcome.public or rolled):
            self.die_fell, self._dropped_at = False, None
