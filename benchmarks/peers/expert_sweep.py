"""The reference sweep as an expert would tune it: rjieba in two processes, one matrix, vectorised scores,
and scikit-learn's classifiers on two processes. Prints the mean macro-F1."""

import sys

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from joblib import Parallel, delayed
from scipy import sparse

from benchmarks.peers.common import choose, evaluate, folds, read


def segment(texts: list[str]) -> pa.Array:
    import rjieba

    return pa.array([rjieba.cut(text.lower()) for text in texts], pa.list_(pa.string()))


def count(texts: list[str], parallel: Parallel) -> sparse.csr_matrix:
    documents = pa.concat_arrays(
        parallel(delayed(segment)(texts[i : i + 500]) for i in range(0, len(texts), 500))
    )
    encoded = documents.flatten().dictionary_encode()
    ids = encoded.indices.to_numpy().copy()
    counts = sparse.csr_matrix((np.ones(len(ids)), ids, documents.offsets.to_numpy().copy()))
    counts = counts[:, pc.match_substring_regex(encoded.dictionary, r"\pL").to_numpy(zero_copy_only=False)]
    counts.sum_duplicates()
    return counts


def main(path: str) -> None:
    texts, y = read(path)
    with Parallel(2) as parallel:
        counts = count(texts, parallel)

        def jobs() -> object:
            for train, test, candidates in folds(counts, y):
                x_train, x_test = counts[train][:, candidates], counts[test][:, candidates]
                for columns in choose(x_train.sign(), y[train]).values():
                    yield delayed(evaluate)(x_train[:, columns], y[train], x_test[:, columns], y[test])

        print(np.mean([list(scores.values()) for scores in parallel(jobs())]))


if __name__ == "__main__":
    main(sys.argv[1])
