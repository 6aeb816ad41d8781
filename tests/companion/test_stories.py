import csv
import io
import random
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from companion.storage import export, logs
from companion.storage.journal import Journal
from tests.support.play import Play, table_of, who
from tests.support.process import turncrier

FIXTURES = Path(__file__).parents[1] / "fixtures"
FOES = who("Goblins", side="foes", count=2, auto=True), who("Ogre", side="foes", hidden=True, wild_card="yes")


@pytest.fixture
def journal(tmp_path):
    with closing(Journal(tmp_path)) as journal:
        yield journal


def story(journal, fight=None):
    return [line.story for line in logs.read_story(journal, fight) if line.story]


def test_the_story_tells_who_drew_what_who_acted_and_who_fell(journal):
    game = Play().open(table_of("Aria", *FOES, system="savage-worlds"), 1, journal)
    game.do("card JOKER")
    goblins, ogre = (game.view.rows[n].cards[0].face for n in (1, 2))
    assert (goblins, ogre) == ("KC", "7D")
    game.do("wound 2 Ogre", "wound +1 Ogre", "out Aria", "undo", "out Goblins", "next", "condition Prone 0 Aria")
    game.do("hold Goblins", "reveal Ogre", "out Ogre", "end")
    assert story(journal) == [
        "Aria against Goblins ×2 and Ogre (hidden).",
        "Aria draws a joker: a Benny for every player. Goblins draw K♣. Ogre draws 7♦. Aria acts (Joker +2).",
        "Ogre takes 2 wounds.",
        "Ogre takes 1 wound (3 in all).",
        "Goblins #1 falls. Goblins: 1 left.",
        "Goblins act (K♣).",
        "Aria is Prone.",
        "Goblins hold an action.",
        "Ogre is revealed.",
        "Ogre falls.",
        "The fight is over. Still standing: Aria and Goblins. Fallen: Ogre.",
    ]


def test_the_story_has_each_roll_and_score(journal):
    game = Play().open(table_of(who("Sam", reaction=9, dice=2), who("Joe", reaction=3), system="sr3"), 1, journal)
    game.do("roll d6:4 d6:2", "dice 5 Joe", "mend d6:2 d6:3")
    assert story(journal)[1:] == [
        "Sam rolls 4 and 2, for initiative 15.",
        "Joe rolls 5, for initiative 8. Sam acts (15 · P1).",
        "Sam's 2 was really 3.",
    ]


@pytest.mark.parametrize("seed", range(5))
def test_the_story_is_that_of_the_commands_that_stand(journal, seed):
    rng, game = random.Random(seed), Play().open(table_of("Aria"), 1, journal)
    standing, undone = [], []
    for number in range(120):
        line = rng.choice(["undo", "undo", "redo", f"add N{number}"])
        if game.tries(line):
            if line == "undo":
                undone.append(standing.pop())
            else:
                standing.append(undone.pop() if line == "redo" else f"N{number} joins the fight.")
    assert story(journal)[1:] == standing


def test_fights_are_listed_by_name_and_an_undone_one_leaves_no_line_in_the_next(journal, tmp_path):
    game = Play().open(table_of("Aria", *FOES), 1, journal)
    game.do("save foes Bridge", "next", "load Bridge", "next", "undo", "undo", "new party", "start Bridge", "next")
    assert [(line.fight, line.title) for line in logs.read_fights(journal)] == [
        (3, "Bridge"),
        (1, "Against Goblins and Ogre"),
    ]
    assert [line.command for line in logs.read_log(journal, 2)] == ["new party"]
    game.do("end", "title The troll's toll", "undo", "undo", "undo", "undo", "redo", "redo", "redo", "redo")
    assert logs.read_log(journal)[0].command == "start Bridge"
    assert turncrier("log", "--list", "--state-dir", tmp_path).stdout.startswith("3\tThe troll's toll\t2")


def test_a_round_that_was_never_dealt_is_no_part_of_the_story_and_undo_is_named_by_it(journal):
    game = Play().open(table_of("Aria", system="d6"), 1, journal)
    game.do("score 3 Aria", "wound 2 Aria", "next", "end")
    assert (game.round, logs.read_fights(journal)[0].round) == (2, 1)
    game.do("undo", "undo", "undo", "redo")
    assert game.session.last_command == "Aria takes 2 wounds."


def test_names_stay_text_in_a_storys_files(journal):
    Play().open(table_of("=1+1", "- <b>*Bo*"), 1, journal).do("title @x", "out - <b>*Bo*", "next")
    lines = logs.read_story(journal)
    assert "- \\- \\<b\\>\\*Bo\\* falls." in export.story_as_markdown(lines).splitlines()
    cells = list(csv.reader(io.StringIO(export.story_as_csv(lines))))[1]
    assert cells == ["'@x", "1", "'=1+1 and - <b>*Bo*."]


@pytest.mark.parametrize("fixture", ["format-1", "format-2"])
def test_an_older_log_is_whole_before_and_after_it_is_migrated(tmp_path, fixture):
    shutil.copytree(FIXTURES / fixture, tmp_path, dirs_exist_ok=True)
    before = Journal.as_stored(tmp_path)
    log, told = logs.read_log(before), logs.read_story(before)
    assert [line.title for line in logs.read_fights(before)] == ["Fight 1"]
    assert told[1].story == f"{told[1].command}: {told[1].result}"
    with closing(Journal(tmp_path)) as journal:
        states, rosters = dict(journal.states), journal.rosters
        Play().open(None, None, journal).do("out Zoë")
    with closing(Journal(tmp_path)) as journal:
        assert (journal.rosters, list(journal.losses)) == (rosters, [])
        assert list(journal.states.values())[:-1] == list(states.values())
    assert (logs.read_log(journal)[:-1], logs.read_story(journal)[:-1]) == (log, told)
    assert logs.read_story(journal)[-1].story == "Zoë falls."


def test_what_is_done_between_fights_belongs_to_the_next(journal):
    game = Play().open(table_of("Aria", who("Orc", side="foes")), 1, journal)
    game.do("next", "end")
    ended, titles = logs.read_log(journal), [line.title for line in logs.read_fights(journal)]
    game.do("remove Orc", "add side=foes Troll", "wound 1 Aria", "undo")
    assert (logs.read_log(journal), [line.title for line in logs.read_fights(journal)]) == (ended, titles)
    game.do("title Docks", "new", "next")
    assert (logs.read_log(journal, 1)[:-1], logs.read_log(journal)[0].command) == (ended, "remove Orc")
    assert story(journal, 2)[:3] == ["Orc leaves the fight.", "Troll joins the fight.", "Aria against Troll."]


@pytest.mark.parametrize(
    "line", ["speed fast Aria", "place 2 Aria", "title Ambush", "hide Aria", "system u13 ace=high"]
)
def test_undo_is_captioned_in_words_also_after_a_restart(tmp_path, line):
    with closing(Journal(tmp_path)) as journal:
        game = Play().open(table_of("Aria", "Bo"), 1, journal)
        game.do(line)
        caption = game.session.last_command
    with closing(Journal(tmp_path)) as journal:
        assert Play().open(None, 1, journal).session.last_command == caption
    assert caption[0].isupper() and caption.endswith(".")
