"""Charts, as SVG."""

from html import escape
from typing import NamedTuple

_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#666666",
    "#b8a400",
)  # safe for colour blindness


class Panel(NamedTuple):
    title: str
    shares: bool  # the values run from 0 to 1
    values: list[list[tuple[float, float]]]  # for each series, each name's value and its error


def _text(x: float, y: float, text: str, size: int = 13, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" {more}>{escape(text)}</text>'


def _rect(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'


def _page(width: float, height: float, parts: list[str]) -> str:
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" font-family="sans-serif">'
    )
    return "\n".join([head, _rect(0, 0, width, height, "white"), *parts, "</svg>\n"])


def bars(names: list[str], series: list[str], panels: list[Panel]) -> str:
    """A panel of bars for each figure; in each, a group for each name and a bar for each series."""
    left, parts, bar = 40 + 7.5 * (max(map(len, names)) + max(map(len, series))), [], 16
    group = bar * len(series) + 12
    for row, name in enumerate(names):
        parts.append(_text(10, 56 + row * group, name, more='font-weight="bold"'))
        parts += [
            _text(left - 8, 56 + row * group + n * bar, label, 11, 'text-anchor="end"')
            for n, label in enumerate(series)
        ]
    for column, panel in enumerate(panels):
        x, top = (
            left + 210 * column,
            1 if panel.shares else max(value for values in panel.values for value, _ in values) or 1,
        )
        parts.append(_text(x, 26, panel.title, 14, 'font-weight="bold"'))
        for number, values in enumerate(panel.values):
            for row, (value, error) in enumerate(values):
                y, scale = 44 + row * group + number * bar, 150 / top
                parts += [
                    _rect(x, y, 150, bar - 2, "#f0f0f0"),
                    _rect(x, y, value * scale, bar - 2, _COLOURS[number % len(_COLOURS)]),
                ]
                parts.append(_rect(x + (value - error) * scale, y + 6, 2 * error * scale, 2, "black"))
                parts.append(_text(x + 154, y + 11, f"{value:.1%}" if panel.shares else f"{value:.2f}", 11))
    return _page(left + 210 * len(panels), 50 + group * len(names), parts)


def timelines(names: list[str], rows: list[tuple[str, list[tuple[str, list[str]]]]]) -> str:
    """Titled rounds, one above the other. A round is its moments: a label, and who acts."""
    cell, parts = max(68, 12 + 7.5 * max(map(len, names))), []
    for row, (title, moments) in enumerate(rows):
        y = 24 + row * 72
        parts.append(_text(10, y, title, 14, 'font-weight="bold"'))
        for place, (label, name) in enumerate((label, name) for label, together in moments for name in together):
            x = 10 + place * cell
            parts.append(_rect(x, y + 7, cell - 3, 24, _COLOURS[names.index(name) % len(_COLOURS)]))
            parts.append(
                _text(x + cell / 2 - 1, y + 24, name, 12, 'text-anchor="middle" fill="white" font-weight="bold"')
            )
            parts.append(_text(x + cell / 2 - 1, y + 44, label, 10, 'text-anchor="middle" fill="#555"'))
    actions = sum(len(together) for _, together in rows[0][1])
    return _page(max(420, 20 + cell * actions), 10 + 72 * len(rows), parts)
