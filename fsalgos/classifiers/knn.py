"""Exact k nearest neighbours by cosine. Time is quadratic; memory is 32 rows of similarities."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from scipy import sparse

from fsalgos.matrices import kernel_arrays
from fsalgos.validation import Between

_COMMON_SHARE = 1 / 24  # of the training documents


@dataclass(frozen=True)
class Neighbours:
    postings: sparse.csr_array  # terms x training documents
    labels: np.ndarray
    n_neighbours: int

    @cached_property
    def _index(self) -> tuple[np.ndarray, ...]:
        """Common terms are read by document, for many queries at once; rare ones by term."""
        common = np.flatnonzero(np.diff(self.postings.indptr) > _COMMON_SHARE * len(self.labels))
        slots = np.full(self.postings.shape[0], -1, np.int32)
        slots[common] = np.arange(len(common))
        by_document = self.postings[common].T.tocsr()
        # Rows of equal length follow each other, so that the processor foresees where each ends.
        order = np.argsort(np.diff(by_document.indptr), kind="stable").astype(np.uint32)
        return *kernel_arrays(self.postings), slots, order, *kernel_arrays(by_document[order])

    def _vote(
        self, rows: sparse.csr_array, *, explain: bool = False, tally: bool = False
    ) -> tuple[np.ndarray, ...]:
        from fsalgos.classifiers.knn_kernel import classify

        labels = self.labels.astype(np.int32, copy=False)
        predicted = np.full(rows.shape[0], np.bincount(labels).argmax(), np.int64)
        shares = np.zeros(rows.nnz if explain else 0)
        votes = np.zeros((rows.shape[0], labels.max() + 1 if tally else 0))
        classify(kernel_arrays(rows), self._index, labels, self.n_neighbours, predicted, shares, votes)
        return predicted, shares, votes

    def scores(self, rows: sparse.csr_array) -> np.ndarray:
        """Each class's share of the vote. Half a vote more marks the winner of a tie."""
        predicted, _, votes = self._vote(rows, tally=True)
        votes[np.arange(len(votes)), predicted] += 0.5
        return votes / np.maximum(votes.sum(axis=1, keepdims=True), self.n_neighbours)

    def predict(self, rows: sparse.csr_array) -> np.ndarray:
        return self._vote(rows)[0]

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
