"""Throws dice on the untidy simulated table: python -m tests.benchmarks.throws [THROWS [FIRST_SEED]]"""

import logging
import sys
from collections import Counter
from itertools import count

import cv2

from tests.support.throwing import FAULTS, WAYS, Night
from vision.reader import Reader


def main(throws=2000, first_seed=5000):
    cv2.setNumThreads(1)
    logging.disable(logging.WARNING)
    reader, total = Reader(), Counter()
    for seed in count(first_seed):
        night = Night(reader, seed, WAYS[seed % len(WAYS)])
        while night.tally["throws"] < 15:
            night.play_round()
        total.update(night.tally)
        for note in night.notes:
            print(f"seed {seed}, {night.title}: {note}", flush=True)
        if total["throws"] >= throws:
            break
    asked = "asked", "asked_for_nothing", "asked_in_mid_round", "asked_for_the_rest"
    names = "throws", "dice", "knocks", "attacks", *FAULTS, "told", *asked
    print(", ".join(f"{name} {total[name]}" for name in names))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
