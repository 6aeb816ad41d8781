"""Questions of cards and of dice in one queue, and what undo and redo do to them."""

import pytest

from companion.views import phones
from tests.support.play import table_of, who
from tests.support.sightings import Table
from vision.tracking.events import Left, Moved

RUNNERS = table_of(*"ABCD", system="sr")


def both_asked(table=RUNNERS):
    table = Table(table)
    table.lay("7S?")
    table.throw("d6:3?")
    table.lay("QH")
    return table


@pytest.mark.parametrize("phone_is_about", [False, True])
@pytest.mark.parametrize(
    "answers",
    [
        ["answer 7C", "answer d6:5"],
        ["answer d6:5", "answer 7C"],
        ["answer none", "answer none"],
        ["answer 5", "answer none"],
        ["press next", "press next"],
        ["answer 7C", "next", "answer d6:5"],
    ],
)
def test_each_undo_brings_back_the_right_question_and_each_redo_its_answer(answers, phone_is_about):
    table = both_asked()
    table.core.session.phone_is_about = lambda: phone_is_about
    steps = [table.seen]
    for answer in answers:
        table.do(answer)
        steps.append(table.seen)
    assert table.view.question is None
    for _ in range(2):
        for before in reversed(steps[:-1]):
            table.do("undo", sender="screen")
            assert table.seen == before
        for after in steps[1:]:
            table.do("redo", sender="screen")
            assert table.seen == after


def test_each_answer_goes_to_the_place_of_its_own_kind():
    table = both_asked()
    assert (table.hands, table.view.question.text, table.view.names) == (
        ["", "", "QH", ""],
        "Which card is this?",
        ["D"],
    )
    table.do("answer d6:5")
    assert not table.core.session.enter("answer d6:5", "phone")
    table.do("answer 7C")
    assert table.hands == ["7C", "d6:5", "QH", ""]


def test_a_question_outlasts_the_undo_of_what_came_before_it():
    table = Table(RUNNERS)
    table.do("wound 1 D")
    table.throw("d6:3?")
    table.do("undo", "answer 3")
    assert table.hands[0] == "d6:3"


def test_an_undo_brings_back_the_question_of_a_throw():
    table = Table(RUNNERS)
    table.throw("d6:3", how="doubtful")
    for answer in "press next", "answer none":
        table.do(answer, "undo")
        assert (table.hands[0], table.view.question.text) == ("", "Was this a throw?")


def test_a_card_that_was_laid_anew_is_asked_about_once():
    table = Table(RUNNERS)
    card = table.lay("7S?")
    table.do("answer none")
    table.core.dealer.see((Left(card.id), Moved(card, b"")), {})
    table.do("undo", "answer 7C")
    assert table.view.question is None


@pytest.mark.parametrize("answer", ["answer none", "answer 7C"])
def test_what_is_done_to_the_hidden_shows_in_no_question(answer):
    def shown(table):
        state = phones.for_players(table.core.status())
        return state.revision, state.question, table.seen, table.view.undo_means

    plain, ambush = Table(RUNNERS), Table(table_of(*"ABCD", who("Sniper", hidden=True), system="sr"))
    for table in plain, ambush:
        table.core.session.phone_is_about = lambda: True
    ambush.do("wound 1 Sniper")
    for table in plain, ambush:
        table.lay("7S?")
    ambush.do("undo")
    assert shown(plain) == shown(ambush)
    for table in plain, ambush:
        table.lay("QH")
    for line in answer, "undo", "redo":
        ambush.do("wound +1 Sniper")
        for table in plain, ambush:
            table.do(line, sender="screen")
        assert shown(plain) == shown(ambush)
    assert ambush.core.session.fight.roster[-1].member().harm == {"wound": 3}
