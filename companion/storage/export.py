"""A fight's log, or its story, as a file to keep."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from itertools import groupby

from companion.storage.records import Line


def as_markdown(lines: list[Line]) -> str:
    return _by_rounds(
        f"Fight {lines[0].fight}", lines, lambda line: f"**{_plain(line.command)}** {_plain(line.result)}".rstrip()
    )


def as_csv(lines: list[Line]) -> str:
    return _table(Line._fields, lines)


def story_as_markdown(lines: list[Line]) -> str:
    def sentences(line: Line) -> str:
        return re.sub(r"^([0-9]*)([-+.)])", r"\1\\\2", _plain(line.story or ""))  # or it would start a list

    title = lines[-1].title or f"Fight {lines[-1].fight}"
    return _by_rounds(_plain(title), [line for line in lines if line.story], sentences)


def story_as_csv(lines: list[Line]) -> str:
    rows = ((lines[-1].title, line.round, line.story) for line in lines if line.story)
    return _table(("fight", "round", "story"), rows)


def _plain(words: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&#!$])", r"\\\1", words)


def _by_rounds(title: str, lines: list[Line], item: Callable[[Line], str]) -> str:
    page = [f"# {title}"]
    for round, own in groupby(lines, lambda line: line.round):
        page += ["", f"## Round {round}" if round else "## Before the fight", "", *(f"- {item(line)}" for line in own)]
    return "\n".join(page) + "\n"


def _table(heads: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    def cell(value: object) -> object:
        # A spreadsheet would run it as a formula; one that splits at semicolons, also after those.
        return re.sub(r"(^|;)(\s*[=+\-@])", r"\1'\2", value) if isinstance(value, str) else value

    page = io.StringIO()
    csv.writer(page).writerows([heads, *(map(cell, row) for row in rows)])
    return "\ufeff" + page.getvalue()  # without the mark, Excel misreads UTF-8


FORMATS = {"md": as_markdown, "csv": as_csv}
STORY_FORMATS = {"md": story_as_markdown, "csv": story_as_csv}
