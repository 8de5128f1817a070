"""Per-class figures and mistakes, from the predictions of all folds together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from fsalgos.evaluation.comparison import Comparison, Key
from fsalgos.evaluation.metrics import ClassCounts, count_classes

# The cells of all confusion matrices that the page may carry, and the least that each one keeps.
_MISTAKE_CELLS = 100_000
_LEAST_MISTAKE_CELLS = 100

_SCHEMA = pa.schema(
    {
        "selector": pa.string(),
        "k": pa.int64(),
        "classifier": pa.string(),
        "class": pa.string(),
        "precision": pa.float64(),
        "recall": pa.float64(),
        "f1": pa.float64(),
        "support": pa.int64(),
    }
)


@dataclass(frozen=True)
class Pooled:
    """One summary row's counts. `mistakes` holds (true, predicted, count) rows, commonest first."""

    key: Key
    counts: ClassCounts
    mistakes: np.ndarray


def pool_predictions(comparison: Comparison) -> list[Pooled]:
    """An entry for each row of the summary, in its order."""
    series = comparison.series()
    n_classes = len(comparison.classes)
    kept = max(_LEAST_MISTAKE_CELLS, _MISTAKE_CELLS // max(1, len(series)))
    pooled = []
    for key, trials in series.items():
        truth = np.concatenate([comparison.truth(trial.fold) for trial in trials]).astype(np.int64)
        predicted = np.concatenate([trial.predicted for trial in trials]).astype(np.int64)
        cells, counts = np.unique((truth * n_classes + predicted)[truth != predicted], return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:kept]
        mistakes = np.column_stack([*np.divmod(cells[commonest], n_classes), counts[commonest]])
        pooled.append(Pooled(key, count_classes(truth, predicted, n_classes), mistakes))
    return pooled


def per_class_table(pooled: list[Pooled], classes: list[str]) -> pa.Table:
    """A row per summary row and class. A class with no test document has no recall or F1, and no row."""
    names = pa.array(classes, pa.string())
    parts = []
    for entry in pooled:
        counts = entry.counts
        tested = np.flatnonzero(counts.support)
        key = [[value] * len(tested) for value in entry.key]
        figures = [figure[tested] for figure in (counts.precision, counts.recall, counts.f1, counts.support)]
        parts.append(pa.record_batch([*key, names.take(tested), *figures], schema=_SCHEMA))
    return pa.Table.from_batches(parts, _SCHEMA).combine_chunks()


def describe_classes(pooled: list[Pooled], classes: list[str]) -> dict[str, Any]:
    """The page's data. `results` is aligned with the summary, and its `mistakes` are flattened triples."""
    return {
        "names": classes,
        "support": pooled[0].counts.support.tolist() if pooled else [0] * len(classes),
        "results": [
            {
                "hits": entry.counts.hits.tolist(),
                "predicted": entry.counts.predicted.tolist(),
                "mistakes": entry.mistakes.ravel().tolist(),
            }
            for entry in pooled
        ],
    }
