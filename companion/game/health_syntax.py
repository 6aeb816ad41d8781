"""Reads what follows the verbs for health, conditions and counters. Each gives its commands' fields, in order."""

import re

from companion.game.words import Fields, Words
from companion.rules.health.counters import HIGHEST_COUNT
from companion.rules.health.rule import MOST_HIT_POINTS, Track
from companion.rules.reading.names import same
from companion.rules.reading.values import read_name, read_number
from companion.rules.round import flow
from companion.rules.state import Length

_SIGNS = "+-−"


def members(words: Words) -> list[Fields]:
    return [(one.who, one.member) for one in words.targets(words.member())]


def hit_points(words: Words) -> list[Fields]:
    member, amount = words.member(), read_number("the hit points", words.word(), 0, MOST_HIT_POINTS)
    return [(who, number, amount // 2 if half else amount) for who, number, half in words.targets(member, halves=True)]


def boxes(track: Track, words: Words) -> list[Fields]:
    member, count = words.member(), read_number(track.plural, word := words.word(), -99, 99)
    added, targets = word[0] in _SIGNS, words.targets(member, halves=True)
    return [(who, number, int(count / 2) if half else count, added, track.name) for who, number, half in targets]


def counter(words: Words) -> list[Fields]:
    label, word = read_name(words.word(), "the counter"), words.word()
    added = word.startswith(tuple(_SIGNS))
    count = None if word.lower() == "none" else read_number(label, word, -HIGHEST_COUNT if added else 0, HIGHEST_COUNT)
    return [(label, count, added, one.who) for one in words.targets(0)]


def clear(words: Words) -> list[Fields]:
    member, label = words.member(), words.word()
    return [(one.who, one.member, label) for one in words.targets(member)]


def condition(words: Words) -> list[Fields]:
    """Where the game gives a condition a value, a number alone is that, and not so many rounds."""
    system, pairs = flow.system_of(words.fight), words.pairs()
    member, by = words.member(pairs), words.named("by", pairs=pairs).get("by")
    label, value = read_name(words.word(), "the condition"), ""
    valued = {same(known): highest for known, highest in system.valued.items()}
    if (parts := re.fullmatch("(.+) ([0-9]+)", label)) and same(parts[1]) in valued:
        label, value = parts.groups()
    usual = {same(known): length for known, length in system.conditions.items()}
    length = usual[same(label)] if same(label) in usual and (words.is_a_name or not words.left) else words.word()
    if length.isdigit() and not words.is_a_name and re.match("(turn|round)s? ", words.left, re.IGNORECASE):
        length += words.word()
    if same(label) in valued and length.isdigit() and not (value or by):
        value, length = length.lstrip("0") or "1", "0"
    lasting, number = _length(length, by), read_number("the value", value, 1, valued[same(label)]) if value else 0
    return [(one.who, one.member, label, lasting, number) for one in words.targets(member)]


def _length(text: str, by: int | None) -> Length:
    if text.lower() == "start":
        return Length(1, "start", by)
    if turns := re.fullmatch("([0-9]*)turns?", text, re.IGNORECASE):
        return Length(read_number("turns", turns[1] or 1, 1, 999), "turn", by)
    count = read_number("rounds", re.sub("(?i)rounds?$", "", text), 0, 999)
    return Length(count, "turn", by) if by and count else Length(count)
