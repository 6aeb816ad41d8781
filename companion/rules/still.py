"""A fight that is only being looked at, so that whatever several views ask of it is worked out once."""

from collections.abc import Callable, Hashable
from functools import cached_property, wraps
from typing import Any, TypeVar, TypeVarTuple

from msgspec.structs import astuple

from companion.rules.state import Fight

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Still(Fight, dict=True):
    """Nothing may change it, or any answer about it. Its `copy` is an ordinary fight."""

    @cached_property
    def answered_by(self) -> "Still | None":
        """Another that answers for it: see `both_still`."""
        return None

    @cached_property
    def answers(self) -> dict[Hashable, Any]:
        return {}


def still(fight: Fight) -> Still:
    return fight if isinstance(fight, Still) else Still(*astuple(fight))


def both_still(secret: Fight, public: Fight) -> tuple[Still, Still]:
    """Gives the GM's fight and the players'. While nothing in play is kept from them, theirs answers for both."""
    secret, public = still(secret), still(public)
    if all(getattr(secret, part) == getattr(public, part) for part in ("roster", "round", "prompts", "events")):
        secret.answered_by = public
    return secret, public


def once(work: Callable[[Fight, *Ts], T]) -> Callable[[Fight, *Ts], T]:
    """Decorates a function of a fight. A still fight remembers its answer, and any other is asked afresh.

    The answer may not depend on whose fight it is, or on its title or its source.
    """

    @wraps(work)
    def ask(fight: Fight, *arguments: *Ts) -> T:
        if not isinstance(fight, Still):
            return work(fight, *arguments)
        fight = fight.answered_by or fight
        if (question := (work, arguments)) not in fight.answers:
            fight.answers[question] = work(fight, *arguments)
        answer: T = fight.answers[question]
        return answer

    return ask
