"""Shadowrun's two condition monitors, and Edge."""

from msgspec.structs import replace

from companion.rules.health.counters import Counter
from companion.rules.health.rule import STUN, WOUNDS, Health, Track
from companion.rules.keys import Key
from companion.rules.state import PARTY, Combatant, Member, Sheet
from companion.rules.systems.shadowrun_keys import EDGE

BOXES = Key(0, "Physical boxes", most=99, hint="not counted", name="boxes")
STUN_BOXES = Key(0, "Stun boxes", most=99, hint="not counted", name="stun_boxes")
OVERFLOW = Key(0, "Overflow boxes", most=99, hint="not counted", name="overflow")
EDGE_POINTS = Counter(EDGE, "Edge", "Edge")
_ODD_STUN = "odd stun"  # the mark: what went past the track, and has yet to make a whole physical box


def _is_a_grunt(sheet: Sheet) -> bool:
    """A foe with no stun track marks both kinds of harm on the one."""
    return sheet.side != PARTY and bool(BOXES.of(sheet)) and not STUN_BOXES.of(sheet)


class Monitors(Health):
    """As the second and third editions have them."""

    keys = (BOXES, STUN_BOXES, OVERFLOW)
    tracks = (WOUNDS, STUN)
    stun_for_a_box = 1  # of what goes past its track

    def modifier(self, boxes: int) -> int:
        return (boxes >= 1) + (boxes >= 3) + (boxes >= 6)

    def cost(self, penalty: int) -> str:
        return f"+{penalty} TN"

    def penalty(self, harm: dict[str, int]) -> int:
        return sum(map(self.modifier, harm.values())) if harm else 0

    def size(self, sheet: Sheet, track: Track) -> int:
        return (STUN_BOXES if track is STUN else BOXES).of(sheet)

    def lost(self, sheet: Sheet, member: Member) -> float:
        shared = sum(member.harm.values()) / BOXES.of(sheet) if _is_a_grunt(sheet) else 0
        return max(super().lost(sheet, member), shared)

    def when_unhurt(self, sheet: Sheet) -> str:
        sizes = {"boxes": BOXES.of(sheet), "stun boxes": STUN_BOXES.of(sheet)}
        return ", ".join(f"{size} {noun}" for noun, size in sizes.items() if size) or super().when_unhurt(sheet)

    def with_boxes(self, sheet: Sheet, member: Member, track: Track, boxes: int) -> Member:
        if track is not STUN or not (size := STUN_BOXES.of(sheet)):
            return super().with_boxes(sheet, member, track, boxes)
        excess = boxes - size + member.marks.get(_ODD_STUN, 0) if boxes >= size else 0
        carried, odd = divmod(excess, self.stun_for_a_box)
        member = super().with_boxes(sheet, member, STUN, min(size, boxes))
        member = super().with_boxes(sheet, member, WOUNDS, member.harm.get(WOUNDS.name, 0) + carried)
        return replace(member, marks={_ODD_STUN: odd} if odd else {})

    def boxes(self, sheet: Sheet, track: Track, boxes: int) -> str:
        if not (size := self.size(sheet, track)):
            return track.counted(boxes)
        return f"{min(size, boxes)}/{size} {track.plural}" + (f", {boxes - size} overflow" if boxes > size else "")

    def described(self, sheet: Sheet, member: Member) -> list[str]:
        phrases = super().described(sheet, member)
        if _is_a_grunt(sheet) and (stun := member.harm.get(STUN.name)):
            filled = f"{sum(member.harm.values())}/{BOXES.of(sheet)} boxes, {stun} of them stun"
            phrases = [*super().described(sheet, replace(member, harm={})), filled]
        if _ODD_STUN in member.marks:
            phrases.append(f"{member.marks[_ODD_STUN]} stun past the track")
        if not phrases:
            return [self.when_unhurt(sheet)] if self.is_counted(sheet) else []
        has_a_penalty = member.state == "up" and self.is_counted(sheet) and self.penalty(member.harm)
        return phrases + ([self.cost(self.penalty(member.harm))] if has_a_penalty else [])

    def is_dead(self, combatant: Combatant, member: Member) -> bool:
        size, overflow = BOXES.of(combatant.sheet), OVERFLOW.of(combatant.sheet)
        return bool(size and overflow) and member.harm.get(WOUNDS.name, 0) > size + overflow


class LaterMonitors(Monitors):
    def modifier(self, boxes: int) -> int:
        return boxes // 3

    def cost(self, penalty: int) -> str:
        return f"−{penalty} {'die' if penalty == 1 else 'dice'}"


class FifthMonitors(LaterMonitors):
    stun_for_a_box = 2
