"""The calls whose answers are kept. They use public interfaces alone, so they run against any release."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import process
from tests.support.process import TOKEN, running, turncrier
from tests.support.rig import request

HERE = Path(__file__).parent
PHOTO = HERE / "three-cards.jpg"
SYSTEMS = ("u13", "u13-d12", "sr", "sr2", "sr3", "sr-even", "savage-worlds", "troika", "d6")
FOR_THE_PAGES = ("view", "setup", "undo", "seats")
PROGRAMS = (
    "odds examples/u13.toml --rounds 200 --seed 3 --json",
    "odds examples/roster.csv --rounds 60 --seed 3 --json " + " ".join(f"--system {name}" for name in SYSTEMS),
    "odds examples/shadowrun.toml --rounds 50 --seed 1 --system sr,step=8 --json",
    "compare --json A=7 B=19 C=33",
    "compare",
    "learn",
    "play nowhere.toml",
    "play examples/roster.csv",
    "play examples/u13.toml --system u31",
    "scan README.md",
    "run --listen 8013",
    "odds examples/u13.toml --system sr,stp=3",
    "compare 6 x",
)
ORDERS = (
    {"command": "card KH"},
    {"command": "card KH"},
    {"command": "next", "revision": 0},
    {"command": "next", "revision": 1, "id": "a"},
    {"command": "next", "id": "a"},
    {"command": "add hidden=yes Sniper"},
    {"command": "answer none"},
    {"command": "proceed"},
    {"command": "learn JOKER"},
    {"command": "show phone"},
    {"command": "show all"},
    {"command": "undo"},
    {"command": "redo"},
    {"command": 5},
)


def changes(states):
    """Each state less what it shares with the one before. The order of `hands` is promised too."""
    before = {}
    for state in states:
        state = state | {"hands": " | ".join(" ".join([f"{name}:", *hand]) for name, hand in state["hands"].items())}
        yield {key: value for key, value in state.items() if before.get(key, ...) != value}
        before = state


def fight(system, scratch, *flags):
    script = (HERE / "script.txt").read_text()
    done = turncrier("play", "examples/roster.csv", "--system", system, "--seed", 7, "--json", *flags, input=script)
    states = map(json.loads, done.stdout.splitlines())
    return list(map(list, zip(script.splitlines(), changes(states), strict=True)))


def programs(scratch):
    def answer(line):
        done = turncrier(*line.split())
        return [line, done.returncode, json.loads(done.stdout) if "--json" in line else done.stdout, done.stderr]

    return [answer(line) for line in PROGRAMS]


def flags(scratch):
    names = "demo run play scan learn seats odds compare doctor link log backup restore".split()  # noqa: SIM905
    return [[n, dict.fromkeys(re.findall(r"--[a-z-]+", turncrier(n, "--help").stdout), True)] for n in names]


def scanning(scratch):
    line = json.loads(turncrier("scan", "--json", PHOTO).stdout)
    return [[sorted(line.keys() & {"file", "ms"})], *([c["card"], c["sure"], c["x"] // 50] for c in line["cards"])]


def python(scratch):
    source = f"""
import cv2, json
from companion.cli import main
from vision.reader import Reader
read = sorted(Reader().read(cv2.imread({str(PHOTO)!r})), key=lambda s: s.at.real)
print(json.dumps([[s.card, s.sure, s.guesses[0], s.at.real // 50, s.at.imag // 50] for s in read]))
print(main(["play", "nowhere.toml"]))
"""
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, cwd=process.ROOT, check=True)
    return list(map(json.loads, done.stdout.splitlines()))


def http(scratch):
    with running(scratch / "state", "examples/u13.toml", "--seed", 2, "--headless") as service:

        def ask(method, route, body=None, token=TOKEN):
            status, answer = request(service.port, method, route, body, token)
            if isinstance(answer, dict):
                answer = {key: value for key, value in answer.items() if key not in FOR_THE_PAGES}
            elif isinstance(answer, bytes):
                answer = answer.decode() if route.startswith("/api") else answer[:15].decode()
            return [f"{method} {route}", body if isinstance(body, dict) else None, status, answer]

        return [
            *(ask("GET", route, token=None) for route in ("/", "/gm", "/api/state", "/api/log.md", "/api/camera")),
            ask("POST", "/api/command", {"command": "next"}, "wrong"),
            *(ask("POST", "/api/command", order) for order in ORDERS),
            ask("POST", "/api/command", b" " * 70_000),
            ask("GET", "/api/state"),
            ask("GET", "/api/state", token=None),
            ask("POST", "/api/roster?name=foes.csv&join", b"name,side\nWolf,foes"),
            *(ask("GET", f"/api/log.{format}") for format in ("md", "csv", "json", "pdf")),
            *(ask("GET", route) for route in ("/api/camera", "/api/camera.jpg", "/api/odds/sr?step=8", "/api/odds/x")),
            ask("POST", "/api/roster?name=foes.csv", b"name,dice\nWolf,x"),
            ask("POST", "/api/roster?name=t.toml", b"system = 'd6'\n[[combatant]]\nname = 'Wolf'"),
            ask("POST", "/api/token"),
        ]


def resuming(scratch):
    """A journal that the first release wrote, killed in mid-fight: its log, its history, and a backup of it."""
    folder, other = scratch / "state", scratch / "other"
    shutil.copytree(HERE / "killed", folder)
    logs = [turncrier("log", "--state-dir", folder, *more).stdout for more in ((), ("--format", "csv", "--fight", 1))]
    assert turncrier("backup", scratch / "b.zip", "--state-dir", folder).returncode == 0
    assert turncrier("restore", scratch / "b.zip", "--state-dir", other).returncode == 0
    script = ["redo", *["next"] * 4, *["undo"] * 30, "load Heroes", "join Bridge", "next"]
    answers = []
    for place in (folder, other):
        done = turncrier("play", "examples/u13.toml", "--json", "--state-dir", place, input="\n".join(script))
        answers += [done.stderr, *changes(map(json.loads, done.stdout.splitlines()))]
    return [*logs, *answers]


CALLS = {
    **{f"play-{system}": lambda scratch, system=system: fight(system, scratch) for system in SYSTEMS},
    **{f"players-{s}": lambda scratch, s=s: fight(s, scratch, "--players") for s in ("u13", "sr", "troika")},
    **{call.__name__: call for call in (programs, flags, scanning, python, http, resuming)},
}
