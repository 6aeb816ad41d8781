import json
import time
from argparse import Namespace
from pathlib import Path

import cv2

from companion.programs.notices import to_stderr
from companion.settings import learned_folder
from vision import pictures
from vision.cards.annotate import annotated
from vision.reader import Reader


def _scan(reader: Reader, path: Path, args: Namespace, drawn: set[Path]) -> None:
    picture = pictures.load(path)
    started = time.perf_counter()
    sightings = reader.read(picture)
    cards = [
        {"card": s.card, "sure": s.sure, "x": round(s.at.real), "y": round(s.at.imag)}
        | ({} if s.sure else {"guesses": s.guesses})
        for s in sorted(sightings, key=lambda s: s.at.real)
    ]
    ms = round((time.perf_counter() - started) * 1000, 2)
    if args.draw:
        args.draw.mkdir(parents=True, exist_ok=True)
        target = args.draw / f"{path.stem}-read.jpg"
        target = target.with_stem(f"{target.stem}-{len(drawn)}") if target in drawn else target
        drawn.add(target)
        target.write_bytes(pictures.jpeg(annotated(picture, sightings), 90))
    names = " ".join(f"{card['card']}{'' if card['sure'] else '?'}" for card in cards) or "no cards"
    print(json.dumps({"file": str(path), "ms": ms, "cards": cards}) if args.json else f"{path}: {names}", flush=True)


def main(args: Namespace) -> int:
    cv2.setNumThreads(1)
    reader, status, drawn = Reader(learned_folder(args.state_dir)), 0, set[Path]()
    for path in args.pictures:
        try:
            with pictures.minding_memory(path):
                _scan(reader, path, args, drawn)
        except pictures.BadPicture as error:
            to_stderr(str(error))
            status = 2
            if args.json and len(args.pictures) > 1:  # a line for each picture, so that a script keeps its place
                print(json.dumps({"file": str(path), "ms": 0, "cards": [], "error": str(error)}), flush=True)
    return status
