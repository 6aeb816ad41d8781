import sys
from argparse import Namespace
from datetime import date

from companion.programs.notices import to_stderr
from companion.programs.saving import is_up_to_date
from companion.rules.refusal import BadInput
from companion.settings import state_folder
from companion.storage import export, logs
from companion.storage.journal import Journal


def _day(time: int | None) -> str:
    return date.fromtimestamp(time).isoformat() if time else ""


def main(args: Namespace) -> int:
    state = state_folder(args.state_dir)
    journal = Journal.as_stored(state)
    if not journal.states:
        raise BadInput(f"{state}: {journal.trouble or 'no fight has been saved'}")
    if journal.trouble:
        to_stderr(journal.trouble)
    if not is_up_to_date(state):
        to_stderr("Turncrier is not saving, so the latest commands are missing here: the GM's phone has them all")
    if args.list:
        text = "".join(f"{line.fight}\t{line.title}\t{_day(line.time)}\n" for line in logs.read_fights(journal))
    elif args.story:
        text = export.STORY_FORMATS[args.format](logs.read_story(journal, args.fight))
    else:
        text = export.FORMATS[args.format](logs.read_log(journal, args.fight))
    sys.stdout.buffer.write(text.encode())
    return 0
