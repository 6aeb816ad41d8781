import json
from xml.etree import ElementTree

import pytest

from companion.analysis.evenness import Together, compare, unevenness
from companion.analysis.odds import simulate
from tests.support.play import table_of, who
from tests.support.process import turncrier


def near(value, error, exact):
    return abs(value - exact) < 4 * error


def test_u13_gives_the_reference_figures():
    odds = simulate(table_of(who("F", speed="fast"), "N", who("S", speed="slow")), 20_000, 1).combatants
    assert [one.acts for one in odds] == pytest.approx([0.796, 0.652, 0.418], abs=0.011)
    assert [one.moves for one in odds] == pytest.approx([1.20, 0.81, 0.42], abs=0.02)
    assert [one.acts for one in simulate(table_of(*"ABCD"), 20_000, 1).combatants] == pytest.approx(
        [0.489] * 4, abs=0.011
    )


def test_troika_gives_its_exact_figures():
    for n, one in enumerate(
        simulate(table_of(*(who(f"P{n}", tokens=n) for n in (1, 2, 3)), system="troika"), 12_000, 1).combatants, 1
    ):
        assert near(one.acts, one.acts_error, n / (n + 1))
        assert near(one.moves, one.moves_error, n / 2)
        assert near(one.opens, one.opens_error, n / 7)
        assert near(one.sits_out_three, one.sits_out_three_error, (n + 1) ** -3)


def test_the_later_shadowruns_give_their_exact_figures():
    pair = who("A", reaction=4, intuition=4, passes=2), who("B", reaction=5, intuition=4)
    fourth, fifth, sixth = (simulate(table_of(*pair, system=f"sr{n}"), 3000, 1).combatants[0] for n in (4, 5, 6))
    assert (fourth.moves, sixth.moves) == (2, 1)
    assert near(fifth.moves, fifth.moves_error, 1 + 4 / 6)
    assert near(sixth.opens, sixth.opens_error, 10 / 36)  # a tie goes to B, and each round is a new fight's


def test_the_stated_error_is_the_real_spread():
    runs = [simulate(table_of("A", "B"), 100, seed).combatants[0] for seed in range(150)]
    mean = sum(one.moves for one in runs) / len(runs)
    assert (sum((one.moves - mean) ** 2 for one in runs) / len(runs)) ** 0.5 == pytest.approx(
        runs[0].moves_error, rel=0.25
    )


def test_systems_side_by_side(tmp_path):
    flags = ["odds", "examples/u13.toml", "--rounds", 300, "--seed", 1, "--system", "sr,step=8", "--system", "troika"]
    result = json.loads(turncrier(*flags, "--json", "--chart", tmp_path / "odds.svg").stdout)
    assert [(odds["system"], odds["options"].get("step")) for odds in result["systems"]] == [
        ("sr", 8),
        ("troika", None),
    ]
    alone = json.loads(turncrier(*flags[:-2], "--json").stdout)
    assert (list(result), result["systems"][0]) == (["systems"], alone)
    assert (alone["combatants"][1]["name"], alone["combatants"][1]["acts"]) == ("Bo", 1)
    assert "sr step=8" in "".join(ElementTree.parse(tmp_path / "odds.svg").getroot().itertext())
    assert "100.0%" in turncrier(*flags).stdout


def test_unevenness_by_hand():
    def of(order):
        return unevenness([Together("", [name]) for name in order])

    assert of("ABA") == pytest.approx((2 * (1 / 4 - 1 / 6) ** 2 / 3) ** 0.5)
    assert of("AAAA") == 0
    assert of("AAB") > of("ABA")


def test_comparing_the_posts_scores(tmp_path):
    result = compare({"J": 6, "H": 15, "S": 25, "M": 41})
    by_title = {variant.title: variant for variant in result.variants}
    assert "".join(moment.names[0] for moment in by_title["sr2"].timeline) == "MMSMSHMJSHM"
    assert 15 in result.best_steps["unhalved"]
    assert min(result.variants[:-3], key=lambda variant: variant.unevenness).title == "sr-even"
    later = ["".join(moment.names[0] for moment in by_title[title].timeline) for title in ("sr4", "sr5", "sr6")]
    assert later == ["MSHJMSHMSM", "MSHJMSHMSMM", "MSHJ"]
    assert "M S M H S M J M H S M" in turncrier("compare").stdout
    turncrier("compare", "<b>=5", 12, "--chart", tmp_path / "c.svg")
    assert "<b>" in "".join(ElementTree.parse(tmp_path / "c.svg").getroot().itertext())
