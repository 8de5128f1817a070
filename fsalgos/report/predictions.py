"""predictions.parquet, written a row group at a time."""

from itertools import batched
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fsalgos.evaluation.comparison import Comparison, Trial

ROW_GROUP_ROWS = 500_000

_CODED_TEXT = pa.dictionary(pa.int32(), pa.string())
_SCHEMA = pa.schema(
    {
        "selector": _CODED_TEXT,
        "k": pa.int64(),
        "classifier": _CODED_TEXT,
        "fold": pa.int32(),
        "id": _CODED_TEXT,
        "label": _CODED_TEXT,
        "predicted": _CODED_TEXT,
    }
)


def write_predictions(comparison: Comparison, path: Path, metadata: dict[str, str]) -> None:
    """Write a row per trial and test document, fold by fold, so that a row group holds few distinct ids."""
    classes = pa.array(comparison.classes, pa.string())
    all_ids = pa.table({"id": comparison.ids})["id"].cast(pa.string())
    # Text is handed over as codes, which saves hashing it; without the Arrow schema it reads back as text.
    with pq.ParquetWriter(
        path, _SCHEMA, compression="zstd", store_schema=False, write_statistics=["k", "fold"]
    ) as writer:
        writer.add_key_value_metadata(metadata)
        for number, fold in enumerate(comparison.folds):
            trials = [trial for trial in comparison.trials if trial.fold == number]
            ids = all_ids.take(fold.test).combine_chunks().dictionary_encode()
            labels = _coded(comparison.truth(number), classes)
            step = max(1, ROW_GROUP_ROWS // max(1, len(fold.test)))
            for some in batched(trials, step, strict=False):
                writer.write_table(_row_group(some, ids, labels))


def _row_group(trials: tuple[Trial, ...], ids: pa.DictionaryArray, labels: pa.DictionaryArray) -> pa.Table:
    trial_of_row = pa.array(np.repeat(np.arange(len(trials), dtype=np.int32), len(ids)))
    columns = [
        pa.array([trial.selector for trial in trials]).dictionary_encode().take(trial_of_row),
        pa.array([trial.k for trial in trials], pa.int64()).take(trial_of_row),
        pa.array([trial.classifier for trial in trials]).dictionary_encode().take(trial_of_row),
        np.full(len(trial_of_row), trials[0].fold, dtype=np.int32),
        _coded(np.tile(ids.indices.to_numpy(), len(trials)), ids.dictionary),
        _coded(np.tile(labels.indices.to_numpy(), len(trials)), labels.dictionary),
        _coded(np.concatenate([trial.predicted for trial in trials]), labels.dictionary),
    ]
    return pa.table(columns, schema=_SCHEMA)


def _coded(codes: np.ndarray, texts: pa.Array) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(codes.astype(np.int32, copy=False), texts)
