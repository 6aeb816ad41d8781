"""Deals drawn cards onto a simulated table; its frames pass through the real reader, tracker, rules and screen."""

import time
from argparse import Namespace
from collections.abc import Callable

import cv2

from companion.core import Core
from companion.game.commands import Answer, ChooseSystem, Deal, Next
from companion.rules import flow
from companion.rules.cards import DECK, JOKER
from companion.storage.journal import Journal
from companion.storage.table_files import example, read_table
from companion.views import audiences, news
from companion.views.status import Status
from display import terminal
from display.screen.window import NoScreen, Screen
from display.view import Health, face_text
from vision.cards.annotate import annotated
from vision.drawing.simulation import FRAME_RATE, Frames, SimulatedTable
from vision.pictures import jpeg
from vision.reader import Reader
from vision.tracking.cells import Shot
from vision.tracking.watcher import Watcher

_ACTION_SPOT = 640 + 570j


def play_round(core: Core, table: SimulatedTable, pause: float, say: Callable[[str], None]) -> Frames:
    """What a GM does in one round, going by what the screen asks for."""
    session, rng = core.session, table.rng
    deck, number = [str(card) for card in rng.permutation([*DECK, JOKER, JOKER])], session.fight.round.number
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
            at = _ACTION_SPOT + 60 * (nth - 2) if owed is None else seats[owed] + complex(34 * nth - 30, 52 * nth - 40)
            say(
                f"The GM {'flips' if owed is None else 'deals'} {face_text(card)}"
                + (f" to {fight.who(owed).name}" if owed else "")
            )
            yield from table.slide(table.card(card, at, rng.normal(0, 7)))
            for _ in range(3 * FRAME_RATE):
                if session.fight is not fight:
                    break
                if core.dealer.question:
                    session.do(Answer(card, sender="screen"))
                yield table.picture()
            else:
                say("The camera missed it, so the GM types it in")
                session.do(Deal(card, sender="screen"))
        core.loop.publish()
        yield from table.wait(0.1 if flow.owed_real(session.fight) and session.fight.round.begun else pause)
    yield from table.gather()
    yield from table.wait(1)


def main(args: Namespace) -> int:
    cv2.setNumThreads(1)
    console, now, screen = terminal.console(), 0.0, None
    if not args.headless:
        try:
            screen = Screen(args.size or (1260, 560))
            console.print("The demo plays by itself. Close its window to stop.\n")
        except NoScreen as why:
            console.print(f"No window ({why}), so the demo plays here.\n")
    seed = 4 if args.seed is None else args.seed % 2**63
    core = Core(Journal(), read_table(example("u13")), seed, lambda: now)
    core.board.report(Health("Camera", "ok", "simulated"))
    table, watcher, printed = SimulatedTable(seed), Watcher(Reader()), -1

    def show(status: Status) -> None:
        nonlocal printed
        view, fight = audiences.for_table(status), status.fight
        if screen:
            screen.show(view)
        if printed != status.revision and fight.round.playing:
            console.print(
                terminal.panel(view) if len(fight.round.turns) == 1 else f"  {terminal.line(view).partition('. ')[2]}"
            )
        elif printed != status.revision and not fight.round.begun:
            console.print("".join(f"  {line}\n" for line in news.lines(fight, fight.events)), end="")
        printed = status.revision

    def frames() -> Frames:
        yield from table.wait(0.5)
        for number in range(args.rounds):
            if number == (args.rounds + 1) // 2:
                core.session.do(ChooseSystem("sr", sender="screen"))
            console.rule(f"Round {number + 1}: {flow.system_of(core.session.fight).title}")
            yield from play_round(core, table, 1.8 if screen else 0.3, lambda text: console.print(text, style="dim"))

    core.loop.listeners.append(show)
    started = time.monotonic()
    for picture in frames():
        now += 1 / FRAME_RATE
        core.camera.see(look := watcher.see(Shot(picture.view), now, decks=1))
        core.loop.step()
        if screen:
            screen.beside(jpeg(annotated(picture, look.sightings, 800)))
            screen.poll()
            if screen.closed:
                break
            time.sleep(max(0, started + now - time.monotonic()))
    if screen:
        screen.close()
    return 0
