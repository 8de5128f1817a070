"""Texts and labels from a Python caller, counted and ordered as the flows would have them."""

import warnings
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from fsalgos.columnar import has_text
from fsalgos.corpus.canonical import (
    content_groups,
    content_hashes,
    content_order,
    corpus_digest,
    normalised_texts,
)
from fsalgos.corpus.copies import Sketches, copy_groups, sketch
from fsalgos.corpus.facts import require_classes
from fsalgos.corpus.inputs import read_labels, read_texts
from fsalgos.corpus.options import ReadOptions
from fsalgos.corpus.survey import fold_groups, sample_boilerplate, sample_fields, sample_rows
from fsalgos.errors import InputError
from fsalgos.features.reading import read_features
from fsalgos.features.text_options import TextOptions
from fsalgos.features.views import Evidence
from fsalgos.methods import Method
from fsalgos.selectors.fitting import Examples
from fsalgos.selectors.registry import ALL
from fsalgos.selectors.settings import SelectionSettings
from fsalgos.selectors.steering import check_plan, missing_terms, steer
from fsalgos.text.chinese import resolved
from fsalgos.text.settings import TextSettings
from fsalgos.workers import map_in_threads, side_by_side


@dataclass(frozen=True)
class ReadExamples:
    examples: Examples
    classes: np.ndarray  # the labels in their own type
    groups: np.ndarray  # if asked for: for each of the examples' rows, equal for copies or a named group
    views: list[Evidence | None]  # for each method
    text: TextSettings
    settings: SelectionSettings  # steered
    layout: dict[str, Any]
    digest: str


class _Arrangement(NamedTuple):
    rows: np.ndarray  # in content order
    copies: np.ndarray  # if asked for: for each of the rows, equal for copies
    digest: str


def read_examples(
    texts: Any,
    labels: Any,
    methods: list[Method],
    k: int,
    options: Any,
    workers: int | None,
    grouped: bool = False,
) -> ReadExamples:
    """`methods` are a selector and any classifier, and `options` has the settings as attributes."""
    text_options, selection = TextOptions.of(options), SelectionSettings.of(options)
    text = text_options.text_settings()
    for remark in check_plan(methods[:1], methods[1:], [k], selection, text):
        warnings.warn(remark, stacklevel=3)
    counting, settings = steer(methods[0], selection, text)
    reader = read_texts(texts, ReadOptions.of(options))
    batches = list(reader)
    classes, codes = _classes(labels, sum(map(len, batches)), methods[0])
    if not batches:
        raise InputError("There are no texts.")
    named, times = (_cells(batches, name) for name in ("group", "time"))
    tables = list(map_in_threads(normalised_texts, batches, workers))
    del batches
    names = list(map(str, classes.tolist()))

    @cache
    def arranged() -> _Arrangement:
        with_copies = grouped or text_options.strips_boilerplate
        return _arrange(
            tables, names, codes, [np.array(cells) for cells in (named, times) if cells], with_copies, workers
        )

    if text_options.strips_boilerplate:
        rows, copies, _ = arranged()
        sampled = np.sort(rows[sample_rows(copies, np.ones(len(rows), bool))])
        text = text_options.text_settings(sample_boilerplate(sample_fields(tables, sampled))["rules"])
    text = resolved(text) if counting.needs_segmenter else text
    views = [method.bound_view() for method in methods]
    features = partial(read_features, tables, text, counting, list(filter(None, views)), workers)
    (vocabulary, (counts, *read)), (rows, copies, digest) = side_by_side([features, arranged], workers)
    for remark in missing_terms(vocabulary, settings):
        warnings.warn(remark, stacklevel=3)
    return ReadExamples(
        Examples(counts.matrix, codes, rows, vocabulary, names),
        classes,
        fold_groups(np.array(named, object)[rows].tolist() if named else [], copies) if grouped else rows[:0],
        [read.pop(0) if view else None for view in views],
        text,
        settings,
        reader.layout,
        digest,
    )


def _arrange(
    tables: list[pa.Table],
    names: list[str],
    codes: np.ndarray,
    tie_breaks: list[np.ndarray],
    with_copies: bool,
    workers: int | None,
) -> _Arrangement:
    hashes = np.concatenate(list(map(content_hashes, tables)))
    rows = content_order(hashes, codes, *tie_breaks)
    hashes, copies = hashes[rows], rows[:0]
    if with_copies:
        parts = zip(*map_in_threads(sketch, tables, workers), strict=True)
        copies = copy_groups(
            [Sketches(*(np.concatenate(part)[rows] for part in parts))], content_groups(hashes)
        )
    labels = [names[code] for code in codes[rows].tolist()]
    return _Arrangement(rows, copies, corpus_digest(hashes, labels, [""] * len(rows)))


def _cells(batches: list[pa.Table], name: str) -> list[str]:
    """A column's, or none if all are blank."""
    column = pa.concat_tables(batches)[name]
    return column.to_pylist() if has_text(column) else []


def _classes(labels: Any, n_documents: int, selector: Method) -> tuple[np.ndarray, np.ndarray]:
    """The distinct labels, ordered as text, and each document's position among them."""
    if labels is None:
        if selector.name != ALL:
            raise InputError(f"'{selector.name}' needs labels: call fit(texts, labels).")
        return np.zeros(1, np.int64), np.zeros(n_documents, np.int64)
    labels = read_labels(labels, n_documents)
    _, first, codes = np.unique(labels.astype(str), return_index=True, return_inverse=True)
    require_classes(labels[first].tolist(), "y")
    return labels[first], codes
