"""The tracker's events, straight to a game: how a question keeps its place."""

import dataclasses
import random

import pytest
from msgspec.structs import replace

from companion.core import Core
from companion.rules.round import flow
from companion.rules.state import Condition, Length
from companion.storage.journal import Journal
from companion.views import audiences
from tests.support.faces import DECK, JOKER
from tests.support.play import Play, table_of, who
from vision.tracking import markers
from vision.tracking.events import Arrived, Left, Lying, Moved
from vision.tracking.watcher import Look

FOUR = table_of(*"ABCD")


class Table:
    def __init__(self, table=FOUR):
        self.now, self.laid = 0.0, 0
        self.core = Core(Journal(), table, 1, lambda: self.now)

    def tell(self, *events):
        self.now += 2
        self.core.dealer.see(events, {})

    def lay(self, *cards):
        """`7S?` is a guess, and `?` has no index."""
        for card in cards:
            self.laid += 1
            self.tell(Arrived(lying(self.laid, card), b"picture"))
        return self.laid

    def do(self, line):
        self.now += 2
        accepted = self.core.session.enter(line, "phone")
        self.core.loop.step()
        return accepted

    @property
    def round(self):
        return self.core.session.fight.round

    @property
    def hands(self):
        return [" ".join(map(str, entry.hand)) for entry in self.round.entries.values()]

    @property
    def view(self):
        return audiences.for_gm(self.core.status())


def lying(id, card):
    return Lying(id, 0j, 100, tuple(filter(None, [card.rstrip("?")])), card[-1] != "?", False)


def test_questions_are_asked_in_turn_and_each_keeps_its_place():
    table = Table()
    table.lay("7S?", "KH", "?")
    assert (table.hands, table.view.names, table.view.question.note) == (["", "KH", "", ""], ["D"], "For A")
    assert "Then" not in table.view.then
    table.do("answer 7C")
    assert table.view.question.note.startswith("For C")
    table.do("answer 2D")
    assert (table.hands, table.view.question) == (["7C", "KH", "2D", ""], None)


def test_when_it_was_no_card_the_later_ones_move_up():
    table = Table()
    table.lay("7S?", "KH", "9D")
    table.do("answer none")
    assert table.hands == ["KH", "9D", "", ""]


@pytest.mark.parametrize("slip", ["answer 2C", "answer JOKER", "answer none", "press undo", "card 2C A", "next"])
@pytest.mark.parametrize("later", [[], ["KH", "9D"]])
def test_one_undo_brings_a_question_back_as_it_was(slip, later):
    table = Table()
    table.lay("?", *later)
    before = table.hands, table.view.question
    table.do(slip)
    assert (table.hands, table.view.question) != before
    table.do("undo")
    assert (table.hands, table.view.question) == before
    table.do("answer none")
    assert table.hands == [*later, "", "", "", ""][:4]


def test_the_undo_button_gets_past_a_question_that_it_has_denied():
    table = Table()
    table.lay("KH", "?")
    table.do("press undo")
    assert table.view.question is None
    table.do("press undo")
    assert (table.view.question.note[:5], table.view.undo_means) == ("For B", "")
    table.do("press undo")
    assert table.hands == [""] * 4


def test_no_undo_asks_about_a_card_that_has_gone():
    table = Table()
    id = table.lay("?")
    table.do("answer 2C")
    table.tell(Left(id))
    table.do("undo")
    assert (table.hands, table.view.question) == ([""] * 4, None)


def test_the_card_that_next_supplies_for_one_with_no_guess_is_a_stand_in():
    table = Table(table_of(*"ABCD", system="savage-worlds"))
    table.lay("?", "KH")
    table.do("press next")
    assert table.view.question.note == "For A. A stand-in plays for now"
    table.do("answer 5S")
    assert table.hands[:2] == ["5S", "KH"]


def test_they_stay_where_they_are_if_the_gm_has_done_something_since():
    table = Table()
    table.lay("7S?", "KH")
    assert table.do("condition Prone 2 B")
    table.do("answer none")
    table.lay("9D")
    assert (table.hands, table.core.session.fight.roster[1].conditions) == (
        ["9D", "KH", "", ""],
        (Condition("Prone", Length(2)),),
    )


def test_a_card_that_had_gone_past_the_deal_moves_up_into_it_and_can_be_corrected():
    table = Table()
    table.lay("7S?", "KH", "QD", "JC", "2C")
    table.do("answer none")
    assert (table.hands, table.round.action_card, table.view.names) == (["KH", "QD", "JC", "2C"], None, ["A"])
    table.do("mend KH JOKER")
    assert (table.view.lead, table.view.names) == ("Deal to", ["A"])


def test_a_real_action_card_replaces_one_with_which_a_press_has_just_ended_the_round():
    table = Table()
    table.lay("4H", "3D", "2H", "AS")
    table.do("next")
    assert table.round.number == 2
    table.core.dealer.see((Arrived(lying(9, "2C"), b""),), {})
    assert (table.round.number, str(table.round.action_card)) == (1, "2C")


@pytest.mark.parametrize("doubt", ["7S?", "?"])
def test_an_ignored_question_stops_nothing_and_its_answer_corrects_the_stand_in(doubt):
    table = Table()
    table.lay(doubt, "KH", "QD", "JC", "2C")
    assert (str(table.round.action_card), table.view.next_means, table.view.undo_means) == ("2C", "", "")
    assert "stand-in" in table.view.question.note
    table.do("answer 7C")
    assert (table.hands, str(table.round.action_card), table.view.question) == (["7C", "KH", "QD", "JC"], "2C", None)


@pytest.mark.parametrize("line", ["card 5C", "new"])
def test_a_question_lapses_when_its_place_is_filled_from_elsewhere(line):
    table = Table()
    table.lay("7S?")
    table.do(line)
    assert table.view.question is None


def test_a_question_on_the_action_card_lapses_with_the_next_one():
    table = Table()
    table.lay("KH", "QD", "JC", "10C", "7S?")
    assert table.view.question
    table.lay("2C")
    assert (str(table.round.action_card), table.view.question) == ("2C", None)


def test_a_card_that_becomes_readable_answers_its_own_question():
    table = Table()
    doubt = table.lay("?")
    table.lay("KH")
    table.tell(Moved(lying(doubt, "7C"), b""))
    assert (table.hands, table.view.question) == (["7C", "KH", "", ""], None)


def test_one_that_is_lifted_and_laid_again_takes_its_own_place():
    table = Table()
    doubt = table.lay("7S?")
    table.lay("KH")
    table.tell(Left(doubt))
    assert table.view.question is None
    table.tell(Moved(lying(doubt, "7C"), b""))
    assert table.hands == ["7C", "KH", "", ""]


def test_an_answer_that_is_refused_leaves_the_question_open():
    table = Table()
    table.lay("7S?", "KH")
    assert not table.do("answer KH")
    assert (table.core.session.refusal.code, table.hands) == ("already-seen", ["", "KH", "", ""])
    assert table.do("answer 7C")


def test_a_guess_that_has_been_dealt_is_not_given_another_suit():
    table = Table()
    table.lay("4C")
    table.tell(Arrived(Lying(9, 0j, 100, ("4C", "4D"), False, True), b""))
    assert (table.hands[:2], table.view.question.choices[0].label) == (["4C", ""], "4♦")


@pytest.mark.parametrize("system", ["troika", "savage-worlds", "sr"])
def test_nothing_is_asked_where_no_card_is_wanted(system):
    table = Table(table_of(*"ABCD", system=system))
    table.do("next")
    table.lay("7S?")
    assert table.view.question is None


@pytest.mark.parametrize(
    ("lines", "hands"), [(["undo"], ["7S", ""]), (["undo", "redo"], ["7S", ""]), (["mend 7S 7C"], ["7C", ""])]
)
def test_a_card_that_is_laid_again_counts_only_if_it_was_undone(lines, hands):
    table = Table(replace(FOUR, options={"decks": 2}))
    card = table.lay("7S")
    assert all(map(table.do, lines))
    table.tell(Left(card), Moved(lying(card, "7S"), b""))
    assert table.hands[:2] == hands


def test_nudging_a_twin_does_not_answer_for_it():
    table = Table(replace(FOUR, options={"decks": 2}))
    twin = Lying(1, 0j, 100, ("7S",), True, True, doubt="twin")
    table.tell(Arrived(twin, b""), Moved(dataclasses.replace(twin, at=9j), b""))
    assert (table.hands[0], table.view.question.text) == ("", "Is this another 7♠?")


def aim(table, *events):
    table.do("show camera")
    table.core.camera.see(Look(None, [], {}, events, False))
    table.core.loop.step()


def aimed_at(table, *cards):
    arrivals = tuple(Arrived(lying(number, card), b"") for number, card in enumerate(cards, 100))
    table.core.dealer.see(arrivals, {}, aimed=[arrival.card.id for arrival in arrivals])


def test_a_card_that_becomes_readable_while_the_camera_is_aimed_waits():
    table = Table()
    aim(table, Moved(lying(table.lay("7S?"), "7S"), b""))
    assert table.hands[0] == ""
    table.do("show table")
    assert table.hands[0] == "7S"


def test_what_was_laid_in_aiming_and_still_lies_there_is_offered():
    table = Table()
    aim(table, Arrived(lying(8, "2C"), b""), Arrived(lying(9, "?"), b""), Left(8), Moved(lying(9, "KH"), b""))
    assert table.view.question is None
    table.do("show table")
    assert (table.hands[0], table.view.question.text) == ("", "Deal the K♥ that you laid while aiming?")


@pytest.mark.parametrize(
    ("cards", "line", "hands"),
    [
        (["KH", "9D"], "press next", ["KH", "9D", "2C", ""]),
        (["KH", "9D"], "press undo", ["2C", "", "", ""]),
        (["JOKER", "9D"], "press next", ["", "9D", "2C", ""]),
    ],
)
def test_one_answer_serves_for_all_that_was_laid_in_aiming_and_one_undo_takes_it_back(cards, line, hands):
    table = Table()
    aimed_at(table, *cards)
    table.lay("2C")
    before = table.hands
    assert (before, table.view.question.text) == (["", "", "2C", ""], "Deal the 2 cards that you laid while aiming?")
    table.do(line)
    assert (table.hands, table.view.question) == (hands, None)
    table.do("undo")
    assert (table.hands, table.view.question.text[:16]) == (before, "Deal the 2 cards")


def test_more_cards_than_are_owed_may_be_laid_in_aiming():
    table = Table()
    aimed_at(table, "KH", "QD", "JC", "10C", "2C")
    assert table.hands == [""] * 4
    table.do("answer none")
    assert table.view.question is None
    table.do("undo")
    table.do("press next")
    table.do("press next")
    assert (table.hands, str(table.round.action_card)) == (["KH", "QD", "JC", "10C"], "2C")


def test_a_card_that_is_laid_while_a_phone_shows_the_view_is_offered():
    table = Table()
    for events in ((), (Arrived(lying(9, "KH"), b""),), ()):
        table.now += 0.5
        table.core.camera.phone.shown()
        table.core.camera.see(Look(None, [], {}, events, False))
        table.core.loop.step()
    table.now += 2
    table.core.loop.step()
    assert (table.hands[0], table.view.question.text) == ("", "Deal the K♥ that you laid while aiming?")


def test_nobody_is_to_be_dealt_to_when_only_questioned_cards_are_owed():
    table = Table()
    table.lay("7S?", "KH", "QD", "JC")
    assert (table.view.lead, table.view.names) == ("Answer for", ["A"])


def test_in_shadowrun_a_card_that_comes_again_is_asked_about():
    table = Table(table_of(*"AB", system="sr"))
    table.lay("7S", "7S")
    assert table.view.question.text == "Is this another 7♠?"
    table.do("press next")
    assert " ".join(table.hands).split() == ["7S", "7S"]


def test_with_two_decks_a_card_that_was_picked_up_is_asked_about_when_it_comes_back():
    table = Table(replace(FOUR, options={"decks": 2}))
    table.tell(Left(table.lay("KH", "KH", "7S")))
    table.lay("7S")
    assert (table.hands, table.view.question.text) == (["KH", "KH", "7S", ""], "Is this another 7♠?")


def test_with_two_decks_a_name_may_come_again_among_cards_that_are_shown_in_turn():
    table = Table(replace(FOUR, options={"decks": 2}))
    for card in ("7S", "KH", "7S"):
        table.tell(Left(table.lay(card)))
    assert (table.hands, table.view.question) == (["7S", "KH", "7S", ""], None)


class Seated(Table):
    SPOT = 4000

    def tell(self, *events):
        self.now += 2
        places = {number: 1000.0 * seat for seat, number in enumerate(markers.numbers(list("ABCD")).values())}
        self.core.dealer.see(events, places | {markers.ACTION_SPOT: self.SPOT})

    def put(self, card, at):
        self.laid += 1
        self.tell(Arrived(dataclasses.replace(lying(self.laid, card), at=at), b""))


def test_with_seats_too_an_ignored_question_stops_nothing():
    table = Seated()
    for card, at in (("KH", 3000), ("7S?", 0), ("QD", 1000), ("JC", 2000), ("2C", table.SPOT)):
        table.put(card, at)
    assert (table.hands, str(table.round.action_card)) == (["7S", "QD", "JC", "KH"], "2C")


def test_a_card_too_many_is_not_dealt_into_the_next_round():
    table = Seated()
    for card, at in (("7S", 0), ("8S", 0), ("3D", 1000), ("4C", 2000), ("5H", 3000), ("KC", table.SPOT)):
        table.put(card, at)
    assert (table.round.number, table.hands) == (2, [""] * 4)


def test_a_flood_of_frames_loses_no_card_while_the_loop_is_busy():
    table = Table(table_of(*(f"Seat {number}" for number in range(40))))
    for number, card in enumerate(DECK[:40]):
        table.core.camera.see(Look(None, [], {}, (Arrived(lying(number, card), b""),), False))
    for _ in range(40):
        table.core.loop.step()
    assert table.hands == list(DECK[:40])


@pytest.mark.parametrize("system", ["u13", "savage-worlds"])
def test_however_late_the_answers_the_deal_is_the_one_that_was_laid(system):
    edged = who("A", speed="fast", edges=["quick"]), "B", who("C", edges=["level-headed"]), "D"
    roster = table_of(*edged, system=system)
    for seed in range(150):
        rng, table, truth, answers = random.Random(seed), Table(roster), Play().open(roster), []
        deck = rng.sample([*DECK[:30], JOKER, JOKER], 32)
        while flow.dealing(truth.fight):
            card = deck.pop() if rng.random() < 0.9 else "none"
            if card != "none":
                truth.do(f"card {card}")
            unread = card == "none" or rng.random() < 0.25
            table.lay("?" if unread else card)
            answers += [card] * unread
            full = len(table.round.debts) <= len(answers)  # the next card might end the round
            while answers and (rng.random() < 0.3 or full or not flow.dealing(truth.fight)):
                assert table.do(f"answer {answers.pop(0)}"), seed
        assert [sorted(hand.split()) for hand in table.hands] == [
            sorted(map(str, entry.hand)) for entry in truth.fight.round.entries.values()
        ], seed
