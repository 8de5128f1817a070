"""Exact k nearest neighbours by cosine. Time is quadratic; memory is one row of similarities."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from scipy import sparse

from fsalgos.compiled import kernel
from fsalgos.methods import Between

_TIED = 1 - 2e-6  # similarities this close are equal but for float32 rounding
_DENSE_SHARE = 1 / 8  # above it, adding a whole column is quicker than following its entries


@dataclass(frozen=True)
class Neighbours:
    postings: sparse.csr_array  # terms x training documents
    labels: np.ndarray
    n_neighbours: int

    @cached_property
    def _index(self) -> tuple[np.ndarray, ...]:
        postings = self.postings
        common = np.flatnonzero(np.diff(postings.indptr) > _DENSE_SHARE * len(self.labels))
        dense_row = np.full(postings.shape[0], -1, np.int32)
        dense_row[common] = np.arange(len(common))
        return (*_arrays(postings), dense_row, postings[common].toarray().astype(np.float32, copy=False))

    def _vote(self, rows: sparse.csr_array, explain: bool) -> tuple[np.ndarray, np.ndarray]:
        predicted = np.full(rows.shape[0], np.bincount(self.labels).argmax(), np.int64)
        shares = np.zeros(rows.nnz if explain else 0)
        labels = self.labels.astype(np.int32, copy=False)
        n_classes = int(labels.max()) + 1
        _classify(*_arrays(rows), *self._index, labels, n_classes, self.n_neighbours, predicted, shares)
        return predicted, shares

    def predict(self, rows: sparse.csr_array) -> np.ndarray:
        return self._vote(rows, explain=False)[0]

    def contributions(self, rows: sparse.csr_array) -> np.ndarray:
        """For each stored entry, its part in the similarity to the neighbours that won the vote."""
        return self._vote(rows, explain=True)[1]


def nearest_neighbours(
    rows: sparse.csr_array,
    labels: np.ndarray,
    n_classes: int,
    *,
    neighbors: Annotated[int | None, Between(1)] = None,
) -> Neighbours:
    """Majority vote of the nearest documents by cosine, by default min(100, √N) of them.

    Only documents with positive similarity vote, and so do all that tie with the last neighbour.
    A tied vote goes to the larger summed similarity; with no neighbour, to the commonest class.
    """
    wanted = neighbors or min(100, math.isqrt(len(labels)))
    return Neighbours(rows.astype(np.float32, copy=False).T.tocsr(), labels, min(wanted, len(labels)))


def _arrays(matrix: sparse.csr_array) -> tuple[np.ndarray, ...]:
    """Unsigned, which spares the kernels a check for negative indices."""
    indices = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
    return matrix.indptr.astype(np.uint64), indices, matrix.data.astype(np.float32, copy=False)


@kernel
def _classify(
    starts: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
    posting_starts: np.ndarray,
    documents: np.ndarray,
    weights: np.ndarray,
    dense_row: np.ndarray,
    dense: np.ndarray,
    labels: np.ndarray,
    n_classes: int,
    n_neighbours: int,
    predicted: np.ndarray,
    shares: np.ndarray,
) -> None:
    n_groups = 4 * n_neighbours
    similarity = np.zeros(-(-len(labels) // n_groups) * n_groups, np.float32)
    scratch = np.empty(len(similarity), np.float32)
    peaks = np.empty(n_groups, np.float32)
    near = np.empty(len(similarity), np.uint32)
    votes, sums = np.zeros(n_classes), np.zeros(n_classes)
    for row in range(len(predicted)):
        if starts[row] == starts[row + 1]:
            continue
        for i in range(len(similarity)):
            similarity[i] = 0
        for entry in range(starts[row], starts[row + 1]):
            term, value = terms[entry], values[entry]
            if dense_row[term] >= 0:
                column = dense[dense_row[term]]
                for i in range(len(column)):
                    similarity[i] += value * column[i]
            else:
                for posting in range(posting_starts[term], posting_starts[term + 1]):
                    similarity[documents[posting]] += value * weights[posting]
        n_near, last = _nearest(similarity, n_neighbours, peaks, scratch, near)
        if n_near == 0:
            continue
        for label in range(n_classes):
            votes[label] = sums[label] = 0
        for i in range(n_near):
            if similarity[near[i]] >= last:
                votes[labels[near[i]]] += 1
                sums[labels[near[i]]] += similarity[near[i]]
        best = 0
        for label in range(1, n_classes):
            if votes[label] > votes[best] or (
                votes[label] == votes[best] and sums[label] * _TIED > sums[best]
            ):
                best = label
        predicted[row] = best
        if len(shares):
            for entry in range(starts[row], starts[row + 1]):
                for posting in range(posting_starts[terms[entry]], posting_starts[terms[entry] + 1]):
                    if labels[documents[posting]] == best and similarity[documents[posting]] >= last:
                        shares[entry] += values[entry] * weights[posting]


@kernel
def _nearest(
    similarity: np.ndarray, n: int, peaks: np.ndarray, scratch: np.ndarray, near: np.ndarray
) -> tuple[int, float]:
    """List in `near` a few documents that include the n nearest. Returns how many, and the n-th's similarity.

    The n-th highest of some groups' peaks is a floor for the n-th highest of all, and one vectorised
    pass finds the peaks.
    """
    n_groups = len(peaks)
    # Floats that are not negative order like their bits, and a maximum of integers vectorises.
    bits, peak_bits = similarity.view(np.int32), peaks.view(np.int32)
    for group in range(n_groups):
        peak_bits[group] = 0
    for start in range(0, len(bits), n_groups):
        stripe = bits[start : start + n_groups]
        for group in range(n_groups):
            peak_bits[group] = max(peak_bits[group], stripe[group])
    for group in range(n_groups):
        scratch[group] = peaks[group]
    floor = max(_nth_largest(scratch, n_groups, n) * _TIED, 1e-30)
    n_near = 0
    for group in range(n_groups):
        if peaks[group] >= floor:
            for document in range(group, len(similarity), n_groups):
                near[n_near], scratch[n_near] = document, similarity[document]
                n_near += similarity[document] >= floor
    return n_near, _nth_largest(scratch, n_near, n) * _TIED if n_near > n else floor


@kernel
def _nth_largest(values: np.ndarray, size: int, n: int) -> float:
    """Quickselect on the first `size` values, which it reorders."""
    low, high = 0, size - 1
    while low < high:
        pivot, i, j = values[n - 1], low, high
        while i <= j:
            while values[i] > pivot:
                i += 1
            while values[j] < pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        if j < n - 1:
            low = i
        if n - 1 < i:
            high = j
    return values[n - 1]
