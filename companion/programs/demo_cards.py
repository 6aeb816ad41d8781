"""The demo's deal of drawn cards: U13, and then Shadowrun."""

from collections.abc import Callable
from functools import partial

from companion.core import Core
from companion.game.commands import Answer, ChooseSystem, Deal, Next
from companion.rules.cards import DECK, JOKER
from companion.rules.round import flow
from display.view import face_text
from vision.cards.annotate import annotated
from vision.drawing.simulation import FRAME_RATE, Frames, SimulatedTable
from vision.pixels import Picture
from vision.reader import Reader
from vision.tracking.cells import Shot
from vision.tracking.watcher import Watcher

_PACK = (*DECK, JOKER, JOKER)
_ACTION_SPOT = 640 + 570j


class CardDemo:
    def __init__(self, core: Core, seed: int, rounds: int) -> None:
        self._core, self._rounds = core, rounds
        self.table, self._watcher = SimulatedTable(seed), Watcher(Reader())

    def see(self, picture: Picture, now: float) -> Callable[[int], Picture]:
        """Returns how to draw what was read, at some width."""
        self._core.camera.see(look := self._watcher.see(Shot(picture.view), now, decks=1))
        return partial(annotated, picture, look.sightings)

    def prepare(self, number: int) -> None:
        if number == (self._rounds + 1) // 2:
            self._core.session.do(ChooseSystem("sr", sender="screen"))

    def play_round(self, pause: float, say: Callable[[str], None]) -> Frames:
        """What a GM does in one round, going by what the screen asks for."""
        core, table = self._core, self.table
        session, rng = core.session, table.rng
        deck, number = [_PACK[place] for place in rng.permutation(len(_PACK))], session.fight.round.number
        seats = {c.id: complex(150 + 240 * place, 190) for place, c in enumerate(session.fight.roster)}
        laid = dict.fromkeys([*seats, None], 0)
        while session.fight.round.number == number:
            fight, owed = session.fight, flow.owed_real(session.fight)
            if owed is None and (flow.last_action(fight) or flow.system_of(fight).deals != "card"):
                say("The GM presses Next")
                session.do(Next(sender="button"))
            else:
                card, nth = deck.pop(), laid[owed]
                laid[owed] += 1
                at = (
                    _ACTION_SPOT + 60 * (nth - 2)
                    if owed is None
                    else seats[owed] + complex(34 * nth - 30, 52 * nth - 40)
                )
                say(
                    f"The GM {'flips' if owed is None else 'deals'} {face_text(card.text)}"
                    + (f" to {fight.who(owed).name}" if owed else "")
                )
                yield from table.slide(table.card(card.text, at, rng.normal(0, 7)))
                for _ in range(3 * FRAME_RATE):
                    if session.fight is not fight:
                        break
                    if core.questions.question:
                        session.do(Answer(card, sender="screen"))
                    yield table.picture()
                else:
                    say("The camera missed it, so the GM types it in")
                    session.do(Deal(card, sender="screen"))
            core.loop.publish()
            yield from table.wait(0.1 if flow.owed_real(session.fight) and session.fight.round.begun else pause)
        yield from table.gather()
        yield from table.wait(1)
