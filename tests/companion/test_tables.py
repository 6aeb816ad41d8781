import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.rules.refusal import Refusal
from companion.settings import read_settings
from companion.storage.table_files import example, parse_table, read_table
from companion.views.refusals import for_gm
from tests.support.play import table_of, who
from tests.support.refused import refused

CLEAN = table_of(
    who("Zoë, the Bold", speed="fast", reaction=6, auto=True), who("Orc", speed="slow", edges=["quick", "level-headed"])
)
ROWS = [
    ["name", "speed", "reaction", "auto", "edges"],
    ["Zoë, the Bold", "fast", 6, True, None],
    ["Orc", "slow", None, False, "quick, level-headed"],
]
CSV = 'name,speed,reaction,auto,edges\n"Zoë, the Bold",fast,6,yes,\nOrc,slow,,no,"quick, level-headed"\n'
UNTIDY = (
    "Our party;;\r\n\r\nNotes; NAME ;Speed;Reaction;Auto;Edges;;\r\n"
    "x; Zoë, the\xa0Bold ;#fast as lightning;6,0;TRUE;\r\n;;;\r\nonly a note\r\n"
    ";Orc;Slow as Molasses; ;0;Quick, Level Headed\r\n;Total;;6\r\n"
)
TOML = (
    '[[combatant]]\nname = "Zoë, the Bold"\nspeed = "fast"\nreaction = 6\nauto = true\n'
    '[[combatant]]\nname = "Orc"\nspeed = "slow"\nedges = ["quick", "level-headed"]\n'
)


def workbook(rows, cover=False):
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet() if cover else book.active
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", CSV),
        ("a.CSV", UNTIDY),
        ("a.txt", UNTIDY.replace(";", "\t")),
        ("a.csv", "sep=,\r" + CSV.replace("\n", "\r")),
        ("a.csv", "```csv\n" + CSV.replace(",6,", ",6E+00,") + "```"),
        ("a.toml", TOML.replace("\n", "\r\n")),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(name, text, encoding):
    assert parse_table(text.encode(encoding), name, "u13") == CLEAN


def test_curled_quotes_in_a_table_file():
    assert parse_table(TOML.replace('"Orc"', "“Orc”").encode(), "a.toml") == CLEAN


def test_a_workbook_with_a_cover_sheet_and_a_title():
    assert parse_table(workbook([["Our party"], [], *ROWS], cover=True), "a.xlsx", "u13") == CLEAN


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        (
            "t.toml",
            '[[combatant]]\nname = "A"\nsped = "fast"',
            "combatant 1 (A): unknown key 'sped': did you mean 'speed'",
        ),
        ("t.toml", 'system = "u31"', "did you mean 'u13'"),
        ("t.toml", '[[combatants]]\nname = "A"', "did you mean 'combatant'"),
        ("t.toml", '[combatant]\nname = "A"', "[[combatant]]"),
        ("t.toml", '[rules]\nace = "hihg"', "[rules]: unknown value for ace, 'hihg': did you mean 'high'"),
        ("t.toml", "\n\nname = ", "not valid TOML"),
        ("t.toml", "x = " + "[" * 5000, "nested too deeply"),
        ("t.toml", "", "no combatant"),
        ("t.toml", '[[combatant]]\nspeed = "fast"', "the name is missing"),
        ("t.toml", '[[combatant]]\nname = "A"\nreaction = true', "reaction must be a whole number"),
        ("t.toml", '[[combatant]]\nname = "A"\nreaction = 995', "score limit of 999"),
        ("t.toml", '[[combatant]]\nname = "A"\n' * 201, "the limit is 200"),
        ("t.toml", "#" * 1_000_001, "1 MB"),
        ("r.csv", "who,speed\nA,fast", "no row has a `name` cell"),
        ("r.csv", "name,dice\nA,2\n\nB,2.5", "row 4 (B): dice must be a whole number"),
        ("r.csv", "name,dice\n,2", "row 2: the name is missing"),
        ("r.csv", "name,dice,Dice\nA,1,2", "two `dice` columns"),
        ("r.csv", 'name,dice\n"A,1\nB,2\n', "row 2: a quotation mark is never closed"),
        ("r.csv", "name,auto\nA,maybe", "yes or no"),
        ("r.xlsx", "name\nA", "not an .xlsx workbook"),
        ("r.xlsx", workbook(ROWS)[:900], "cannot be read"),
        ("r.xlsx", workbook([["name", "dice"], ["A", "=1+1"]]), "row 2: dice is a formula with no saved value"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_names_the_file_the_place_and_the_cause(name, data, cause):
    with refused() as refusal:
        parse_table(data if isinstance(data, bytes) else data.encode(), name, "u13")
    assert refusal.text.startswith(f"{name}: ")
    assert cause in refusal.text


def test_a_workbook_that_unpacks_too_far_is_refused_unread():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet1.xml", bytes(11_000_000))
    with pytest.raises(Refusal, match="10 MB"):
        parse_table(file.getvalue(), "r.xlsx", "u13")


def test_a_roster_needs_a_system():
    with pytest.raises(Refusal, match="--system"):
        parse_table(CSV.encode(), "r.csv")


def test_the_examples_read():
    assert [read_table(example(name)).system for name in ("u13", "shadowrun")] == ["u13", "sr"]


@given(
    st.sampled_from([("a.csv", CSV.encode()), ("a.toml", TOML.encode()), ("a.xlsx", workbook(ROWS))]),
    st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=4), st.integers(0, 9)), max_size=4),
)
def test_a_mangled_file_is_read_or_refused(sample, damage):
    name, data = sample
    for where, put, cut in damage:
        place = int(where * len(data))
        data = data[:place] + put + data[place + cut :]
    try:
        assert parse_table(data, name, "u13").sheets
    except Refusal as refusal:
        assert for_gm(refusal).startswith(name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("camra = 'pi'", "did you mean 'camera'"),
        ("[pins]\nnext = 40", "pins.next"),
        ("[pins]\nnext = 27", "GPIO 27 is given twice"),
        ("listen = '8013'", "HOST:PORT"),
        ("baud = 'fast'", "baud"),
    ],
)
def test_a_bad_settings_file(tmp_path, text, cause):
    (tmp_path / "s.toml").write_text(text)
    with refused() as refusal:
        read_settings(tmp_path / "s.toml")
    assert re.search(rf"s\.toml: .*{cause}", refusal.text)
