from argparse import Namespace
from itertools import groupby

import msgspec
from rich.text import Text

from companion.analysis.evenness import compare
from companion.rules.reading.names import number_equal_names
from companion.rules.reading.sheets import MOST_COMBATANTS
from companion.rules.reading.values import HIGHEST_SCORE, read_name, read_number
from companion.rules.refusal import BadInput, Refusal
from companion.rules.state import Sheet
from display import terminal
from display.paper import charts

_EXAMPLE = ("Joe=6", "Helena=15", "Sam=25", "Merou=41")
_COLOURS = ("cyan", "yellow", "magenta", "green", "red", "blue")
_MOST_ACTIONS = 300


def _runs(steps: list[int]) -> str:
    runs = [[step for _, step in run] for _, run in groupby(enumerate(steps), lambda pair: pair[1] - pair[0])]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs)


def main(args: Namespace) -> int:
    given = [
        word.rpartition("=") for argument in args.scores or _EXAMPLE for word in argument.split(",") if word.strip()
    ]
    if len(given) > MOST_COMBATANTS:
        raise Refusal("too-many-combatants", limit=MOST_COMBATANTS)
    numbers = [read_number("a score", score, 1, HIGHEST_SCORE) for _, _, score in given]
    sheets = number_equal_names([Sheet(read_name(name or score)) for name, _, score in given])
    scores = {sheet.name: number for sheet, number in zip(sheets, numbers, strict=True)}
    if not 0 < sum(-(-score // 10) for score in numbers) <= _MOST_ACTIONS:
        raise BadInput(f"give scores that come to between 1 and {_MOST_ACTIONS} actions")
    result = compare(scores)
    variants = result.variants
    if args.chart:
        rows = [
            (f"{v.title} · unevenness {v.unevenness:.1%}", [(m.label, m.names) for m in v.timeline]) for v in variants
        ]
        args.chart.write_text(charts.timelines(list(scores), rows), "utf-8")
    if args.json:
        print(msgspec.json.encode(result).decode())
        return 0
    console, initials = terminal.console(), {name: name[0] for name in scores}
    short = (
        initials
        if len(set(initials.values())) == len(scores) and not any(map(str.isdigit, scores))
        else {name: name for name in scores}
    )
    styles = {name: f"bold {_COLOURS[place % len(_COLOURS)]}" for place, name in enumerate(scores)}
    console.print(
        Text("   ").join(
            Text(f"{name} {score}" if name != str(score) else name, styles[name]) for name, score in scores.items()
        )
    )
    console.print(f"\n{'Variant':24}{'Uneven':>7}  The round, first to last", style="dim")
    width = max(map(len, short.values()))
    for variant in variants:
        order = Text(" ").join(
            Text("+").join(Text(short[name].ljust(width), styles[name]) for name in m.names) for m in variant.timeline
        )
        console.print(Text.assemble(f"{variant.title:24}{variant.unevenness:7.1%}  ", order), soft_wrap=True)
    console.print(
        "\nUneven: the root mean square distance, as a share of the round, of each action "
        "from the middle of its own equal part of the round. Lower is more even.",
        style="dim",
    )
    for name, steps in result.best_steps.items():
        console.print(f"Best step, scores {name}: {_runs(steps)} ({result.by_step[name][steps[0]]:.1%})")
    return 0
