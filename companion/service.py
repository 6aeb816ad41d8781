"""Wires the devices, the screen and the web server to the loop, and runs it."""

import faulthandler
import gc
import logging
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from companion.app import App
from companion.game.session import Session
from companion.inputs.camera import CameraReader
from companion.phones.address import gm_link, note_address
from companion.phones.api import Api
from companion.phones.token import Token
from companion.rules.refusal import BadInput, Refusal
from companion.rules.state import Table
from companion.settings import LEARNED, Settings, default_address, read_address
from companion.storage.journal import Journal
from companion.storage.table_files import read_table
from companion.views import refusals
from display import terminal, voice
from display.screen.controls import BACK, PRESS
from display.screen.window import NoScreen, Screen
from display.view import Health
from display.web.server import Server
from hardware import camera, panel
from hardware.gestures import DOUBLE_PRESS, Gesture, Gestures
from hardware.systemd import Supervisor
from hardware.tower import Tower
from hardware.worker import Worker

log = logging.getLogger(__name__)

POWER_OFF = 42  # the exit status on which the unit shuts the machine down
_CHORES, _SCREEN_RETRY = 1.0, 5.0  # seconds


class Service:
    def __init__(
        self, settings: Settings, table: Table | None, folder: Path, seed: int | None = None,
        size: tuple[int, int] | None = None, clock: Callable[[], float] = time.monotonic,
    ) -> None:  # fmt: skip
        self.exit_status: int | None = None
        self.screen: Screen | None = None
        self.server: Server | None = None
        self._settings, self._size = settings, size
        self._workers: list[Worker] = []
        self._gestures = {"next": Gestures(), "undo": Gestures()}
        self._chores_at = self._screen_at = self._key_at = -1e9
        self._file_stamp, self._told, self._undid = self._stamp(), "", -1
        self._supervisor = Supervisor()
        with ExitStack() as self._open:  # closed again only if something below fails
            journal = Journal(folder)
            self._open.callback(journal.close)
            self.app = App(Session(table, seed, journal), clock)
            self.app.on_change.append(self._show)
            self.token = Token(folder)
            self._serve(folder)
            self._connect(folder)
            self._open = self._open.pop_all()
        self._chores()
        self.app.refresh()

    def step(self, patience: float = 0.01) -> None:
        app = self.app
        app.step(min(patience, 0.002) if any(g.deciding for g in self._gestures.values()) else patience)
        now = app.clock()
        for name, gestures in self._gestures.items():
            self._obey(name, gestures.tick(now))
        for command in self.screen.poll() if self.screen else ():
            if command == BACK:
                app.back()
            elif command != PRESS:
                app.do_at_table(command)
            elif now - self._key_at >= DOUBLE_PRESS:
                self._key_at = now
                app.press()
            app.refresh()
        if self.screen and self.screen.closed:
            self.exit_status = 0
        if now - self._chores_at >= _CHORES:
            self._chores()
        self._supervisor.feed(time.monotonic())

    def run(self) -> int:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(self, "exit_status", 0))
        faulthandler.enable()  # the watchdog's SIGABRT then logs the line that hung
        sys.setswitchinterval(0.001)  # so that the button does not wait long for a busy thread
        gc.freeze()  # or each full collection walks every library's objects, and holds up a press by 25 ms
        self._supervisor.say("READY=1")
        try:
            while self.exit_status is None:
                self.step(0.01 if self.screen else 0.05)
        finally:
            self._supervisor.say("STOPPING=1")
            self.close()
        return self.exit_status

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
        self._open.close()
        deadline = time.monotonic() + 1
        for worker in self._workers:
            worker.join(max(0, deadline - time.monotonic()))
        if self.screen:
            self.screen.close()
            self.screen = None

    def _serve(self, folder: Path) -> None:
        self.api = Api(self.app, self.token)
        self.app.on_change.append(self.api.publish)
        self.api.publish()
        host, port = read_address(self._settings.listen or default_address())
        try:
            self.server = server = Server(host, port, self.api, self.api.broadcast)
        except OSError as error:
            why = f"cannot listen on {host}:{port}: {str(error.strerror).partition(' (')[0]}"
            if self._settings.listen and not self._supervisor.present:
                raise BadInput(why) from None
            self.app.report(Health("Phones", "trouble", why))
            return
        self._open.callback(server.close)
        note_address(folder, server.host, server.port)
        self.app.link = lambda: gm_link(server.host, server.port, self.token.value)
        self.app.invite = not self.app.game.resumed or not self.app.game.fight.roster
        log.info("The players' page is %s; `turncrier link` prints the GM's", self.app.link().partition("gm#")[0])

    def _connect(self, folder: Path) -> None:
        app, settings = self.app, self._settings
        if not settings.screen:
            app.report(Health("Screen", "off", "switched off: play on by phone, voice or terminal"))
        if settings.camera == "none":
            app.report(Health("Camera", "off", "none: play on by button"))
        else:
            app.devices["Camera"] = Health("Camera", "off", "starting")
            source = camera.Camera(
                settings.camera, lambda working, text: app.post(partial(self._camera_says, working, text))
            )
            app.eyes = CameraReader(
                source,
                folder / LEARNED,
                app.see,
                lambda text, bad: app.post(partial(app.say, text, bad)),
                app.reporter("Camera"),
            )
            self._workers += [source, app.eyes]
        if settings.tower != "none":
            app.devices["Tower"] = Health("Tower", "off", "starting")
            self._workers.append(Tower(settings.tower, settings.baud, app.hear, app.reporter("Tower")))
        if panel.has_header() and settings.pins.wired():
            app.devices["Button"] = Health("Button", "off", "starting")
            buttons = panel.Panel(settings.pins.wired(), self._edge, app.reporter("Button"))
            app.on_card.append(buttons.acknowledge)
            app.on_trouble.append(buttons.alarm)
            self._workers.append(buttons)
        else:
            app.report(Health("Button", "off", "no GPIO here: use the keys or the phone"))
        if settings.voice and voice.installed():
            speaker = voice.Voice()
            app.on_change.append(lambda: speaker.follow(app.view("table")))
            self._open.callback(speaker.hush)
        elif settings.voice:
            app.report(Health("Voice", "trouble", "espeak-ng is missing: apt install espeak-ng"))
        for worker in self._workers:
            worker.start()

    def _camera_says(self, working: bool, text: str) -> None:
        self.app.report(
            Health(
                "Camera",
                "ok"
                if working
                else "off"
                if text == camera.NONE_FOUND and self.app.devices["Camera"].state == "off"
                else "trouble",
                text,
            )
        )
        if not working:
            self.app.dealer.blind()

    def _edge(self, name: str, down: bool) -> None:
        now = self.app.clock()
        self.app.post(lambda: self._obey(name, self._gestures[name].edge(down, now)))
        if not down:
            self.app.post(self._unstuck)

    def _unstuck(self) -> None:
        if "stuck" in self.app.devices["Button"].text:
            self.app.report(Health("Button", "ok", "free again"))

    def _obey(self, name: str, gestures: list[Gesture]) -> None:
        app = self.app
        for gesture in gestures:
            if gesture == "press" and name == "next":
                app.press()
            elif gesture in ("press", "hold"):
                revision = app.game.revision
                app.back()
                self._undid = app.game.revision if app.game.revision != revision else -1
            elif gesture == "long hold":
                if self._undid == app.game.revision:  # it was never meant as an undo
                    app.do("redo")
                if self._settings.power_off:
                    app.say("Let go now to switch off", alarm=False)
            elif gesture == "long release" and self._settings.power_off:
                app.say("Switching off. The fight is saved", alarm=False)
                self.exit_status = POWER_OFF
            elif gesture == "stuck":
                app.report(Health("Button", "trouble", f"{name} is stuck down"))
            app.refresh()

    def _show(self) -> None:
        view = self.app.view("table")
        if self.screen:
            self.screen.show(view)
        elif (line := terminal.line(view)) != self._told:
            self._told = line
            log.info("%s", line)

    def _chores(self) -> None:
        self._chores_at = now = self.app.clock()
        token = self.token.value
        self.token.refresh()
        if self.token.value != token:
            self.api.broadcast.hang_up("gm")
        if self.app.invite or self.app.showing == "phone":  # the network may have come up since
            self._show()
        if (stamp := self._stamp()) != self._file_stamp:
            self._file_stamp = stamp
            self._reread()
        if self._settings.screen and not self.screen and now - self._screen_at >= _SCREEN_RETRY:
            self._screen_at = now
            try:
                self.screen = Screen(self._size)
                self.app.devices.pop("Screen", None)
                self._show()
            except NoScreen as why:
                if "Screen" not in self.app.devices:
                    self.app.report(Health("Screen", "off", f"no screen, so playing on without: {why}"))

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = Path(self._settings.table).stat()
        except OSError:
            return None
        return (status.st_mtime_ns, status.st_size) if self._settings.table else None

    def _reread(self) -> None:
        try:
            self.app.game.follow_file(read_table(Path(self._settings.table), self._settings.system or None))
        except Refusal as refusal:
            self.app.say(refusals.for_gm(refusal))
