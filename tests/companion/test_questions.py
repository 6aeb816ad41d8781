"""Questions of cards and of dice in one queue, and what undo and redo do to them."""

import numpy as np
import pytest

from companion.core import Core
from companion.storage.journal import Journal
from companion.views import audiences, phones
from tests.support.play import table_of, who
from vision.dice.judge import Die
from vision.throws.events import Landed, Throw
from vision.throws.watcher import DiceLook
from vision.tracking.events import Arrived, Left, Lying, Moved

RUNNERS = table_of(*"ABCD", system="sr")


class Table:
    def __init__(self, table=RUNNERS):
        self.now, self.laid = 0.0, 0
        self.core = Core(Journal(), table, 1, lambda: self.now)
        self.core.dice.read_by(None)

    def lay(self, *cards):
        """`7S?` is a guess."""
        for card in cards:
            self.now, self.laid = self.now + 2, self.laid + 1
            lying = Lying(self.laid, 0j, 100, (card.rstrip("?"),), card[-1] != "?", False)
            self.core.dealer.see((Arrived(lying, card.encode()),), {})
        return lying

    def throw(self, *dice, how="thrown"):
        """`d6:4?` is a guess, and `d10` has no face that can be read."""
        self.now += 2
        landed = []
        for name in dice:
            kind, _, number = name.rstrip("?").partition(":")
            guesses = (int(number),) if number else ()
            die = Die(0j, 20, 0j, 0j, kind, guesses, name[-1].isdigit() and bool(number), 0.95, (kind,))
            landed.append(Landed(die, how, False, name.encode(), np.zeros((8, 8, 3), np.uint8)))
        self.core.dice.see(DiceLook(None, [], Throw(tuple(landed), 0, b""), False, False), {})
        self.core.loop.step()

    def do(self, *lines, sender="phone"):
        for line in lines:
            self.now += 2
            assert self.core.session.enter(line, sender), (line, self.core.session.refusal)
            self.core.loop.step()

    @property
    def hands(self):
        entries = self.core.session.public.round.entries.values()
        return [" ".join(map(str, entry.hand)) for entry in entries]

    @property
    def view(self):
        return audiences.for_table(self.core.status())

    @property
    def seen(self):
        return self.hands, self.view.question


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
    table = Table()
    table.do("wound 1 D")
    table.throw("d6:3?")
    table.do("undo", "answer 3")
    assert table.hands[0] == "d6:3"


def test_an_undo_brings_back_the_question_of_a_throw():
    table = Table()
    table.throw("d6:3", how="placed")
    for answer in "press next", "answer none":
        table.do(answer, "undo")
        assert (table.hands[0], table.view.question.text) == ("", "Was this a throw?")


def test_a_card_that_was_laid_anew_is_asked_about_once():
    table = Table()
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

    plain, ambush = Table(), Table(table_of(*"ABCD", who("Sniper", hidden=True), system="sr"))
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
    assert ambush.core.session.fight.roster[-1].harm == {"wound": 3}
