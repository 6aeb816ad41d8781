import sys
from argparse import Namespace

from companion.settings import state_folder
from companion.storage.export import FORMATS, read_log
from companion.storage.folder import DATABASE


def main(args: Namespace) -> int:
    sys.stdout.buffer.write(
        FORMATS[args.format](read_log(state_folder(args.state_dir) / DATABASE, args.fight)).encode()
    )
    return 0
