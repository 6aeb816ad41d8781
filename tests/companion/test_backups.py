"""A backup holds what the GM sees now. A restore is whole or not at all, and can be taken back."""

import io
import itertools
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from companion import cli
from companion.inputs.access.players import seat_id
from companion.programs import saving
from companion.rules.refusal import Refusal
from companion.storage import backups, journal, portraits
from companion.storage.folder import DATABASE
from companion.storage.journal import Journal
from companion.storage.lessons import Lessons
from companion.storage.rows import KEPT
from tests.support.devices import eventually
from tests.support.play import Play, table_of
from tests.support.process import turncrier

FIXTURES = Path(__file__).parents[1] / "fixtures"


def held(store):
    return {row: value for row, value in store.snapshot().everything().items() if row[0] != KEPT}


def furnish(store, name):
    """Gives that store a fight, a roster with an old version, a portrait and a lesson, all with that name in them."""
    game = Play().open(table_of(name), 1, store)
    game.do(f"set portrait={portraits.keep(store, name.encode())} {name}", *[f"save all {name}"] * 2, "card KH")
    Lessons(store).keep("JS", name.encode())
    return store


def backup_of(name):
    return backups.packed(furnish(Journal(), name))


@pytest.fixture
def pi(rig):
    with closing(Journal(rig.state_dir)) as store:
        furnish(store, "Aria")
    return rig.boot(screen=False)


def restore(rig, backup=None):
    """Gives the status, and who is in the fight then."""
    status = rig.http("POST", "/api/restore" if backup else "/api/restore?undo", backup)[0]
    return status, *rig.state["hands"]


def ways_back(rig):
    return rig.http("GET", "/api/restore")[1]["ways_back"]


@contextmanager
def not_saving(rig, monkeypatch):
    monkeypatch.setattr(journal, "_PATIENCE", 0.05)
    monkeypatch.setattr(journal, "_RETRY", 0.02)
    with closing(sqlite3.connect(rig.state_dir / DATABASE)) as other:
        other.execute("BEGIN IMMEDIATE")
        rig.do("wound 2 Aria", "save all Unsaved")
        assert rig.core.session.journal.trouble
        yield
    eventually(lambda: not rig.core.session.journal.trouble)


def test_while_nothing_is_saved_a_backup_and_the_log_still_hold_all_that_the_gm_sees(pi, tmp_path, monkeypatch):
    with not_saving(pi, monkeypatch):
        assert turncrier("backup", tmp_path / "b.zip", "--state-dir", pi.state_dir).returncode == 0
        for backup in (io.BytesIO(pi.http("GET", "/api/backup.zip")[1]), tmp_path / "b.zip"):
            assert backups.unpacked(backup, "").everything() == held(pi.core.session.journal)
        assert pi.http("GET", "/api/log.json")[1][-1]["command"] == "wound 2 Aria"
        assert pi.http("GET", "/api/fights/1.json")[1][-1]["text"] == "Aria takes 2 wounds."


def test_a_service_that_neither_saves_nor_answers_is_not_backed_up_from_its_disk(pi, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(saving, "_PATIENCE", 0.3)
    (pi.state_dir / "address").unlink()
    command = ["backup", str(tmp_path / "b.zip"), "--state-dir", str(pi.state_dir)]
    with not_saving(pi, monkeypatch):
        assert (cli.main(command), "not saving" in capsys.readouterr().err) == (2, True)
    monkeypatch.setattr(saving, "_PATIENCE", 30)
    assert cli.main(command) == 0
    assert backups.unpacked(tmp_path / "b.zip", "").everything() == held(pi.core.session.journal)


def test_all_that_changed_while_nothing_was_saved_is_saved_later(pi, monkeypatch):
    seat = pi.core.players.seat("Aria")
    with not_saving(pi, monkeypatch):
        pi.do("seats reset", "timer 30", "forget Aria")
        pi.set(rotation=90)
        pi.core.lessons.keep("d6:1", b"a face")
        portraits.keep(pi.core.session.journal, b"a portrait")
    assert Journal.as_stored(pi.state_dir).snapshot().everything() == pi.core.session.journal.snapshot().everything()
    pi.shut_down()
    assert (pi.boot(screen=False).core.players.is_seated(seat), pi.core.timer.timer.seconds) == (False, 30)


def test_a_backup_lets_nobody_in_and_a_restore_changes_nobodys_way_in(pi):
    seat, store = pi.core.players.seat("Aria"), pi.core.session.journal
    store.change({(KEPT, "hotspot"): b'{"password": "open sesame"}'})
    backup = pi.http("GET", "/api/backup.zip")[1]
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        contents = b"".join(map(archive.read, archive.namelist()))
    secrets = (pi.service.token.value, pi.core.players.code, seat, seat_id(seat), "open sesame")
    assert [secret for secret in secrets if secret.encode() in contents] == []
    with zipfile.ZipFile(planted := io.BytesIO(backup), "a") as archive:
        archive.writestr("hotspot.json", "{}")
    assert restore(pi, planted.getvalue()) == (200, "Aria")
    assert (pi.core.players.is_seated(seat), b"sesame" in store.shelf(KEPT)["hotspot"]) == (True, True)


def test_each_of_two_restores_is_taken_back_whole_after_a_restart(pi):
    store = pi.core.session.journal
    first = held(store)
    assert (ways_back(pi), restore(pi)) == (0, (400, "Aria"))
    assert restore(pi, backup_of("Bo")) == (200, "Bo")
    second = held(store)
    assert (list(store.rosters), pi.core.lessons.pictures()) == (["Bo"], [("JS", b"Aria"), ("JS", b"Bo")])
    assert restore(pi, backup_of("Cy")) == (200, "Cy")
    pi.shut_down()
    store = pi.boot(screen=False).core.session.journal
    assert (ways_back(pi), restore(pi), held(store)) == (2, (200, "Bo"), second)
    assert (restore(pi), held(store)) == ((200, "Aria"), first)


def test_what_was_played_since_a_restore_is_not_lost_by_taking_it_back(pi):
    restore(pi, backup_of("Bo"))
    pi.do("add Late")
    assert [restore(pi), restore(pi)] == [(200, "Aria"), (200, "Bo", "Late")]


def test_a_refused_undo_or_restore_leaves_the_way_back(pi, monkeypatch):
    first = held(pi.core.session.journal)
    restore(pi, backup_of("Aria"))
    with not_saving(pi, monkeypatch):
        assert [restore(pi), restore(pi, backup_of("Bo"))] == [(400, "Aria")] * 2
    assert (restore(pi, b"nonsense")[0], ways_back(pi), restore(pi)[0]) == (400, 1, 200)
    assert held(pi.core.session.journal) == first


def test_a_restore_is_refused_if_play_went_on_after_its_way_back_was_made(pi):
    prepared = backups.Restore(pi.core.session.journal, pi.state_dir, backups.unpacked(io.BytesIO(backup_of("Bo")), ""))
    pi.do("add Late")
    with pytest.raises(Refusal):
        prepared.carry_out()
    assert (ways_back(pi), list(pi.core.session.journal.rosters)) == (0, ["Aria"])


def test_the_ways_back_do_not_pile_up(pi):
    for n in range(7):
        restore(pi, backup_of(f"P{n}"))
    assert (ways_back(pi), len(list(pi.state_dir.glob("before-*"))), list(pi.state_dir.glob("journal-*"))) == (5, 6, [])


def test_what_an_undone_restore_replaced_is_not_the_next_to_be_dropped(pi):
    for n in range(5):
        restore(pi, backup_of(f"P{n}"))
    pi.do("add Prep", "remove P4")
    restore(pi)
    restore(pi, backup_of("New"))
    assert (200, "Prep") in [restore(pi) for _ in range(5)]


def test_what_is_no_backup_changes_nothing(pi):
    backup, before = backup_of("Bo"), held(pi.core.session.journal)
    image = zipfile.ZipFile(io.BytesIO(backup)).read(DATABASE)
    bodies = [b"\xff\xd8\xff", backup[:-40], backup[:99] + bytes(50) + backup[149:], backups.packed(Journal())]
    for name, data in ("notes.txt", b"hello"), (DATABASE, b""), (DATABASE, image.replace(b'"Bo"', b'"Bp"', 1)):
        with zipfile.ZipFile(other := io.BytesIO(), "w") as archive:
            archive.writestr(name, data)
        bodies.append(other.getvalue())
    for body in bodies:
        status, answer = pi.http("POST", "/api/restore?name=b.zip", body)
        assert (status, answer["error"].startswith("b.zip: not a backup")) == (400, True), answer
    assert (ways_back(pi), held(pi.core.session.journal)) == (0, before)


def test_a_restore_from_the_terminal_is_taken_back_there_or_from_the_phone(pi, tmp_path):
    first, backup = held(pi.core.session.journal), tmp_path / "b.zip"
    backup.write_bytes(backup_of("Bo"))
    assert "already using" in turncrier("restore", backup, "--state-dir", pi.state_dir).stderr
    pi.shut_down()
    for words in ([backup], ["--undo"]):
        assert turncrier("restore", *words, "--state-dir", pi.state_dir).returncode == 0
    assert held(Journal.as_stored(pi.state_dir)) == first
    assert turncrier("restore", backup, "--state-dir", pi.state_dir).returncode == 0
    assert (list(pi.boot(screen=False).state["hands"]), restore(pi)) == (["Bo"], (200, "Aria"))


def test_the_way_back_that_format_3_kept_is_still_one(pi):
    (pi.state_dir / "before-restore.zip").write_bytes((FIXTURES / "evening-3/backup.zip").read_bytes())
    assert (ways_back(pi), restore(pi)[:2]) == (1, (200, "Zoë"))


@pytest.mark.parametrize("format", [3, 4])
def test_a_kill_at_any_step_of_a_restore_leaves_all_of_one_evening(tmp_path, monkeypatch, format):
    """The folder is copied before each statement that commits, and each write, rename or deletion of a file."""
    state, moments, numbers = tmp_path / "state", tmp_path / "moments", itertools.count()
    shutil.copytree(FIXTURES / f"evening-{format}/state", state)
    before, backup = held(Journal.as_stored(state)), backups.unpacked(io.BytesIO(backup_of("Bo")), "")

    def cut():
        shutil.copytree(state, moments / str(next(numbers)))

    def cutting(call):
        def cut_and_call(path, *args):
            if isinstance(path, int) or Path(path).exists():
                cut()
            return call(path, *args)

        return cut_and_call

    def connect(*args, connect=sqlite3.connect, **options):
        database = connect(*args, **options)
        database.set_trace_callback(lambda statement: statement.startswith(("BEGIN", "COMMIT")) and cut())
        return database

    with closing(Journal(state)) as store, monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", connect)
        for name in ("replace", "unlink", "write"):
            patch.setattr(os, name, cutting(getattr(os, name)))
        backups.Restore(store, state, backup).carry_out()
        after = held(store)
        assert (store.trouble, list(store.losses)) == ("", [])
    outcomes = set()
    for moment in moments.iterdir():
        with closing(Journal(moment)) as store:
            outcomes.add(held(store) == after)
            if held(store) == after:
                backups.Restore(store, moment, None).carry_out()
            assert (held(store), list(store.losses)) == (before, []), moment.name
    assert outcomes == {False, True}


def test_even_a_restore_into_a_folder_with_no_fight_can_be_taken_back(tmp_path):
    (backup := tmp_path / "b.zip").write_bytes(backup_of("Bo"))
    with closing(Journal(state := tmp_path / "state")) as store:
        store.keep_rosters({"Us": table_of("Aria")}, [])
    for words, rosters in (str(backup), ["Bo"]), ("--undo", ["Us"]):
        assert cli.main(["restore", words, "--state-dir", str(state)]) == 0
        assert list(Journal.as_stored(state).rosters) == rosters
