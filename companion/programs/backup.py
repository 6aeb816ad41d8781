from argparse import Namespace
from pathlib import Path

from companion.phones import address
from companion.programs.saving import is_up_to_date
from companion.rules.refusal import BadInput
from companion.settings import state_folder
from companion.storage import backups
from companion.storage.folder import write_whole
from companion.storage.journal import Journal


def _from_the_disk(state: Path) -> bytes:
    if not is_up_to_date(state):
        raise BadInput("Turncrier is not saving, and does not answer here: save a backup from the GM's phone")
    journal = Journal.as_stored(state)
    if journal.trouble or not journal.states:
        raise BadInput(f"{state}: {journal.trouble or 'no fight has been saved there'}")
    return backups.packed(journal)


def main(args: Namespace) -> int:
    """A running service is asked first, as it may hold more than the disk does."""
    state = state_folder(args.state_dir)
    if args.file.exists():
        raise BadInput(f"{args.file}: it exists already; choose another name")
    write_whole(args.file, address.ask(state, "/api/backup.zip") or _from_the_disk(state), mode=0o666)
    print(f"Backed up to {args.file}")
    return 0
