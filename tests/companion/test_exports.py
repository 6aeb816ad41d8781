import csv
import io

from companion.storage import export
from companion.storage.records import Line

LINES = [
    Line(7, 2, 0, "add Wolf", "", "Wolf arrives.", "The den", 1_700_000_000),
    Line(8, 2, 1, "card KH", "Waiting for Wolf", "Aria is dealt the K♥.", "The den", 1_700_000_060),
]


def test_a_csv_log_has_all_that_the_log_holds():
    heads, _, row = csv.reader(io.StringIO(export.as_csv(LINES).removeprefix("\ufeff")))
    assert heads == ["revision", "fight", "round", "command", "result", "story", "title", "time"]
    assert row == ["8", "2", "1", "card KH", "Waiting for Wolf", "Aria is dealt the K♥.", "The den", "1700000060"]


def test_what_was_prepared_comes_under_a_heading_of_its_own():
    for page in (export.as_markdown(LINES), export.story_as_markdown(LINES)):
        assert [line for line in page.splitlines() if line.startswith("## ")] == ["## Before the fight", "## Round 1"]
