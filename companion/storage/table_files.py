"""Reads a table file, or a roster saved from a spreadsheet."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path

from companion.rules import registry
from companion.rules.refusal import BadInput, Refusal, unknown
from companion.rules.sheets import MOST_COMBATANTS, PARTY_WORDS, make_table, read_options, read_sheet
from companion.rules.state import PARTY, Sheet, Table
from companion.storage import cells, spreadsheets
from companion.storage.cells import Notify, and_more
from companion.storage.text import LARGEST_FILE, decode, read_toml

_TOP_KEYS = ("system", "rules", "combatant")
_TEXT_SPREADSHEETS = (".csv", ".tsv", ".txt")
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how they begin
_OTHER_KIND = "this kind of file cannot be read: save it as .xlsx or .csv, or give a .toml table file"
_MOST_NOTICES = 6
_SLIP_OF_THE_PEN = 0.85  # how alike two words are: Pary is, and NPC is not, a slip for a word for the party


def example(name: str) -> Path:
    """One of the table files that ship with Turncrier."""
    here = Path(__file__).parents[1]
    return next(folder for folder in (here / "examples", here.parent / "examples") if folder.is_dir()) / f"{name}.toml"


def read_table(path: Path, system: str | None = None, notify: Notify = lambda _: None) -> Table:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    return parse_table(data, str(path), system, notify)


def parse_table(
    data: bytes, name: str, system: str | None = None, notify: Notify = lambda _: None, name_column: int | None = None
) -> Table:
    """`system` replaces a table file's own, and a spreadsheet needs it. `name_column` is for one with no header."""
    notices: list[str] = []
    try:
        table = _parse(data, Path(name).suffix.lower(), system, name_column, notices.append)
    except Refusal as refusal:
        raise refusal.within(name) from None
    _doubt_sides(table.sheets, notices.append)
    notices += registry.named(table.system).doubts(table.sheets)
    if len(notices) > _MOST_NOTICES:
        notices[_MOST_NOTICES - 1 :] = [f"and {len(notices) - _MOST_NOTICES + 1} more notices"]
    if notices:
        notify(f"{name}: {'; '.join(notices)}")
    return table


def _parse(data: bytes, suffix: str, system: str | None, name_column: int | None, notify: Notify) -> Table:
    if len(data) > LARGEST_FILE:
        raise BadInput("the file is larger than the limit of 1 MB")
    if data.startswith(_OLD_WORKBOOK):
        raise BadInput("this is an old or password-protected workbook: save it as .xlsx or .csv")
    if data.startswith(_ZIP):
        if not cells.is_workbook(data):
            raise BadInput(_OTHER_KIND)
        entries = spreadsheets.from_workbook(data, name_column, notify)
    elif suffix == ".xlsx":
        raise BadInput("this is not an .xlsx workbook")
    elif suffix in _TEXT_SPREADSHEETS:
        entries = spreadsheets.from_csv(decode(data), name_column, notify)
    else:
        return _from_toml(_document(data, suffix), system, notify)
    sheets = _sheets(entries, notify)
    if system is None:
        raise BadInput(f"a roster names no system: add --system, with one of {', '.join(registry.SYSTEMS)}")
    return make_table(registry.named(system), {}, sheets)


def _document(data: bytes, suffix: str) -> Mapping[str, object]:
    """A table file may bear any name, but only of a .toml one is it known that it was meant to be one."""
    try:
        return read_toml(data)
    except BadInput:
        if suffix in (".toml", ""):
            raise
        raise BadInput(_OTHER_KIND) from None


def _from_toml(document: Mapping[str, object], override: str | None, notify: Notify) -> Table:
    for key in document:
        if key not in _TOP_KEYS:
            raise unknown("key", key, _TOP_KEYS)
    rules, combatants = document.get("rules", {}), document.get("combatant", [])
    if not isinstance(rules, dict):
        raise BadInput("rules must be a section: write [rules]")
    if not isinstance(combatants, list) or not all(isinstance(keys, dict) for keys in combatants):
        raise BadInput("each combatant needs a section of its own: write [[combatant]], with two brackets")
    system = registry.named(str(document.get("system", override or "u13")))
    try:
        options = read_options(system, rules)
    except Refusal as refusal:
        raise refusal.within("[rules]") from None
    if override and (other := registry.named(override)) is not system:
        system, options = other, read_options(other, {key: rules[key] for key in rules if key in other.options})
    entries = ((f"combatant {n}", keys) for n, keys in enumerate(combatants, 1))
    return make_table(system, options, _sheets(entries, notify))


def _sheets(entries: Iterable[tuple[str, Mapping[str, object]]], notify: Notify) -> list[Sheet]:
    sheets, overruled = list[Sheet](), list[str]()
    for place, keys in entries:
        name = str(keys.get("name", "")).strip()[:40]
        place += f" ({name})" if name and name.isprintable() else ""
        try:
            if len(sheets) == MOST_COMBATANTS:
                raise Refusal("too-many-combatants", limit=MOST_COMBATANTS)
            sheets.append(read_sheet(keys))
        except Refusal as refusal:
            raise refusal.within(place) from None
        if "initiative" in keys and "dice" in keys:
            overruled.append(place)
    if not sheets:
        raise BadInput("there is no combatant in it")
    if overruled:
        notify(f"{overruled[0]}{and_more(overruled)}: initiative is left out, as dice is given too: reaction counts")
    return sheets


def _doubt_sides(sheets: tuple[Sheet, ...], notify: Notify) -> None:
    sides = list(dict.fromkeys(sheet.side for sheet in sheets))
    for side in sides:
        if side != PARTY and get_close_matches(side, PARTY_WORDS, cutoff=_SLIP_OF_THE_PEN):
            notify(f"the side {side!r} makes a foe: did you mean {PARTY!r}?")
    if len(sides) > 1 and PARTY not in sides:
        notify(f"nobody's side is {PARTY!r}, so all are foes")
