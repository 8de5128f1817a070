import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from fsalgos.evaluation.metrics import score


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=40))
def test_scores_match_scikit_learn(pairs):
    truth, predicted = np.array(pairs, dtype=np.uint8).T
    ours = score(truth, predicted, 6)
    for average, labels in (("macro", np.unique(truth)), ("micro", None)):
        expected = precision_recall_fscore_support(
            truth, predicted, labels=labels, average=average, zero_division=0
        )
        assert [ours[f"{average}_{name}"] for name in ("precision", "recall", "f1")] == pytest.approx(
            expected[:3]
        )


def test_a_class_absent_from_the_test_part_is_not_averaged():
    assert score(np.array([0, 0, 1]), np.array([0, 2, 1]), 3)["macro_f1"] == pytest.approx((2 / 3 + 1) / 2)


@pytest.mark.parametrize(
    ("truth", "predicted", "message"), [([], [], "no test documents"), ([0, 1], [0], "match")]
)
def test_unscorable_input_is_refused(truth, predicted, message):
    with pytest.raises(ValueError, match=message):
        score(np.array(truth), np.array(predicted), 2)
