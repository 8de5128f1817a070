"""The one linear predictor, shared by evaluation and by saved models."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

_DENSE_CELLS = 1 << 23


@dataclass(frozen=True)
class Linear:
    """A term's weight for a class is `weights[term, class] + base[class]`.

    `base` holds what smoothing gives every term, which keeps `weights` sparse.
    """

    weights: sparse.csr_array  # terms x classes
    base: np.ndarray
    bias: np.ndarray

    @cached_property
    def _quickest_weights(self) -> np.ndarray | sparse.csr_array:
        n_terms, n_classes = self.weights.shape
        return self.weights.toarray() if n_terms * n_classes <= _DENSE_CELLS else self.weights

    def scores(self, rows: sparse.csr_array) -> np.ndarray:
        rows = rows.astype(np.float64)
        products = rows @ self._quickest_weights
        products = products.toarray() if sparse.issparse(products) else products
        return products + rows.sum(axis=1)[:, None] * self.base + self.bias

    def predict(self, rows: sparse.csr_array) -> np.ndarray:
        step = max(1, _DENSE_CELLS // len(self.bias))
        starts = range(0, max(1, rows.shape[0]), step)
        return np.concatenate([self.scores(rows[i : i + step]).argmax(axis=1) for i in starts])

    def contributions(self, rows: sparse.csr_array) -> np.ndarray:
        """For each stored entry, how far it moves its row's class ahead of the runner-up."""
        ranked = np.argsort(-self.scores(rows), axis=1, kind="stable")
        winner, rival = (np.repeat(ranked[:, place], np.diff(rows.indptr)) for place in (0, 1))
        if rows.nnz == 0:
            return np.zeros(0)
        weights = self._quickest_weights
        lead = weights[rows.indices, winner] - weights[rows.indices, rival]
        return rows.data * (lead + self.base[winner] - self.base[rival])
