"""A linear SVM with `LinearSVC`'s objective, by dual coordinate descent (Hsieh et al. 2008).

liblinear has the same solver, but shares one random state among threads, so its results would vary
with what else is running.
"""

from typing import Annotated

import numpy as np
from scipy import sparse

from fsalgos.classifiers.linear import Linear
from fsalgos.compiled import kernel
from fsalgos.methods import Between

Positive = Annotated[float, Between(0, above_low=True)]
_MAX_PASSES = 1000


def linear_svm(
    rows: sparse.csr_array, labels: np.ndarray, n_classes: int, *, c: Positive = 1.0, tol: Positive = 0.1
) -> Linear:
    """Linear support vector machine: squared hinge loss, one class against the rest."""
    arrays = (
        rows.indptr.astype(np.uint64),
        rows.indices.astype(np.int32, copy=False).view(np.uint32),
        rows.data.astype(np.float32, copy=False),
    )
    squares = _squared_lengths(arrays[0], arrays[2])
    columns, bias = [], []
    for label in range(n_classes if n_classes > 2 else 1):
        weights = np.zeros(rows.shape[1])
        signs = np.where(labels == label, 1.0, -1.0)
        bias.append(_solve(*arrays, squares, signs, 0.5 / c, float(tol), weights))
        columns.append(sparse.csr_array(weights[None, :]))
    if n_classes == 2:
        columns, bias = [columns[0], -columns[0]], [bias[0], -bias[0]]
    return Linear(sparse.vstack(columns).T.tocsr(), np.zeros(n_classes), np.array(bias))


@kernel
def _squared_lengths(starts: np.ndarray, values: np.ndarray) -> np.ndarray:
    squares = np.zeros(len(starts) - 1)
    for row in range(len(squares)):
        for entry in range(starts[row], starts[row + 1]):
            squares[row] += values[entry] * values[entry]
    return squares


@kernel
def _solve(
    starts: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
    squares: np.ndarray,
    signs: np.ndarray,
    ridge: float,
    tol: float,
    weights: np.ndarray,
) -> float:
    """Fill `weights` and return the bias. Rows far outside the margin are set aside until the end."""
    n_rows = len(signs)
    alphas = np.zeros(n_rows)
    order = np.empty(n_rows, np.uint32)
    for i in range(n_rows):
        order[i] = i
    bias, active, set_aside_above, state = 0.0, n_rows, np.inf, 1
    for _ in range(_MAX_PASSES):
        for i in range(active):
            state = state * 48271 % 2147483647
            j = i + (state * (active - i) >> 31)
            order[i], order[j] = order[j], order[i]
        highest, lowest, kept = -np.inf, np.inf, 0
        for i in range(active):
            row = order[i]
            margin = bias
            for entry in range(starts[row], starts[row + 1]):
                margin += weights[terms[entry]] * values[entry]
            gradient = signs[row] * margin - 1 + ridge * alphas[row]
            if alphas[row] == 0:
                if gradient > set_aside_above:
                    continue
                gradient = min(gradient, 0.0)
            order[i], order[kept] = order[kept], row
            kept += 1
            highest, lowest = max(highest, gradient), min(lowest, gradient)
            if gradient != 0:
                alpha = max(alphas[row] - gradient / (squares[row] + 1 + ridge), 0.0)
                step = (alpha - alphas[row]) * signs[row]
                alphas[row] = alpha
                bias += step
                for entry in range(starts[row], starts[row + 1]):
                    weights[terms[entry]] += step * values[entry]
        if max(highest, 0.0) - min(lowest, 0.0) > tol:
            active, set_aside_above = kept, highest if highest > 0 else np.inf
        elif active < n_rows:
            active, set_aside_above = n_rows, np.inf
        else:
            break
    return bias
