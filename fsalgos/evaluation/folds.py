"""Which documents train and which test. A protocol is `function(documents, **settings) -> folds`."""

import heapq
from dataclasses import dataclass

import numpy as np

from fsalgos.errors import InputError


@dataclass(frozen=True)
class Labelled:
    """The documents in canonical order, without their texts."""

    classes: list[str]  # sorted by code point
    labels: np.ndarray  # positions in `classes`
    groups: np.ndarray  # rising from 0, and equal for identical texts
    is_test: np.ndarray  # by the corpus's own split


@dataclass(frozen=True)
class Fold:
    train: np.ndarray  # rising document numbers
    test: np.ndarray
    repeat: int = 0


def stratified_folds(documents: Labelled, *, folds: int, repeats: int, seed: int) -> list[Fold]:
    """Each class is spread evenly over the folds, and identical texts stay together."""
    result = []
    for repeat in range(repeats):
        fold_of = deal(documents.labels, documents.groups, folds, np.random.default_rng([seed, repeat]))
        result += [
            Fold(np.flatnonzero(fold_of != f), np.flatnonzero(fold_of == f), repeat) for f in range(folds)
        ]
    return result


def given_split(documents: Labelled) -> list[Fold]:
    return [Fold(np.flatnonzero(~documents.is_test), np.flatnonzero(documents.is_test))]


def whole_corpus(documents: Labelled) -> list[Fold]:
    return [Fold(np.arange(len(documents.labels)), np.zeros(0, np.int64))]


def deal(labels: np.ndarray, groups: np.ndarray, n_parts: int, random: np.random.Generator) -> np.ndarray:
    """Each document's part. A class's groups go, largest first, to the part that has least of that class."""
    _, first, group_of, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    if len(sizes) < n_parts:
        raise InputError(f"{len(sizes)} different texts cannot fill {n_parts} folds. Lower --folds.")
    order = np.lexsort((random.permutation(len(sizes)), -sizes, labels[first]))
    part_of = np.empty(len(sizes), np.int32)
    loads, current = [(0, 0, part) for part in range(n_parts)], -1
    for group, label, size in zip(
        order.tolist(), labels[first][order].tolist(), sizes[order].tolist(), strict=True
    ):
        if label != current:
            loads, current = sorted((0, total, part) for _, total, part in loads), label
        in_class, total, part = loads[0]
        heapq.heapreplace(loads, (in_class + size, total + size, part))
        part_of[group] = part
    return part_of[group_of]
