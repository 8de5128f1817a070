from itertools import product
from math import log
from statistics import pstdev

import numpy as np
import pytest
from scipy import sparse

from fsalgos.selectors.tdpig import tdpig
from fsalgos.selectors.training import Candidates, Training


def training_of(counts, sizes):
    """Documents whose table of A, terms x classes, is `counts`."""
    x = np.vstack([np.arange(size)[:, None] < np.array(counts)[:, c] for c, size in enumerate(sizes)])
    labels = np.repeat(np.arange(len(sizes)), sizes)
    return Training(Candidates.find(sparse.csr_array(x.astype(np.float32)), labels))


def literal_tdpig(counts, sizes, k, min_dispersion, min_gap):
    n = sum(sizes)
    v = [
        [a / n * log(a * n / (sum(row) * size)) if a else 0 for a, size in zip(row, sizes, strict=True)]
        for row in counts
    ]

    def survives(t):
        second, largest = sorted(v[t])[-2:]
        return pstdev(v[t]) >= min_dispersion * sum(counts[t]) / n and largest - second >= min_gap * largest

    queues = []
    for c in range(len(sizes)):
        ranked = sorted((-round(v[t][c], 12), t) for t in range(len(v)) if v[t][c] > 0)
        queues.append([entry for entry in ranked if survives(entry[1])] or ranked)
    chosen = []
    for _, queue in product(v, sorted(filter(None, queues), key=lambda queue: queue[0][0])):
        chosen += [t for _, t in queue if t not in chosen][:1]
    return chosen[:k]


@pytest.mark.parametrize(("min_dispersion", "min_gap"), [(0.05, 0.1), (0, 0), (0.21, 0), (0, 0.61)])
def test_equals_the_literal_version(min_dispersion, min_gap):
    for seed in range(50):
        rng = np.random.default_rng(seed)
        sizes = rng.integers(1, 20, rng.integers(2, 6)).tolist()
        counts = [row for row in rng.integers(0, np.add(sizes, 1), (25, len(sizes))).tolist() if any(row)]
        k = int(rng.integers(1, 30))
        found = tdpig(training_of(counts, sizes), k, min_dispersion=min_dispersion, min_gap=min_gap)
        assert found.terms.tolist() == literal_tdpig(counts, sizes, k, min_dispersion, min_gap), seed


def test_each_filter_drops_its_kind_of_term():
    even, shared, owned = [10, 9, 9], [5, 5, 0], [[4, 0, 0], [0, 3, 0], [0, 0, 2]]
    found = tdpig(training_of([even, shared, *owned], [10, 10, 10]), 5)
    assert found.terms.tolist() == [2, 3, 4]
    assert found.scores[2] == pytest.approx(4 / 30 * log(3))
    assert found.facts == {"dropped_by_dispersion": 1, "dropped_by_gap": 1, "unfiltered_classes": 0}


def test_a_dominant_class_keeps_its_terms():
    found = tdpig(training_of([[60, 0], [0, 4], [30, 0]], [95, 5]), 3)
    assert found.terms.tolist() == [1, 0, 2]
    assert found.facts["unfiltered_classes"] == 1
