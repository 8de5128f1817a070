import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from fsalgos.evaluation.significance import corrected_t_test, holm, permutation_test


def macro_f1(truth, predicted):
    """By the definition, along the last axis of `predicted`."""
    scores = []
    for label in np.unique(truth):
        said, is_so = predicted == label, truth == label
        scores.append(2 * (said & is_so).sum(-1) / (said.sum(-1) + is_so.sum()))
    return np.mean(scores, axis=0)


def share_as_extreme(truth, first, second, swaps):
    gaps = macro_f1(truth, np.where(swaps, second, first)) - macro_f1(truth, np.where(swaps, first, second))
    return np.mean(abs(gaps) >= abs(macro_f1(truth, first) - macro_f1(truth, second)) - 1e-9)


def test_t_test_by_hand():
    t = 0.03 / math.sqrt((1 / 5 + 1 / 4) * 0.00025)
    assert corrected_t_test([0.01, 0.02, 0.03, 0.04, 0.05], 1 / 4) == pytest.approx(2 * stats.t.sf(t, 4))


@given(st.lists(st.integers(-50, 50), min_size=2, max_size=20, unique=True))
def test_without_the_correction_it_is_students_test(numbers):
    differences = np.array(numbers) / 100
    plain = stats.ttest_1samp(differences, 0).pvalue
    assert corrected_t_test(differences, 0) == pytest.approx(plain)
    assert corrected_t_test(differences, 0.25) >= plain - 1e-12


def test_t_test_without_variance():
    assert corrected_t_test([0, 0, 0], 0.5) == 1
    assert corrected_t_test([1e-16, 1e-16], 0.5) == 1
    assert corrected_t_test([0.5, 0.5, 0.5], 0.5) == 0


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=1, max_size=9))
def test_few_disagreements_are_enumerated_exactly(cases):
    truth, first, second = np.array(cases, dtype=np.uint8).T
    swaps = np.array(list(itertools.product([False, True], repeat=len(cases))))
    assert permutation_test(truth, first, second, 4) == pytest.approx(
        share_as_extreme(truth, first, second, swaps)
    )


@pytest.mark.parametrize(("n_documents", "n_classes"), [(60, 3), (900, 2), (400, 20)])
def test_random_permutations_agree_with_a_naive_test(n_documents, n_classes):
    generator = np.random.default_rng(n_documents)
    truth = generator.integers(n_classes, size=n_documents)
    first, second = (
        np.where(
            generator.random(n_documents) < rate, generator.integers(n_classes + 1, size=n_documents), truth
        )
        for rate in (0.4, 0.44)
    )
    expected = share_as_extreme(truth, first, second, generator.random((4000, n_documents)) < 0.5)
    p_value = permutation_test(truth, first, second, n_classes + 1)
    assert p_value == pytest.approx(expected, abs=4 * math.sqrt(expected * (1 - expected) / 2200) + 0.001)
    assert p_value == permutation_test(truth, first, second, n_classes + 1)


def test_permutation_extremes():
    truth = np.arange(256) % 2
    assert permutation_test(truth, truth, truth, 2) == 1
    assert permutation_test(truth, truth, 1 - truth, 2, permutations=999) == 1 / 1000


@given(st.lists(st.floats(0, 1), max_size=6))
def test_holm_is_the_closed_bonferroni_procedure(p_values):
    places = range(len(p_values))
    subsets = [subset for size in places for subset in itertools.combinations(places, size + 1)]
    expected = [
        max(min(1, len(subset) * min(p_values[i] for i in subset)) for subset in subsets if place in subset)
        for place in places
    ]
    assert holm(p_values) == pytest.approx(expected)
