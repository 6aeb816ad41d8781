"""Deals cards on the untidy simulated table: python -m tests.benchmarks.live_table [CARDS [FIRST_SEED]]"""

import sys
from collections import Counter
from itertools import count

import cv2

from tests.support.messy import FAULTS, WAYS, Evening
from vision.reader import Reader


def main(cards=10_000, first_seed=13000):
    cv2.setNumThreads(1)
    reader, total = Reader(), Counter()
    for seed in count(first_seed):
        evening = Evening(reader, seed, WAYS[seed % len(WAYS)])
        for _ in range(3):
            evening.play_round()
        total.update(evening.tally)
        for note in evening.notes:
            print(f"seed {seed}, {evening.title}: {note}", flush=True)
        if total["dealt"] >= cards:
            break
    names = "dealt", "unreadable", *FAULTS, "asked", "deals", "spoiled"
    names += "spoiled_with_no_question", "spoiled_with_unreadable"
    print(", ".join(f"{name} {total[name]}" for name in names))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
