"""The manual's examples run, and its tables keep up with the code."""

import re
import runpy

from companion.analysis.odds import simulate
from companion.game.syntax import VERBS
from companion.rules.registry import SYSTEMS
from companion.settings import Settings, read_settings
from tests.support.play import table_of
from tests.support.process import ROOT


def test_adding_a_system_takes_a_module_and_a_registry_line(table, monkeypatch):
    source = ROOT / "examples/countdown.py"
    assert source.read_text() in (ROOT / "docs/adding-a-system.md").read_text()
    monkeypatch.setitem(SYSTEMS, "countdown", runpy.run_path(str(source))["Countdown"]())
    table.seat(*"ABC", system="countdown", again=True).deal(7, "AS", 4)
    assert (table.view.token, [step.label for step in table.view.timeline]) == ("1", ["1", "4", "7", "13"])
    table.do("out C", "undo")
    assert table.order() == "B C A B"
    assert simulate(table_of("A", system="countdown"), 10, 1).combatants[0].moves == 1


def test_every_command_and_option_is_in_the_manual():
    commands = (ROOT / "docs/commands.md").read_text().replace("\\|", "|")
    usages = [verb.usage for verb in VERBS.values()]
    assert [usage for usage in usages if f"`{usage}`" not in commands] == []
    for name, system in SYSTEMS.items():
        page = (ROOT / f"docs/systems/{name}.md").read_text()
        assert [option for option in system.options if f"`{option}`" not in page] == []


def test_the_settings_file_shows_the_true_defaults(tmp_path):
    (tmp_path / "s.toml").write_text(re.sub(r"(?m)^#(?=\S)", "", (ROOT / "systemd/settings.toml").read_text()))
    assert "lamp = 22" in (tmp_path / "s.toml").read_text().splitlines()
    assert read_settings(tmp_path / "s.toml") == Settings()


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert len(links) > 20
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
