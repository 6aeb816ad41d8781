"""Starts from many seeded corruptions of a store: python -m tests.benchmarks.corruptions [COUNT]"""

import random
import sys
import tempfile
from pathlib import Path

from companion.storage.folder import COPY, DATABASE
from tests.support.corruption import KINDS, damaged, play_an_evening, start_from

TARGETS = {"the first copy": (DATABASE,), "the second copy": (COPY,), "both copies": (DATABASE, COPY)}


def main(count=1000):
    """It tries `count` corruptions of each target."""
    with tempfile.TemporaryDirectory() as scratch:
        evening = play_an_evening(Path(scratch, "evening"))
        for target, databases in TARGETS.items():
            print(f"Damage to {target}")
            for kind in KINDS:
                rngs = (random.Random(f"{kind} {n}") for n in range(count // len(KINDS)))
                cases = (damaged(evening, kind, rng, databases) for rng in rngs)
                outcomes = [start_from(evening, files, Path(scratch, "state")) for files in cases]
                told, commands, rosters, others = (sum(map(bool, column)) for column in zip(*outcomes, strict=True))
                print(
                    f"  {kind}: {len(outcomes)} started, {told} with a notice; "
                    f"{commands} lost commands, {rosters} a roster, {others} anything else",
                    flush=True,
                )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
