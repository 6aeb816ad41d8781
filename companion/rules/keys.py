"""What a system declares that a table file may give: its options, and its combatants' keys.

The reading of files and commands, and the phone's forms, all follow from these.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from companion.rules.reading.names import same
from companion.rules.reading.values import read_name, read_number, read_switch
from companion.rules.refusal import unknown
from companion.rules.state import Sheet, Stat

T = TypeVar("T", bound=Stat)


@dataclass(frozen=True)
class Option(Generic[T]):
    """It is a number if it has a `most`, a switch if its default is one, one of its `choices`, or else text."""

    default: T
    help: str  # the label of its field; with none, no form has it
    choices: tuple[str, ...] = ()
    least: int = 0
    most: int = 0
    hint: str = ""  # what its field shows when it is empty. Only one with a hint may be left so
    group: str = ""  # the heading under which a form folds it away
    is_long: bool = False  # its field has several lines
    reader: Callable[[str, object], T] | None = None  # of its name and a value, in place of the usual reading

    def read(self, name: str, value: object) -> T:
        if self.hint and not same(str(value)):
            return self.default
        return self.reader(name, value) if self.reader else cast(T, self._read_as_usual(name, value))

    def _read_as_usual(self, name: str, value: object) -> Stat:
        if self.most:
            augmented = re.fullmatch(r"[0-9]+ ?\(([0-9]+)\)", same(str(value)))  # as in 4 (6)
            return read_number(name, augmented[1] if augmented else value, self.least, self.most)
        if isinstance(self.default, bool):
            return read_switch(name, value)
        if self.choices and same(str(value)) not in self.choices:
            raise unknown(f"value for {name},", str(value), self.choices)
        return type(self.default)(same(str(value))) if self.choices else read_name(value, name)


@dataclass(frozen=True)
class Key(Option[T]):
    name: str = field(kw_only=True)
    command: str = ""  # with this help, it is a command too, and each of its choices is offered at a tap
    # This checks a sheet's stats against each other, and may change them. It is also told which have just been given.
    reconcile: Callable[[dict[str, Stat], Mapping[str, Stat]], None] | None = None

    def of(self, sheet: Sheet) -> T:
        """A number that another game keeps under the same name counts only if it could be this key's."""
        value = sheet.stats.get(self.name, self.default)
        is_ours = self.least <= value <= self.most if type(value) is int else not self.most
        return cast(T, value) if is_ours else self.default


Keys = Mapping[str, Key[Any]]  # by name


def by_name(*keys: Key[Any]) -> dict[str, Key[Any]]:
    return {key.name: key for key in keys}
