"""What a rerun experiment produced, in the terms that claims ask about. Figures have a value per fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy import sparse

from fsalgos.evaluation.comparison import Comparison, Key, Trial
from fsalgos.evaluation.folds import Fold
from fsalgos.evaluation.metrics import score


class UnmeasurableError(Exception):
    """This run cannot give a figure. The message says why."""


@dataclass(frozen=True)
class Observations:
    comparison: Comparison
    folds: list[Fold]
    counts: sparse.csr_array  # documents x terms
    rankings: dict[str, list[np.ndarray]]  # by selector and fold: the largest budget's columns, best first
    census: pa.Table | None = None  # facts of single documents, with a `document` column

    @cached_property
    def budgets(self) -> list[int]:
        return sorted({trial.k for trial in self.comparison.trials if trial.k})

    @cached_property
    def classifiers(self) -> list[str]:
        return list(dict.fromkeys(trial.classifier for trial in self.comparison.trials))

    def trials(self, selector: str, k: int | None, classifier: str | None = None) -> list[Trial]:
        """By default the first classifier's. A budget beyond the vocabulary gives the last that was run."""
        self._require(selector)
        return self._series[selector, k and min(k, self.budgets[-1]), classifier or self.classifiers[0]]

    def ranking(self, selector: str) -> list[np.ndarray]:
        self._require(selector)
        return self.rankings[selector]

    def percent(self, metric: str, selector: str, k: int | None, classifier: str | None = None) -> np.ndarray:
        n_classes, trials = len(self.comparison.classes), self.trials(selector, k, classifier)
        scores = [score(self.comparison.truth(t.fold), t.predicted, n_classes)[metric] for t in trials]
        return 100 * np.array(scores)

    def lead(
        self, metric: str, selector: str, rival: str, budgets: Sequence[int], classifier: str | None = None
    ) -> np.ndarray:
        """Budgets x folds: the points by which the selector is ahead."""
        ours, theirs = (
            np.array([self.percent(metric, name, k, classifier) for k in budgets])
            for name in (selector, rival)
        )
        return ours - theirs

    def mean_over_training(self, documents: np.ndarray, values: np.ndarray, lacking: str) -> np.ndarray:
        """The mean of the documents' values in each training part. `lacking` explains an empty one."""
        parts = [values[np.isin(documents, fold.train)] for fold in self.folds]
        if not all(map(len, parts)):
            raise UnmeasurableError(lacking)
        return np.array([part.mean() for part in parts])

    def by_seed(self, by_fold: np.ndarray) -> np.ndarray:
        """Folds of one seed share a sample, so only their mean counts as a repeat."""
        repeats = [fold.repeat for fold in self.folds]
        return np.bincount(repeats, by_fold) / np.bincount(repeats)

    @cached_property
    def _series(self) -> dict[Key, list[Trial]]:
        return self.comparison.series()

    def _require(self, selector: str) -> None:
        if selector in self.comparison.failures:
            raise UnmeasurableError(f"the selector {selector} failed")
