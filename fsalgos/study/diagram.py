"""The critical-difference diagram of Demšar (2006)."""

import math
from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure

from fsalgos.report.figures import CHARACTER, WIDTH, drawable
from fsalgos.study.friedman import level_groups

_LINE, _BAR, _HEAD, _FOOT = 0.15, 0.055, 0.62, 0.3  # inches, in which the whole diagram is laid out
_SHORTEST_AXIS = 2.0


def draw_diagram(standings: dict[str, Any], names: Mapping[str, str]) -> Figure:
    """Mean ranks on an axis, the best on the left. A bar joins selectors that are not told apart."""
    means = [row["mean_rank"] for row in standings["ranks"]]
    labels = [
        drawable(f"{names.get(row['selector'], row['selector'])} ({row['mean_rank']:.2f})")
        for row in standings["ranks"]
    ]
    k, test, difference = len(means), standings["friedman"], standings["critical_difference"]
    groups = level_groups(means, difference) if test["significant"] else [(0, k - 1)]
    half = math.ceil(k / 2)
    left, right = (0.2 + CHARACTER * max(map(len, side)) for side in (labels[:half], labels[half:]))
    width = max(WIDTH, left + right + _SHORTEST_AXIS)
    depth = 0.16 + _BAR * len(groups)
    height = _HEAD + depth + _LINE * half + _FOOT

    def x(rank: float) -> float:
        return left + (rank - 1) / (k - 1) * (width - left - right)

    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height - _HEAD, -_HEAD))
    axes.set_axis_off()
    thin: dict[str, Any] = {"color": "black", "linewidth": 0.6}
    axes.plot([x(1), x(k)], [0, 0], **thin)
    step = next(step for step in (1, 2, 5, 10, 20, 50, k) if x(1 + step) - x(1) > 0.17 or step == k)
    for tick in range(1, k + 1):
        is_named = tick % step == 0 or (tick == 1 and step != 2)
        axes.plot([x(tick)] * 2, [0, -0.06 if is_named else -0.03], **thin)
        axes.text(x(tick), -0.09, str(tick) * is_named, ha="center", va="bottom", fontsize=7)
    if test["significant"]:
        end = x(1 + min(difference, k - 1))
        axes.plot([x(1), end], [-0.34] * 2, marker="|", markersize=4, **thin)
        axes.text((x(1) + end) / 2, -0.39, f"CD = {difference:.2f}", ha="center", va="bottom", fontsize=7)
    for place, (mean, label, row) in enumerate(zip(means, labels, standings["ranks"], strict=True)):
        is_left = place < half
        y = depth + _LINE * (place if is_left else k - 1 - place)
        edge = x(1) - 0.08 if is_left else x(k) + 0.08
        axes.plot([x(mean), x(mean), edge], [0, y, y], color="#777777", linewidth=0.5)
        colour = "#0072b2" if row["selector"] == standings["reference"] else "black"
        side, gap = ("right", -0.03) if is_left else ("left", 0.03)
        axes.text(edge + gap, y, label, ha=side, va="center", fontsize=7, color=colour)
    for number, (first, last) in enumerate(groups):
        ends = [x(means[first]) - 0.02, x(means[last]) + 0.02]
        axes.plot(ends, [0.08 + _BAR * number] * 2, color="black", linewidth=1.8, solid_capstyle="butt")
    footer = _footer(len(standings["corpora"]), test)
    axes.text(width / 2, height - _HEAD - 0.08, footer, ha="center", va="bottom", fontsize=7)
    return figure


def _footer(n_corpora: int, friedman: dict[str, Any]) -> str:
    if not friedman["enough_corpora"]:
        note = "too few to tell the selectors apart"
    elif friedman["significant"]:
        note = "bars join what Nemenyi's test cannot tell apart"
    else:
        note = "Friedman's test finds no difference"
    return f"Mean rank on {'1 corpus' if n_corpora == 1 else f'{n_corpora} corpora'}: {note}."
