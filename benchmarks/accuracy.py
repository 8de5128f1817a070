"""`sieve` beside every other selector."""

import pandas as pd

from benchmarks.measure import Bench
from fsalgos.selectors.registry import SELECTORS

_SEARCHES = ["l1", "jmi", "cmim"]
_NOT_FILTERS = {"sieve", "mrmr", "random", "all", *_SEARCHES}
_FILTERS = [name for name in SELECTORS if name not in _NOT_FILTERS]  # the papers' methods among them


def accuracy(bench: Bench) -> None:
    """Macro-F1 in points, as the mean of 5 folds, on a seed that `sieve` was not developed on."""
    common = ["fsalgos", "compare", str(bench.corpus), "--folds", "5", "--seed", "2027", "--out", "out"]
    bench.time(*common, "--selectors", ",".join(SELECTORS))
    results = bench.results()
    svm, nb = (_curves(results, classifier) for classifier in ("svm", "nb"))
    everything = 100 * results.query("selector == 'all' and classifier == 'svm'")["macro_f1"].mean()
    best, sieve = svm.loc[_FILTERS].max(), svm.loc["sieve"]
    print(svm.round(1).to_string(), f"all: {everything:.1f}", sep="\n")
    print(
        "Against sklearn-chi2 at 2k, k = 25 to 100:", _lead(sieve, svm.loc["sklearn-chi2"], [25, 50, 100], 2)
    )
    print("Against the best filter at each k:", _lead(sieve, best, [25, 50, 100, 200, 400], 1))
    print("Against the best filter at 2k:", _lead(sieve, best, [25, 50, 100, 200], 2))
    print("Mean over k:", svm.loc[["sieve", *_SEARCHES]].mean(axis=1).round(2).to_dict())
    per_budget = results.query("classifier == 'svm'").groupby(["selector", "k"])["select_seconds"].mean()
    print(f"Seconds a fold: sieve {per_budget['sieve'].max():.2f}, l1 {per_budget['l1'].sum():.2f}")
    needed = {
        name: next((k for k, f1 in curve.items() if f1 >= everything - 2), None)
        for name, curve in svm.iterrows()
    }
    print("Terms needed to come within two points of all:", needed)

    # Logistic regression is slow to fit, so only the leaders under the other two classifiers take part.
    leaders = {name for curves in (svm, nb) for name in curves.loc[_FILTERS].mean(axis=1).nlargest(3).index}
    bench.time(*common, "--selectors", ",".join(["sieve", *sorted(leaders)]), "--classifiers", "logistic")
    for name, curves in (("nb", nb), ("logistic", _curves(bench.results(), "logistic"))):
        means = curves.mean(axis=1)
        rival = means[means.index.isin(_FILTERS)].idxmax()
        print(f"Mean over k with {name}: sieve {means['sieve']:.2f}, best filter {rival} {means[rival]:.2f}")


def _curves(results: pd.DataFrame, classifier: str) -> pd.DataFrame:
    return 100 * results[results["classifier"] == classifier].pivot_table("macro_f1", "selector", "k")


def _lead(ours: pd.Series, theirs: pd.Series, budgets: list[int], factor: int) -> str:
    leads = [ours[k] - theirs[factor * k] for k in budgets]
    return " ".join(f"{lead:+.1f}" for lead in leads) + f" (mean {sum(leads) / len(leads):+.2f})"
