"""The whole application, on mock pins, a pty, a fake rpicam-vid and SDL's dummy driver."""

import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import gpiozero
import pygame
from gpiozero.pins.mock import MockFactory

from companion.inputs.controls import pages
from companion.service import Service
from companion.settings import Settings
from tests.support.devices import FakeRibbon, PtyTower, eventually
from tests.support.play import state_of
from vision.drawing.simulation import SimulatedTable


def request(port, method, route, body=None, token=None):
    """Status, and the body: parsed if it is JSON."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as link:
        data = json.dumps(body) if isinstance(body, dict) else body
        link.request(method, route, data, {"Authorization": f"Bearer {token}"} if token else {})
        response = link.getresponse()
        content = response.read()
        return response.status, json.loads(content) if response.getheader(
            "Content-Type"
        ) == "application/json" else content


class Rig:
    def __init__(self, folder, monkeypatch):
        self.folder, self._monkeypatch = folder, monkeypatch
        self.state_dir = folder / "state"
        self.pins = MockFactory()
        monkeypatch.setattr(gpiozero.Device, "pin_factory", self.pins)
        # Tests listen on loopback alone, where the screen shows no codes.
        monkeypatch.setattr(pages, "only_this_machine_reaches", lambda host: False)
        self.tower, self.felt = PtyTower(folder / "tower"), SimulatedTable(2, (960, 540), 150)
        self.service, self.ribbon, self.now = None, None, 0.0
        self._pool = ThreadPoolExecutor(1)

    def fit_ribbon(self):
        self.ribbon = FakeRibbon(self.folder / "bin", self._monkeypatch, self.felt.picture())

    def boot(self, table=None, size=(800, 480), table_file="", appliance=False, fixed=(), **settings):
        """The application's clock moves only by `pass_time`."""
        settings = {"camera": "pi" if self.ribbon else "none", "listen": "127.0.0.1:0"} | settings
        settings = Settings(str(table_file), **settings)
        self.service = Service(settings, table, self.state_dir, 1, size, lambda: self.now, fixed, appliance)
        self.core = self.service.core
        devices = self.core.board.devices.values()
        self.until(lambda: all(health.state != "starting" or health.name == "Network" for health in devices))
        if self.health("Camera") == "ok":
            self.until(lambda: self.core.camera.look)
        return self

    def shut_down(self):
        if self.service:
            self.service.close()
        self.service = None

    def close(self):
        self.shut_down()
        self.tower.unplug()
        self._pool.shutdown()
        self.pins.close()

    def until(self, condition):
        return eventually(condition, self.service.step)

    def settle(self):
        for _ in range(8):
            self.core.loop.step()

    def pass_time(self, seconds):
        while seconds > 0:  # in small steps, as a silent camera is given up after a few seconds
            self.now += min(seconds, 0.5)
            seconds -= 0.5
            self.settle()

    def frames(self, count):
        """Let the camera look that many more times."""
        for _ in range(count):
            last = self.core.camera.look
            self.until(lambda last=last: self.core.camera.look is not last)

    def lay(self, card, at, degrees=5):
        thing = self.felt.put(self.felt.card(card, at, degrees))
        self.ribbon.show(self.felt.picture())
        return thing

    def deal(self, card, at):
        revision = self.state["revision"]
        self.lay(card, at)
        self.until(lambda: self.state["revision"] > revision)

    def clear_table(self):
        self.felt.take(*self.felt.cards)
        self.ribbon.show(self.felt.picture())

    def push(self, seconds=0.1, pin=17, after=2.0):
        """Press a button, by default a good while after whatever came before."""
        self.pass_time(after)
        self.pins.pin(pin).drive_low()
        self.settle()
        self.pass_time(seconds)
        self.pins.pin(pin).drive_high()
        self.settle()

    def keys(self, *keys):
        for key in keys:
            code = ord(key.lower()) if isinstance(key, str) else key
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=code, unicode=key if isinstance(key, str) else ""))
            self.pass_time(0.5)

    def tap(self, wanted):
        self.pass_time(0.4)  # to see what is there
        area = next(area for area, target in reversed(self.service.screen.window._canvas.targets) if target == wanted)
        self.touch(area.center)
        self.pass_time(0.5)

    def touch(self, spot):
        """As SDL reports one under KMSDRM."""
        x, y = (at / side for at, side in zip(spot, pygame.display.get_window_size(), strict=True))
        for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
            pygame.event.post(pygame.event.Event(kind, x=x, y=y))
        self.settle()

    def do(self, *lines):
        for line in lines:
            assert self.core.session.enter(line, "phone"), self.state["error"]
        self.settle()

    def meanwhile(self, work, *args):
        """Run something that blocks, while the main loop turns."""
        future = self._pool.submit(work, *args)
        future.add_done_callback(lambda _: self.core.loop.wake())
        self.until(future.done)
        return future.result()

    def http(self, method, route, body=None, token=True):
        return self.meanwhile(
            request, self.service.server.port, method, route, body, self.service.token.value if token is True else token
        )

    def set(self, **changes):
        """From the phone. Returns why not, if it is refused."""
        status, answer = self.http("POST", "/api/settings", changes)
        assert status == (409 if "error" in answer else 200), answer
        return answer.get("error")

    def health(self, name):
        return self.core.board.devices[name].state

    def flashes(self, pin):
        return sum(bool(change.state) for change in self.pins.pin(pin).states)

    @property
    def state(self):
        return state_of(self.core.session)

    @property
    def acting(self):
        return [actor["name"] for actor in self.state["acting"]]

    @property
    def screen(self):
        """All the text on it."""
        return " ".join(self.service.screen.window.words)
