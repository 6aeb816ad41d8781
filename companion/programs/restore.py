from argparse import Namespace
from contextlib import closing

from companion.programs.saving import tell_of_losses
from companion.rules.refusal import BadInput
from companion.settings import state_folder
from companion.storage import backups
from companion.storage.journal import Journal


def main(args: Namespace) -> int:
    state = state_folder(args.state_dir)
    if bool(args.file) == args.undo:
        raise BadInput("give a backup's file, or --undo")
    backup = backups.unpacked(args.file, str(args.file)) if args.file else None
    with closing(Journal(state)) as journal:
        tell_of_losses(journal)
        restore = backups.Restore(journal, state, backup)
        restore.carry_out()
    if journal.trouble:
        raise BadInput(f"the restore may not have been saved: {journal.trouble}")
    print(f"Restored from {args.file}" if args.file else "The last restore is taken back")
    if restore.way_back:
        print(f"What was there is kept as {restore.way_back}; `turncrier restore --undo` takes a restore back")
    return 0
