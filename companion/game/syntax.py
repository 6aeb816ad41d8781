"""Text to a change of the fight. Every input, from a finger on a button to a card, comes down to one of these lines."""

import re
from collections.abc import Callable
from typing import NamedTuple

from companion.rules import flow, roster, rulings
from companion.rules.cards import read_card, read_face, read_roll
from companion.rules.refusal import Refusal, unknown
from companion.rules.sheets import HIGHEST_SCORE, MOST_COMBATANTS, read_name, read_number, read_sheet, same
from companion.rules.state import Combatant, Fight

LONGEST_LINE = 1000
_MOST_CONDITIONS = 12
_QUOTED = r'"(?:[^"]|"")*"'
_WORD = re.compile(rf"({_QUOTED}|\S+)\s*")
_PAIR = re.compile(rf"([A-Za-z_]+)=({_QUOTED}|\S*)\s*")


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _unquote(word: str) -> str:
    return word[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, word) else word


class Words:
    """What follows the verb, taken from the left."""

    def __init__(self, text: str, usage: str, fight: Fight) -> None:
        self.rest, self._usage, self._fight = text, usage, fight

    def word(self) -> str:
        match = _WORD.match(self.rest)
        if not match:
            raise Refusal("word-missing", usage=self._usage)
        self.rest = self.rest[match.end() :]
        return _unquote(match[1])

    def pairs(self) -> dict[str, str]:
        pairs = {}
        while match := _PAIR.match(self.rest):
            pairs[match[1].lower()] = _unquote(match[2])
            self.rest = self.rest[match.end() :]
        return pairs

    def who(self) -> Combatant:
        if not self.rest:
            raise Refusal("name-missing", usage=self._usage)
        name, self.rest = self.rest, ""
        # A name may itself be in quotes, so they are dropped only if it is not.
        exact = any(same(combatant.name) == same(name) for combatant in self._fight.roster)
        return roster.find(self._fight, name if exact else _unquote(name))

    def anyone(self) -> int | None:
        return self.who().id if self.rest else None

    def score(self) -> int:
        return read_number("a score", self.word(), -HIGHEST_SCORE, HIGHEST_SCORE)

    def end(self) -> None:
        if self.rest:
            raise Refusal("too-many-words", text=self.rest[:40], usage=self._usage)


def _card(fight: Fight, words: Words) -> None:
    word = words.word()
    flow.give(fight, read_card(word.removesuffix("?")), words.anyone(), doubtful=word.endswith("?"))


def _mend(fight: Fight, words: Words) -> None:
    old, new = read_face(words.word()), read_face(words.word())
    holders = [id for id, entry in fight.round.entries.items() if old in entry.hand]
    if not words.rest and len(holders) != 1:
        raise Refusal("several-hold" if holders else "nobody-holds", face=old, remedy="add a name")
    rulings.mend(fight, words.who() if words.rest else fight.who(holders[0]), old, new)


def _rescore(fight: Fight, words: Words) -> None:
    total = words.score()
    rulings.mend_score(fight, words.who(), total)


def _add(fight: Fight, words: Words) -> None:
    keys = words.pairs()
    name, words.rest = _unquote(words.rest), ""
    roster.add(fight, read_sheet({"name": name} | keys))


def _edit(keys: Callable[[Words], dict[str, str]]) -> Callable[[Fight, Words], None]:
    def run(fight: Fight, words: Words) -> None:
        changes = keys(words)
        if not changes:
            raise Refusal("nothing-to-set")
        roster.edit(fight, words.who(), changes)

    return run


def _wound(fight: Fight, words: Words) -> None:
    word = words.word()
    boxes, combatant = read_number("wounds", word, -99, 99), words.who()
    roster.wound(fight, combatant, min(99, max(0, boxes + combatant.wounds * (word[0] in "+-−"))))


def _condition(fight: Fight, words: Words) -> None:
    label = read_name(words.word(), "the condition").casefold()
    rounds, combatant = read_number("rounds", words.word(), 0, 999), words.who()
    if label not in combatant.conditions and len(combatant.conditions) >= _MOST_CONDITIONS:
        raise Refusal("too-many-conditions", combatant.id, limit=_MOST_CONDITIONS)
    combatant.conditions[label] = rounds


def _clear(fight: Fight, words: Words) -> None:
    label, combatant = same(words.word()), words.who()
    if combatant.conditions.pop(label, None) is None:
        raise Refusal("no-such-condition", combatant.id, label=label)


def _seat(fight: Fight, words: Words) -> None:
    place = read_number("the place", words.word(), 1, MOST_COMBATANTS)
    roster.move(fight, words.who(), place)


def _new(fight: Fight, words: Words) -> None:
    party_only = words.rest.lower() == "party"
    words.rest = "" if party_only else words.rest
    roster.start_again(fight, party_only)


class Command(NamedTuple):
    usage: str
    help: str
    run: Callable[[Fight, Words], None]


_COMMANDS = (
    Command("next", "supply everything still owed, else move on", lambda f, w: flow.press(f)),
    Command("card CARD [NAME]", "a real card", _card),
    Command("roll FACE [NAME]", "a real d12", lambda f, w: flow.give(f, read_roll(w.word()), w.anyone())),
    Command("score TOTAL NAME", "a whole initiative total", lambda f, w: flow.give_score(f, w.score(), w.who().id)),
    Command("out NAME", "take a combatant, or one of a group, out", lambda f, w: roster.take_out(f, w.who())),
    Command("in NAME", "bring them back, as an arrival", lambda f, w: roster.bring_in(f, w.who())),
    Command("add [KEY=VALUE...] NAME", "an arrival, with a table file's keys", _add),
    Command("remove NAME", "strike them from the roster", lambda f, w: roster.remove(f, w.who())),
    Command("set KEY=VALUE... NAME", "change a table file's keys", _edit(Words.pairs)),
    Command("speed SPEED NAME", "fast, normal or slow, from the next deal", _edit(lambda w: {"speed": w.word()})),
    Command("hide NAME", "show them to the GM alone", _edit(lambda w: {"hidden": "yes"})),
    Command("reveal NAME", "show them to everyone", _edit(lambda w: {"hidden": "no"})),
    Command("place NUMBER NAME", "move them to that place in the deal order", _seat),
    Command("wound BOXES NAME", "their wounds: 3 in all, or +1, or -1", _wound),
    Command("condition LABEL ROUNDS NAME", "a condition that counts down; 0 lasts until cleared", _condition),
    Command("clear LABEL NAME", "end a condition", _clear),
    Command("hold NAME", "keep the current action for later", lambda f, w: rulings.hold(f, w.who())),
    Command("act NAME", "use a held action now", lambda f, w: rulings.use_held(f, w.who())),
    Command("first NAME", "put them first in their tie", lambda f, w: rulings.put_first(f, w.who())),
    Command("mend OLD NEW [NAME]", "a card or roll in a hand was really another", _mend),
    Command("rescore TOTAL NAME", "mend a score", _rescore),
    Command(
        "give CARD NAME",
        "a card went to the wrong player",
        lambda f, w: rulings.hand_over(f, read_face(w.word()), w.who()),
    ),
    Command(
        "system SYSTEM [KEY=VALUE...]",
        "the system and its options, from the next deal",
        lambda f, w: roster.choose_system(f, w.word(), w.pairs()),
    ),
    Command("new [party]", "a new fight with everyone, or with the party alone", _new),
)
COMMANDS = {command.usage.split()[0]: command for command in _COMMANDS}


def split(line: str) -> tuple[str, str]:
    """The verb, and the rest of the line."""
    if len(line) > LONGEST_LINE:
        raise Refusal("line-too-long", length=len(line), limit=LONGEST_LINE)
    if not line.isprintable():
        line = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in line)
    verb, _, rest = line.strip().partition(" ")
    return verb.lower(), rest.strip()


def carry_out(fight: Fight, verb: str, rest: str, others: tuple[str, ...] = ()) -> None:
    """Change the fight, which is left half changed if this raises. `others` are verbs worth suggesting."""
    if verb not in COMMANDS:
        raise unknown("command", verb, (*COMMANDS, *others), "unknown-command")
    words = Words(rest, COMMANDS[verb].usage, fight)
    COMMANDS[verb].run(fight, words)
    words.end()
