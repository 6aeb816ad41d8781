"""Starts from many seeded corruptions of a journal: python -m tests.benchmarks.corruptions [COUNT]"""

import random
import sys
import tempfile
from pathlib import Path

from tests.support.corruption import KINDS, damaged, play_an_evening, start_from


def main(count=1000):
    with tempfile.TemporaryDirectory() as scratch:
        evening = play_an_evening(Path(scratch, "evening"))
        for kind in KINDS:
            rngs = (random.Random(f"{kind} {n}") for n in range(count // len(KINDS)))
            outcomes = [start_from(evening, damaged(evening, kind, rng), Path(scratch, "state")) for rng in rngs]
            commands, rosters, told = (sum(map(bool, column)) for column in zip(*outcomes, strict=True))
            print(f"{kind}: {len(outcomes)} started, {told} with a notice; {commands} lost commands, {rosters} rosters")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
