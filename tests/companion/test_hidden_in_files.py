"""A spreadsheet that may mean to hide someone either hides them or is refused."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.rules.refusal import Refusal
from tests.support.refused import refused
from tests.support.sheets import book_of, read, saved, workbook


def visible(data, name="r.csv"):
    return [sheet.name for sheet in read(data, name)[0] if not sheet.hidden]


def why_not(data, name="r.csv", **more):
    with refused() as refusal:
        read(data, name, **more)
    return refusal.text


@pytest.mark.parametrize("head", ["hidden", "Hidden?", " HIDDEN: ", "Ｈｉｄｄｅｎ？"])
def test_yes_and_no_are_read_as_people_write_them_under_any_spelling_of_the_heading(head):
    yeses = ["✔", "✔\ufe0f", "✅", "☑", "ja", "Oui", "sí", "WAHR", "VRAI", "Yes!", "ＹＥＳ", "X"]
    noes = ["", "-", "☐", "nein", "Non", "FALSCH", "FAUX", "No.", "0"]
    rows = [f"Foe {n},{word}" for n, word in enumerate(yeses)] + [f"Pal {n},{word}" for n, word in enumerate(noes)]
    assert visible("\n".join([f"name,{head}", *rows])) == [f"Pal {n}" for n in range(len(noes))]


@pytest.mark.parametrize("head", ["hidden", "Hidden?"])
@pytest.mark.parametrize("value", ["secret", "❌", "✗", "?", "2", "#REF!", "no?"])
def test_any_other_value_refuses_the_file_and_names_its_row_its_column_and_itself(head, value):
    assert why_not(f"Name,Side,{head}\nAria,party,\nAssassin,foes,{value}") == (
        f"r.csv: row 3 (Assassin): hidden must be yes or no, true or false, 1 or 0, not {value!r}"
    )


@pytest.mark.parametrize(
    "head",
    ["Hiden", "Hdiden", "Is hidden", "is_hidden", "Hidden (GM)", "Hide?", "Secret", "Invisible", "Visible", "GM only"],
)
def test_a_heading_that_may_mean_hidden_is_not_ignored(head):
    assert f"the column {head!r} may say who is hidden" in why_not(f"name,{head}\nAria,\nAssassin,x")
    assert f"the column {head!r} may say who is hidden" in why_not(f"name,hidden,{head}\nAssassin,,no")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,hidden,Hidden?\nAssassin,,yes", "two `hidden` columns"),
        ("name,side,hidden\nAssassin,foes,,yes", "its 'yes' is not under a heading of its own"),
        ("name,auto,hidden\nAssassin,0,0,1", "its '1' is not under a heading of its own"),
        ("name,side,hidden\nAssassin,yes", "its 'yes' is not under a heading of its own"),
        ("name,side,hidden\nAssassin;foes;yes", "its 'yes' is not under a heading of its own"),
        ("name,side,\nAssassin,foes,✔", "its '✔' is not under a heading of its own"),
        ('name,notes,hidden\nAssassin,"tall,yes\nBo,6",no', "its 'yes' is not under a heading of its own"),
        ('name,notes,hidden\nAssassin,"tall,yes\nBo,,no', "row 2: a quotation mark is never closed"),
        ("name,status\nAssassin,Hidden", "it says 'Hidden'"),
        ("name,side\nAssassin,hidden foe", "it says 'hidden foe'"),
        ("name\nAssassin (hidden)", "it says 'Assassin (hidden)'"),
        ("name,side\nAria,party\n\nname,side,Hidden?\nAssassin,foes,yes", "row 4 may be meant to be hidden"),
    ],
)
def test_a_row_that_may_mean_to_hide_someone_is_refused(text, cause):
    assert cause in why_not(text)


@pytest.mark.parametrize(
    "text",
    [
        "name,Hit Die,Children,Secret\nAria,d8,2,",
        "name,count,hidden\nAria,1",
        "name,auto,hidden\nAria,yes",
        "name,armed,hidden\nAria,yes,",
        ",name,hidden\n1,Aria,",
        "name,status,hidden\nAria,invisible,no",
        'name,notes,hidden\nAria,"tall, thin\nand old",no',
    ],
)
def test_a_sheet_that_hides_nobody_is_not_doubted(text):
    assert visible(text) == ["Aria"]


def test_a_folded_row_is_read_only_if_it_says_that_it_is_hidden():
    book = book_of([["name", "hidden"], ["Aria"], ["Assassin"]])
    book.active.row_dimensions[3].hidden = True
    assert "row 3 may be meant to be hidden, as the workbook does not show it" in why_not(saved(book), "r.xlsx")
    book.active["B3"] = True
    assert visible(saved(book), "r.xlsx") == ["Aria"]


def test_the_rows_of_a_hidden_sheet_count_as_folded():
    book = book_of([["name"], ["Assassin"]])
    book.create_sheet("Cover")
    book.active.sheet_state, book.active = "hidden", 1
    assert "the workbook does not show it" in why_not(saved(book), "r.xlsx")


def test_a_formula_with_no_saved_value_hides_nothing_in_silence():
    assert "row 2: hidden is a formula" in why_not(workbook([["name", "Hidden?"], ["Assassin", "=1=1"]]), "r.xlsx")
    assert "may say who is hidden" in why_not(workbook([["name", "=Keys!A1"], ["Assassin", True]]), "r.xlsx")


@given(st.integers(0, 14), st.sampled_from([",", '"', ";", ",,"]))
def test_no_stray_mark_in_the_row_shows_a_hidden_foe(place, slip):
    row = "Spy,foes,tall,yes"
    row = row[:place] + slip + row[place:]
    try:
        seen = visible(f"name,side,notes,hidden\n{row}\nAria,party,short,no\n")
    except Refusal:
        seen = ["Aria"]
    assert seen == ["Aria"]


@pytest.mark.parametrize(
    "text", ["name\nSniper - hidden", "name\nMage [unseen]", "name,Status\nA,Hiding", "name,Invis\nA,y"]
)
def test_other_words_for_it_are_refused_too(text):
    assert "hidden" in why_not(text.encode())


@pytest.mark.parametrize("name", ["Sniper (hidden on roof)", "(hidden) Sniper", '"Sniper, hidden"', "Sniper hidden"])
def test_a_name_that_says_so_is_refused(name):
    assert "may be meant to be hidden" in why_not(f"name,dice\n{name},1\n".encode())


def test_a_hidden_one_with_an_empty_side_gets_a_notice():
    assert "taken for the party" in read(b"name,side,hidden\nAria,party,\nSniper,,yes\n", "r.csv")[1]


def test_tick_boxes_that_run_on_below_the_last_name_are_no_combatants():
    assert visible(b"Name,Hidden\nOrc,FALSE\nSniper,TRUE\n,FALSE\n,FALSE\n") == ["Orc"]
    assert "name is missing" in why_not(b"Name,Hidden\nOrc,FALSE\n,TRUE\n")
