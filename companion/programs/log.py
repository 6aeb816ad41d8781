import sys
from argparse import Namespace
from datetime import date

from companion.settings import state_folder
from companion.storage import export, logs
from companion.storage.folder import DATABASE


def _day(time: int | None) -> str:
    return date.fromtimestamp(time).isoformat() if time else ""


def main(args: Namespace) -> int:
    database = state_folder(args.state_dir) / DATABASE
    if args.list:
        text = "".join(f"{line.fight}\t{line.title}\t{_day(line.time)}\n" for line in logs.read_fights(database))
    elif args.story:
        text = export.STORY_FORMATS[args.format](logs.read_story(database, args.fight))
    else:
        text = export.FORMATS[args.format](logs.read_log(database, args.fight))
    sys.stdout.buffer.write(text.encode())
    return 0
