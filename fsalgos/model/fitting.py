"""The one way to fit a model on counts, which `train` and `fit_model` both take."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from fsalgos.classifiers.fitting import WeightedRows, weigh
from fsalgos.evaluation.folds import deal
from fsalgos.features.kinds import SEGMENTED_KINDS, split_name
from fsalgos.features.views import Evidence
from fsalgos.matrices import documents_by_term, submatrix
from fsalgos.methods import Method
from fsalgos.model.calibration import Calibration, calibrate
from fsalgos.model.model import Model
from fsalgos.model.parts import TrainingCounts
from fsalgos.selectors.fitting import Examples, NoCandidates, fit_selection
from fsalgos.selectors.registry import is_built_in
from fsalgos.selectors.settings import SelectionSettings
from fsalgos.shards import Shards
from fsalgos.text.chinese import resolved
from fsalgos.text.settings import TextSettings
from fsalgos.version import VERSION
from fsalgos.workers import side_by_side

_PARTS = 5
_ENOUGH_HELD_OUT, _MOST_HELD_OUT_SCORES = 2000, 4_000_000


@dataclass(frozen=True)
class ModelSettings:
    selector: Method
    k: int
    selection: SelectionSettings  # steered
    classifier: Method
    weighting: str | None  # None if the classifier reads a view
    text: TextSettings
    layout: dict[str, Any]  # how the documents' fields were read
    trained_on: dict[str, Any]


def fit_on_counts(
    examples: Examples,
    groups: np.ndarray,
    views: list[Evidence | None],
    settings: ModelSettings,
    columns: np.ndarray | None = None,
    workers: int | None = 1,
) -> Model:
    """`groups` has a number for each of the examples' rows, and `views` are the selector's and the
    classifier's. `columns` are the chosen terms, if they are known already."""
    assert examples.classes is not None and examples.vocabulary is not None

    def calibration() -> Calibration:
        return calibrate(
            *map(np.concatenate, zip(*_held_out(examples, groups, views, settings), strict=True))
        )

    fit = partial(_fit, examples, views, settings, columns)
    # Two fits at once need twice the memory, and a user's own selector may not be safe in threads.
    is_light = not (isinstance(examples.counts, Shards) or settings.selector.whole) and is_built_in(
        settings.selector.name
    )
    calibrated, (columns, counts, rows, predictor) = side_by_side(
        [calibration, fit], workers if is_light else 1
    )
    terms = examples.vocabulary.take(columns).to_pylist()
    segments = any(split_name(term)[1] in SEGMENTED_KINDS for term in terms)
    text = settings.text
    return Model(
        text=resolved(text)
        if segments
        else replace(text, segmenter="auto", user_words=(), stop_words=(), stem=None),
        layout=settings.layout,
        terms=terms,
        classes=[examples.classes[number] for number in rows.classes],
        classifier=settings.classifier,
        weighting=rows.weighting,
        predictor=predictor,
        trained_on=settings.trained_on | {"documents": len(examples.rows), "version": VERSION},
        calibration=calibrated,
        training=TrainingCounts(
            documents_by_term(counts),
            np.bincount(examples.labels[examples.rows])[rows.classes],
            int(np.sum(np.diff(counts.indptr) == 0)),
        ),
    )


def _fit(
    examples: Examples,
    views: list[Evidence | None],
    settings: ModelSettings,
    columns: np.ndarray | None = None,
) -> tuple[np.ndarray, sparse.csr_array, WeightedRows, Any]:
    if columns is None:
        training = examples.training(
            examples.candidates(settings.selection), settings.selection.seed, views[0]
        )
        columns = np.sort(fit_selection(settings.selector, training, settings.k).columns)
    counts = submatrix(views[1].matrix if views[1] else examples.counts, examples.rows, columns)
    rows = WeightedRows(counts, examples.labels[examples.rows], settings.weighting)
    return columns, counts, rows, rows.fit(settings.classifier)


def _held_out(
    examples: Examples, groups: np.ndarray, views: list[Evidence | None], settings: ModelSettings
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The scores, numbers of terms and classes of a fifth of the documents at a time, each from a
    selection and a classifier fitted to the rest. It stops once there are enough."""
    classes, labels = np.unique(examples.labels[examples.rows], return_inverse=True)
    yield np.zeros((0, len(classes))), np.zeros(0, np.int64), labels[:0]
    n_parts, n_seen = min(_PARTS, len(np.unique(groups))), 0
    part_of = deal(labels, groups, n_parts, np.random.default_rng(settings.selection.seed))
    for part in range(n_parts if n_parts > 1 else 0):
        try:
            columns, _, rows, predictor = _fit(
                replace(examples, rows=examples.rows[part_of != part]), views, settings
            )
        except NoCandidates:
            continue
        held = np.flatnonzero(part_of == part)[: _MOST_HELD_OUT_SCORES // len(classes)]
        counts = submatrix(views[1].matrix if views[1] else examples.counts, examples.rows[held], columns)
        known = predictor.scores(weigh(counts, rows.weighting))
        unseen = known.min(axis=1, keepdims=True) - 1e-6  # the score of a class that this part lacks
        scores = np.repeat(unseen, len(classes), axis=1)
        scores[:, classes.searchsorted(rows.classes)] = known
        yield scores, np.diff(counts.indptr), labels[held]
        if (n_seen := n_seen + len(held)) >= _ENOUGH_HELD_OUT:
            return
