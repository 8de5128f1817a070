"""The summary arranged as selectors by budgets, and the wording that every table shares."""

import re
from dataclasses import dataclass
from itertools import batched
from math import ceil
from statistics import fmean
from typing import Any

Row = dict[str, Any]

WORSE_MARK = "†"
NO_RESULTS = "No selector finished, so there are no results."


@dataclass(frozen=True)
class Grid:
    """One classifier's results. `baselines` are the rows that keep all terms, and so have no budget."""

    classifier: str
    selectors: list[str]
    budgets: list[int]
    cells: dict[tuple[str, int], Row]
    baselines: list[Row]

    @property
    def rows(self) -> list[Row]:
        return [*self.cells.values(), *self.baselines]

    def curve(self, selector: str) -> list[Row]:
        """A selector's rows by rising budget."""
        return [self.cells[selector, k] for k in self.budgets if (selector, k) in self.cells]

    def ranked(self) -> list[str]:
        """The selectors by falling macro-F1, averaged over budgets."""
        return sorted(self.selectors, key=lambda name: -fmean(row["macro_f1"] for row in self.curve(name)))

    def budget_groups(self, most: int) -> list[list[int]]:
        """The budgets in even runs of at most `most`, for tables of limited width."""
        if not self.budgets:
            return [[]]
        n_groups = ceil(len(self.budgets) / most)
        return [list(run) for run in batched(self.budgets, ceil(len(self.budgets) / n_groups), strict=False)]


def grids(report: dict[str, Any]) -> list[Grid]:
    """A grid per classifier, with classifiers and selectors in the order of the run."""
    by_classifier: dict[str, list[Row]] = {}
    for row in report["summary"]:
        by_classifier.setdefault(row["classifier"], []).append(row)
    arranged = []
    for classifier, rows in by_classifier.items():
        cells = {(row["selector"], row["k"]): row for row in rows if row["k"] is not None}
        selectors = list(dict.fromkeys(selector for selector, _ in cells))
        baselines = [row for row in rows if row["k"] is None]
        arranged.append(Grid(classifier, selectors, sorted({k for _, k in cells}), cells, baselines))
    return arranged


def is_floor(selector: str) -> bool:
    """Whether a selector is there only to show the floor, and so should not set a chart's scale."""
    return re.split("[:#]", selector)[0] == "random"


def points(share: float) -> str:
    return f"{100 * share:.1f}"


def describe_folds(design: dict[str, Any]) -> str:
    """Such as "5-fold cross-validation, repeated 3 times"."""
    if design.get("by_time"):
        periods = "the latest period" if design["folds"] == 1 else f"{design['folds']} later periods"
        return f"{periods}, with {design['test_documents']:,} test documents"
    if design["folds"] == 1:
        return f"one split with {design['test_documents']:,} test documents"
    repeats = design["repeats"]
    folds = f"{design['folds'] // repeats}-fold cross-validation"
    return folds if repeats == 1 else f"{folds}, repeated {repeats} times"


def describe_scores(design: dict[str, Any]) -> str:
    """What a table's numbers are."""
    if design["folds"] == 1:
        return f"on {describe_folds(design)}"
    return f"mean and standard deviation over {describe_folds(design)}"


def describe_test(design: dict[str, Any], claim: str = "below the best") -> str:
    """What the significance mark means."""
    test = "paired jackknife test over documents"
    if design["folds"] > 1:
        test += ", widened for shared training data"
    return f"significantly {claim} at its budget ({test}; Holm's correction; p < {design['alpha']})"


def name_kinds(kinds: str) -> str:
    """A `terms` setting as a plural noun: "words", "mixed terms"."""
    return kinds if kinds == "words" else f"{kinds} terms"


def describe_kinds(rows: list[Row]) -> str:
    """A sentence that says what each row reads. The commonest kind stands for the rest."""
    readers: dict[str, list[str]] = {}
    for selector, kinds in {row["selector"]: row["terms"] for row in rows}.items():
        readers.setdefault(name_kinds(kinds), []).append(selector)
    *rare, common = sorted(readers, key=lambda kinds: (len(readers[kinds]), kinds == "words"))
    clauses = [f"{' and '.join(readers[k])} read{'s' * (len(readers[k]) == 1)} {k}" for k in rare]
    return "; ".join([*clauses, f"{'every other' if rare else 'Every'} row reads {common}."])


def describe_terms_used(grid: Grid) -> list[str]:
    return [describe_kinds(grid.rows), *describe_shortfalls(grid)]


def describe_shortfalls(grid: Grid) -> list[str]:
    """Sentences that name the selectors which did not fill their budgets."""
    selectors_by_use: dict[str, list[str]] = {}
    for selector in grid.selectors:
        used = [(round(row["n_terms"]), row["k"]) for row in grid.curve(selector)]
        if short := ", ".join(f"{count:,} of {k:,}" for count, k in used if count < k):
            selectors_by_use.setdefault(short, []).append(selector)
    return [f"Terms used by {', '.join(names)}: {short}." for short, names in selectors_by_use.items()]


def spell_out(character: str) -> str:
    """A stand-in for a character that a font lacks."""
    return f"[U+{ord(character):04X}]"
