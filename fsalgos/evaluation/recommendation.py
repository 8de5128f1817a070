"""The answer of a comparison: the fewest terms that do about as well as the best, and how sure that is."""

from functools import partial
from typing import Any

import numpy as np

from fsalgos.evaluation.expectation import Expectation, expect
from fsalgos.evaluation.influence import Influence
from fsalgos.evaluation.significance import ALPHA, ROUNDING, paired_test
from fsalgos.evaluation.summary import Row, key_of

_CLEAR_RISE = 0.01  # worth a larger budget even where a small corpus cannot prove it


def recommend(
    summary: list[Row], influence: Influence, tolerance: float = 1.0, seed: int = 0
) -> dict[str, Any] | None:
    """Pick the smallest budget within `tolerance` points of the best macro-F1 at any budget.

    At that budget the highest score wins, then the fewest terms in use, then the earlier row. The best row
    with all terms is the yardstick, and is recommended only when no selector has a result.
    """
    if not tolerance >= 0:
        raise ValueError(f"the tolerance must be 0 points or more, not {tolerance}")
    if not summary:
        return None
    rivals = [row for row in summary if row["k"] is not None] or summary
    choice, expected = _choose(rivals, influence, tolerance, seed)
    chance = 1 / influence.n_classes  # guessing in proportion to the classes; no blind rule does better
    beats_chance = expected.low > chance
    baseline = max((row for row in summary if row["k"] is None), key=_macro_f1, default=None)
    beats_all_terms = False
    if baseline and _macro_f1(choice) > _macro_f1(baseline):
        # The choice is the pick of many rows, each with its chance of a lucky gain.
        beats_all_terms = _p_value(influence, choice, baseline) * len(rivals) < ALPHA
    return {
        **_brief(choice),
        "expected_macro_f1": expected.mean,
        "interval": [expected.low, expected.high],
        "chance_macro_f1": chance,
        "beats_chance": beats_chance,
        "anything_beats_chance": beats_chance or _choose(summary, influence, None, seed)[1].low > chance,
        "level_with": _level_with(choice, summary),
        "still_rising": beats_chance and _still_rising(rivals, influence),
        "beats_all_terms": beats_all_terms,
        "best": _brief(max(rivals, key=_macro_f1)),
        "all_terms": _brief(baseline) if baseline else None,
    }


def _choose(
    rows: list[Row], influence: Influence, tolerance: float | None, seed: int
) -> tuple[Row, Expectation]:
    """Without a tolerance, budgets play no part and the highest score wins."""
    rows = sorted(rows, key=lambda row: row["n_terms"])
    budgets = np.array([0 if tolerance is None else row["k"] or 0 for row in rows])
    pick = partial(_pick, budgets, tolerance or 0)
    [winner] = pick(np.array([[row["macro_f1"] for row in rows]]))
    return rows[winner], expect(influence, [key_of(row) for row in rows], pick, seed)


def _pick(budgets: np.ndarray, tolerance: float, scores: np.ndarray) -> np.ndarray:
    close = scores >= scores.max(axis=1, keepdims=True) - tolerance / 100 - ROUNDING
    smallest = np.where(close, budgets, np.inf).min(axis=1, keepdims=True)
    at_budget = np.where(budgets == smallest, scores, -np.inf)
    return (at_budget >= at_budget.max(axis=1, keepdims=True) - ROUNDING).argmax(axis=1)


def _level_with(choice: Row, summary: list[Row]) -> list[str]:
    """The selectors that the table leaves unmarked at the choice's budget and classifier, best first."""
    return [
        row["selector"]
        for row in sorted(summary, key=_macro_f1, reverse=True)
        if row["k"] and row is not choice and key_of(row)[1:] == key_of(choice)[1:]
        if not row["significantly_worse"]
    ]


def _still_rising(rows: list[Row], influence: Influence) -> bool:
    """Whether the best score needs the largest budget, and more terms are there to be had."""
    top = max(rows, key=_macro_f1)
    smaller = [row for row in rows if row["k"] and row["k"] < top["k"]]
    if not smaller or top["k"] < max(row["k"] for row in rows) or round(top["n_terms"]) < 0.9 * top["k"]:
        return False
    before = max(smaller, key=_macro_f1)
    return top["macro_f1"] - before["macro_f1"] > _CLEAR_RISE or _p_value(influence, top, before) < ALPHA


def _p_value(influence: Influence, first: Row, second: Row) -> float:
    return paired_test(influence.rows[key_of(first)], influence.rows[key_of(second)])


def _macro_f1(row: Row) -> float:
    return row["macro_f1"]


def _brief(row: Row) -> Row:
    names = ("selector", "terms", "k", "classifier", "n_terms", "macro_f1", "macro_f1_std")
    return {name: row[name] for name in names}
