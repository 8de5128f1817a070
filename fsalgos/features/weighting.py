"""Term weights, learnt from the training counts of the selected terms. Rows come out with unit length."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from fsalgos.compiled import kernel
from fsalgos.matrices import Rows, documents_by_term


def _smooth_idf(df: np.ndarray, n: int) -> np.ndarray:
    return np.log((1 + n) / (1 + df)) + 1


def _okapi_idf(df: np.ndarray, n: int) -> np.ndarray:
    return np.log((n + 0.5) / np.maximum(df, 1)) / np.log(n + 1)


def _no_idf(df: np.ndarray, n: int) -> np.ndarray:
    return np.ones(len(df))


_SUBLINEAR, _RAW, _BINARY, _OKAPI = range(4)
WEIGHTINGS: dict[str, tuple[int, Callable[[np.ndarray, int], np.ndarray]]] = {
    "tfidf": (_SUBLINEAR, _smooth_idf),
    "raw-tfidf": (_RAW, _smooth_idf),
    "tf": (_RAW, _no_idf),
    "binary": (_BINARY, _no_idf),
    "okapi": (_OKAPI, _okapi_idf),
}
_LOGARITHMS = np.log(np.maximum(np.arange(64), 1))  # of the usual counts


@dataclass(frozen=True)
class Weighting:
    name: str
    idf: np.ndarray
    mean_length: float  # in selected terms

    @classmethod
    def fit(cls, name: str, counts: sparse.csr_array) -> "Weighting":
        n_documents, df = counts.shape[0], documents_by_term(counts)
        mean_length = float(counts.data.sum(dtype=np.float64)) / n_documents
        return cls(name, WEIGHTINGS[name][1](df, n_documents), mean_length or 1.0)

    def transform(self, counts: sparse.csr_array, dtype: type = np.float64) -> sparse.csr_array:
        return sparse.csr_array(tuple(self.weigh(counts, dtype)), shape=counts.shape)

    def weigh(self, counts: Rows | sparse.csr_array, dtype: type) -> Rows:
        """Computed in float64, whatever they are stored as."""
        values, terms, starts = counts.data, counts.indices, counts.indptr
        weights: np.ndarray = np.empty(len(values), dtype)
        weigh_rows.for_steps(8 * len(values))(values, terms, starts, weights, *self.arguments)
        return Rows(weights, terms, starts)

    @property
    def arguments(self) -> tuple[int, np.ndarray, float]:
        """The last of `weigh_rows`."""
        return WEIGHTINGS[self.name][0], self.idf, self.mean_length


@kernel
def weigh_rows(
    counts: np.ndarray,
    terms: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
    frequency: int,
    idf: np.ndarray,
    mean_length: float,
) -> None:
    values = np.empty(min(len(idf), len(counts)))
    for row in range(len(starts) - 1):
        first, end = starts[row], starts[row + 1]
        own_counts, own_terms, own_weights = counts[first:end], terms[first:end], weights[first:end]
        length = squares = 0.0
        for i in range(len(own_counts) if frequency == _OKAPI else 0):
            length += float(own_counts[i])
        for i in range(len(own_counts)):
            count = value = np.float64(own_counts[i])
            if frequency == _SUBLINEAR:
                is_usual = count < len(_LOGARITHMS) and count == int(count)
                value = 1 + (_LOGARITHMS[int(count)] if is_usual else np.log(count))
            elif frequency == _BINARY:
                value = np.float64(1)
            elif frequency == _OKAPI:
                value = count / (count + 0.5 + 1.5 * length / mean_length)
            values[i] = value = value * idf[own_terms[i]]
            squares += value * value
        norm = np.sqrt(squares)
        for i in range(len(own_counts)):
            own_weights[i] = values[i] / norm
