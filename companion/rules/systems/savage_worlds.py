"""Savage Worlds: one card each, counted down from the ace."""

from functools import lru_cache

from companion.rules.cards import JOKER, PIPS, SUITS, is_card, pretty
from companion.rules.refusal import Refusal
from companion.rules.state import Entry, Fight, Round, Turn
from companion.rules.system import DECK_OPTIONS, CardSystem, Claim, Readout

EDGES = ("quick", "level-headed", "improved-level-headed", "hesitant")


def _claim(card: str) -> Claim:
    if card == JOKER:
        return Claim(15)
    return Claim(14 if card[0] == "A" else PIPS[card], (-SUITS.index(card[-1]),))


def _drawn_at_first(edges: tuple[str, ...]) -> int:
    return 3 if "improved-level-headed" in edges else 2 if "level-headed" in edges or "hesitant" in edges else 1


def _kept(entry: Entry) -> int | None:
    """The place in the hand of the card that counts, or None while more are to come."""
    return _best(tuple(entry.hand), entry.sheet.edges)


@lru_cache(maxsize=1024)  # one view of a large fight asks this thousands of times
def _best(hand: tuple[str, ...], edges: tuple[str, ...]) -> int | None:
    first = _drawn_at_first(edges)
    if len(hand) < first:
        return None
    hesitant = "hesitant" in edges and not any("level-headed" in edge for edge in edges)
    choose = min if hesitant and JOKER not in hand[:first] else max
    place = choose(range(first), key=lambda place: _claim(hand[place])[:2])
    redraws = iter(range(first, len(hand)))
    while "quick" in edges and _claim(hand[place]).level <= 5:
        if (place := next(redraws, -1)) < 0:
            return None
    return place


class SavageWorlds(CardSystem):
    name, title = "savage-worlds", "Savage Worlds"
    options = DECK_OPTIONS
    keys = ("edges",)
    suits_matter = holds_last = True
    takes_rolls = False

    def owed(self, round: Round, entry: Entry) -> int:
        return _drawn_at_first(entry.sheet.edges)

    def admit(self, fight: Fight, face: str, doubtful: bool = False) -> bool:
        if not is_card(face):
            raise Refusal("takes-no-rolls", system=self.title)
        return super().admit(fight, face, doubtful)

    def receive(self, fight: Fight, id: int, face: str) -> None:
        super().receive(fight, id, face)
        self._owe(fight.round, id)

    def reckon(self, fight: Fight) -> None:
        for id in fight.round.entries:
            self._owe(fight.round, id)

    def _owe(self, round: Round, id: int) -> None:
        """Make their debts what their hand calls for."""
        entry, debts = round.entries[id], round.debts
        if not entry.hand and id not in debts:  # they came off hold, and have no card this round
            return
        wanted = 0 if _kept(entry) is not None else max(1, _drawn_at_first(entry.sheet.edges) - len(entry.hand))
        for _ in range(debts.count(id) - wanted):
            debts.remove(id)
        debts[:0] = [id] * (wanted - debts.count(id))

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        return [] if (place := _kept(entry)) is None else [_claim(entry.hand[place])]

    def unspent(self, fight: Fight, id: int) -> list[bool]:
        entry = fight.round.entries[id]
        kept = _kept(entry)
        return [not entry.taken and kept in (None, place) for place in range(len(entry.hand))]

    def leftovers(self, round: Round) -> dict[str, int]:
        if round.seen.get(JOKER):
            return {}
        return {card: round.discards.get(card, 0) + round.seen.get(card, 0) for card in round.discards | round.seen}

    def _card(self, turn: Turn, fight: Fight) -> str | None:
        entries = (fight.round.entries[id] for id in turn.claims if id in fight.round.entries)
        return next((entry.hand[place] for entry in entries if (place := _kept(entry)) is not None), None)

    def label(self, turn: Turn, fight: Fight) -> str:
        card = self._card(turn, fight)
        return "Joker +2" if card == JOKER else pretty(card) if card else ""

    def readout(self, fight: Fight) -> Readout:
        round = fight.round
        readout = Readout(caption="Acting on", timeline=True)
        if round.turns:
            readout.face = self._card(round.turns[-1], fight)
        if readout.face == JOKER:
            readout.caption = "+2 to rolls and damage"
        for turn in self.upcoming(fight, 1) if round.playing else ():
            readout.condition = f"on {self.label(turn, fight)}"
        if any(JOKER in entry.hand for entry in round.entries.values()):
            readout.note = "A joker was dealt: shuffle after this round"
        for id, entry in round.entries.items():
            readout.details[id] = "joker +2" if JOKER in entry.hand else ", ".join(entry.sheet.edges)
        return readout
