from contextlib import closing

import cv2
import numpy as np
import pygame
import pypdfium2
import pytest

from companion.rules.registry import SYSTEMS
from display.screen.window import NoScreen, Screen
from display.view import Code
from tests.support.play import who
from tests.support.process import turncrier
from vision.tracking import markers


def pixels():
    return cv2.cvtColor(pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1), cv2.COLOR_RGB2BGR)


@pytest.fixture(params=[(480, 320), (1920, 1080), (600, 1024)], ids=str)
def screen(request):
    screen = Screen(request.param)
    yield screen
    screen.close()


@pytest.mark.parametrize("system", SYSTEMS)
def test_whoever_acts_is_on_the_screen_in_any_crowd(screen, table, system):
    table.seat("Ж" * 100, "ドラゴン 🐉", who("Ilse", count=9), *(f"Goblin {n}" for n in range(60)), system=system)
    for _ in range(4):
        table.press()
        while not table.acting:
            table.press()
        screen.show(table.view)
        marked = [word.removeprefix("▶ ") for word in screen.words if word.startswith("▶")]
        assert marked and set(marked) <= set(table.acting)
        assert f"Round {table.round}" in screen.words
        areas = [area for area, _ in screen._canvas.targets]
        assert pygame.display.get_surface().get_rect().contains(areas[0].unionall(areas))


def test_the_action_card_is_large_and_its_suit_shows_without_colour(screen, table):
    pictures = []
    for card in ("7H", "7D"):
        table.seat("A", "B", "C").deal(12, 11, 10, card)
        screen.show(table.view)
        pictures.append(pixels())
    assert (pictures[0].min(2) > 240).mean() > 0.06
    assert ((pictures[0][..., 1] > 128) != (pictures[1][..., 1] > 128)).mean() > 0.002


def test_the_qr_code_scans(screen, table):
    view = table.seat("A").view
    view.code = Code("http://192.168.100.200:8013/gm#abcdefghijklmnopqrstuv", "The GM's page")
    screen.show(view)
    assert cv2.QRCodeDetector().detectAndDecode(pixels())[0] == view.code.link


def test_sdls_silent_fallback_is_no_screen(monkeypatch):
    monkeypatch.delenv("SDL_VIDEODRIVER")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("DISPLAY", "not a display")
    with pytest.raises(NoScreen):
        Screen()


@pytest.mark.parametrize(("paper", "width"), [("a4", 595), ("letter", 612)])
def test_the_seats_page_holds_a_named_marker_for_each_real_hand(tmp_path, paper, width):
    assert turncrier("seats", "examples/roster.csv", "--paper", paper, "-o", tmp_path / "s.pdf").returncode == 0
    (page,) = pypdfium2.PdfDocument(tmp_path / "s.pdf")
    found = markers.Markers().find(np.array(page.render(scale=0.5).to_pil()))
    assert set(found) == {markers.ACTION_SPOT, *markers.numbers(["Aria", "Bo", "Dax", "Old Wen"]).values()}
    text = page.get_textpage().get_text_bounded()
    assert (round(page.get_width()), "Old Wen" in text, "Sniper" in text) == (width, True, False)


def test_a_printed_marker_keeps_its_name():
    assert markers.numbers(["Aria", "Bo"]) == {"Aria": 398, "Bo": 96}


@pytest.mark.parametrize("number", range(1, 7))
def test_a_throw_is_drawn_large_and_with_its_pips(table, number):
    with closing(Screen((800, 480))) as screen:
        table.seat(who("Sam", dice=2), "Joe", system="sr").do(f"roll d6:{number} d6:6")
        screen.show(table.view)
        left = pixels()[:, :260]
    paper = (left.min(2) > 220).astype(np.uint8)
    outlines, (nesting,) = cv2.findContours(paper, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    dice = [n for n, outline in enumerate(outlines) if cv2.contourArea(outline) > 2500]
    assert sorted((nesting[:, 3] == die).sum() for die in dice) == [number, 6]
