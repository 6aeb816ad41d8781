"""The buttons on gpiozero's lgpio pins, which keep more between uses than its mock ones."""

import sys

import gpiozero
import pytest

from hardware import panel
from tests.support.lgpio import FakeLgpio
from tests.support.play import table_of


@pytest.fixture
def lgpio(rig, monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", fake := FakeLgpio())
    monkeypatch.setattr(gpiozero.Device, "pin_factory", None)
    monkeypatch.setattr("gpiozero.pins.local.get_pi_revision", lambda: 0xC03114)
    monkeypatch.setattr(panel, "header_chip", lambda: 0)
    monkeypatch.setattr(panel.Panel, "retry", 0.02)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "lgpio")
    yield fake
    rig.shut_down()
    del sys.modules["gpiozero.pins.lgpio"]


def heard(rig, lgpio, pin):
    before = rig.state["revision"]
    rig.pass_time(2)
    lgpio.press(pin)
    rig.pass_time(1)
    return rig.state["revision"] - before


def test_the_button_works_after_another_pin_is_changed(rig, lgpio):
    assert heard(rig.boot(table_of("Aria", "Bo")), lgpio, 17) == 1
    assert rig.set(pins={"buzzer": 24}) is None
    assert (heard(rig, lgpio, 17), len(lgpio.callbacks)) == (1, 2)


def test_the_chip_goes_and_comes_back(rig, lgpio):
    rig.boot(table_of("Aria", "Bo"))
    lgpio.unplug()
    rig.until(lambda: rig.health("Button") == "trouble")
    lgpio.plug()
    rig.until(lambda: rig.health("Button") == "ok")
    assert heard(rig, lgpio, 17) == 1
