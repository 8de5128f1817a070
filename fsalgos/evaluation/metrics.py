"""Precision, recall and F1 of single-label predictions, and the interval of a share."""

from typing import NamedTuple

import numpy as np

METRICS = ("macro_f1", "macro_precision", "macro_recall", "micro_f1", "micro_precision", "micro_recall")
_Z = 1.959963984540054  # the normal quantile for 95%


class ClassCounts(NamedTuple):
    """Per class: right predictions, all predictions, and true members. An undefined ratio is 0."""

    hits: np.ndarray
    predicted: np.ndarray
    support: np.ndarray

    @property
    def precision(self) -> np.ndarray:
        return self.hits / np.maximum(self.predicted, 1)

    @property
    def recall(self) -> np.ndarray:
        return self.hits / np.maximum(self.support, 1)

    @property
    def f1(self) -> np.ndarray:
        return 2 * self.hits / np.maximum(self.predicted + self.support, 1)

    @property
    def macro_f1(self) -> float:
        return float(self.f1[self.support > 0].mean())


def count_classes(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> ClassCounts:
    """Tally two aligned arrays of class codes."""
    truth, predicted = np.asarray(truth, dtype=np.intp), np.asarray(predicted, dtype=np.intp)
    if truth.shape != predicted.shape:
        raise ValueError(f"{predicted.size} predictions do not match {truth.size} labels")
    return ClassCounts(
        hits=np.bincount(truth[truth == predicted], minlength=n_classes),
        predicted=np.bincount(predicted, minlength=n_classes),
        support=np.bincount(truth, minlength=n_classes),
    )


def score(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> dict[str, float]:
    """Macro and micro precision, recall and F1, as shares.

    Macro averages run over the classes present in `truth`, and macro-F1 is the mean of their F1 values.
    With one label per document, all three micro averages equal accuracy.

    >>> score(np.array([0, 0, 1, 1]), np.array([0, 0, 1, 0]), 3)["macro_recall"]
    0.75
    """
    counts = count_classes(truth, predicted, n_classes)
    present = counts.support > 0
    if not present.any():
        raise ValueError("there are no test documents to score")
    accuracy = float(counts.hits.sum() / counts.support.sum())
    return {
        "macro_f1": counts.macro_f1,
        "macro_precision": float(counts.precision[present].mean()),
        "macro_recall": float(counts.recall[present].mean()),
        "micro_f1": accuracy,
        "micro_precision": accuracy,
        "micro_recall": accuracy,
    }


def wilson(hits: float, n: int) -> list[float]:
    """The 95% interval of a share."""
    if n == 0:
        return [0.0, 1.0]
    centre, margin = hits + _Z**2 / 2, _Z * np.sqrt(hits * (n - hits) / n + _Z**2 / 4)
    return [float(np.clip((centre + sign * margin) / (n + _Z**2), 0, 1)) for sign in (-1, 1)]
