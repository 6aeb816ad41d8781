import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing

from companion.game.session import HISTORY_COMMANDS, Session
from companion.game.syntax import COMMANDS, LONGEST_LINE
from companion.rules.secrecy import as_players_see_it
from companion.storage.journal import Journal
from companion.storage.table_files import read_table
from companion.views import fight as present
from display import terminal


def _lines() -> Iterator[str]:
    """The lines that are not blank. Of an endless one, only enough to refuse it."""
    while line := sys.stdin.buffer.readline(8 * LONGEST_LINE):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(1 << 16)
        if text := line.decode(errors="replace").lstrip("\ufeff").strip():
            yield text


def main(args: Namespace) -> int:
    table = read_table(args.table, args.system)
    with closing(Journal(args.state_dir)) as journal:
        game, console, told = Session(table, args.seed, journal), terminal.console(), ""

        def show() -> None:
            nonlocal told
            if (trouble := f"not saving: {journal.trouble}" if journal.trouble else journal.notice) not in ("", told):
                print(f"turncrier: {(told := trouble)}", file=sys.stderr)
            fight = as_players_see_it(game.fight) if args.players else game.fight
            if args.json:
                print(json.dumps(present.state(fight, game.revision, None if args.players else game.error)), flush=True)
            elif game.error:
                console.print(f"Refused: {game.error}", style="bold red")
            else:
                console.print(terminal.panel(present.view(fight)))

        if not args.json:
            console.print("Type `card KH`, `roll 7`, `next` or `undo`; `help` lists the rest, and `quit` ends.")
            show()
        for line in _lines():
            if args.json or line.lower() not in ("help", "?", "quit", "exit"):
                game.do(line)
                show()
            elif line.lower() in ("quit", "exit"):
                break
            else:
                for usage, help in ({c.usage: c.help for c in COMMANDS.values()} | HISTORY_COMMANDS).items():
                    console.print(f"{usage:30} {help}")
    return 0
