"""Takes the words of a command one by one, and finds whom they name."""

import re
from typing import Any, NamedTuple

from companion.rules.cards import Face, read_face
from companion.rules.reading.names import same
from companion.rules.reading.sheets import OWN_KEYS
from companion.rules.reading.values import HIGHEST_SCORE, read_number
from companion.rules.refusal import Refusal, unknown
from companion.rules.round import flow
from companion.rules.state import Fight

_QUOTED = r'"(?:[^"]|"")*"'
_WORD = re.compile(rf"({_QUOTED}|\S+)\s*")
_PAIR = re.compile(rf"([^\W\d]\w*)=({_QUOTED}|\S*)\s*")
_SEVERAL = re.compile(rf"{_QUOTED}(?: +{_QUOTED})+")
_TARGET = re.compile(rf"({_QUOTED})(?:#([0-9]{{1,3}}))?(/2)?")  # as in "Orcs"#3/2
_TARGETS = re.compile(rf"{_TARGET.pattern}(?: +{_TARGET.pattern})*")

Fields = tuple[Any, ...]  # of a command, in order


class Target(NamedTuple):
    who: int
    member: int  # of a group; 0 if none is named
    takes_half: bool = False


def unquote(word: str) -> str:
    return word[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, word) else word


class Words:
    """What follows the verb, taken from the left."""

    def __init__(self, text: str, usage: str, fight: Fight, own: int | None) -> None:
        """A player's `own` character is meant wherever no name is given."""
        self.left, self.usage, self.fight, self.own = text, usage, fight, own
        self.unsaid = ""  # that name, if it was meant so

    @property
    def is_a_name(self) -> bool:
        """Whether all that is left is one name, or is several that are each in quotes."""
        return self._is_one_name or bool(_TARGETS.fullmatch(self.left))

    @property
    def _is_one_name(self) -> bool:
        return any(same(combatant.name) == same(self.left) for combatant in self.fight.roster)

    def word(self) -> str:
        match = _WORD.match(self.left)
        if not match:
            raise Refusal("word-missing", usage=self.usage)
        self.left = self.left[match.end() :]
        return unquote(match[1])

    def phrase(self, known: tuple[str, ...]) -> str:
        """A word, or one of the `known` phrases with no quotes round it."""
        for phrase in known:
            if match := re.match(re.escape(phrase) + "( +|$)", self.left, re.IGNORECASE):
                self.left = self.left[match.end() :]
                return phrase
        return self.word()

    def rest(self) -> str:
        rest, self.left = self.left, ""
        return rest

    def is_only(self, word: str) -> bool:
        """Takes the rest, if it is just this word."""
        return self.left.lower() == word and bool(self.rest())

    def one_of(self, kind: str, choices: tuple[str, ...]) -> str:
        if (word := self.word()).lower() not in choices:
            raise unknown(kind, word, choices)
        return word.lower()

    def pairs(self) -> dict[str, str]:
        pairs = {}
        while match := _PAIR.match(self.left):
            pairs[match[1].lower()] = unquote(match[2])
            self.left = self.left[match.end() :]
        return pairs

    def named(self, *keys: str, pairs: dict[str, str] | None = None) -> dict[str, int]:
        """Those whom any of these keys name: in what follows, or in the `pairs` that have been read."""
        pairs = self.pairs() if pairs is None else pairs
        for key in pairs.keys() - keys:
            raise unknown("key", key, keys)
        return {key: self.find(name) for key, name in pairs.items()}

    def face(self) -> Face:
        """Of a hand. A number alone is read as the system's own die."""
        system = flow.system_of(self.fight)
        return read_face(self.word(), system.bare_die or (*system.dice, 12)[0])

    def score(self) -> int:
        return read_number("a score", self.word(), -HIGHEST_SCORE, HIGHEST_SCORE)

    def who(self) -> int:
        if (who := self.anyone()) is None:
            raise Refusal("name-missing", usage=self.usage)
        return who

    def anyone(self) -> int | None:
        if self.own and not self.left:
            self.unsaid = self.fight.who(self.own).name
        return self.find(self.rest()) if self.left else self.own

    def first_of_two(self) -> int:
        """Two names need no quotes, if there is only one way to part them."""
        known, words = {same(name) for name in self.fight.names().values()}, self.left.split()
        parts = [(" ".join(words[:n]), " ".join(words[n:])) for n in range(1, len(words))]
        if len(ways := [way for way in parts if known.issuperset(map(same, way))]) == 1:
            first, self.left = ways[0]
            return self.find(first)
        return self.find(self.word())

    def names(self) -> list[str]:
        """The rest as one name, or as several if each is in quotes."""
        if self._is_one_name or not _SEVERAL.fullmatch(self.left):
            return [self.rest()]
        return re.findall(_QUOTED, self.rest())

    def several(self) -> tuple[int, ...]:
        if not self.left:
            raise Refusal("name-missing", usage=self.usage)
        return tuple(dict.fromkeys(map(self.find, self.names())))

    def member(self, pairs: dict[str, str] | None = None) -> int:
        """Takes a `member=2` from what follows, or from the `pairs` that have been read."""
        if pairs is None and (self._is_one_name or not self.left.lower().startswith("member=")):
            return 0
        given = {"member": self.word().partition("=")[2]} if pairs is None else pairs
        return read_number("the member", given.pop("member", 0), 0, OWN_KEYS["count"].most)

    def targets(self, member: int, halves: bool = False) -> list[Target]:
        """Those who are named. After a name in quotes, #2 says which member, and /2 that they take half."""
        if self._is_one_name or not _TARGETS.fullmatch(self.left):
            return [Target(self.who(), member)]
        found = _TARGET.findall(self.rest())
        if not halves and any(half for *_, half in found):
            raise Refusal("too-many-words", text="/2", usage=self.usage)
        named = {(self.find(name), int(number or member)): bool(half) for name, number, half in found}
        return [Target(*whom, half) for whom, half in named.items()]

    def find(self, name: str) -> int:
        ids = {same(combatant.name): combatant.id for combatant in self.fight.roster}
        # A name may itself be in quotes, so they are dropped only if it is not.
        name = name if same(name) in ids else unquote(name)
        if same(name) not in ids:
            raise unknown("combatant", name, (combatant.name for combatant in self.fight.roster), "unknown-combatant")
        return ids[same(name)]
