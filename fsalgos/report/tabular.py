"""A table of plain text, which a page can show as it is, and its LaTeX."""

import json
from dataclasses import dataclass, field
from itertools import batched
from zlib import crc32

from fsalgos.report.latex import escape_latex

_MOST_ROWS, _MOST_CHARACTERS = 40, 74  # what a page of a plain article holds
_WIDEST_HEADING = 10  # characters; a longer one is turned on its side


@dataclass(frozen=True)
class Table:
    """The first column names the rows. `bold` holds (row, column) places in `rows`."""

    caption: str
    head: list[str]
    rows: list[list[str]]
    bold: set[tuple[int, int]] = field(default_factory=set)


def largest(values: list[list[float | None]], *, in_each: str) -> set[tuple[int, int]]:
    """The places of the largest value in each "row" or "column", where a table puts its names before them."""
    cells = {(r, c + 1): v for r, row in enumerate(values) for c, v in enumerate(row) if v is not None}
    axis = ("row", "column").index(in_each)
    tops: dict[int, float] = {}
    for place, value in cells.items():
        tops[place[axis]] = max(tops.get(place[axis], value), value)
    return {place for place, value in cells.items() if value == tops[place[axis]]}


def tables_latex(tables: list[Table]) -> str:
    """Table environments for \\input. One that is too long or wide for a page continues in the next."""
    parts = []
    for table in tables:
        pieces = [
            (rows, columns)
            for columns in _column_groups(table)
            for rows in batched(range(len(table.rows)), _MOST_ROWS, strict=False)
        ]
        for number, (rows, columns) in enumerate(pieces, 1):
            part = f" Part {number} of {len(pieces)}." * (len(pieces) > 1)
            parts.append(_environment(table, rows, columns, table.caption + part))
    return "% Needs \\usepackage{booktabs,graphicx}. For Chinese, use XeLaTeX with ctex.\n" + "\n".join(parts)


def _column_groups(table: Table) -> list[list[int]]:
    names, *widths = (max(map(len, column)) for column in zip(*table.rows, _upright(table), strict=True))
    groups, room = [[0]], _MOST_CHARACTERS - names
    for column, width in enumerate(widths, 1):
        if room < width + 2 and len(groups[-1]) > 1:
            groups, room = [*groups, [0]], _MOST_CHARACTERS - names
        groups[-1].append(column)
        room -= width + 2
    return groups


def _upright(table: Table) -> list[str]:
    """The headings that take room across. Either all are turned or none."""
    is_turned = len(table.head) > 5 and max(map(len, table.head[1:])) > _WIDEST_HEADING
    return [table.head[0], *("" if is_turned else heading for heading in table.head[1:])]


def _environment(table: Table, rows: tuple[int, ...], columns: list[int], caption: str) -> str:
    def cell(row: int, column: int) -> str:
        text = _typeset(table.rows[row][column])
        return rf"\textbf{{{text}}}" if (row, column) in table.bold else text

    upright = _upright(table)
    head = [_typeset(upright[c]) or rf"\rotatebox{{90}}{{{_typeset(table.head[c])}}}" for c in columns]
    mark = crc32(json.dumps([caption, table.rows]).encode())
    lines = [
        r"\begin{table}[htbp]\centering",
        rf"\caption{{{_typeset(caption)}}}\label{{tab:fsalgos-{mark:08x}}}",
        r"\smallskip\footnotesize\setlength{\tabcolsep}{3.5pt}",
        rf"\begin{{tabular}}{{@{{}}l{'r' * (len(columns) - 1)}@{{}}}}\toprule",
        " & ".join(head) + r" \\ \midrule",
        *(" & ".join(cell(row, column) for column in columns) + r" \\" for row in rows),
        r"\bottomrule\end{tabular}",
        "\\end{table}\n",
    ]
    return "\n".join(lines)


def _typeset(text: str) -> str:
    return r"$\pm$".join(map(escape_latex, text.split("±")))
