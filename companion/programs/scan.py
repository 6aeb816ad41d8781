import json
import time
from argparse import Namespace
from pathlib import Path

import cv2

from companion.programs.lessons import stored_lessons
from companion.programs.notices import to_stderr
from hardware.pictures import Unreadable, load
from vision import pictures
from vision.cards.annotate import annotated
from vision.dice import aim
from vision.dice.reader import DiceReader
from vision.reader import Reader

_PIXELS_TO_READ = 13_000_000  # so that a phone's usual photograph is read at its full size


def _place(at: complex, scale: int) -> dict[str, int]:
    """Returns it in the pixels of the file, which may have been read at a reduced size."""
    return {"x": round(at.real * scale), "y": round(at.imag * scale)}


def _scan(reader: Reader, dice_reader: DiceReader | None, path: Path, args: Namespace, drawn: set[Path]) -> None:
    picture, scale = load(path, _PIXELS_TO_READ)
    started = time.perf_counter()
    sightings = reader.read(picture)
    cards = [
        {"card": s.card, "sure": s.sure, **_place(s.at, scale)} | ({} if s.sure else {"guesses": s.guesses})
        for s in sorted(sightings, key=lambda s: s.at.real)
    ]
    seen = sorted(dice_reader.read(picture), key=lambda die: die.at.real) if dice_reader else []
    dice = [
        {"die": die.kind, "face": die.guesses[0], "sure": die.sure, **_place(die.at, scale)}
        for die in seen
        if die.guesses
    ]
    ms = round((time.perf_counter() - started) * 1000, 2)
    if args.draw:
        args.draw.mkdir(parents=True, exist_ok=True)
        target = args.draw / f"{path.stem}-read.jpg"
        target = target.with_stem(f"{target.stem}-{len(drawn)}") if target in drawn else target
        drawn.add(target)
        picture = annotated(picture, sightings)  # the plain one is let go, before the next copy is made
        target.write_bytes(pictures.jpeg(aim.annotated(picture, seen), 90))
    names = [f"{card['card']}{'' if card['sure'] else '?'}" for card in cards]
    names += [die.name + "?" * (not die.sure) for die in seen if die.guesses]
    line = {"file": str(path), "ms": ms, "cards": cards} | ({"dice": dice} if dice_reader else {})
    words = " ".join(names) or "no cards" + " or dice" * args.dice
    print(json.dumps(line) if args.json else f"{path}: {words}", flush=True)


def main(args: Namespace) -> int:
    cv2.setNumThreads(1)
    lessons = stored_lessons(args.state_dir)
    reader, status, drawn = Reader(lessons), 0, set[Path]()
    dice_reader = DiceReader(lessons) if args.dice else None
    for path in args.pictures:
        try:
            with pictures.minding_memory(path):
                _scan(reader, dice_reader, path, args, drawn)
        except (Unreadable, pictures.BadPicture) as error:
            to_stderr(str(error))
            status = 2
            if args.json and len(args.pictures) > 1:  # a line for each picture, so that a script keeps its place
                empty: dict[str, object] = {"cards": [], "dice": []} if args.dice else {"cards": []}
                print(json.dumps({"file": str(path), "ms": 0, **empty, "error": str(error)}), flush=True)
    return status
