import weakref

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

from fsalgos.selectors.l1 import l1
from fsalgos.selectors.training import Candidates, Training


def training_of(x, y):
    return Training(Candidates.find(sparse.csr_array(np.asarray(x, np.float32)), np.asarray(y)))


def unequal_classes(n_classes):
    rng = np.random.default_rng(n_classes)
    sizes = np.arange(1, n_classes + 1)
    y = rng.choice(n_classes, 400, p=sizes / sizes.sum())
    return rng.poisson(0.05 + rng.gamma(0.5, 0.3, (n_classes, 80))[y]), y


@pytest.mark.parametrize("k", [4, 30])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_finds_the_model_of_scikit_learn(n_classes, k):
    x, y = unequal_classes(n_classes)
    weighted = TfidfTransformer(sublinear_tf=True).fit_transform(x)
    for cost in 0.01 * 2.0 ** np.arange(15):
        model = LinearSVC(
            penalty="l1", C=cost, class_weight="balanced", tol=1e-7, max_iter=10**5, random_state=0
        )
        norms = np.linalg.norm(model.fit(weighted, y).coef_, axis=0)
        if np.count_nonzero(norms) >= 1.5 * k:
            break
    found = l1(training_of(x, y), k)
    assert found.facts["C"] == cost
    assert found.scores == pytest.approx(norms, abs=0.02 * norms.max())
    assert len(set(found.terms) & set(np.argsort(-norms)[:k])) >= 0.95 * k


def test_a_budget_does_not_depend_on_those_asked_before():
    x, y = unequal_classes(3)
    shared = training_of(x, y)
    for k in (20, 2, 40, 5):
        assert l1(shared, k).scores.tolist() == l1(training_of(x, y), k).scores.tolist()


def test_the_earlier_of_two_equal_terms_gets_the_weight():
    found = l1(training_of([[1, 1], [1, 1], [0, 0], [0, 0]], [0, 0, 1, 1]), 2)
    assert found.terms.tolist() == [0]


def test_a_finished_selection_is_freed_without_the_garbage_collector():
    training = training_of(np.eye(4)[[0, 1, 2, 3] * 10], np.arange(40) % 2)
    l1(training, 2)  # compiling leaves cycles of its own
    training = Training(training.candidates)
    l1(training, 2)
    alive = weakref.ref(training)
    del training
    assert alive() is None
