"""McNemar's test of two classifiers on the same documents."""

import numpy as np
from scipy.special import bdtr

from fsalgos.evaluation.significance import ALPHA


def mcnemar(first_right: np.ndarray, second_right: np.ndarray) -> float:
    """The exact two-sided p-value: a sign test on the documents that just one of the two gets right."""
    only_first, only_second = int((first_right > second_right).sum()), int((second_right > first_right).sum())
    if only_first == only_second:
        return 1.0
    return min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def mcnemar_outcome(first_right: np.ndarray, second_right: np.ndarray) -> int:
    """1 if the first is significantly better, -1 if it is significantly worse, and 0 for a tie."""
    if mcnemar(first_right, second_right) >= ALPHA:
        return 0
    return 1 if first_right.sum() > second_right.sum() else -1
