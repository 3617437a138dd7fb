"""Plots, as SVG."""

import math
from html import escape

COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
WIDTH, LEFT, TOP, RIGHT, ROW = 720, 170, 44, 690, 24


def text(x: float, y: float, words: object, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(str(words))}</text>'


def drawing(height: int, parts: list[str]) -> str:
    size = f'width="{WIDTH}" height="{height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def ratios(rows: dict[str, dict[str, float]], caption: str) -> str:
    """A row of dots for each key, one for each series, on a logarithmic axis that shows 1."""
    values = [value for row in rows.values() for value in row.values()]
    low, high = (
        math.floor(math.log10(min([0.9, *values]))),
        math.ceil(math.log10(max([2, *values]))),
    )
    bottom = TOP + ROW * len(rows)

    def x(value: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(value) - low) / (high - low)

    def dot(across: float, down: float, colour: str) -> str:
        return f'<circle cx="{across:.0f}" cy="{down:.0f}" r="5" fill="{colour}" opacity="0.85"/>'

    parts = [text((LEFT + RIGHT) / 2, bottom + 38, caption)]
    for tick in (10.0**power for power in range(low, high + 1)):
        parts.append(
            f'<path d="M{x(tick):.0f} {TOP}V{bottom}" stroke="{"#000" if tick == 1 else "#ddd"}"/>'
        )
        parts.append(text(x(tick), bottom + 16, f"{tick:,.10g}"))
    colours = dict(
        zip(dict.fromkeys(name for row in rows.values() for name in row), COLOURS)
    )
    for k, (name, colour) in enumerate(colours.items()):
        parts += [
            dot(LEFT + 120 * k, 20, colour),
            text(LEFT + 120 * k + 10, 24, name, "start"),
        ]
    for k, (label, row) in enumerate(rows.items()):
        y = TOP + ROW * (k + 0.5)
        parts += [
            f'<path d="M{LEFT} {y:.0f}H{RIGHT}" stroke="#eee"/>',
            text(LEFT - 10, y + 4, label, "end"),
        ]
        parts += [dot(x(value), y, colours[name]) for name, value in row.items()]
    return drawing(bottom + 50, parts)
