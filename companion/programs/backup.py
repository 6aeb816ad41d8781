from argparse import Namespace

from companion.settings import state_folder
from companion.storage.backups import back_up


def main(args: Namespace) -> int:
    back_up(state_folder(args.state_dir), args.file)
    print(f"Backed up to {args.file}")
    return 0
