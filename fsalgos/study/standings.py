"""From the corpora's summaries to standings. A corpus counts once, whatever its budgets and folds."""

from statistics import fmean
from typing import Any

import numpy as np

from fsalgos.evaluation.significance import ALPHA, ROUNDING
from fsalgos.report.score_grid import Row
from fsalgos.study.friedman import ENOUGH_CORPORA, RankTests, rank

Summaries = dict[str, list[Row]]  # by corpus
_EVERY_TERM = "all"


def find_standings(summaries: Summaries, reference: str | None, tolerance: float) -> dict[str, Any]:
    """Only selectors with a budget, and with results on every corpus, are ranked."""
    present = [dict.fromkeys(row["selector"] for row in rows if row["k"]) for rows in summaries.values()]
    named = list(dict.fromkeys(name for names in present for name in names))
    selectors = [name for name in named if all(name in names for names in present)]
    shared = {corpus: _shared_rows(rows, selectors) for corpus, rows in summaries.items()}
    standings = {
        "corpora": list(summaries),
        "unranked": [name for name in named if name not in selectors],
        "tolerance": tolerance,
        "scores": [row for corpus, rows in shared.items() for row in _averaged(corpus, rows)],
        "ranks_by_budget": _ranks_by_budget(shared, selectors),
        "terms_needed": [
            row for corpus, rows in summaries.items() for row in _terms_needed(corpus, rows, tolerance)
        ],
    }
    scores = np.array([_mean_scores(rows, selectors) for rows in shared.values()])
    return standings | _tested(scores, selectors, reference if reference in selectors else None)


def _shared_rows(rows: list[Row], selectors: list[str]) -> list[Row]:
    """Without the budgets and classifiers that some selector lacks, so that the means are of like things."""
    cells = [{(r["k"], r["classifier"]) for r in rows if r["selector"] == name} for name in selectors]
    classifiers = {row["classifier"] for row in rows}
    shared = set.intersection(*cells) if cells else set()
    return [
        row
        for row in rows
        if (row["selector"] in selectors and (row["k"], row["classifier"]) in shared)
        or (row["k"] is None and row["classifier"] in ({name for _, name in shared} or classifiers))
    ]


def _mean_scores(rows: list[Row], selectors: list[str]) -> list[float]:
    return [fmean(row["macro_f1"] for row in rows if row["selector"] == name) for name in selectors]


def _averaged(corpus: str, rows: list[Row]) -> list[Row]:
    groups: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        groups.setdefault((row["selector"], row["classifier"]), []).append(row)
    return [
        {"corpus": corpus, "selector": selector, "classifier": classifier}
        | {metric: fmean(row[metric] for row in own) for metric in ("macro_f1", "micro_f1")}
        for (selector, classifier), own in groups.items()
    ]


def _tested(scores: np.ndarray, selectors: list[str], reference: str | None) -> dict[str, Any]:
    tests, is_contest = RankTests(rank(scores)), len(selectors) > 1
    statistic, p_value = tests.friedman() if is_contest else (None, None)
    is_enough = len(scores) >= ENOUGH_CORPORA
    differ = is_enough and p_value is not None and p_value < ALPHA
    order = sorted(range(len(selectors)), key=lambda s: (tests.means[s], -scores[:, s].mean()))
    nemenyi = tests.nemenyi() if is_contest else np.ones((1, 1))

    def record(own: int, other: int) -> dict[str, int]:
        signs = np.sign(tests.ranks[:, other] - tests.ranks[:, own])
        return {name: int((signs == sign).sum()) for name, sign in (("wins", 1), ("ties", 0), ("losses", -1))}

    # The leader is known only afterwards, so it takes the test that holds for all pairs.
    rival = selectors.index(reference) if reference else order[0] if order else 0
    p_values = tests.against(rival) if reference and is_contest else nemenyi[rival]
    ranks = [
        {
            "selector": selectors[own],
            "mean_rank": float(tests.means[own]),
            "mean_macro_f1": float(scores[:, own].mean()),
            "against": selectors[rival],
            **record(own, rival),
            "p_value": None if own == rival else float(p_values[own]),
            "significant": bool(differ and p_values[own] < ALPHA),
        }
        for own in order
    ]
    pairs = [
        {
            "selector": selectors[own],
            "against": selectors[other],
            **record(own, other),
            "macro_f1_gap": float((scores[:, own] - scores[:, other]).mean()),
            "p_value": float(nemenyi[own, other]),
            "significant": bool(differ and nemenyi[own, other] < ALPHA),
        }
        for own in order
        for other in order
        if own != other
    ]
    friedman = {"statistic": statistic, "p_value": p_value, "significant": differ}
    return {
        "reference": reference,
        "ranks": ranks,
        "pairs": pairs,
        "friedman": friedman | {"enough_corpora": is_enough},
        "critical_difference": tests.critical_difference() if is_contest else None,
    }


def _ranks_by_budget(shared: Summaries, selectors: list[str]) -> list[Row]:
    cells: dict[tuple[str, int], dict[str, list[Row]]] = {}
    for corpus, rows in shared.items():
        for row in filter(lambda row: row["k"], rows):
            cells.setdefault((row["classifier"], row["k"]), {}).setdefault(corpus, []).append(row)
    found = []
    for (classifier, k), by_corpus in cells.items():
        means = rank(np.array([_mean_scores(rows, selectors) for rows in by_corpus.values()])).mean(axis=0)
        found += [
            {"selector": name, "classifier": classifier, "k": k, "mean_rank": mean, "corpora": len(by_corpus)}
            for name, mean in zip(selectors, means.tolist(), strict=True)
        ]
    return found


def _terms_needed(corpus: str, rows: list[Row], tolerance: float) -> list[Row]:
    """The smallest budget within `tolerance` points of all terms, or None if none that was tried is."""
    targets = {row["classifier"]: row["macro_f1"] for row in rows if row["selector"] == _EVERY_TERM}
    reached: dict[tuple[str, str], list[int]] = {}
    for row in rows:
        if row["k"] and row["classifier"] in targets:
            is_near = row["macro_f1"] > targets[row["classifier"]] - tolerance / 100 - ROUNDING
            reached.setdefault((row["selector"], row["classifier"]), []).extend([row["k"]] * is_near)
    return [
        {"corpus": corpus, "selector": selector, "classifier": classifier, "k": min(budgets, default=None)}
        for (selector, classifier), budgets in reached.items()
    ]
