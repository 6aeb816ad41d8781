from argparse import Namespace

from companion.settings import state_folder
from companion.storage.backups import restore


def main(args: Namespace) -> int:
    if aside := restore(state_folder(args.state_dir), args.file):
        print(f"The fight that was there is set aside as {aside}")
    print(f"Restored from {args.file}")
    return 0
