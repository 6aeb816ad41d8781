"""A CSV file or a workbook to rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence, Sized
from itertools import islice
from typing import Any, NamedTuple

from companion.rules.refusal import BadInput, Refusal

LARGEST_WORKBOOK = 10_000_000  # unpacked
_MOST_ROWS, _MOST_COLUMNS = 20_000, 256
_MOST_STRAY_QUOTES, _MOST_REPEATS = 20, 20_000
Cells = Sequence[object]
Notify = Callable[[str], None]  # takes a notice: the file loads, but not all of it may be as was meant


class Uncomputed(str):
    """A formula with no value saved beside it."""


class Repeated(str):
    """The value of a merged cell, in one of its rows below the first."""


def and_more(places: Sized) -> str:
    """For a notice that names only the first of them."""
    return f" and {len(places) - 1} more" * (len(places) > 1)


def split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def csv_rows(text: str, separator: str, notify: Notify) -> list[Cells]:
    """A quotation mark that is left open does not swallow the rows after it."""
    lines, rows, done = text.split("\n"), list[Cells](), 0
    try:
        for _ in range(_MOST_STRAY_QUOTES):
            for cells, spanned in _records(lines[done:], separator):
                done += len(spanned)
                if len(spanned) > 1 and not _is_well_quoted(spanned, separator):
                    done -= len(spanned) - 1
                    rows.append(_split_to_the_stray(spanned[0], separator))
                    notify(f"row {len(rows)}: a quotation mark is never closed, so it is left out")
                    break
                rows.append(cells)
                if len(cells) > 1 and any(line.count(separator) == len(cells) - 1 for line in spanned[1:]):
                    notify(f"row {len(rows)}: one cell in quotation marks runs over lines that look like rows")
            else:
                return rows
    except csv.Error as error:
        raise BadInput(f"row {len(rows) + 1}: {error}") from None
    raise BadInput(f"row {len(rows)}: a quotation mark is never closed, as in many rows before it")


def _records(lines: list[str], separator: str) -> Iterator[tuple[list[str], list[str]]]:
    """The cells of each row, and the lines that it takes up."""
    reader, start = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        yield cells, lines[start : reader.line_num]
        start = reader.line_num


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    """Spaces after a closing mark are forgiven, as people type them."""
    text = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', "\n".join(lines))
    try:
        next(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _split_to_the_stray(line: str, separator: str) -> list[str]:
    *whole, open_cell = split(line, separator)
    return [*whole, *open_cell.split(separator)]


def is_workbook(data: bytes) -> bool:
    """Other programs' files are zip archives too. A broken archive is left for the workbook's reader to explain."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return any(name.lower().startswith("xl/") for name in archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return True


class Grid(NamedTuple):
    rows: list[Cells]
    folded: set[int]  # the numbers of the rows that the workbook does not show


def workbook_sheets(data: bytes) -> dict[str, Grid]:
    """By title, the visible ones first."""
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
            sheets = sorted(values.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
            return {sheet.title: _grid(sheet, formulas[sheet.title]) for sheet in sheets}
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise BadInput(f"the workbook cannot be read: {error}") from None


def _grid(values: Any, formulas: Any) -> Grid:
    from openpyxl.utils import range_boundaries
    from openpyxl.xml.functions import iterparse

    rows = [list(map(_value, *pair)) for pair in zip(_rows(values), _rows(formulas), strict=True)]
    folded, room = set(), _MOST_REPEATS
    with values._get_source() as source:  # read-only, openpyxl tells of neither merged cells nor hidden rows
        for _, element in iterparse(source):
            if element.tag.endswith("}row") and element.get("hidden") in ("1", "true"):
                folded.add(int(element.get("r", 0)))
            elif element.tag.endswith("}mergeCell") and room > 0:
                left, top, _, bottom = (bound or 1 for bound in range_boundaries(element.get("ref")))
                room -= _repeat(rows[top - 1 : bottom], left - 1)
            element.clear()
    return Grid(list(rows), folded)


def _repeat(rows: list[list[object]], column: int) -> int:
    """Copy the first row's cell into the others. Returns how many they are."""
    if rows and column < len(rows[0]) and rows[0][column] is not None:
        for row in rows[1:]:
            row += [None] * (column + 1 - len(row))
            row[column] = Repeated(rows[0][column])
    return len(rows)


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some writers state too small a size
    return (row[:_MOST_COLUMNS] for row in islice(sheet.iter_rows(), _MOST_ROWS))


def _value(computed: Any, written: Any) -> object:
    # A formula whose result is empty text has no value either, but is marked as giving text.
    if computed.value is None and written.value and computed.data_type != "str":
        return Uncomputed(written.value)
    return computed.value
