from argparse import Namespace
from contextlib import closing

from companion.game.session import Session
from companion.programs.saving import tell_of_losses
from companion.rules.refusal import BadInput
from companion.settings import state_folder
from companion.storage import backups
from companion.storage.journal import Journal
from companion.views.story import narrate


def main(args: Namespace) -> int:
    state = state_folder(args.state_dir)
    backup = backups.unpacked(args.file, str(args.file)) if args.file else None
    with closing(Journal(state)) as journal:
        tell_of_losses(journal)
        if backup and not journal.states:
            Session(journal, narrate, None, None)  # it begins a fight, which the way back must have
        restore = backups.Restore(journal, state, backup)
        restore.carry_out()
    if journal.trouble:
        raise BadInput(f"the restore may not have been saved: {journal.trouble}")
    print(f"Restored from {args.file}" if args.file else "The last restore is taken back")
    print(f"What was there is kept as {restore.way_back}; `turncrier restore --undo` takes a restore back")
    return 0
