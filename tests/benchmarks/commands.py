"""A command's time, beside an earlier commit's: python -m tests.benchmarks.commands [COMMIT]

Each side is a process that runs this file on its own tree's packages, so this file uses only what both trees have.
"""

import gc
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import product
from pathlib import Path

from companion.core import Core
from companion.phones.desk import Desk
from companion.storage.journal import Journal
from tests.support.play import table_of, who

RELEASE = "07869c1"
ROOT = Path(__file__).parents[2]
BATCH, BATCHES = ["next", "next", "undo", "redo"] * 5, 15


def crowd(system, size=100, hidden=1):
    speeds, unseen = ("fast", "normal", "slow"), range(7, 7 + hidden)
    sheets = (who(f"P{n}", speed=speeds[n % 3], reaction=n % 25, dice=2, hidden=n in unseen) for n in range(size))
    return table_of(*sheets, system=system)


def timer(core):
    """Gives a function that times a command, from its text to the disk and on to both of the phones' states."""
    core.loop.listeners.append(Desk(core).publish)

    def milliseconds_of(line):
        started = time.perf_counter()
        assert core.session.enter(line, "phone")
        core.loop.publish()
        return (time.perf_counter() - started) * 1000

    return milliseconds_of


def play_a_side(system, size, hidden):
    """Plays a batch for each line of its input, and prints the times."""
    with tempfile.TemporaryDirectory() as folder, closing(Journal(Path(folder))) as journal:
        milliseconds_of = timer(Core(journal, crowd(system, int(size), int(hidden)), 1))
        gc.freeze()  # as the service does
        for _ in sys.stdin:
            print(json.dumps([milliseconds_of(line) for line in BATCH]), flush=True)
            assert not journal.trouble


def start_a_side(tree, case):
    return subprocess.Popen(
        [sys.executable, "-P", __file__, "--side", *map(str, case)],
        env=os.environ | {"PYTHONPATH": str(tree)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def medians(earlier_tree, case):
    """The two sides take turns, so that both meet the same load on the machine."""
    with start_a_side(earlier_tree, case) as earlier, start_a_side(ROOT, case) as ours:
        times = {earlier: [], ours: []}
        for _, side in product(range(BATCHES), times):
            print(file=side.stdin, flush=True)
            times[side] += json.loads(side.stdout.readline())
    return map(statistics.median, times.values())


def main(commit=RELEASE):
    with tempfile.TemporaryDirectory() as tree:
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
        subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
        for size, hidden, system in product((10, 100), (1, 0), ("u13", "sr", "sr5", "savage-worlds")):
            earlier, ours = medians(tree, (system, size, hidden))
            case = f"{system}, {size} combatants, {hidden} hidden"
            print(f"{case:<40} {commit} {earlier:5.2f} ms, now {ours:5.2f} ms, ratio {ours / earlier:.2f}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--side"]:
        play_a_side(*sys.argv[2:])
    else:
        main(*sys.argv[1:])
