"""The one linear predictor, shared by evaluation and by saved models."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from fsalgos.compiled import kernel
from fsalgos.matrices import Rows

_SCORES_AT_ONCE = 1 << 23


@dataclass(frozen=True)
class Linear:
    """A term's weight for a class is `weights[term, class] + base[class]`.

    `base` holds what smoothing gives every term, which keeps `weights` sparse.
    """

    weights: sparse.csr_array  # terms x classes
    base: np.ndarray
    bias: np.ndarray

    def scores(self, rows: Rows | sparse.csr_array) -> np.ndarray:
        score = score_rows.for_steps(3 * len(rows.data) * len(self.bias))
        return score(rows.data, rows.indices, rows.indptr, *self.arguments)

    @property
    def arguments(self) -> tuple[np.ndarray, ...]:
        """The last of `score_rows`."""
        return self.weights.data, self.weights.indices, self.weights.indptr, self.base, self.bias

    def predict(self, rows: sparse.csr_array) -> np.ndarray:
        step = max(1, _SCORES_AT_ONCE // len(self.bias))
        runs = (
            Rows(rows.data, rows.indices, rows.indptr[i : i + step + 1])
            for i in range(0, max(1, rows.shape[0]), step)
        )
        return np.concatenate([self.scores(run).argmax(axis=1) for run in runs])

    def contributions(self, rows: sparse.csr_array) -> np.ndarray:
        """For each stored entry, how far it moves its row's class ahead of the runner-up."""
        ranked = np.argsort(-self.scores(rows), axis=1, kind="stable")
        winner, rival = (np.repeat(ranked[:, place], np.diff(rows.indptr)) for place in (0, 1))
        if rows.nnz == 0:
            return np.zeros(0)
        lead = self.weights[rows.indices, winner] - self.weights[rows.indices, rival]
        return rows.data * (lead + self.base[winner] - self.base[rival])


@kernel
def score_rows(
    values: np.ndarray,
    terms: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
    classes: np.ndarray,
    term_starts: np.ndarray,
    base: np.ndarray,
    bias: np.ndarray,
) -> np.ndarray:
    scores = np.zeros((len(starts) - 1, len(bias)))
    for row in range(len(scores)):
        total = 0.0
        for entry in range(starts[row], starts[row + 1]):
            value, term = np.float64(values[entry]), terms[entry]
            total += value
            for at in range(np.uint64(term_starts[term]), np.uint64(term_starts[term + 1])):
                scores[row, np.uint32(classes[at])] += value * weights[at]
        for label in range(len(bias)):
            scores[row, label] = scores[row, label] + total * base[label] + bias[label]
    return scores
