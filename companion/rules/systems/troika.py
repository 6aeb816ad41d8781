"""Troika: tokens come out of a bag until the one that ends the round."""

from companion.rules import chance
from companion.rules.events import Reason
from companion.rules.refusal import Refusal
from companion.rules.state import PARTY, Entry, Fight, Round, Turn
from companion.rules.system import Claim, Option, Readout, System


def _bag(round: Round) -> list[tuple[int, int]]:
    return [(id, n) for id, entry in round.entries.items() for n in range(entry.sheet.tokens) if n not in entry.taken]


class Troika(System):
    name, title = "troika", "Troika"
    options = {"by_side": Option(False, "Any enemy may use a token of their side")}
    keys = ("tokens",)
    deals = ""
    takes_rolls = False

    def owed(self, round: Round, entry: Entry) -> int:
        return 0

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        return []  # there is no order until a token is drawn

    def admit(self, fight: Fight, face: str, doubtful: bool = False) -> bool:
        raise Refusal("takes-nothing", system=self.title)

    def exhausted(self, fight: Fight) -> Reason | None:
        return None

    def start(self, fight: Fight) -> Reason | None:
        return self.advance(fight)

    def advance(self, fight: Fight, face: str | None = None) -> Reason | None:
        round, bag = fight.round, _bag(fight.round)
        place = chance.below(fight, len(bag) + 1)
        if place == len(bag):
            return "end token"
        id, number = bag[place]
        claims, side = {id: [number]}, round.entries[id].sheet.side
        self.take(fight, Turn(claims))
        if round.options["by_side"] and side != PARTY:
            # Only those as visible as the token's owner, or a hidden one's token would show as a visible turn.
            hidden = fight.who(id).sheet.hidden
            round.acting = {
                i: 1 for i, e in round.entries.items() if e.sheet.side == side and fight.who(i).sheet.hidden == hidden
            }
            claims |= {other: [] for other in round.acting if other != id}
        return None

    def readout(self, fight: Fight) -> Readout:
        round, bag = fight.round, _bag(fight.round)
        readout = Readout(prompt="Press Next to draw a token", caption="Token drawn")
        owners = [
            id for turn in round.turns[-1:] for id, numbers in turn.claims.items() if numbers and id in round.entries
        ]
        if owners and len(round.turns[-1].claims) > 1:
            readout.token, readout.caption = round.entries[owners[0]].sheet.side, "Any one of them acts"
        elif owners:
            readout.token = fight.who(owners[0]).name
        elif round.ending and not round.begun:
            readout.token = "End of round"
        readout.note = f"In the bag: {len(bag)} token{'s' * (len(bag) != 1)} and the end of the round"
        for id, entry in round.entries.items():
            readout.details[id] = f"{sum(owner == id for owner, _ in bag)} of {entry.sheet.tokens} in the bag"
        return readout
