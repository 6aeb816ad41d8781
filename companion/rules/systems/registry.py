"""The systems, by the names that table files use."""

from companion.rules.reading.names import same
from companion.rules.refusal import unknown
from companion.rules.system import System
from companion.rules.systems.d6 import D6
from companion.rules.systems.savage_worlds import SavageWorlds
from companion.rules.systems.shadowrun import Centred, Even, SecondEdition, ThirdEdition
from companion.rules.systems.sr4 import FourthEdition
from companion.rules.systems.sr5 import FifthEdition
from companion.rules.systems.sr6 import SixthEdition
from companion.rules.systems.troika import Troika
from companion.rules.systems.u13 import U13, U13D12

_ALL = (
    U13(),
    U13D12(),
    Centred(),
    SecondEdition(),
    ThirdEdition(),
    FourthEdition(),
    FifthEdition(),
    SixthEdition(),
    Even(),
    SavageWorlds(),
    Troika(),
    D6(),
)
SYSTEMS: dict[str, System] = {system.name: system for system in _ALL}
MOVES = {move.verb(): move for system in _ALL for move in system.moves}


def named(name: str) -> System:
    try:
        return SYSTEMS[same(name)]
    except KeyError:
        raise unknown("system", name, SYSTEMS) from None
