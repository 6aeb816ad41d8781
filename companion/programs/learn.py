from argparse import Namespace

from companion.devices.choices import in_force
from companion.programs.saving import save
from companion.programs.snapshot import snapshot
from companion.rules.cards import DIE, read_card, read_roll
from companion.rules.refusal import BadInput
from companion.settings import state_folder
from companion.storage.journal import Journal
from companion.storage.lessons import Lessons
from companion.storage.rows import LESSONS
from hardware.pictures import Unreadable, load
from vision.dice.classes import SIDES
from vision.dice.reader import DiceReader
from vision.pictures import BadPicture
from vision.reader import Reader

_PIXELS_OF_A_LESSON = 4_000_000  # it needs no more


def _forget(lessons: Lessons, name: str) -> str:
    what = "the dice" if name == "dice" else name
    if not (keys := lessons.keys(name)):
        raise BadInput(f"nothing has been learned of {what}")
    lessons.forget(keys)
    return f"Forgot {what}"


def _learn(args: Namespace, lessons: Lessons) -> str:
    if args.card is None:
        return "\n".join(sorted(name for name, _ in lessons.pictures())) or "Nothing has been learned"
    if args.forget and args.card.lower() == "dice":
        return _forget(lessons, "dice")
    face = read_roll(args.card) if DIE.fullmatch(args.card) else None
    name = (face or read_card(args.card)).text
    if face and face.sides not in SIDES.values():
        raise BadInput(f"{args.card!r} is not a d6, a d12 or a d20, and the camera reads no other die")
    if args.forget:
        return _forget(lessons, name)
    if args.picture:
        picture = load(args.picture, _PIXELS_OF_A_LESSON).picture
    else:
        picture = snapshot(in_force(args), state_folder(args.state_dir), bool(face))
    return (
        DiceReader(lessons).teach(f"d{face.sides}", face.number, picture)
        if face
        else Reader(lessons).lessons.teach(name, picture)
    )


def main(args: Namespace) -> int:
    state = state_folder(args.state_dir)
    journal = Journal.as_stored(state, LESSONS)
    try:
        answer = _learn(args, Lessons(journal))
    except (BadPicture, Unreadable) as error:
        raise BadInput(str(error)) from None
    if journal.unsaved:
        save(state, journal.unsaved)
    print(answer)
    return 0
