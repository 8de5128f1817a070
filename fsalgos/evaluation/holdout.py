"""One model on one set of labelled documents: scores with intervals, and what a threshold would buy."""

from typing import Any

import numpy as np
from scipy import sparse

from fsalgos.evaluation.metrics import ClassCounts, count_classes, score, wilson

Row = dict[str, Any]
_DRAWS, _BINS = 1000, 15
_SHARES_ANSWERED = (1, 0.95, 0.9, 0.85, 0.8, 0.7, 0.5)


def holdout_scores(truth: np.ndarray, predicted: np.ndarray, classes: list[str]) -> Row:
    counts, overall = count_classes(truth, predicted, len(classes)), score(truth, predicted, len(classes))
    cells, sizes = np.unique(truth.astype(np.int64) * len(classes) + predicted, return_counts=True)
    true, guessed = np.divmod(cells, len(classes))
    return {
        "documents": len(truth),
        "accuracy": overall["micro_f1"],
        "accuracy_interval": wilson(int(counts.hits.sum()), len(truth)),
        **{name: value for name, value in overall.items() if name.startswith("macro")},
        "macro_f1_interval": _macro_f1_interval(true, guessed, sizes, len(classes)),
        "per_class": _per_class(counts, classes),
        "confusions": [
            {"label": classes[true[i]], "predicted": classes[guessed[i]], "documents": int(sizes[i])}
            for i in np.argsort(-sizes, kind="stable")
            if true[i] != guessed[i]
        ],
    }


def confidence_scores(confidence: np.ndarray, right: np.ndarray, wanted: list[float]) -> Row:
    """A threshold answers every document with at least that confidence."""
    bins = np.minimum((_BINS * confidence).astype(int), _BINS - 1)
    levels, level_of = np.unique(-confidence, return_inverse=True)
    answered, hits = np.cumsum(np.bincount(level_of)), np.cumsum(np.bincount(level_of, right))

    def down_to(level: int) -> Row:
        return {
            "min_confidence": float(-levels[level]),
            "answered": float(answered[level] / len(right)),
            "accuracy": float(hits[level] / answered[level]),
            "accuracy_interval": wilson(int(hits[level]), int(answered[level])),
        }

    reaching = (np.flatnonzero(hits >= share * answered - 1e-9) for share in wanted)
    shown = answered.searchsorted(np.multiply(_SHARES_ANSWERED, len(right)) - 1e-9)
    return {
        "calibration_error": float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right)),
        "coverage": [down_to(level) for level in dict.fromkeys(shown.tolist())],
        "thresholds": [
            {"wanted_accuracy": share, **(down_to(able[-1]) if len(able) else {"min_confidence": None})}
            for share, able in zip(wanted, reaching, strict=True)
        ],
    }


def _per_class(counts: ClassCounts, classes: list[str]) -> list[Row]:
    precision, recall, f1, rows = counts.precision, counts.recall, counts.f1, []
    for number in np.flatnonzero(counts.support + counts.predicted):
        hits, predicted, support = (int(part[number]) for part in counts)
        overlap = wilson(hits, predicted + support - hits)  # F1 rises with this share, the Jaccard index
        rows.append(
            {
                "class": classes[number],
                "support": support,
                "precision": float(precision[number]),
                "precision_interval": wilson(hits, predicted),
                "recall": float(recall[number]),
                "recall_interval": wilson(hits, support),
                "f1": float(f1[number]),
                "f1_interval": [2 * end / (1 + end) for end in overlap],
            }
        )
    return rows


def _macro_f1_interval(
    true: np.ndarray, guessed: np.ndarray, sizes: np.ndarray, n_classes: int
) -> list[float]:
    """By bootstrap. Drawing the confusion matrix's cells is drawing documents, at any size."""
    cells, random = np.arange(len(sizes)), np.random.default_rng(0)
    tallies = [
        sparse.csr_array((weights, (rows, cells)), shape=(n_classes, len(cells)))
        for weights, rows in (
            (1 * (true == guessed), true),
            (np.ones_like(true), guessed),
            (np.ones_like(true), true),
        )
    ]
    means = []
    for _ in range(_DRAWS // 100):
        drawn = random.multinomial(sizes.sum(), sizes / sizes.sum(), 100).T
        counts = ClassCounts(*(tally @ drawn for tally in tallies))
        means.append(counts.f1.sum(axis=0) / (counts.support > 0).sum(axis=0))
    return np.quantile(means, [0.025, 0.975]).tolist()
