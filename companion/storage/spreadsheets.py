"""Finds the roster in a spreadsheet: its header, what each column means, and the keys of each combatant."""

import re
from collections.abc import Container, Iterator
from itertools import zip_longest
from typing import NamedTuple

from companion.rules.colours import COLOURS
from companion.rules.names import same
from companion.rules.refusal import BadInput, Refusal, nearest
from companion.rules.sheets import KEYS, OTHER_INITIATIVES, PARTY_WORDS, RANGES, read_sheet
from companion.storage import cells
from companion.storage.cells import Cells, Notify, Repeated, Uncomputed, and_more

_NAME_HEADS = (
    "name",
    "character",
    "character name",
    "npc",
    "npc name",
    "party member name",
    "party member",
    "combatant",
)
_KINDS = (*PARTY_WORDS, "npc", "character")  # what a column of kinds holds, where one of names does not
_SECTIONS = (*PARTY_WORDS, "npcs", "foes", "enemies", "monsters", "allies", "notes")
_FORMS = dict.fromkeys(("initiative", *OTHER_INITIATIVES), "like 9+2d6") | {"auto": "yes or no", "hidden": "yes or no"}
_FORMS |= {key: f"a whole number from {least} to {most}" for key, (least, most) in RANGES.items()}
_FORMS["colour"] = f"one of {', '.join(COLOURS)}"
_FORMS["edge"] += " (did you mean 'edges'?)"
# The first release ignored every other column, and a sheet that it loaded must load still.
_STRICT = ("name", "speed", "reaction", "dice", "edges", "tokens", "modifier", "side", "count", "auto", "hidden")
_TOTALS = ("total", "totals", "sum", "grand total")
# With a lone `name` column any separator serves, and the tab is the least likely to cut a name.
_SEPARATORS = "\t,;|"
_LONGEST_HEADER = 100_000  # characters
_SAMPLES, _SAMPLED_COLUMNS, _SAMPLE_LENGTH = 3, 12, 30
Entry = tuple[str, dict[str, object]]  # where it is, and its keys


class NoHeader(BadInput):
    """`columns` has the first few cells of each column that has any, by its number from 1, for the GM to choose."""

    def __init__(self, rows: list[Cells]) -> None:
        super().__init__("no row has a `name` cell, so there is no header: write `name` over the column of names")
        columns = zip_longest(*(row[:_SAMPLED_COLUMNS] for row in rows[:50]))
        filled = ([str(cell).strip()[:_SAMPLE_LENGTH] for cell in column if _text(cell)] for column in columns)
        self.columns = {number: texts[:_SAMPLES] for number, texts in enumerate(filled, 1) if texts}


class Header(NamedTuple):
    row: int  # from 0; -1 if the sheet has none
    names: int  # the column of names, from 0
    plain: bool  # it says just `name`


def from_csv(text: str, name_column: int | None, notify: Notify) -> Iterator[Entry]:
    lines = [line for line in text.split("\n") if len(line) < _LONGEST_HEADER]
    separator = max(_SEPARATORS, key=lambda separator: _fitness(lines, separator))
    rows = cells.csv_rows(text, separator, notify)
    return _entries(rows, _header(rows) or _chosen(rows, name_column, notify), notify)


def from_workbook(data: bytes, name_column: int | None, notify: Notify) -> Iterator[Entry]:
    sheets = cells.workbook_sheets(data)
    headers = {title: header for title, grid in sheets.items() if (header := _header(grid.rows))}
    if not headers:
        rows = next((grid.rows for grid in sheets.values() if any(map(any, grid.rows))), [])
        return _entries(rows, _chosen(rows, name_column, notify), notify)
    first, *others = sorted(headers, key=lambda title: not headers[title].plain)
    for title in others:
        notify(f"only the sheet {first!r} is read, and not {title!r}")
    return _entries(sheets[first].rows, headers[first], notify, sheets[first].folded)


def _text(cell: object) -> str:
    return "" if cell is None else same(str(cell))


def _head(cell: object) -> str:
    """As in `Hidden?` or `Name:`."""
    return _text(cell).rstrip("?:* ")


def _key(cell: object) -> str:
    """As in `Data Processing` or `Hot-sim`."""
    return re.sub("[ -]", "_", _head(cell))


def _is_number(cell: object) -> bool:
    return bool(re.fullmatch("[+-]?[0-9][0-9.,]*", _text(cell)))


def _fitness(lines: list[str], separator: str) -> tuple[int, ...]:
    """The best separator gives a header with the most known columns, or else parts the most lines."""
    for plain, heads in ((1, _NAME_HEADS[:1]), (0, _NAME_HEADS)):
        for line in (line for line in lines if any(head in line.lower() for head in heads)):
            row = [(_text if plain else _head)(cell) for cell in cells.split(line, separator)]
            if any(head in row for head in heads):
                return 1 + plain, sum(cell in KEYS for cell in row), len(row)
    return 0, sum(separator in line for line in lines)


def _header(rows: list[Cells]) -> Header | None:
    """The first row with a `name` cell, or else with another word for it."""
    for number, row in enumerate(rows):
        if "name" in (texts := list(map(_text, row))):
            return Header(number, texts.index("name"), True)
    for number, row in enumerate(rows):
        heads = list(map(_head, row))
        if (column := next((heads.index(head) for head in _NAME_HEADS if head in heads), None)) is not None:
            others = (_text(other[column]) for other in rows if other is not row and column < len(other))
            is_data = any(map(_is_number, row)) or any(text in _KINDS and text != heads[column] for text in others)
            return None if is_data else Header(number, column, False)
    return None


def _chosen(rows: list[Cells], name_column: int | None, notify: Notify) -> Header:
    """The first row is a header after all if it has a known key, or a word over a number."""
    filled = [(n, row) for n, row in enumerate(rows) if name_column and any(map(_text, row[name_column - 1 :][:1]))]
    if not (name_column and filled):
        raise NoHeader(rows)
    (top, first), (_, last) = filled[0], filled[-1]
    words_over_numbers = any(_text(a) and _is_number(b) for a, b in zip(first, last, strict=False))
    if any(_key(cell) in KEYS for cell in first) or (words_over_numbers and not any(map(_is_number, first))):
        notify(f"row {top + 1} is taken for a header")
        return Header(top, name_column - 1, False)
    return Header(-1, name_column - 1, False)


def _entries(rows: list[Cells], header: Header, notify: Notify, folded: Container[int] = ()) -> Iterator[Entry]:
    heads = rows[header.row] if header.row >= 0 else ()
    texts, columns = list(map(_text, heads)), _columns(heads, header)
    # The header may come again, as at the top of a second page.
    body = {n: row for n, row in enumerate(rows, 1) if n > header.row + 1 and list(map(_text, row)) != texts}
    _name_the_ignored(heads, list(body.values()), set(columns.values()), notify)
    keyed = {number: _keys(row, columns) for number, row in body.items()}
    lenient = [key for key, n in columns.items() if key != "name" and (key not in _STRICT or texts[n] != key)]
    for key in lenient:
        _drop_unreadable(key, keyed, notify)
    keyed = {number: keys for number, keys in keyed.items() if keys.keys() - lenient}
    for number, keys in keyed.items():
        name = _text(keys.get("name"))
        for key in (key for key, cell in keys.items() if isinstance(cell, Uncomputed)):
            raise BadInput(f"row {number}: {key} is a formula with no saved value: open the workbook and save it again")
        if _is_total(body[number], keys):
            if number != next(reversed(keyed)):
                notify(f"row {number} is taken for a total, and left out")
        elif not name.startswith("```"):  # the fence around text that was copied from a chat
            if number in folded:
                notify(f"row {number} is folded away in the workbook, but is read")
            if len(keys) == 1 and (name in _SECTIONS or ":" in name):
                notify(f"row {number} looks like a heading or a note, but is read as a combatant")
            yield f"row {number}", keys | {key: str(keys[key]) for key in {"name", "side"} & keys.keys()}


def _keys(row: Cells, columns: dict[str, int]) -> dict[str, object]:
    """A merged cell counts for each row that has a name of its own."""
    keys = {key: row[n] for key, n in columns.items() if n < len(row) and _text(row[n])}
    named = "name" in keys and not isinstance(keys["name"], Repeated)
    return {key: cell for key, cell in keys.items() if named or not isinstance(cell, Repeated)}


def _drop_unreadable(key: str, keyed: dict[int, dict[str, object]], notify: Notify) -> None:
    dropped = {}
    for number, keys in keyed.items():
        try:
            read_sheet({"name": "anyone"} | {key: keys[key] for key in keys.keys() & {key}})
        except Refusal:
            dropped[number] = str(keys.pop(key))[:40]
    for number, text in list(dropped.items())[:1]:
        notify(f"row {number}{and_more(dropped)}: {key} is left out, as {text!r} is not {_FORMS.get(key, 'readable')}")


def _columns(heads: Cells, header: Header) -> dict[str, int]:
    texts = list(map(_text, heads))
    for key in _STRICT:
        if texts.count(key) > 1:
            raise BadInput(f"row {header.row + 1}: there are two `{key}` columns")
    near = {key: n for n, cell in reversed(list(enumerate(heads))) if (key := _key(cell)) in KEYS}
    columns = near | {key: texts.index(key) for key in KEYS if key in texts} | {"name": header.names}
    return dict(sorted(columns.items(), key=lambda column: column[1]))


def _name_the_ignored(heads: Cells, body: list[Cells], read: set[int], notify: Notify) -> None:
    filled = {n for row in body for n, cell in enumerate(row) if _text(cell)}
    ignored = []
    for n in sorted((filled | {n for n, cell in enumerate(heads) if _text(cell)}) - read):
        head = str(heads[n]).strip()[:40] if n < len(heads) and _text(heads[n]) else ""
        near = _meant(_key(head)) if _text(head) not in KEYS else None
        ignored.append((repr(head) if head else f"column {n + 1}") + f" (did you mean {near!r}?)" * bool(near))
    if ignored:
        notify(f"{'this column is' if len(ignored) == 1 else 'these columns are'} ignored: {', '.join(ignored)}")


def _meant(head: str) -> str | None:
    """The key that it is near, or short for, as REA is."""
    return nearest(head, KEYS) or next((key for key in KEYS if len(head) > 2 and key.startswith(head)), None)


def _is_total(row: Cells, keys: dict[str, object]) -> bool:
    rest = "".join(str(cell) for key, cell in keys.items() if key != "name")
    only_numbers = (bool(rest) or any(map(_is_number, row))) and not any(map(str.isalpha, rest))
    return _text(keys.get("name")).rstrip(":") in _TOTALS and only_numbers
