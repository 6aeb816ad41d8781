"""What a seated player may do, and what anyone may at the table's screen while the GM's phone is about.

Their words are read against the players' fight, so no answer can name a secret.
"""

from msgspec.structs import replace

from companion.game import commands as c
from companion.game import syntax
from companion.rules.reading.names import same
from companion.rules.refusal import Code, Refusal
from companion.rules.round import prompts
from companion.rules.state import Fight

VERBS = ("roll", "dice", "score", "hold", "act", "interrupt", "next")
FORBIDDEN: tuple[Code, ...] = ("gm-only", "not-yours", "no-roll-owed", "not-your-turn", "seats-off")
_FOR_THE_GMS_PHONE = (
    *("hide", "reveal", "unveil", "set", "place", "remove", "system", "title", "new"),
    *("save", "start", "load", "join", "forget", "unforget", "free", "seats"),
)


def is_for_the_gms_phone(line: str) -> bool:
    """Whether a command could reveal, read or change what is the GM's."""
    verb = syntax.verb_of(line)
    return verb in _FOR_THE_GMS_PHONE or (verb == "add" and "hidden=" in line.lower()) or line == syntax.FILE_EDITED


def may_end_turn(fight: Fight, who: int) -> bool:
    """While anything is owed, a press would roll for others."""
    if prompt := prompts.apart(fight):
        return prompt.acting.keys() == {who}
    return prompts.as_called(fight).round.acting.keys() == {who} and not fight.round.debts


def read(line: str, who: int | None, public: Fight) -> c.Command:
    """`who` is None if their character is not in the players' fight."""
    if syntax.verb_of(line) not in VERBS:
        raise Refusal("gm-only")
    if who is None:
        raise Refusal("not-yours")
    command = _parse(line, public.who(who).name, public)
    if isinstance(command, c.Throw) and command.who is None:
        command = replace(command, who=who, typed=f"{command.typed} {public.who(who).name}")
    if set(command.concerns) - {who}:
        raise Refusal("not-yours")
    if isinstance(command, c.Throw | c.Sum | c.Score) and who not in public.round.debts:
        raise Refusal("no-roll-owed")
    if isinstance(command, c.Next) and not may_end_turn(public, who):
        raise Refusal("not-your-turn")
    if isinstance(command, c.Hold) and not (who in public.round.acting or prompts.of(public, who)):
        raise Refusal("not-acting", who)
    return command


def _parse(line: str, name: str, public: Fight) -> c.Command:
    handled = [syntax.VERBS[verb].command for verb in VERBS]
    try:
        return syntax.parse(line, "player", public, handled)
    except Refusal as refusal:
        if refusal.code == "name-missing" and not same(line).startswith("interrupt"):  # its one word may be a name
            return _parse(f"{line} {syntax.quote(name)}", name, public)
        if refusal.code == "unknown-combatant" or not same(line).rstrip('"').endswith(same(name)):
            raise Refusal("not-yours") from None
        raise
