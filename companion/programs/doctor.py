"""Checks each device. While the service runs it holds them, so then it is asked instead."""

import os
import shutil
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from companion.phones import address
from companion.programs.snapshot import NoCamera, snapshot
from companion.rules.refusal import Refusal
from companion.settings import Settings, read_settings, settings_file, state_folder, with_flags
from companion.storage.database import NewerFormat
from companion.storage.folder import DATABASE, LEARNED, in_use
from companion.storage.opening import Files
from companion.storage.table_files import read_table
from companion.views import refusals
from companion.views.audiences import NOT_SAVING
from display import terminal, voice
from display.screen.window import NoScreen, Screen
from hardware import panel, power
from hardware.tower import Tower
from hardware.tower_lines import Heard
from hardware.worker import State, Worker
from vision.cards import aim
from vision.dice import aim as dice_aim
from vision.dice.reader import DiceReader
from vision.reader import Reader

_LEAST_FREE = 100_000_000
_GROUPS = {"video": "/dev/video*", "gpio": "/dev/gpiochip*", "render": "/dev/dri/render*", "input": "/dev/input/event*"}
Served = dict[str, dict[str, str]] | None  # the running service's own word on each device


class Finding(NamedTuple):
    name: str
    verdict: Literal["ok", "absent", "FAIL"]
    text: str
    remedy: str = ""


def _camera(settings: Settings, folder: Path) -> Finding:
    if settings.camera == "none":
        return Finding("Camera", "absent", "set to none")
    try:
        picture = snapshot(settings, folder)
    except Refusal as error:
        return Finding(
            "Camera",
            "absent" if isinstance(error, NoCamera) else "FAIL",
            refusals.for_gm(error),
            'plug in a USB camera, or power off and reseat the ribbon; or set camera = "none"',
        )
    sightings = Reader(folder / LEARNED).read(picture)
    cards, notes = " ".join(s.card + "?" * (not s.sure) for s in sightings), aim.advice(picture, sightings)
    text = f"{picture.shape[1]}×{picture.shape[0]}; " + (f"it reads {cards}" if cards else "no card is in view")
    return Finding("Camera", "ok", text, ". ".join(notes))


def _dice_camera(settings: Settings, folder: Path, served: Served) -> Finding:
    name, remedy = "Dice camera", 'plug it in, and name its path in /dev/v4l/by-id; or set dice_camera = "none"'
    if served and name in served and served[name]["state"] not in ("ok", "starting"):
        return Finding(name, "absent" if served[name]["state"] == "absent" else "FAIL", served[name]["text"], remedy)
    if settings.dice_camera == "none" and not (served and name in served):
        return Finding(name, "absent", "set to none" + ", so the camera reads the dice" * (settings.camera != "none"))
    try:
        picture = snapshot(settings, folder, of_dice=True)
    except Refusal as error:
        return Finding(name, "absent" if isinstance(error, NoCamera) else "FAIL", refusals.for_gm(error), remedy)
    dice = DiceReader(folder / LEARNED).read(picture)
    read = " ".join(die.name + "?" * (not die.sure) for die in dice if die.guesses)
    text = f"{picture.shape[1]}×{picture.shape[0]}; " + (f"it reads {read}" if read else "no d6 or d12 is in view")
    return Finding(name, "ok", text, ". ".join(dice_aim.advice(picture, dice)))


def _try(worker: Worker, said: list[tuple[State, str]]) -> tuple[bool, str]:
    worker.start()
    deadline = time.monotonic() + 3
    while not said and time.monotonic() < deadline:
        time.sleep(0.02)
    return (said[0][0] == "ok", said[0][1]) if said else (False, "it does not answer")


def _tower(settings: Settings, served: Served) -> Finding:
    if settings.tower == "none":
        return Finding("Tower", "absent", "set to none")
    remedy = "check its cable, and that `tower` names a port under /dev/serial/by-id and `baud` is the sketch's"
    if served and "Tower" in served:
        working = served["Tower"]["state"] == "ok"
        return Finding("Tower", "ok" if working else "FAIL", served["Tower"]["text"], remedy * (not working))
    said, heard = list[tuple[State, str]](), list[Heard]()
    tower = Tower(settings.tower, settings.baud, heard.append, lambda *report: said.append(report))
    working, text = _try(tower, said)
    deadline = time.monotonic() + 3  # opening resets an Uno, which then says HELLO
    while working and not heard and time.monotonic() < deadline:
        time.sleep(0.02)
    tower.stop()
    tower.join(1)
    if working and heard and all(one.kind == "noise" for one in heard):
        working, text = False, heard[0].text
    return (
        Finding("Tower", "ok", f"{text}; " + ("it speaks" if heard else "open, but silent so far"))
        if working
        else Finding("Tower", "FAIL", text, remedy)
    )


def _buttons(settings: Settings, served: Served, press: bool) -> Iterator[Finding]:
    pins, remedy = settings.pins.wired(), "check the pins in the settings file against the wiring"
    if served and "Button" in served and served["Button"]["state"] in ("ok", "trouble"):
        working = served["Button"]["state"] == "ok"
        yield Finding(
            "GPIO",
            "ok" if working else "FAIL",
            served["Button"]["text"],
            "stop the service to try each button" * press if working else remedy,
        )
        return
    if not pins or not panel.has_header():
        yield Finding(
            "GPIO",
            "absent",
            "no pins are set" if not pins else "this machine has no GPIO chip",
            "the keys and the phone do the same",
        )
        return
    said, pressed = list[tuple[State, str]](), set[str]()
    buttons = panel.Panel(pins, lambda name, _: pressed.add(name), lambda *report: said.append(report))
    working, text = _try(buttons, said)
    yield Finding("GPIO", "ok" if working else "FAIL", text, remedy * (not working))
    for name in ("next", "undo") if working else ():
        if name not in pins:
            continue
        label, wiring = (
            f"{name.title()} button",
            f"wire it between GPIO {pins[name]} and ground, across the legs that it switches",
        )
        if buttons.is_down(name):
            yield Finding(label, "FAIL", "it reads as pressed", wiring)
        elif press:
            print(f"Press {name.title()} within 10 seconds…", flush=True)
            deadline = time.monotonic() + 10
            while name not in pressed and time.monotonic() < deadline:
                time.sleep(0.02)
            buttons.acknowledge()
            yield (
                Finding(label, "ok", "pressed") if name in pressed else Finding(label, "FAIL", "no press came", wiring)
            )
        else:
            yield Finding(label, "ok", "at rest; --press tries it")
    buttons.stop()
    buttons.join(1)


def _screen(settings: Settings, served: Served) -> Finding:
    remedy = "plug in a monitor; with no desktop, pygame must come from apt (python3-pygame), as PyPI's has no KMSDRM"
    if not settings.screen:
        return Finding("Screen", "absent", "switched off")
    if served is not None and "Screen" in served:
        return Finding("Screen", "absent", served["Screen"]["text"], remedy * (served["Screen"]["state"] != "off"))
    if served is not None:
        return Finding("Screen", "ok", "the service is drawing on it")
    try:
        screen = Screen()
    except NoScreen as why:
        return Finding("Screen", "absent", str(why), remedy)
    screen.close()
    return Finding("Screen", "ok", f"through SDL's {screen.driver} driver")


def _permissions() -> Finding:
    denied = {
        group: str(path)
        for group, glob in _GROUPS.items()
        for path in Path("/").glob(glob[1:])
        if not os.access(path, os.R_OK | os.W_OK)
    }
    if not denied:
        return Finding("Permissions", "ok", "every device that is present can be opened")
    return Finding(
        "Permissions",
        "absent",
        f"cannot open {', '.join(denied.values())}",
        f"sudo usermod -aG {','.join(denied)} USER, and log in again",
    )


def _journal_fault(path: Path) -> str:
    try:
        if not path.parent.is_dir() or in_use(path.parent) or Files.at(path).contents():
            return ""
    except (OSError, NewerFormat) as error:
        return f"the journal cannot be read: {error}"
    return "the journal is damaged"


def _disk(folder: Path, served: Served) -> Finding:
    remedy, there = (
        "free some space, or mend the folder's permissions; a card that turned read-only needs replacing",
        next(p for p in (folder, *folder.resolve().parents) if p.exists()),
    )
    free = shutil.disk_usage(there).free
    if served and NOT_SAVING in served:
        return Finding("Disk", "FAIL", f"not saving: {served[NOT_SAVING]['text']}", remedy)
    if not os.access(there, os.W_OK) or not there.is_dir() or free < _LEAST_FREE:
        return Finding(
            "Disk",
            "FAIL",
            f"{there}: " + ("it cannot be written" if free >= _LEAST_FREE else f"only {free // 10**6} MB is free"),
            remedy,
        )
    if fault := _journal_fault(folder / DATABASE):
        return Finding("Disk", "FAIL", fault, "the next start salvages it; `turncrier restore` brings back a backup")
    return Finding("Disk", "ok", f"{folder}, {free / 1e9:.1f} GB free")


def _power() -> Finding:
    low = power.under_voltage()
    if low is None:
        return Finding("Power", "absent", "this machine does not report its voltage")
    return (
        Finding("Power", "FAIL", low, "use the Pi's own supply and a short cable, or a powered USB hub")
        if low
        else Finding("Power", "ok", "no under-voltage")
    )


def _findings(args: Namespace) -> Iterator[Finding]:
    folder, settings = state_folder(args.state_dir), with_flags(Settings(), args)
    try:
        settings = with_flags(read_settings(args.settings), args)
        if settings.table:
            read_table(Path(settings.table), settings.system or None)
        path = settings_file(args.settings)
        yield Finding("Settings", "ok", str(path) if path.exists() else "the defaults")
    except Refusal as error:
        yield Finding("Settings", "FAIL", refusals.for_gm(error), "mend that line, then restart the service")
    state = address.ask_json(folder, "/api/state")
    served = {device["name"]: device for device in state["view"]["devices"]} if state else None
    if state:
        yield Finding("Service", "ok", f"running, in round {state['round']}")
    elif address.running_at(folder):
        yield Finding(
            "Service", "FAIL", "it holds the state folder but does not answer", "see `journalctl -u turncrier`"
        )
    yield _camera(settings, folder)
    yield _dice_camera(settings, folder, served)
    yield _tower(settings, served)
    yield from _buttons(settings, served, args.press)
    yield _screen(settings, served)
    if settings.voice:
        yield (
            Finding("Voice", "ok", voice.PROGRAM)
            if voice.installed()
            else Finding("Voice", "FAIL", "espeak-ng is missing", "sudo apt install espeak-ng")
        )
    yield from (_permissions(), _disk(folder, served), _power())


def main(args: Namespace) -> int:
    console, failed = terminal.console(), False
    for finding in _findings(args):
        failed |= finding.verdict == "FAIL"
        style = {"ok": "green", "absent": "", "FAIL": "bold red"}[finding.verdict]
        console.print(f"{finding.verdict:7}{finding.name:13}{finding.text}", style=style, soft_wrap=True)
        if finding.remedy:
            console.print(f"{'':20}→ {finding.remedy}", soft_wrap=True)
    return int(failed)
