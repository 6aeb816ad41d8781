"""Reads a table file, or a roster saved from a spreadsheet."""

import codecs
import csv
import io
import re
import tomllib
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from companion.rules import registry
from companion.rules.names import same
from companion.rules.refusal import BadInput, Refusal, unknown
from companion.rules.sheets import KEYS, MOST_COMBATANTS, make_table, read_options, read_sheet
from companion.rules.state import Sheet, Table

LARGEST_FILE = 1_000_000
LARGEST_WORKBOOK = 10_000_000  # unpacked
_TOP_KEYS = ("system", "rules", "combatant")
_TOTALS = ("total", "totals", "sum", "grand total")
_MOST_ROWS, _MOST_COLUMNS = 20_000, 256
Cells = Sequence[object]


def example(name: str) -> Path:
    """One of the table files that ship with Turncrier."""
    here = Path(__file__).parents[1]
    return next(folder for folder in (here / "examples", here.parent / "examples") if folder.is_dir()) / f"{name}.toml"


def read_table(path: Path, system: str | None = None) -> Table:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    return parse_table(data, str(path), system)


def parse_table(data: bytes, name: str, system: str | None = None) -> Table:
    """`system` replaces a table file's own, and a spreadsheet needs it."""
    try:
        if len(data) > LARGEST_FILE:
            raise BadInput("the file is larger than the limit of 1 MB")
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise BadInput("this is an old or password-protected workbook: save it as .xlsx or .csv")
        workbook, suffix = data.startswith(b"PK\x03\x04"), Path(name).suffix.lower()
        if not workbook and suffix not in (".csv", ".tsv", ".txt", ".xlsx"):
            return _from_toml(read_toml(data), system)
        if not workbook and suffix == ".xlsx":
            raise BadInput("this is not an .xlsx workbook")
        sheets = _from_rows(_workbook_rows(data) if workbook else _csv_rows(decode(data)))
        if system is None:
            raise BadInput(f"a roster names no system: add --system, with one of {', '.join(registry.SYSTEMS)}")
        return make_table(registry.named(system), {}, sheets)
    except Refusal as refusal:
        raise refusal.within(name) from None


def decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:200]:
        encodings = ["utf-16-be" if data[0:200:2].count(0) > data[1:200:2].count(0) else "utf-16-le"]
    else:
        encodings = ["utf-8-sig"] if data.startswith(codecs.BOM_UTF8) else ["utf-8", "cp1252"]
    for encoding in encodings:
        try:
            return re.sub("\r+\n?", "\n", data.decode(encoding)).rstrip("\x1a\0").lstrip("\ufeff")
        except UnicodeDecodeError:
            continue
    raise BadInput("this is not text in UTF-8, UTF-16 or Windows-1252")


def read_toml(data: bytes) -> dict[str, object]:
    text = decode(data)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadInput("its brackets are nested too deeply") from None
    except ValueError as error:
        try:  # word processors and phones curl the quotes, and web pages harden the spaces
            return tomllib.loads(
                re.sub('[“„]([^\n"]*)[”“]|‘([^\n"]*)’', lambda m: f'"{m[1] or m[2] or ""}"', text).replace("\xa0", " ")
            )
        except (ValueError, RecursionError):
            raise BadInput(f"not valid TOML: {error}") from None


def _from_toml(document: Mapping[str, object], override: str | None) -> Table:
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
    return make_table(system, options, _sheets((f"combatant {n}", keys) for n, keys in enumerate(combatants, 1)))


def _sheets(entries: Iterable[tuple[str, Mapping[str, object]]]) -> list[Sheet]:
    sheets: list[Sheet] = []
    for place, keys in entries:
        try:
            if len(sheets) == MOST_COMBATANTS:
                raise BadInput(f"the limit is {MOST_COMBATANTS} combatants")
            sheets.append(read_sheet(keys))
        except Refusal as refusal:
            who = (
                f" ({str(keys['name']).strip()[:40]})"
                if str(keys.get("name", "")).strip().isprintable() and keys.get("name")
                else ""
            )
            raise refusal.within(place + who) from None
    if not sheets:
        raise BadInput("there is no combatant in it")
    return sheets


def _is_header(cells: Cells) -> bool:
    return any(isinstance(cell, str) and same(cell) == "name" for cell in cells)


def _csv_rows(text: str) -> list[Cells]:
    """Split by whichever separator gives a header with the most known columns."""

    def known_columns(separator: str) -> int:
        for line in text.split("\n"):
            if "name" in line.lower() and len(line) < 100_000:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                if _is_header(cells):
                    return 1000 * sum(same(cell) in KEYS for cell in cells) + len(cells)
        return 0

    # With a lone `name` column any separator serves, and the tab is the least likely to cut a name.
    separator = max("\t,;|", key=known_columns)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows: list[Cells] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        raise BadInput(f"row {len(rows) + 1}: {error}") from None
    if rows and any(str(cell).count("\n") and str(cell).count(separator) and text.count('"') % 2 for cell in rows[-1]):
        raise BadInput(f"row {len(rows)}: a quotation mark is never closed")
    return rows


def _workbook_rows(data: bytes) -> list[Cells]:
    """The first visible sheet that has a header."""
    import openpyxl  # slow to load, and seldom needed

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK:
                raise BadInput("the workbook is larger than the limit of 10 MB, unpacked")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions, which do not matter here
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
            )
            for sheet in sorted(values.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
                rows = []
                for page in (sheet, formulas[sheet.title]):
                    page.reset_dimensions()  # some writers state too small a size
                    rows.append(
                        [
                            row[:_MOST_COLUMNS]
                            for _, row in zip(range(_MOST_ROWS), page.iter_rows(values_only=True), strict=False)
                        ]
                    )
                if any(map(_is_header, rows[0])):
                    return [_computed(*pair) for pair in zip(*rows, strict=True)]
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise BadInput(f"the workbook cannot be read: {error}") from None
    return []


class _Uncomputed(str):
    """A formula with no value saved beside it."""


def _computed(values: Cells, formulas: Cells) -> Cells:
    return [
        _Uncomputed(formula) if value is None and formula else value
        for value, formula in zip(values, formulas, strict=True)
    ]


def _from_rows(rows: list[Cells]) -> list[Sheet]:
    top = next((number for number, cells in enumerate(rows) if _is_header(cells)), None)
    if top is None:
        raise BadInput("no row has a `name` cell, so there is no header")
    header = [same(str(cell or "")) for cell in rows[top]]
    for key in KEYS:
        if header.count(key) > 1:
            raise BadInput(f"row {top + 1}: there are two `{key}` columns")
    return _sheets(_keyed(header, rows[top + 1 :], top + 2))


def _keyed(header: list[str], rows: list[Cells], first: int) -> Iterator[tuple[str, dict[str, object]]]:
    for number, cells in enumerate(rows, first):
        if [same(str(cell or "")) for cell in cells] == header:
            continue
        keys = {
            key: cell
            for key, cell in zip(header, cells, strict=False)
            if key in KEYS and cell is not None and same(str(cell))
        }
        for key, cell in keys.items():
            if isinstance(cell, _Uncomputed):
                raise BadInput(
                    f"row {number}: {key} is a formula with no saved value: open the workbook and save it again"
                )
        for key in {"name", "side"} & keys.keys():
            keys[key] = str(keys[key])
        # Neither a sum of the columns nor the fence around text copied from a chat is a combatant.
        name, rest = same(str(keys.get("name", ""))), [str(cell) for key, cell in keys.items() if key != "name"]
        total = name.rstrip(":") in _TOTALS and rest and not any(map(str.isalpha, "".join(rest)))
        if keys and not total and not name.startswith("```"):
            yield f"row {number}", keys
