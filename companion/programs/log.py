import sys
from argparse import Namespace

from companion.journal import DATABASE
from companion.log import FORMATS, read_log
from companion.settings import state_folder


def main(args: Namespace) -> int:
    sys.stdout.buffer.write(
        FORMATS[args.format](read_log(state_folder(args.state_dir) / DATABASE, args.fight)).encode()
    )
    return 0
