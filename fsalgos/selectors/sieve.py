"""The project's own selector: backward elimination under a class-balanced linear model."""

import numpy as np
from scipy import sparse

from fsalgos.selectors.sieve_pool import order_by_class_gain, sample_documents, twin_groups
from fsalgos.selectors.sieve_solver import MarginModel
from fsalgos.selectors.training import Selection, Training

_POOL_SIZE = 4000


def sieve(training: Training, k: int) -> Selection:
    """Fits a class-balanced model, and keeps dropping the terms that it misses least."""
    ranking = order_by_class_gain(training.table)
    pool = ranking[:_POOL_SIZE]
    if len(pool) > 1:
        documents, labels = sample_documents(training, pool)
        order = _eliminate(documents, labels)
        ranking[: len(pool)] = _earlier_twins_first(pool[order], twin_groups(documents)[order])
    scores = np.empty(len(ranking))
    scores[ranking] = 1 / np.arange(1, len(ranking) + 1)
    return Selection(ranking[:k], scores)


def _eliminate(documents: sparse.csc_array, labels: np.ndarray) -> np.ndarray:
    """The columns, from the last one left to the first one dropped."""
    sizes = np.bincount(labels)
    model = MarginModel(documents, labels, (sizes.mean() / sizes)[:, None] * (1 + np.eye(len(sizes))))
    order = np.arange(documents.shape[1])
    n_left = len(order)
    while n_left > 1:
        terms = np.sort(order[:n_left])
        ridges = 5 * np.sqrt(max(1, n_left / 100) * (terms + len(sizes)) / (n_left + len(sizes)))
        model.fit(terms, ridges, passes=4 if n_left == len(order) else 2)
        order[:n_left] = terms[np.argsort(-model.removal_losses(terms), kind="stable")]
        n_left -= max(1, int(n_left * (0.15 if n_left > 200 else 0.06)))
    return order


def _earlier_twins_first(terms: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Identical columns keep the places that they won, but take them in column order."""
    ordered = np.empty_like(terms)
    ordered[np.argsort(groups, kind="stable")] = terms[np.lexsort((terms, groups))]
    return ordered
