import ctypes
import logging
import os
import sys
import threading
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

import cv2

from companion.programs.link import print_link
from companion.rules import registry
from companion.rules.refusal import BadInput, Refusal
from companion.service import Service
from companion.settings import Settings, read_address, read_settings, state_folder, with_flags
from companion.storage.table_files import read_table
from companion.views import refusals
from display.view import Health
from hardware import camera
from hardware.systemd import Supervisor
from hardware.worker import Unavailable

_M_ARENA_MAX = -8


def _share_memory() -> None:
    """glibc gives each thread a pool of its own, and each would keep the frames that it once held."""
    with suppress(AttributeError, OSError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _check_camera(source: str) -> None:
    try:
        if source != "none":
            camera.check(source)
    except Unavailable as why:
        raise BadInput(str(why)) from None


def main(args: Namespace) -> int:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    cv2.setNumThreads(1)
    _share_memory()
    settings, table, warning = with_flags(Settings(), args), None, ""
    try:
        settings = with_flags(read_settings(args.settings), args)
        if settings.table:
            table = read_table(Path(settings.table), settings.system or None)
        elif settings.system:
            registry.named(settings.system)
        _check_camera(settings.camera)
    except Refusal as refusal:
        # Under systemd an exit would be a silent restart loop; the screen and the page can say what is wrong.
        if not Supervisor().present:
            raise
        warning = refusals.for_gm(refusal)
    if args.listen:
        read_address(args.listen)
    service = Service(settings, table, state_folder(args.state_dir), args.seed, args.size)
    if warning:
        service.app.report(Health("Settings", "trouble", warning))
    elif settings.system and not table and not service.app.game.resumed:
        service.app.do(f"system {settings.system}")
    service.app.refresh()
    if not service.screen and sys.stdout.isatty() and service.server:  # never into a log
        print_link(service.server.host, service.server.port, service.token.value)
    status = service.run()
    if any(thread.name in ("camera", "eyes", "journal") for thread in threading.enumerate()):
        os._exit(status)  # it is stalled in a driver, and would abort the interpreter's own exit
    return status
