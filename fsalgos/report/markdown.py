"""The recommendation and the tables as Markdown."""

import re
from typing import Any

from fsalgos.report.score_grid import (
    NO_RESULTS,
    WORSE_MARK,
    Grid,
    Row,
    describe_scores,
    describe_terms_used,
    describe_test,
    grids,
    points,
)

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# An underscore inside a word, as in min_support, is never emphasis.
_SPECIAL = re.compile(r"[\\`*\[\]|~$<>&]|(?<![^\W_])_|_(?![^\W_])")


def escape_markdown(text: str) -> str:
    """Keep text literal and on one line, also inside a table."""
    return _SPECIAL.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), " ".join(text.split()))


def markdown_table(lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def render_markdown(report: dict[str, Any]) -> str:
    recommendation = report["recommendation"]
    blocks = [NO_RESULTS]
    if recommendation:
        findings = escape_markdown(" ".join(recommendation["findings"]))
        blocks = [f"**{escape_markdown(recommendation['sentence'])}** {findings}"]
    for grid in grids(report):
        caption = f"Macro-F1 (%), {describe_scores(report['design'])}."
        if len(grid.selectors) > 1:
            caption += f" Bold: best at its budget. {WORSE_MARK}: {describe_test(report['design'])}."
        caption = " ".join([caption, *map(escape_markdown, describe_terms_used(grid))])
        blocks += [f"### {escape_markdown(grid.classifier)}", _table(grid), caption]
    remarks = [f"{selector}: {note}" for selector, notes in report["notes"].items() for note in notes]
    remarks += [f"{selector} failed: {error}" for selector, error in report["failures"].items()]
    if remarks:
        blocks.append("\n".join(f"- {escape_markdown(remark)}" for remark in remarks))
    return "\n\n".join(blocks) + "\n"


def _table(grid: Grid) -> str:
    headings = [f"k = {k:,}" for k in grid.budgets] or ["Macro-F1"]
    lines = [["Selector", *headings], [":--", *["--:"] * len(headings)]]
    contested = len(grid.selectors) > 1
    for selector in grid.selectors:
        cells = (_cell(grid.cells.get((selector, k)), contested) for k in grid.budgets)
        lines.append([escape_markdown(selector), *cells])
    for row in grid.baselines:
        name = f"{escape_markdown(row['selector'])} ({round(row['n_terms']):,} terms)"
        lines.append([name, *[_cell(row, contested)] * len(headings)])
    return markdown_table(lines)


def _cell(row: Row | None, contested: bool) -> str:
    if row is None:
        return ""
    text = points(row["macro_f1"])
    if row["best"] and contested:
        text = f"**{text}**"
    if row["macro_f1_std"] is not None:
        text += f" ± {points(row['macro_f1_std'])}"
    return text + WORSE_MARK * row["significantly_worse"]
