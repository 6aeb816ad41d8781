from argparse import Namespace

from companion.programs.notices import to_stderr
from companion.rules.refusal import BadInput
from companion.rules.state import Sheet
from companion.settings import state_folder
from companion.storage import database, opening
from companion.storage.folder import DATABASE
from companion.storage.table_files import read_table
from display.paper import seat_markers
from vision.tracking import markers


def _roster(args: Namespace) -> list[Sheet]:
    if args.table:
        spreadsheet = args.table.suffix.lower() != ".toml"
        return list(read_table(args.table, args.system or ("u13" if spreadsheet else None), to_stderr).sheets)
    path = state_folder(args.state_dir) / DATABASE
    try:
        with opening.for_reading(path) as journal:
            states = database.read(journal).states
        return [combatant.sheet for combatant in states[max(states)].fight().roster]
    except (OSError, database.NewerFormat, *opening.DAMAGE):
        raise BadInput(f"{path}: there is no saved fight to take the names from: give a table file") from None


def main(args: Namespace) -> int:
    names = [sheet.name for sheet in _roster(args) if not sheet.automatic]
    if not 0 < len(names) < seat_markers.MOST_MARKERS:
        raise BadInput(
            f"{len(names)} combatants are dealt real cards; the page holds 1 to {seat_markers.MOST_MARKERS - 1}"
        )
    numbers = markers.numbers(names)
    page = [*((name, numbers[name]) for name in names), ("Action card or dice tray", markers.ACTION_SPOT)]
    seat_markers.write(args.out, [(name, markers.pattern(number).tolist()) for name, number in page], args.paper)
    print(f"Wrote {args.out}: {len(names)} seats and the action card's spot")
    return 0
