from argparse import Namespace

import segno

from companion.phones.address import gm_link, running_at
from companion.phones.token import Token
from companion.settings import default_address, read_address, read_settings, state_folder
from hardware import network


def print_link(host: str, port: int, token: str) -> None:
    link = gm_link(host, port, token)
    segno.make_qr(link, error="l").terminal(compact=True)
    print(f"The GM's page: {link}")
    if host in ("0.0.0.0", "::"):
        print(f"or by name:    {gm_link(network.local_name(), port, token)}")
    elif host in ("127.0.0.1", "::1", "localhost"):
        print(f"Only this machine can open it. For a phone, run with --listen 0.0.0.0:{port}")


def main(args: Namespace) -> int:
    folder = state_folder(args.state_dir)
    token = Token(folder)
    if args.renew:
        token.renew()
    print_link(
        *(running_at(folder) or read_address(read_settings(args.settings).listen or default_address())), token.value
    )
    return 0
