"""The fight's log, for reading and for export."""

import csv
import io
import re
from pathlib import Path

import msgspec

from companion.rules.refusal import BadInput
from companion.storage.opening import DAMAGE, for_reading
from companion.storage.records import Line


def read_log(database: Path | None, fight: int | None = None, most: int = -1) -> list[Line]:
    """The last `most` lines of a fight, by default the one in play."""
    if database is None or not database.exists():
        raise BadInput(f"{database or 'the journal'}: no fight has been saved")
    try:
        with for_reading(database) as journal:
            journal.text_factory = lambda text: text.decode(errors="replace")
            current = "(SELECT fight FROM log ORDER BY revision DESC LIMIT 1)"
            rows = journal.execute(
                f"SELECT * FROM log WHERE fight = coalesce(?, {current}) ORDER BY revision DESC LIMIT ?", [fight, most]
            )
            lines = [msgspec.convert(row, Line) for row in rows][::-1]
    except DAMAGE as error:
        raise BadInput(f"{database}: {error}") from None
    if not lines:
        raise BadInput(f"{database}: the log has no fight {fight or ''}".strip())
    return lines


def as_markdown(lines: list[Line]) -> str:
    def text(words: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|~&#!$])", r"\\\1", words)

    page, round = [f"# Fight {lines[0].fight}"], None
    for line in lines:
        if line.round != round:
            round = line.round
            page += ["", f"## Round {round}", ""]
        page.append(f"- **{text(line.command)}** {text(line.result)}".rstrip())
    return "\n".join(page) + "\n"


def as_csv(lines: list[Line]) -> str:
    def text(words: str) -> str:
        # A spreadsheet would run it as a formula; one that splits at semicolons, also after those.
        return re.sub(r"(^|;)(\s*[=+\-@])", r"\1'\2", words)

    page = io.StringIO()
    csv.writer(page).writerows([Line._fields, *((*line[:3], text(line.command), text(line.result)) for line in lines)])
    return "\ufeff" + page.getvalue()  # without the mark, Excel misreads UTF-8


FORMATS = {"md": as_markdown, "csv": as_csv}
