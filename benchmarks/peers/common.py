"""The reference sweep's settings, and the parts that both peer scripts do the same way."""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

BUDGETS = (50, 100, 200, 400, 800, 1600)
LETTER = re.compile(r"[^\W\d_]")


def read(path: str) -> tuple[list[str], np.ndarray]:
    frame = pd.read_parquet(path).fillna("")
    texts = frame["title"] + "\n" + frame["text"] if "title" in frame else frame["text"]
    return texts.tolist(), pd.factorize(frame["label"])[0]


def jieba_terms(text: str) -> list[str]:
    import jieba

    return [word for word in jieba.cut(text) if LETTER.search(word)]


def folds(counts: sparse.csr_matrix, y: np.ndarray) -> Any:
    """Each fold's training and test rows, and the terms in at least two training documents."""
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(counts, y):
        yield train, test, np.flatnonzero(counts[train].getnnz(axis=0) >= 2)


def choose(
    present: sparse.csr_matrix, y: np.ndarray, gain: np.ndarray | None = None
) -> dict[tuple[str, int], np.ndarray]:
    """The columns of each selector and budget, from one table of counts."""
    a = (sparse.csr_matrix(np.eye(y.max() + 1)[y].T) @ present).toarray().T
    n, sizes, df = len(y), np.bincount(y).astype(float), a.sum(axis=1, keepdims=True)
    b, c = df - a, sizes - a
    chi = n * (a * (n - sizes - b) - b * c) ** 2 / np.maximum(df * (n - df) * sizes * (n - sizes), 1)
    ece = special.xlogy(a / n, a * n / (df * sizes)).sum(axis=1)
    if gain is None:
        gain = ece + special.xlogy(c / n, c * n / np.maximum((n - df) * sizes, 1)).sum(axis=1)
    dfs = (a / df / (c / sizes + b / (n - sizes) + 1)).sum(axis=1)
    scores = {"chi": chi @ (sizes / n), "chi-max": chi.max(axis=1), "ig": gain, "ece": ece, "dfs": dfs}
    rankings = {name: np.argsort(-score, kind="stable") for name, score in scores.items()}
    chosen = {(name, k): ranking[:k] for name, ranking in rankings.items() for k in BUDGETS}
    by_class = np.argsort(-chi, axis=0, kind="stable")
    for k in BUDGETS:
        quotas = np.maximum(1, k * sizes // n).astype(int)
        chosen["local-chi", k] = np.unique(np.concatenate([by_class[:q, i] for i, q in enumerate(quotas)]))
    return chosen


def evaluate(train: Any, y_train: np.ndarray, test: Any, y_test: np.ndarray) -> dict[str, float]:
    weighting = TfidfTransformer(sublinear_tf=True).fit(train)
    train, test = weighting.transform(train), weighting.transform(test)
    classifiers = {
        "nb": MultinomialNB(alpha=0.01),
        "svm": LinearSVC(),
        "knn": KNeighborsClassifier(min(100, int(len(y_train) ** 0.5)), metric="cosine"),
    }
    return {
        name: f1_score(y_test, classifier.fit(train, y_train).predict(test), average="macro")
        for name, classifier in classifiers.items()
    }
