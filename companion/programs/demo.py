"""Deals drawn cards onto a simulated table; its frames pass through the real reader, tracker, rules and screen."""

import time
from argparse import Namespace
from collections.abc import Callable

import cv2

from companion.app import App
from companion.game.session import Session
from companion.rules import flow
from companion.rules.cards import DECK, JOKER
from companion.storage.table_files import example, read_table
from companion.views import news
from display import terminal
from display.screen.window import NoScreen, Screen
from display.view import Health, face_text
from vision.cards.annotate import annotated
from vision.drawing.simulation import FRAME_RATE, Frames, SimulatedTable
from vision.pictures import jpeg
from vision.reader import Reader
from vision.tracking.live import LiveReader

_ACTION_SPOT = 640 + 570j


def play_round(app: App, table: SimulatedTable, pause: float, say: Callable[[str], None]) -> Frames:
    """What a GM does in one round, going by what the screen asks for."""
    game, rng = app.game, table.rng
    deck, number = [str(card) for card in rng.permutation([*DECK, JOKER, JOKER])], game.fight.round.number
    seats = {c.id: complex(150 + 240 * place, 190) for place, c in enumerate(game.fight.roster)}
    laid = dict.fromkeys([*seats, None], 0)
    while game.fight.round.number == number:
        fight, owed = game.fight, flow.owed_real(game.fight)
        if owed is None and (flow.last_action(fight) or flow.system_of(fight).deals != "card"):
            say("The GM presses Next")
            app.do_at_table("next")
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
                if game.fight is not fight:
                    break
                if app.dealer.question:
                    app.do_at_table(f"answer {card}")
                yield table.picture()
            else:
                say("The camera missed it, so the GM types it in")
                app.do_at_table(f"card {card}")
        app.refresh()
        yield from table.wait(0.1 if flow.owed_real(game.fight) and game.fight.round.begun else pause)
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
    app = App(Session(read_table(example("u13")), seed), lambda: now)
    app.devices["Camera"] = Health("Camera", "ok", "simulated")
    table, live, printed = SimulatedTable(seed), LiveReader(Reader()), -1

    def show() -> None:
        nonlocal printed
        view, fight = app.view("table"), app.game.fight
        if screen:
            screen.show(view)
        if printed != app.game.revision and fight.round.playing:
            console.print(
                terminal.panel(view) if len(fight.round.turns) == 1 else f"  {terminal.line(view).partition('. ')[2]}"
            )
        elif printed != app.game.revision and not fight.round.begun:
            console.print("".join(f"  {line}\n" for line in news.lines(fight, fight.events)), end="")
        printed = app.game.revision

    def frames() -> Frames:
        yield from table.wait(0.5)
        for number in range(args.rounds):
            if number == (args.rounds + 1) // 2:
                app.do("system sr")
            console.rule(f"Round {number + 1}: {flow.system_of(app.game.fight).title}")
            yield from play_round(app, table, 1.8 if screen else 0.3, lambda text: console.print(text, style="dim"))

    app.on_change.append(show)
    started = time.monotonic()
    for picture in frames():
        now += 1 / FRAME_RATE
        app.see(observation := live.see(picture, now))
        app.step()
        if screen:
            screen.beside(jpeg(annotated(picture, observation.sightings, 800)))
            screen.poll()
            if screen.closed:
                break
            time.sleep(max(0, started + now - time.monotonic()))
    if screen:
        screen.close()
    return 0
