"""The tables and figures of a study's result folder."""

import json
from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from fsalgos.report.bibliography import render_bibliography
from fsalgos.report.figures import save_figure
from fsalgos.report.score_grid import Row
from fsalgos.report.sensitivity import Lines, write_sensitivity
from fsalgos.report.spreadsheet import write_csv
from fsalgos.report.tabular import tables_latex
from fsalgos.study.contents import STANDINGS
from fsalgos.study.diagram import draw_diagram
from fsalgos.study.exhibits import Exhibits
from fsalgos.study.standings import Summaries, find_standings


def write_study(
    summaries: Summaries,
    corpora: list[Row],
    folder: Path,
    *,
    reference: str | None,
    tolerance: float,
    names: Mapping[str, str],
) -> None:
    """`standings.json` holds all that the page and the terminal need."""
    standings = find_standings(summaries, reference, tolerance)
    exhibits = Exhibits(standings, corpora, names)
    every_row = [{"corpus": corpus} | row for corpus, rows in summaries.items() for row in rows]
    sheets = {
        part: standings[part] for part in ("ranks", "pairs", "ranks_by_budget", "scores", "terms_needed")
    }
    for name, rows in (sheets | {"corpora": corpora, "summary": every_row}).items():
        write_csv(pa.Table.from_pylist(rows), folder / f"{name.replace('_', '-')}.csv")
    tables = exhibits.tables()
    methods = [row[name] for row in every_row for name in ("selector", "classifier")]
    conclusions = exhibits.conclusions()
    shown = {
        "conclusions": conclusions,
        "sentence": " ".join(conclusions),
        "tables": {stem: [vars(t) | {"bold": sorted(t.bold)} for t in own] for stem, own in tables.items()},
    }
    texts = {f"{stem}.tex": tables_latex(own) for stem, own in tables.items()} | {
        "references.bib": render_bibliography([*methods, "friedman"]),
        STANDINGS: json.dumps(standings | shown, ensure_ascii=False, allow_nan=False, indent=1),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    if len(standings["ranks"]) > 1:
        save_figure(lambda: draw_diagram(standings, names), folder, "critical-difference")
    panels: dict[str, Lines] = {}
    for row in standings["scores"]:
        line = panels.setdefault(row["classifier"], {}).setdefault(row["corpus"], {})
        line[row["selector"]] = row["macro_f1"]
    write_sensitivity(panels, names, folder)
