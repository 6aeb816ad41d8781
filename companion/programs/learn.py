from argparse import Namespace
from pathlib import Path

from companion.devices.choices import in_force
from companion.programs.snapshot import snapshot
from companion.rules.cards import DIE, die_of, read_card, read_roll
from companion.rules.refusal import BadInput
from companion.settings import learned_folder, state_folder
from vision.dice import lesson_files
from vision.dice.reader import DiceReader
from vision.pictures import BadPicture, load
from vision.reader import Reader


def _forget(lessons: list[Path], folder: Path, what: str) -> str:
    if not lessons:
        raise BadInput(f"{folder}: nothing has been learned of {what}")
    for lesson in lessons:
        lesson.unlink()
    return f"Forgot {what}"


def _learn(args: Namespace, folder: Path) -> str:
    if args.card is None:
        lessons = sorted(folder.glob("*.png"))
        names = (path.name.partition("-")[0].replace("_", ":") for path in lessons)
        return (
            "\n".join(f"{name:6} {path}" for name, path in zip(names, lessons, strict=True))
            or "Nothing has been learned"
        )
    if args.forget and args.card.lower() == "dice":
        return _forget(lesson_files.kept(folder), folder, "the dice")
    face = die_of(read_roll(args.card)) if DIE.fullmatch(args.card) else None
    card = "" if face else read_card(args.card)
    if args.forget:
        lessons = lesson_files.kept(folder, face) if face else list(folder.glob(f"{card}-*.png"))
        return _forget(lessons, folder, card or args.card)
    settings = in_force(args)
    picture = load(args.picture) if args.picture else snapshot(settings, state_folder(args.state_dir), bool(face))
    return DiceReader(folder).teach(*face, picture) if face else Reader(folder).lessons.teach(card, picture)


def main(args: Namespace) -> int:
    try:
        print(_learn(args, learned_folder(args.state_dir)))
    except BadPicture as error:
        raise BadInput(str(error)) from None
    return 0
