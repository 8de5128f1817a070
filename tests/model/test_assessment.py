import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score, precision_recall_fscore_support

from fsalgos import fit_model
from fsalgos.corpus.options import ReadOptions
from fsalgos.model.assessment import assess


def corpus(seed, n, words=("aa", "bb", "cc")):
    """Each class leans to a word of its own."""
    random = np.random.default_rng(seed)
    labels = random.integers(3, size=n)
    texts = [
        " ".join(words[label if random.random() < 0.5 else random.integers(3)] for _ in range(4))
        for label in labels
    ]
    return pd.DataFrame({"label": np.array(["x", "y", "z"])[labels], "text": texts})


@pytest.fixture(scope="module")
def model():
    frame = corpus(0, 600)
    frame.loc[:2, "text"] += " rare"
    return fit_model(frame["text"], frame["label"], selector="all", terms="plain-words")


def test_the_figures_are_scikit_learns(model):
    new = corpus(1, 500)
    new.loc[:6, "label"] = "new"
    figures, mistakes = assess(model, new, ReadOptions(), [0.9, 1.0], 1)
    truth, predicted, names = new["label"], model.predict(new), ["x", "y", "z", "new"]
    assert figures["accuracy"] == pytest.approx(accuracy_score(truth, predicted))
    assert figures["macro_f1"] == pytest.approx(f1_score(truth, predicted, average="macro"))
    ours = [[row[name] for row in figures["per_class"]] for name in ("precision", "recall", "f1", "support")]
    np.testing.assert_allclose(
        ours, precision_recall_fscore_support(truth, predicted, labels=names, average=None, zero_division=0)
    )
    matrix = confusion_matrix(truth, predicted, labels=names)
    assert all(
        matrix[names.index(c["label"]), names.index(c["predicted"])] == c["documents"]
        for c in figures["confusions"]
    )
    interval = binomtest(int(matrix.trace()), 500).proportion_ci(method="wilson")
    assert figures["accuracy_interval"] == pytest.approx(list(interval))
    assert figures["unknown_labels"] == {"new": 7}
    assert sorted(mistakes["text"].to_pylist()) == sorted(new["text"][truth != predicted])

    confidence, right = model.predict_proba(new).max(axis=1).round(6), (truth == predicted).to_numpy()
    for row in [*figures["coverage"], figures["thresholds"][0]]:
        answered = confidence >= row["min_confidence"]
        assert (row["answered"], row["accuracy"]) == pytest.approx((answered.mean(), right[answered].mean()))
    enough = [level for level in confidence if right[confidence >= level].mean() >= 0.9]
    assert figures["thresholds"][0]["min_confidence"] == min(enough)


def test_the_interval_of_macro_f1_covers_the_truth(model):
    truth = assess(model, corpus(2, 20_000), ReadOptions(), [0.9], 1).figures["macro_f1"]
    intervals = [
        assess(model, corpus(seed, 200), ReadOptions(), [0.9], 1).figures["macro_f1_interval"]
        for seed in range(3, 43)
    ]
    assert sum(low < truth < high for low, high in intervals) >= 35
    assert max(high - low for low, high in intervals) < 0.15


def test_drift(model):
    calm = assess(model, corpus(1, 500), ReadOptions(), [0.9], 1).figures["drift"]
    assert (calm["vanished"], calm["surged"], calm["without_terms"]) == ([], [], 0)
    shifted = corpus(1, 500, ("aa", "rare", "unseen"))
    drift = assess(model, shifted, ReadOptions(), [0.9], 1).figures["drift"]
    assert [{row["term"] for row in drift[change]} for change in ("vanished", "surged")] == [
        {"bb", "cc"},
        {"rare"},
    ]
    assert drift["without_terms"] == np.mean(shifted["text"] == "unseen unseen unseen unseen")


def test_training_documents_do_not_pass_for_new_ones():
    frame = corpus(0, 300).assign(split=["train"] * 200 + ["test"] * 100)
    model = fit_model(frame["text"][:200], frame["label"][:200])
    assert assess(model, frame, ReadOptions(), [0.9], 1).figures["documents"] == 100
    assert "trained on" in assess(model, frame[:200], ReadOptions(), [0.9], 1).figures["remarks"][0]
