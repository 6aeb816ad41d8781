"""Savage Worlds' Wild Cards and Extras, and their Bennies."""

from companion.rules.health import counters
from companion.rules.health.counters import Counter
from companion.rules.health.rule import WOUNDS, Health, Track
from companion.rules.keys import Key
from companion.rules.reading.values import read_switch
from companion.rules.state import PARTY, Combatant, Fight, Member, Sheet

_MOST_WOUNDS = 3  # with which a Wild Card is still up


def _read_wild_card(key: str, value: object) -> str:
    return "yes" if read_switch(key, value) else "no"


WILD_CARD = Key("", "Wild Card", ("", "yes", "no"), hint="if of the party", reader=_read_wild_card, name="wild_card")
_BENNIES: Key[int | str] = Key("", "Bennies", most=99, hint="not counted", name="bennies")
BENNIES = Counter(_BENNIES, "Benny", "Bennies")


def is_a_wild_card(sheet: Sheet) -> bool:
    return WILD_CARD.of(sheet) == "yes" if WILD_CARD.of(sheet) else sheet.side == PARTY


class Wounds(Health):
    keys, lasting = (WILD_CARD,), ("Fatigued", "Exhausted")

    def size(self, sheet: Sheet, track: Track) -> int:
        return _MOST_WOUNDS + 1 if is_a_wild_card(sheet) else 1

    def with_boxes(self, sheet: Sheet, member: Member, track: Track, boxes: int) -> Member:
        """The wound that drops them is the last that they take, so healing one brings them round."""
        return super().with_boxes(sheet, member, track, min(boxes, self.size(sheet, track)))

    def is_out_when_spent(self, combatant: Combatant) -> bool:
        return combatant.is_a_foe or not is_a_wild_card(combatant.sheet)

    def penalty(self, harm: dict[str, int]) -> int:
        return min(_MOST_WOUNDS, harm.get(WOUNDS.name, 0))

    def described(self, sheet: Sheet, member: Member) -> list[str]:
        penalty = self.penalty(member.harm) if member.state == "up" else 0
        return super().described(sheet, member) + ([f"−{penalty} to rolls"] if penalty else [])


def pay_for_a_joker(fight: Fight, holder: Combatant, bennies: int) -> None:
    """A correction takes them back, as far as they are unspent. What the table sees never rests on a hidden one."""
    for one in fight.roster:
        is_an_earner = one.is_a_foe == holder.is_a_foe and (is_a_wild_card(one.sheet) or not one.is_a_foe)
        has = BENNIES.of(one)
        if is_an_earner and has is not None and (one.sheet.hidden or not holder.sheet.hidden):
            total = min(counters.HIGHEST_COUNT, max(0, has + bennies))
            counters.change(one, [BENNIES], BENNIES.name, total, added=False)
