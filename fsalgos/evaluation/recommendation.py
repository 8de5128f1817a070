"""The answer of a comparison: the fewest terms that do about as well as the best selection."""

from typing import Any

from fsalgos.evaluation.significance import ROUNDING
from fsalgos.evaluation.summary import Row


def recommend(summary: list[Row], tolerance: float = 1.0) -> dict[str, Any] | None:
    """Pick the smallest budget within `tolerance` points of the best macro-F1 at any budget.

    At that budget the highest score wins, then the fewest terms in use, then the earlier row. All terms are
    the yardstick, with their best classifier, and are recommended only when no selector has a result.
    """
    if not tolerance >= 0:
        raise ValueError(f"the tolerance must be 0 points or more, not {tolerance}")
    if not summary:
        return None
    selections = [row for row in summary if row["k"] is not None]
    baseline = max((row for row in summary if row["k"] is None), key=_macro_f1, default=None)
    best = choice = max(selections or summary, key=_macro_f1)
    if selections:
        floor = best["macro_f1"] - tolerance / 100 - ROUNDING
        close = [row for row in selections if row["macro_f1"] >= floor]
        choice = min(close, key=lambda row: (row["k"], -row["macro_f1"], row["n_terms"]))
    single_split = choice["macro_f1_std"] is None
    picked_on = "test documents" if single_split else "folds"
    caveat = f"The score is a little optimistic, since the winner was picked on the same {picked_on}."
    return {
        **_brief(choice),
        "sentence": _sentence(choice, best, baseline, tolerance),
        "caveat": caveat if len(summary) > 1 else "",
        "best": _brief(best),
        "all_terms": _brief(baseline) if baseline else None,
    }


def _macro_f1(row: Row) -> float:
    return row["macro_f1"]


def _brief(row: Row) -> Row:
    names = ("selector", "k", "classifier", "n_terms", "macro_f1", "macro_f1_std")
    return {name: row[name] for name in names}


def _sentence(choice: Row, best: Row, baseline: Row | None, tolerance: float) -> str:
    reached = f"macro-F1 {100 * choice['macro_f1']:.1f}"
    used = round(choice["n_terms"])
    if choice["k"] is None:
        return f"Use all {_terms(used)} and {choice['classifier']}: {reached}, with no selection to compare."
    budget = _terms(choice["k"]) if used == choice["k"] else f"k = {choice['k']:,} ({_terms(used)} in use)"
    if best["macro_f1"] - choice["macro_f1"] < ROUNDING:
        standing = "the best of any selection"
    else:
        points = f"{tolerance:g} point{'' if tolerance == 1 else 's'}"
        standing = f"the smallest budget within {points} of the best selection ({100 * best['macro_f1']:.1f})"
    cost = f", {_against_all_terms(choice, baseline)}" if baseline else ""
    return f"Use {choice['selector']} with {budget} and {choice['classifier']}: {reached}, {standing}{cost}."


def _against_all_terms(choice: Row, baseline: Row) -> str:
    everything = f"all {_terms(round(baseline['n_terms']))}"
    if baseline["classifier"] != choice["classifier"]:
        everything += f" with {baseline['classifier']}"
    # The difference of the printed scores, so that the reader's subtraction agrees.
    loss = round(100 * baseline["macro_f1"], 1) - round(100 * choice["macro_f1"], 1)
    if loss == 0:
        return f"giving up nothing against {everything}"
    return f"{'giving up' if loss > 0 else 'gaining'} {abs(loss):.1f} points against {everything}"


def _terms(count: int) -> str:
    return f"{count:,} term{'' if count == 1 else 's'}"
