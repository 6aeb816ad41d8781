"""How a game counts health. Any game has hit points, for whoever is given some; its system may declare more."""

import re
from typing import Any, ClassVar, Literal, NamedTuple

from msgspec.structs import replace

from companion.rules.keys import Key
from companion.rules.reading.names import same
from companion.rules.reading.values import read_number
from companion.rules.state import Combatant, Fight, Member, Sheet

MOST_HIT_POINTS = 9999
Word = Literal["unhurt", "hurt", "badly hurt", "down"]


class Track(NamedTuple):
    """A kind of harm, counted in boxes. Its name is its command."""

    name: str
    plural: str
    help: str

    def counted(self, boxes: int) -> str:
        return f"{boxes} {self.name if boxes == 1 else self.plural}"


def _read_hit_points(key: str, value: object) -> int:
    """A stat block follows them with their dice, as in 7 (2d6)."""
    return read_number(key, re.sub(r"\([0-9]*[dw][0-9][^)]*\)$", "", same(str(value))), 0, MOST_HIT_POINTS)


WOUNDS = Track("wound", "wounds", "their wounds: 3 in all, or +1, or -1")
STUN = Track("stun", "stun", "the same, on a second track")
HP = Key(0, "Hit points", most=MOST_HIT_POINTS, hint="not counted", reader=_read_hit_points, name="hp")


def hit_points(sheet: Sheet, member: Member) -> int | None:
    """Gives what is left of them, or None for someone who has none to count."""
    return max(0, most - member.damage) if (most := HP.of(sheet)) else None


class Health:
    keys: ClassVar[tuple[Key[Any], ...]] = (HP,)  # that its form has
    tracks: ClassVar[tuple[Track, ...]] = (WOUNDS,)
    keeps_turn: ClassVar[bool] = False  # a party member who is down
    lasting: ClassVar[tuple[str, ...]] = ()  # the conditions that go with them into the next fight

    def size(self, sheet: Sheet, track: Track) -> int:
        """The boxes at which they drop, or 0 if that is not known."""
        return 0

    def is_counted(self, sheet: Sheet) -> bool:
        """Whether it is known how much they can take."""
        return bool(HP.of(sheet)) or any(self.size(sheet, track) for track in self.tracks)

    def key_names(self) -> set[str]:
        """Of all that can say how much someone can take."""
        return {HP.name, *(key.name for key in self.keys)}

    def is_counted_for_any(self, roster: list[Combatant]) -> bool:
        """The first stands for all who have none of the keys."""
        names = self.key_names()
        worth_asking = [*roster[:1], *(one for one in roster if not names.isdisjoint(one.sheet.stats))]
        return any(self.is_counted(one.sheet) for one in worth_asking)

    def lost(self, sheet: Sheet, member: Member) -> float:
        """The share of their health that is gone, by whichever measure is the worst."""
        measures = [(member.harm.get(track.name, 0), self.size(sheet, track)) for track in self.tracks]
        return max((taken / size for taken, size in [(member.damage, HP.of(sheet)), *measures] if size), default=0)

    def is_spent(self, sheet: Sheet, member: Member) -> bool:
        return self.lost(sheet, member) >= 1

    def is_out_when_spent(self, combatant: Combatant) -> bool:
        """Or else they are down."""
        return combatant.is_a_foe

    def word(self, sheet: Sheet, member: Member) -> Word:
        if member.state != "up":
            return "down"
        if not (member.damage or member.harm):
            return "unhurt"
        return "badly hurt" if self.lost(sheet, member) >= 0.5 else "hurt"

    def penalty(self, harm: dict[str, int]) -> int:
        """What those boxes take off a roll."""
        return 0

    def harm_that_counts(self, combatant: Combatant) -> dict[str, int]:
        """For initiative: in a group, that of the least hurt who stands."""
        if len(combatant.members) < combatant.sheet.count:
            return {}
        standing = [one for one in combatant.members.values() if one.stands] or combatant.members.values()
        return min((one.harm for one in standing), key=self.penalty)

    def with_boxes(self, sheet: Sheet, member: Member, track: Track, boxes: int) -> Member:
        return replace(member, harm={name: n for name, n in (member.harm | {track.name: boxes}).items() if n > 0})

    def described(self, sheet: Sheet, member: Member) -> list[str]:
        """Gives their exact state, in a few short phrases."""
        left = hit_points(sheet, member)
        phrases = [] if left is None else [f"{left}/{HP.of(sheet)} hp"]
        phrases += [f"+{member.temporary} temporary"] if member.temporary else []
        return phrases + [self.boxes(sheet, track, n) for track in self.tracks if (n := member.harm.get(track.name))]

    def when_unhurt(self, sheet: Sheet) -> str:
        """Says how much they can take, if their sheet gives that."""
        return f"{HP.of(sheet)} hp" if HP.of(sheet) else ""

    def boxes(self, sheet: Sheet, track: Track, boxes: int) -> str:
        return track.counted(boxes)

    def after_damage(self, fight: Fight, combatant: Combatant, number: int, amount: int, beyond: int) -> None:
        """That member has lost hit points, and has yet to drop of it. `beyond` is what went past their last."""

    def after_dropping(self, fight: Fight, combatant: Combatant) -> None:
        """A party member who fights alone has gone down."""

    def after_rising(self, combatant: Combatant) -> None:
        """They are on their feet again."""

    def after_any_change(self, fight: Fight, combatant: Combatant) -> None:
        """They have some harm or some condition, which may call for another."""

    def is_dead(self, combatant: Combatant, member: Member) -> bool:
        return False
