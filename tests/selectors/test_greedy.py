import tracemalloc
from collections import Counter
from functools import cache
from math import log
from statistics import fmean

import numpy as np
import pytest
from scipy import sparse

from fsalgos.selectors.greedy import cmim, jmi, mrmr
from fsalgos.selectors.training import Candidates, Training


def training_of(x, y):
    return Training(Candidates.find(sparse.csr_array(x, dtype=np.float32), np.asarray(y)))


def literal_greedy(method, x, y, k, pool):
    columns = [*(x > 0).T.tolist(), y.tolist()]
    label, terms = x.shape[1], range(x.shape[1])

    @cache
    def h(*variables):
        cells = Counter(zip(*(columns[v] for v in variables), strict=True))
        return -sum(n / len(y) * log(n / len(y)) for n in cells.values())

    def information(a, b):
        return h(a) + h(b) - h(a, b)

    def criterion(t):
        if not chosen:
            return information(t, label)
        if method is mrmr:
            return information(t, label) - fmean(information(t, s) for s in chosen)
        if method is jmi:
            return fmean(h(t, s) + h(label) - h(t, s, label) for s in chosen)
        return min(h(t, s) + h(s, label) - h(t, s, label) - h(s) for s in chosen)

    by_relevance = sorted(terms, key=lambda t: -round(information(t, label), 11))
    chosen, values = [], []
    while len(chosen) < min(k, len(terms)):
        pool *= 2 if len(chosen) == pool // 2 else 1
        best = max(sorted(set(by_relevance[:pool]) - set(chosen)), key=lambda t: round(criterion(t), 11))
        values.append(criterion(best))
        chosen.append(best)
    return chosen, values


@pytest.mark.parametrize("pool", [2, 5, 4000])
@pytest.mark.parametrize("method", [mrmr, jmi, cmim])
def test_equals_plain_entropies(method, pool):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        x = rng.poisson(rng.uniform(0.1, 1, 14), (rng.integers(6, 50), 14))
        x, y = x[:, x.any(axis=0)], rng.integers(0, rng.integers(2, 6), len(x))
        k = rng.integers(1, 18)
        terms, values = literal_greedy(method, x, y, k, pool)
        found = method(training_of(x, y), k, pool=pool)
        assert found.terms.tolist() == terms, seed
        assert found.scores[terms] == pytest.approx(values, abs=1e-10)


@pytest.mark.parametrize("method", [mrmr, jmi, cmim])
def test_a_copy_of_a_chosen_term_waits(method):
    first, second = [1, 1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 0, 1, 1, 0, 0]
    found = method(training_of(np.array([first, first, second]).T, [0, 0, 1, 1, 2, 2, 3, 3]), 2)
    assert found.terms.tolist() == [0, 2]


def test_a_wide_sparse_matrix_stays_sparse():
    rng = np.random.default_rng(0)
    x = sparse.random_array((20_000, 200_000), density=2.5e-4, rng=rng, dtype=np.float32, format="csr")
    mrmr(training_of(np.eye(2), [0, 1]), 2)  # compile outside the measurement
    tracemalloc.start()
    try:
        found = mrmr(training_of(x, rng.integers(0, 4, 20_000)), 10)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(found.terms) == 10
    assert peak < 200e6
