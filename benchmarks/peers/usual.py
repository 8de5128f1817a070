"""The usual jieba and scikit-learn scripts. Usage: usual.py sweep|count|fit|predict CORPUS [MODEL]"""

import sys

import joblib
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.feature_selection import SelectKBest, chi2, mutual_info_classif
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.peers.common import choose, evaluate, folds, jieba_terms, read


def main(action: str, corpus: str, model: str = "") -> None:
    texts, y = read(corpus)
    vectorizer = CountVectorizer(tokenizer=jieba_terms, token_pattern=None)
    if action == "count":
        print(vectorizer.fit_transform(texts).shape)
    elif action == "fit":  # on a tenth, since only prediction is timed
        steps = (vectorizer, SelectKBest(chi2, k=800), TfidfTransformer(sublinear_tf=True), LinearSVC())
        joblib.dump(make_pipeline(*steps).fit(texts[::10], y[::10]), model)
    elif action == "predict":
        print(*joblib.load(model).predict(texts), sep="\n")
    else:
        counts = vectorizer.fit_transform(texts)
        scores: list[float] = []
        for train, test, candidates in folds(counts, y):
            x_train, x_test = counts[train][:, candidates], counts[test][:, candidates]
            gain = mutual_info_classif(x_train.sign(), y[train], discrete_features=True)
            for columns in choose(x_train.sign(), y[train], gain).values():
                scores += evaluate(x_train[:, columns], y[train], x_test[:, columns], y[test]).values()
        print(np.mean(scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
