"""The systems, by the names that table files use."""

from companion.rules.d6 import D6
from companion.rules.refusal import unknown
from companion.rules.savage_worlds import SavageWorlds
from companion.rules.shadowrun import Centred, Even, SecondEdition, ThirdEdition
from companion.rules.system import System
from companion.rules.troika import Troika
from companion.rules.u13 import U13, U13D12

SYSTEMS: dict[str, System] = {
    system.name: system
    for system in (U13(), U13D12(), Centred(), SecondEdition(), ThirdEdition(), Even(), SavageWorlds(), Troika(), D6())
}


def named(name: str) -> System:
    try:
        return SYSTEMS[name.strip().lower()]
    except KeyError:
        raise unknown("system", name, SYSTEMS) from None
