"""Which throws on a table or in a tray count, and for whom. Nearly all throws are attacks, and none of those may."""

from collections import Counter
from collections.abc import Callable

from companion.game.session import Outcome, Session
from companion.inputs.dealing.die_kinds import kind_of, kinds_awaited, kinds_owed, kinds_taken, must_be_typed
from companion.inputs.dealing.roller import Roller, is_muddled
from companion.inputs.dealing.seats import marked_places
from companion.rules.round import flow
from companion.rules.state import Fight
from companion.views import phrases
from companion.views.notices import Noticeboard
from companion.views.status import ACTION_SPOT
from vision.throws.events import Landed, Throw

_REACH = 18  # sizes of a die, about a hand's length: beyond this from every marker, it lies on the open table
_MIDWAY = 1.2  # times as far as the nearest seat, within which a die is as likely another's
_STRAY = 2.0  # and within which it may have strayed from another's throw


def _a_roll_is_owed(fight: Fight) -> bool:
    """Not at a round's last action: that throw is the last actor's attack."""
    system, round = flow.system_of(fight), fight.round
    action_roll = round.playing and not round.debts and not system.takes_scores and not flow.last_action(fight)
    return system.deals == "roll" and (flow.owed_real(fight) is not None or action_roll)


class Referee:
    def __init__(self, session: Session, board: Noticeboard, roller: Roller, clock: Callable[[], float]) -> None:
        self._session, self._board, self._roller, self._clock = session, board, roller, clock
        self._owed_since = float("-inf") if _a_roll_is_owed(session.fight) else None
        session.on_outcome.append(self._note)

    def whole_rolls(self, markers: dict[int, complex]) -> frozenset[int]:
        """Gives each number of dice that would be the whole roll of someone who may throw now. From any thread."""
        fight, roller = self._session.fight, self._roller
        if not _a_roll_is_owed(fight):
            return frozenset()
        seated = roller.owed(fight).keys() & marked_places(fight, markers).keys()
        rolls = frozenset(roller.room(fight, who) for who in (roller.next_owed(fight), *seated)) - {0}
        return rolls if flow.system_of(fight).takes_scores else rolls | {1}

    def judge(self, throw: Throw, began: float, markers: dict[int, complex], all_a_tray: bool) -> None:
        """Its dice `began` to roll at that time."""
        fight, dice = self._session.fight, list(throw.dice)
        if self._owed_since is None or not any(kind_of(one, kinds_awaited(fight)) for one in dice):
            return
        if throw.how == "moved":
            self._board.mention(phrases.ONLY_MOVED)
        elif began < self._owed_since:
            self._board.mention(phrases.THROWN_TOO_SOON)
        else:
            places, owed = marked_places(fight, markers), self._roller.owed(fight)
            groups, between = self._by_seat(dice, places)
            # What is asked about comes last, as a throw that counts ends such a question.
            in_turn = sorted(groups.items(), key=lambda group: (group[0] is None, is_muddled(group[1])))
            whys = [self._settle(own, seat, places, all_a_tray, throw) for seat, own in in_turn]
            if len(dice) > 1 or flow.system_of(fight).takes_scores:  # or else each die is a roll of its own
                self._roller.ask_for_the_rest(owed, dice[0], throw.picture)
            if between:
                whys.append(phrases.BETWEEN_SEATS.format(*(fight.who(id).name for id in between)))
            if why := ". ".join(filter(None, whys)):
                self._board.say(why)

    def _note(self, _: Outcome) -> None:
        if not _a_roll_is_owed(self._session.fight):
            self._owed_since = None
        elif self._owed_since is None:
            self._owed_since = self._clock()

    def _by_seat(
        self, dice: list[Landed], places: dict[int, complex]
    ) -> tuple[dict[int | None, list[Landed]], list[int]]:
        """The dice at each marker, and under None those at none; and any two seats between which a die lies."""
        owed, reach = self._roller.owed(self._session.fight), _REACH * dice[0].die.size
        ways = {one: sorted((abs(at - one.die.at), id) for id, at in places.items()) for one in dice}
        seats = {one: way[0][1] if way and way[0][0] < reach else None for one, way in ways.items()}
        middle = sum(one.die.at for one in dice) / len(dice)
        most = Counter(seats.values()).most_common(1)[0][0]
        home = middle if most is None else places[most]
        strays = [one for one in dice if seats[one] != most]
        if all(abs(one.die.at - home) < _STRAY * (reach if seats[one] is None else ways[one][0][0]) for one in strays):
            rest = Counter(seats[one] for one in strays)
            whole = all(seat and owed[seat] == count for seat, count in rest.items())
            each_has_what_is_owed = whole and most and owed[most] == len(dice) - len(strays)
            if strays and not each_has_what_is_owed:
                return {most: dice}, []
        groups: dict[int | None, list[Landed]] = {}
        between: list[int] = []
        for one, way in ways.items():
            close = [id for far, id in way[:2] if far < _MIDWAY * way[0][0] and owed[id]]
            if len(dice) == 1 and len(close) == 2 and seats[one] is not None:
                between = close
            else:
                groups.setdefault(seats[one], []).append(one)
        return groups, between

    def _settle(
        self, dice: list[Landed], seat: int | None, places: dict[int, complex], all_a_tray: bool, throw: Throw
    ) -> str:
        """Count them, or ask about them; or else say why not, if the table needs to hear."""
        fight, roller = self._session.fight, self._roller
        in_a_tray = seat == ACTION_SPOT or (seat is None and all_a_tray)
        unmarked = [id for id in roller.owed(fight) if id not in places]
        who = seat or (unmarked[0] if unmarked else roller.next_owed(fight))
        kinds, own_kinds = kinds_taken(fight, who), set(kinds_owed(fight, who))
        if seat is None and not in_a_tray:
            kinds = tuple(kind for kind in kinds if kind in own_kinds)
        dice = [one for one in dice if one.die.kind not in must_be_typed(fight, who)]
        read = {kind_of(one, kinds) for one in dice}
        action_die_is_elsewhere = not (fight.round.debts or in_a_tray) and (seat or ACTION_SPOT in places)
        if read <= {None} or action_die_is_elsewhere:
            return ""  # an attack
        if None in read or (len(read) > 1 and not read <= own_kinds):
            return phrases.MIXED_DICE if fight.round.debts else ""
        owed = roller.room(fight, who)
        name = "" if who is None else fight.who(who).name
        enough = len(dice) == owed or bool(seat) or in_a_tray or not flow.system_of(fight).takes_scores
        if len(dice) > owed or not enough:
            return phrases.not_counted(len(dice), name, owed)
        may_be_an_attack = fight.round.playing and seat is None and not in_a_tray
        if throw.how == "thrown" and not (may_be_an_attack or is_muddled(dice)):
            roller.count(dice, kinds, who, "camera")
        elif not roller.offer(dice, kinds, who, throw.picture, phrases.WAS_IT_THE_ROLL if may_be_an_attack else ""):
            return phrases.UNREAD
        return ""
