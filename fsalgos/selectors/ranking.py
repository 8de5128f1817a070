"""Turning scores into an order. Ties always go to the earlier column."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fsalgos.selectors.table import CellScore, CountTable
from fsalgos.selectors.training import Selection


def comparable(scores: np.ndarray) -> np.ndarray:
    """Scores cut to 40 bits, so that those equal but for the order of a sum count as tied."""
    fraction, exponent = np.frexp(scores)
    return np.ldexp(np.round(fraction * 2.0**40), exponent - 40)


def top(scores: np.ndarray, k: int) -> np.ndarray:
    """The positions of the k largest scores, best first."""
    keys = -comparable(scores)
    near = (
        np.flatnonzero(keys <= np.partition(keys, k - 1)[k - 1])
        if 0 < k < len(keys)
        else np.arange(len(keys))
    )
    return near[np.argsort(keys[near], kind="stable")[:k]]


def select_top(scores: np.ndarray, k: int) -> Selection:
    return Selection(top(scores, k), scores)


@dataclass(frozen=True)
class ClassRankings:
    terms: list[np.ndarray]  # each class's best terms, best first
    scores: list[np.ndarray]  # their scores for that class
    best: np.ndarray  # every term's highest score over the classes


def rank_by_class(table: CountTable, score: CellScore, k: int) -> ClassRankings:
    """Each class's k best terms. A score of -inf keeps a term out of that class's ranking."""
    n_classes = len(table.class_sizes)
    floor = np.full(n_classes, -np.inf)  # what a later term must beat to enter a class's ranking
    terms = [np.zeros(0, np.int64)] * n_classes
    scores = [np.zeros(0)] * n_classes
    waiting: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
    best = np.zeros(table.counts.shape[0])
    for cells in table.blocks():
        values = score(cells)
        best[cells.terms] = values.max(axis=1)
        term, label = np.nonzero(values > floor)
        waiting.append((label, term + cells.terms.start, values[term, label]))
        if cells.terms.stop == len(best) or sum(len(part[0]) for part in waiting) > 2 * k * n_classes:
            label, term, value = map(np.concatenate, zip(*waiting, strict=True))
            waiting = []
            order = np.argsort(label.astype(np.min_scalar_type(n_classes)), kind="stable")
            for c, new in enumerate(np.split(order, np.cumsum(np.bincount(label, minlength=n_classes))[:-1])):
                merged = np.concatenate([scores[c], value[new]])
                kept = top(merged, k)
                terms[c], scores[c] = np.concatenate([terms[c], term[new]])[kept], merged[kept]
                if 0 < k == len(kept):
                    floor[c] = scores[c][-1]
    return ClassRankings(terms, scores, np.where(np.isfinite(best), best, 0.0))


def round_robin(
    terms: Sequence[np.ndarray], scores: Sequence[np.ndarray], k: int, taken: Sequence[int] = ()
) -> np.ndarray:
    """Extend `taken` to k terms: classes take turns, ordered by their best score, each taking its
    best unused term."""
    leads = np.array([ranked[0] if len(ranked) else -np.inf for ranked in scores])
    queues = [iter(terms[c].tolist()) for c in top(leads, len(leads))]
    chosen = dict.fromkeys(map(int, taken))
    while queues and len(chosen) < k:
        for queue in list(queues):
            term = next((term for term in queue if term not in chosen), None)
            if term is None:
                queues.remove(queue)
            elif len(chosen) < k:
                chosen[term] = None
    return np.fromiter(chosen, np.int64, len(chosen))


def select_round_robin(table: CountTable, score: CellScore, k: int) -> Selection:
    rankings = rank_by_class(table, score, k)
    return Selection(round_robin(rankings.terms, rankings.scores, k), rankings.best)
