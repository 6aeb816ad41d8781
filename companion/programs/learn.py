from argparse import Namespace

from companion.programs.snapshot import snapshot
from companion.rules.cards import read_card
from companion.rules.refusal import BadInput
from companion.settings import learned_folder, read_settings, state_folder, with_flags
from vision.pictures import BadPicture, load
from vision.reader import Reader


def main(args: Namespace) -> int:
    folder = learned_folder(args.state_dir)
    if args.card is None:
        print(
            "\n".join(f"{path.name.partition('-')[0]:6} {path}" for path in sorted(folder.glob("*.png")))
            or "Nothing has been learned"
        )
        return 0
    card = read_card(args.card)
    if args.forget:
        lessons = list(folder.glob(f"{card}-*.png"))
        if not lessons:
            raise BadInput(f"{folder}: nothing has been learned of {card}")
        for lesson in lessons:
            lesson.unlink()
        print(f"Forgot {card}")
        return 0
    try:
        camera = with_flags(read_settings(args.settings), args).camera
        print(
            Reader(folder).lessons.teach(
                card, load(args.picture) if args.picture else snapshot(camera, state_folder(args.state_dir))
            )
        )
    except BadPicture as error:
        raise BadInput(str(error)) from None
    return 0
