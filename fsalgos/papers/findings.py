"""From a rerun experiment to its verdicts, the tables behind them, and the files that hold them."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fsalgos.evaluation.stability import number_selections
from fsalgos.evaluation.summary import Row, score_trials, summarise
from fsalgos.papers.observations import Observations, UnmeasurableError
from fsalgos.papers.paper import Claim, Measure, Paper, UntestableClaim
from fsalgos.papers.verdict import UNTESTABLE, Estimate, estimate, judge
from fsalgos.report.spreadsheet import write_csv

_MEASURE_SCHEMA = pa.schema(
    {
        "measure": pa.string(),
        "series": pa.string(),
        "step": pa.float64(),
        "fold": pa.int64(),
        "repeat": pa.int64(),
        "value": pa.float64(),
    }
)


def write_findings(paper: Paper, seen: Observations, folder: Path) -> dict[str, Any]:
    """Write the claims and the per-fold tables, and return what is to be shown, as plain values."""
    comparison, results = seen.comparison, score_trials(seen.comparison)
    claims = [assess(claim, seen) for claim in paper.claims]
    measured = list(_measured(paper, seen))
    write_csv(pa.Table.from_pylist(claims), folder / "claims.csv")
    table = pa.Table.from_pylist(results)
    table = table.set_column(table.column_names.index("k"), "k", table["k"].cast(pa.int64()))
    pq.write_table(table, folder / "results.parquet")
    pq.write_table(comparison.terms, folder / "terms.parquet")
    rows = [
        dict(zip(_MEASURE_SCHEMA.names, (m.title, name, step, fold, seen.folds[fold].repeat, v), strict=True))
        for m, series in measured
        for name, by_step in series.items()
        for step, by_fold in by_step.items()
        for fold, v in enumerate(by_fold.tolist())
    ]
    pq.write_table(pa.Table.from_pylist(rows, _MEASURE_SCHEMA), folder / "measures.parquet")
    return {
        "title": paper.title,
        "setting": describe_setting(paper, seen),
        "claims": claims,
        "tables": [_table(measure, series, seen) for measure, series in measured],
        "summary": summarise(comparison, results, number_selections(comparison.terms)),
        "failures": comparison.failures,
    }


def assess(claim: Claim | UntestableClaim, seen: Observations) -> Row:
    row: Row = {"name": claim.name, "claim": claim.statement, "published": None, "needed": None}
    row |= dict.fromkeys(field.name for field in fields(Estimate))
    if isinstance(claim, UntestableClaim):
        return row | {"verdict": UNTESTABLE, "reason": claim.reason}
    row |= {"published": claim.published, "needed": str(claim.needed)}
    try:
        ours = estimate(seen.by_seed(claim.figure(seen)))
    except UnmeasurableError as error:
        return row | {"verdict": UNTESTABLE, "reason": str(error)}
    return row | asdict(ours) | {"verdict": judge(ours, claim.needed), "reason": None}


def describe_setting(paper: Paper, seen: Observations) -> list[str]:
    """The published protocol beside the one that this corpus allowed."""
    comparison, folds = seen.comparison, seen.folds
    sizes = [np.unique(comparison.labels[fold.train], return_counts=True)[1] for fold in folds]
    n_seeds, n_classes, n_train = folds[-1].repeat + 1, len(sizes[0]), [len(fold.train) for fold in folds]
    per_seed = len(folds) // n_seeds
    lines = [
        f"Published: {paper.protocol}",
        f"Here: {n_seeds} seeds of {per_seed} split{'s' if per_seed > 1 else ''}, each with {n_classes} of "
        f"the corpus's {len(comparison.classes)} classes, {_span(n_train)} training documents "
        f"({_span(np.concatenate(sizes).tolist())} a class) and {_span([len(f.test) for f in folds])} to "
        f"test. Weighting: {paper.weighting}. Classifiers: {', '.join(seen.classifiers)}.",
        paper.choices,
    ]
    shortfalls = [
        f"{ours:,} {what} instead of {published:,}"
        for what, ours, published in (
            ("classes", n_classes, paper.n_classes),
            ("training documents", max(n_train), paper.n_train),
        )
        if published and ours < published
    ]
    if shortfalls:
        lines.append(f"Scaled down to fit this corpus: {', and '.join(shortfalls)}.")
    if seen.budgets and seen.budgets[-1] < max(paper.budgets):
        lines.append(f"Budgets above {seen.budgets[-1]:,} exceed the vocabulary, and take its figures.")
    return lines + list(dict.fromkeys(note for notes in comparison.notes.values() for note in notes))


def _span(counts: list[int]) -> str:
    return f"{min(counts):,}" if min(counts) == max(counts) else f"{min(counts):,} to {max(counts):,}"


def _measured(paper: Paper, seen: Observations) -> Iterator[tuple[Measure, dict[str, dict]]]:
    for measure in [_scores(paper), *paper.measures]:
        try:
            yield measure, measure.series(seen)
        except UnmeasurableError:
            continue  # the claims that rest on it give the reason


def _scores(paper: Paper) -> Measure:
    def series(seen: Observations) -> dict[str, dict[float, np.ndarray]]:
        table: dict[str, dict[float, np.ndarray]] = {}
        for classifier in seen.classifiers:
            for selector in seen.rankings:
                table[f"{selector}, {classifier}"] = {
                    k: seen.percent(paper.metric, selector, k or None, classifier)
                    for k in seen.budgets or [0]
                }
        return table

    return Measure({"macro_f1": "Macro-F1 (%)", "micro_f1": "Micro-F1 (%)"}[paper.metric], "k", series)


def _table(measure: Measure, series: dict[str, dict], seen: Observations) -> dict[str, Any]:
    def cell(by_fold: np.ndarray) -> str:
        ours = estimate(seen.by_seed(by_fold))
        return f"{ours.mean:z.{measure.digits}f} ± {ours.std:.{measure.digits}f}"

    steps = next(iter(series.values()))
    return {
        "title": measure.title,
        "header": ["", *(f"{measure.axis} = {step:g}" if step else "all terms" for step in steps)],
        "rows": [[name, *map(cell, by_step.values())] for name, by_step in series.items()],
    }
