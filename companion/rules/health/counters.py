"""Numbers that a combatant spends and gains: a system's own, and any that the GM names."""

from collections.abc import Collection
from typing import Any, NamedTuple

from companion.rules.keys import Key
from companion.rules.reading.names import same
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Sheet

HIGHEST_COUNT, MOST_COUNTERS = 9999, 12


class Counter(NamedTuple):
    """A system's own. Whoever has its key has it, and starts with that many."""

    key: Key[Any]
    one: str  # what one of them is called
    several: str
    lasts: bool = True  # into the next fight

    @property
    def name(self) -> str:
        return self.key.name

    def full(self, sheet: Sheet) -> int | None:
        if self.key.name not in sheet.stats:
            return None
        given = self.key.of(sheet)
        return None if given == self.key.default else int(given)

    def of(self, combatant: Combatant) -> int | None:
        """Gives None for someone who does not have it."""
        return combatant.counters.get(self.name, self.full(combatant.sheet))

    def counted(self, count: int) -> str:
        return f"{count} {self.one if count == 1 else self.several}"


def all_of(combatant: Combatant, declared: Collection[Counter]) -> dict[str, int]:
    own = {counter.name: full for counter in declared if (full := counter.full(combatant.sheet)) is not None}
    return own | combatant.counters if own else combatant.counters


def change(combatant: Combatant, declared: Collection[Counter], label: str, count: int | None, added: bool) -> None:
    """With no `count` it is deleted, or if it is the system's own, full again."""
    present = all_of(combatant, declared)
    spellings = {same(name): name for name in present}
    spellings |= {same(word): counter.name for counter in declared for word in (counter.name, counter.one)}
    label = spellings.get(same(label), label)
    if label not in present and (count is None or count < 0):
        raise Refusal("no-such-counter", combatant.id, label=label)
    if label not in present and len(present) >= MOST_COUNTERS:
        raise Refusal("too-many-counters", combatant.id, limit=MOST_COUNTERS)
    if count is None:
        forget(combatant, [label])
        return
    total = present.get(label, 0) + count if added else count
    if total < 0:
        called = next((own.one if present[label] == 1 else own.several for own in declared if own.name == label), label)
        raise Refusal(
            "none-left", combatant.id, label=called, left=f"only {present[label]}" if present[label] else "no"
        )
    if total > HIGHEST_COUNT:
        raise Refusal("counter-too-high", combatant.id, label=label, total=total, limit=HIGHEST_COUNT)
    combatant.counters = combatant.counters | {label: total}


def forget(combatant: Combatant, labels: Collection[str]) -> None:
    combatant.counters = {label: count for label, count in combatant.counters.items() if label not in labels}


def refill(combatant: Combatant, declared: Collection[Counter]) -> None:
    if combatant.counters:
        forget(combatant, [counter.name for counter in declared if counter.full(combatant.sheet) is not None])
