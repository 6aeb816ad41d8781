"""Large fights, long journals and the odds: python -m tests.benchmarks.scale"""

import gc
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from companion.analysis.odds import simulate
from companion.core import Core
from companion.phones.desk import Desk
from companion.storage.folder import DATABASE
from companion.storage.journal import Journal
from companion.storage.table_files import example, read_table
from tests.benchmarks.timing import milliseconds, summary
from tests.support.play import table_of, who


def crowd(system):
    speeds = ("fast", "normal", "slow")
    return table_of(
        *(who(f"P{n}", speed=speeds[n % 3], reaction=n % 25, dice=2, hidden=n == 7) for n in range(100)), system=system
    )


def time_commands(core):
    """Each from its text to the disk, and on to both states that the phones are sent."""
    core.loop.listeners.append(Desk(core).publish)

    def command(line):
        assert core.session.enter(line, "phone")
        core.loop.publish()

    return summary([milliseconds(partial(command, line)) for line in ["next", "next", "undo", "redo"] * 50])


def main():
    gc.freeze()  # as the service does
    seven = read_table(example("u13").with_name("roster.csv"), "u13")
    print(f"20,000 U13 rounds of seven combatants: {milliseconds(partial(simulate, seven, 20_000, 1)) / 1000:.1f} s")
    for system in ("u13", "sr", "sr5", "savage-worlds"):
        with tempfile.TemporaryDirectory() as folder, closing(Journal(Path(folder))) as journal:
            print(f"A command with 100 combatants, {system}: {time_commands(Core(journal, crowd(system), 1))}")
    with tempfile.TemporaryDirectory() as folder:
        for commands in (2_000, 100_000):
            with closing(Journal(Path(folder))) as journal:
                game = Core(journal, crowd("u13"), 1).session
                while game.revision < commands:
                    game.enter("next", "terminal")
            opened = []
            start = milliseconds(lambda opened=opened: opened.append(Core(Journal(Path(folder)), None, 1)))
            size = Path(folder, DATABASE).stat().st_size / 1e6
            each = time_commands(opened[0])
            print(f"After {commands:,} commands: {size:.0f} MB, start-up {start:.0f} ms, a command {each}")
            opened[0].session.journal.close()


if __name__ == "__main__":
    main()
