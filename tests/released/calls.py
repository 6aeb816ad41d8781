"""The calls whose answers are kept. Each picks out what docs/interfaces.md promises, so a release may add to it."""

import csv
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.released.fights import FIGHTS
from tests.support import process
from tests.support.process import TOKEN, running, turncrier
from tests.support.rig import request

HERE = Path(__file__).parent
PHOTO, TABLE = HERE / "three-cards.jpg", HERE / "table.toml"
PROGRAMS = (
    "demo",
    "run",
    "play",
    "scan",
    "learn",
    "seats",
    "odds",
    "compare",
    "doctor",
    "link",
    "log",
    "backup",
    "restore",
)
STATE = ("revision", "system", "round", "awaiting", "awaiting_for", "up_next", "action_card", "phase", "question")
NAMED_CODES = ("unknown-combatant", "already-seen", "stale")


def pick(answer, *keys):
    return [answer[key] for key in keys]


def promised(state):
    return {key: state[key] for key in STATE} | {
        "acting": [pick(one, "name", "moves") for one in state["acting"]],
        "hands": [[name, *hand] for name, hand in state["hands"].items()],
        "combatants": [pick(one, "name", "side", "out", "score", "conditions") for one in state["combatants"]],
        "refused": bool(state["error"]),
        "error_code": state["error_code"] if state["error_code"] in NAMED_CODES else None,
    }


def changes(states):
    """Yields each state, less what it shares with the one before."""
    before = {}
    for state in states:
        yield {key: value for key, value in state.items() if key not in before or before[key] != value}
        before = state


def played(commands, *arguments):
    done = turncrier("play", *arguments, "--json", input="\n".join(commands))
    return [promised(json.loads(line)) for line in done.stdout.splitlines()]


def fights(scratch):
    for system, script in FIGHTS.items():
        commands = script.split("; ")
        states = changes(played(commands, TABLE, "--system", system))
        yield from ([system, command, state] for command, state in zip(commands, states, strict=True))


def flags(scratch):
    for program in PROGRAMS:
        yield [program, sorted(set(re.findall(r"--[a-z-]+", turncrier(program, "--help").stdout)))]


def programs(scratch):
    for line in (
        "learn",
        "seats TABLE -o SCRATCH/a.pdf",
        "seats TABLE --out SCRATCH/b.pdf",
        "play nowhere.toml",
        "play TABLE --system u31",
        "scan README.md",
        "run --listen 8013",
        "compare 6 x",
    ):
        words = [word.replace("TABLE", str(TABLE)).replace("SCRATCH", str(scratch)) for word in line.split()]
        yield [line, turncrier(*words).returncode]
    yield sorted(path.name for path in scratch.glob("*.pdf"))

    odds = ["odds", TABLE, "--rounds", 30, "--json", "--system", "sr6"]
    yield [pick(one, "name", "acts", "moves") for one in json.loads(turncrier(*odds).stdout)["combatants"]]
    yield [one["system"] for one in json.loads(turncrier(*odds, "--system", "troika").stdout)["systems"]]
    variants = json.loads(turncrier("compare", "--json", "A=7", "B=19", "C=33").stdout)["variants"]
    for variant in variants[:4]:
        yield [variant["title"], round(variant["unevenness"], 6), [moment["names"] for moment in variant["timeline"]]]

    line = json.loads(turncrier("scan", "--json", "--dice", PHOTO).stdout)
    yield [line["file"] == str(PHOTO), line["ms"] > 0, line["dice"]]
    yield [[card["card"], card["sure"], card["x"] // 50, card["y"] // 50] for card in line["cards"]]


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
    return map(json.loads, done.stdout.splitlines())


def http(scratch):
    with running(scratch / "state", TABLE, "--headless") as service:

        def status(method, route, body=None, token=TOKEN):
            return [f"{method} {route}", token == TOKEN, request(service.port, method, route, body, token)[0]]

        for route in ("/", "/gm", "/api/state", "/api/log.md", "/api/camera"):
            yield status("GET", route, token=None)
        yield status("POST", "/api/command", {"command": "next"}, "wrong")
        yield status("POST", "/api/command", {"command": 5})
        yield status("POST", "/api/command", b" " * 70_000)
        orders = [
            {"command": "card KH"},
            {"command": "card KH"},
            {"command": "card 4C", "revision": 0},
            {"command": "card 4C", "revision": 1, "id": "a"},
            {"command": "card 4C", "id": "a"},
            {"command": "answer none"},
            {"command": "undo"},
        ]
        replies = [request(service.port, "POST", "/api/command", order, TOKEN) for order in orders]
        states = changes(promised(state) for _, state in replies)
        yield from ([order, code, state] for order, (code, _), state in zip(orders, replies, states, strict=True))
        yield promised(service.state(token=None))
        log = request(service.port, "GET", "/api/log.json", token=TOKEN)[1]
        yield [pick(line, "revision", "fight", "round", "command") for line in log[1:3]]
        for route in ("log.md", "log.csv", "log.pdf", "camera", "camera.jpg", "odds/x"):
            yield status("GET", f"/api/{route}")
        for query in ("join", "save=Wolves", "save=Wolves", "save=Wolves&replace"):
            yield status("POST", f"/api/roster?name=foes.csv&{query}", b"name,side\nWolf,foes")
        yield status("POST", "/api/roster?name=foes.csv", b"name,dice\nWolf,x")
        yield status("POST", "/api/roster?name=t.toml", b"system = 'd6'\n[[combatant]]\nname = 'Wolf'")
        yield status("POST", "/api/token")
        code, seat = request(service.port, "POST", "/api/seats", {"name": "Wolf"}, TOKEN)
        yield ["POST /api/seats", code]
        for command in ("end", "roll d6:4"):
            yield [command, *status("POST", "/api/command", {"command": command}, seat["token"])]
        yield promised(service.state())


def killed_journal(scratch):
    """A journal of format 1, killed in mid-fight, keeps its log, history and rosters, also through a backup."""
    folder, other = scratch / "state", scratch / "other"
    shutil.copytree(HERE / "killed", folder)
    for fight in ((), ("--fight", 1)):
        log = turncrier("log", "--state-dir", folder, "--format", "csv", *fight).stdout
        yield [row[:5] for row in csv.reader(log.removeprefix("\ufeff").splitlines())]
    yield turncrier("backup", scratch / "b.zip", "--state-dir", folder).returncode
    yield turncrier("restore", scratch / "b.zip", "--state-dir", other).returncode
    commands = ["redo", *["undo"] * 26, "load Heroes", "join Bridge"]
    original, restored = (played(commands, "examples/u13.toml", "--state-dir", place) for place in (folder, other))
    yield original == restored
    yield from changes({key: state[key] for key in ("system", "round", "hands", "combatants")} for state in original)


CALLS = {call.__name__: call for call in (fights, programs, python, http, killed_journal)}
