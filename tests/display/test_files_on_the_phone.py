"""Spreadsheets, encounters and backups on the GM's page, in real Chromium."""

from playwright.sync_api import expect

from tests.display.gallery import drawn_face
from tests.support.phone import NASTY, needs_chromium
from tests.support.process import running

pytestmark = needs_chromium


def test_a_sheet_with_no_header_is_asked_about_and_a_printed_initiative_is_kept(tmp_path, phone):
    with running(tmp_path / "state", "examples/shadowrun.toml") as service:
        gm = phone(service)
        gm.tap("Roster")
        gm.choose("Upload…", "foes.csv", b"12,Wolf\n30,Bear")
        gm.tap("A new fight with them alone")
        gm.shows("Which column has the names?", picture="columns")
        gm.tap("Wolf, Bear")
        gm.shows("is ignored", "main", picture="notices")
        for label, text in (("Initiative, as printed", "9+2d6"), ("Reaction", "4")):
            gm.tap("Wolf")
            gm.page.get_by_label(label).fill(text)
            gm.shows("Initiative dice", picture="initiative")
            gm.tap("Save")
            gm.done()
        gm.tap("Fight")
        gm.shows("9 + 2d6", ".rows")


def test_the_library_is_kept_from_the_phone_while_the_fight_stands_still(tmp_path, phone):
    with running(tmp_path / "state", "examples/sr5.toml") as service:
        fight, gm = service.do("next"), phone(service)
        gm.tap("Encounters")
        gm.shows("An encounter is", picture="no-encounters")
        gm.tap("New encounter…")
        gm.fill(Its_name=NASTY)
        gm.tap("Add a foe…")
        gm.page.locator("dialog").get_by_label("Name").fill("Ganger")
        gm.fill(Initiative="8+2d6")
        gm.choose("Choose one", "notes.txt", b"no picture")
        gm.shows("Not a picture", "dialog", picture="no-picture")
        gm.choose("Take a photo", "face.jpg", drawn_face())
        expect(gm.button("No portrait")).to_be_enabled()
        gm.shows("Portrait", picture="portrait")
        gm.tap("Add", "Ganger", "Duplicate")
        gm.page.reload()
        gm.shows("initiative 8+2d6", picture="draft")
        gm.tap("Save the encounter")
        gm.shows("Ganger 1, Ganger 2")
        for taps in ([], ["Replace it"]):
            gm.choose("Upload…", "Sewers.csv", b"name,count\nGhouls,%d" % (3 + len(taps)))
            gm.shows("Keep it as", picture="upload")
            gm.tap("Keep it as an encounter…", "OK")
            gm.shows("Replace Sewers?" if taps else "Ghouls ×3", picture="replace")
            gm.tap(*taps)
        gm.shows("Ghouls ×4")
        gm.tap("Ganger 1")
        gm.shows("Rename…", picture="encounter")
        gm.tap("Rename…")
        gm.fill(Under_the_name="Alley")
        gm.tap("OK")
        gm.done()
        gm.tap("Alley", "Delete")
        gm.shows("Deleted Alley", picture="deleted")
        gm.tap("Bring back", "Alley", "Edit…", "Ganger 2", "Remove", "Save the encounter")
        gm.shows("New encounter…", picture="library")
        assert [service.state()[key] for key in ("revision", "acting")] == [1, fight["acting"]]
        gm.tap("Start Alley")
        gm.shows("8 + 2d6")
        assert [row["name"] for row in service.state()["view"]["rows"] if row["portrait"]] == ["Ganger 1"]


def test_a_backup_is_saved_and_restored_from_the_phone(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        gm = phone(service)
        gm.tap("Table")
        gm.shows("Turn timer", picture="table")
        gm.tap("Backup")
        with gm.page.expect_download() as download:
            gm.tap("Save a backup")
        expect(gm.button("Undo the last restore…")).to_have_count(0)
        service.do("remove Aria", "next")
        gm.choose("Restore one…", "tuesday.zip", download.value.path().read_bytes())
        gm.tap("Restore")
        gm.shows("Restored tuesday.zip", picture="backup")
        expect(gm.button("Undo the last restore…")).to_be_visible()
        gm.tap("Fight")
        gm.shows("Aria", ".names")
        gm.tap("#next")
        gm.shows("Acting")
