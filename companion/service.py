"""Wires the devices, the screen and the web server to the loop."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from companion.core import Core
from companion.inputs.camera_reader import CameraReader
from companion.inputs.dice_reader import DiceCameraReader, DiceEye
from companion.inputs.panel import PanelInput
from companion.inputs.screen import TableScreen
from companion.inputs.table_file import TableFileInput
from companion.loop import Work, every
from companion.phones.address import gm_link, note_address, site
from companion.phones.api import Api
from companion.phones.token import Token
from companion.rules.refusal import BadInput
from companion.rules.state import Table
from companion.settings import Settings, default_address, read_address
from companion.storage.folder import LEARNED
from companion.storage.journal import Journal
from companion.views import audiences, phrases
from display import voice
from display.screen.window import Screen
from display.view import Health
from display.web.server import Server
from hardware import panel
from hardware.camera import Camera
from hardware.systemd import Supervisor
from hardware.tower import Tower
from hardware.worker import Report, State, Worker

log = logging.getLogger(__name__)

POWER_OFF = 42  # the exit status on which the unit shuts the machine down
_FILES_EVERY, _SCREEN_EVERY = 1.0, 5.0  # seconds between looks at them
# The longest that the loop sleeps, in seconds
_WAIT_FOR_EDGE, _WAIT_FOR_FRAME, _WAIT_FOR_KEYS, _WAIT_HEADLESS = 0.002, 0.014, 0.025, 0.05


class Service:
    def __init__(
        self, settings: Settings, table: Table | None, folder: Path, seed: int | None = None,
        size: tuple[int, int] | None = None, clock: Callable[[], float] = time.monotonic,
    ) -> None:  # fmt: skip
        self.exit_status: int | None = None
        self.server: Server | None = None
        self.supervisor = Supervisor()
        self._settings, self._folder = settings, folder
        self._workers: list[Worker] = []
        with ExitStack() as self._open:  # closed again only if something below fails
            journal = Journal(folder)
            self._open.callback(journal.close)
            self.core = Core(journal, table, seed, clock, folder / LEARNED)
            self._open.callback(self.core.teacher.close)
            self.token = Token(folder)
            self._wire_screen(size)
            self._wire_table_file()
            self._wire_camera()
            self._wire_dice_camera()
            self._wire_tower()
            self._wire_panel()
            self._wire_voice()
            self._wire_phones()
            self._open = self._open.pop_all()
        for worker in self._workers:
            worker.start()
        self.core.loop.step()

    def step(self) -> None:
        window = self.screen.window
        wait = _WAIT_FOR_FRAME if window and window.moving else _WAIT_FOR_KEYS if window else _WAIT_HEADLESS
        self.core.loop.step(_WAIT_FOR_EDGE if self._panel.deciding else wait)
        self.supervisor.feed(time.monotonic())

    def stop(self, status: int = 0) -> None:
        self.exit_status = status

    def players_link(self) -> str:
        return f"{site(self.server.host, self.server.port)}#{self.core.players.code}" if self.server else ""

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
        self._open.close()
        deadline = time.monotonic() + 1
        for worker in self._workers:
            worker.join(max(0, deadline - time.monotonic()))

    def _wire_screen(self, size: tuple[int, int] | None) -> None:
        core = self.core
        window = partial(Screen, size, core.portraits.picture, core.clock)
        self.screen = TableScreen(core.session, core.board, window, self.stop)
        self._open.callback(self.screen.close)
        core.loop.listeners.append(self.screen.show)
        if self._settings.screen:
            core.loop.chores += [every(_SCREEN_EVERY, core.clock, self.screen.open), self.screen.poll]
        else:
            core.board.report(phrases.SCREEN_OFF)

    def _wire_table_file(self) -> None:
        core, settings = self.core, self._settings
        if settings.table:
            file = TableFileInput(core.session, core.board, Path(settings.table), settings.system or None)
            core.loop.chores.append(every(_FILES_EVERY, core.clock, file.look))

    def _wire_camera(self) -> None:
        core = self.core
        if self._settings.camera == "none":
            core.board.report(phrases.CAMERA_OFF if self._settings.dice_camera == "none" else phrases.CARD_CAMERA_OFF)
            return
        report, settings, learned = self._reporter("Camera"), self._settings, self._folder / LEARNED

        def say(text: str, alarm: bool) -> None:
            core.loop.post(partial(core.board.say, text, alarm))

        eye = DiceEye(learned, core.dice.wanted, core.dice.see) if settings.dice_camera == "none" else None
        blinded = [core.camera.blind, *[core.dice.blind] * bool(eye)]
        camera = Camera(settings.camera, self._blinding(report, *blinded), settings.dice_camera)
        reader = CameraReader(camera, learned, core.camera.see, core.camera.decks, say, report, eye)
        core.camera.read_by(reader)
        self._workers += [camera, reader]

    def _wire_dice_camera(self) -> None:
        dice, settings = self.core.dice, self._settings
        if settings.dice_camera == "none":
            return
        report = self._reporter("Dice camera")
        camera = Camera(settings.dice_camera, self._blinding(report, dice.blind), settings.camera, second=True)
        eye = DiceEye(self._folder / LEARNED, dice.wanted, dice.see, overhead=settings.tower != "none")
        dice.read_by(reader := DiceCameraReader(camera, eye, report))
        self._workers += [camera, reader]

    def _blinding(self, report: Report, *blinded: Work) -> Report:
        """For a camera, whose readers must hear that it has gone."""

        def report_camera(state: State, text: str) -> None:
            report(state, text)
            for blind in blinded if state != "ok" else ():
                self.core.loop.post(blind)

        return report_camera

    def _wire_tower(self) -> None:
        settings = self._settings
        if settings.tower != "none":
            self._workers.append(Tower(settings.tower, settings.baud, self.core.tower.hear, self._reporter("Tower")))

    def _wire_panel(self) -> None:
        core, pins = self.core, self._settings.pins.wired()
        switch_off = partial(self.stop, POWER_OFF) if self._settings.power_off else None
        self._panel = PanelInput(core.session, core.board, core.loop.post, core.clock, switch_off)
        if not (pins and panel.has_header()):
            core.board.report(phrases.NO_GPIO)
            return
        device = panel.Panel(pins, self._panel.edge, self._reporter("Button"))
        core.board.on_acknowledge.append(device.acknowledge)
        core.board.on_alarm.append(device.alarm)
        core.loop.chores.append(self._panel.tick)
        self._workers.append(device)

    def _wire_voice(self) -> None:
        if self._settings.voice and voice.installed():
            speaker = voice.Voice()
            self.core.loop.listeners.append(lambda status: speaker.follow(audiences.for_table(status)))
            self._open.callback(speaker.hush)
        elif self._settings.voice:
            self.core.board.report(phrases.NO_VOICE)

    def _wire_phones(self) -> None:
        core = self.core
        self.api = api = Api(core, self.token, self._folder, self.players_link)
        api.publish(core.status())
        host, port = read_address(self._settings.listen or default_address())
        try:
            self.server = server = Server(host, port, api)
        except OSError as error:
            why = f"cannot listen on {host}:{port}: {str(error.strerror).partition(' (')[0]}"
            if self._settings.listen and not self.supervisor.present:
                raise BadInput(why) from None
            core.board.report(Health("Phones", "trouble", why))
            return
        self._open.callback(server.close)
        core.loop.listeners.append(api.publish)
        core.loop.chores.append(every(_FILES_EVERY, core.clock, api.follow_token))
        core.pages.offer(
            lambda: (gm_link(server.host, server.port, self.token.value), self.players_link()), api.lock_out
        )
        note_address(self._folder, server.host, server.port)
        log.info("The players' page is %s; `turncrier link` prints the GM's", site(server.host, server.port))

    def _reporter(self, name: str) -> Report:
        """For a device's thread."""
        board = self.core.board
        board.report(Health(name, "starting", "starting"))
        return lambda state, text: self.core.loop.post(partial(board.report, Health(name, state, text)))
