"""The search and the vote of `Neighbours`, for 32 documents at a time: two blocks of lanes."""

import numpy as np

from fsalgos.compiled import kernel
from fsalgos.lanes import (
    WIDTH,
    add,
    larger,
    load,
    multiply,
    nonzero_bits,
    reaches,
    spread,
    store,
    table,
)

_TIED = 1 - 2e-6  # similarities this close are equal but for float32 rounding
_LEAST = 1e-30  # stands for "above zero"
_HALVINGS = 12
Arrays = tuple[np.ndarray, ...]


def classify(
    rows: Arrays,
    index: Arrays,
    labels: np.ndarray,
    n_neighbours: int,
    predicted: np.ndarray,
    shares: np.ndarray,
    votes: np.ndarray,
) -> None:
    """Fill `predicted` where a row has neighbours, and `shares` and `votes` unless they are empty."""
    n_groups = 3 * n_neighbours
    size = -(-len(labels) // n_groups) * n_groups
    blocks = table(2 * size).reshape(2, size, WIDTH)
    queries, peaks = table(2 * (int(index[3].max(initial=0)) + 1)), table(n_groups)
    scratch, near = np.empty(size, np.float32), np.empty(size, np.uint32)
    listed, tallies = np.empty((size, 2), np.uint32), np.zeros((2, labels.max() + 1))
    workspace = (blocks, queries, peaks, listed, scratch, near, tallies)
    _classify(rows, index, labels, n_neighbours, predicted, shares, votes, workspace)


@kernel
def _classify(
    rows: Arrays,
    index: Arrays,
    labels: np.ndarray,
    n_neighbours: int,
    predicted: np.ndarray,
    shares: np.ndarray,
    votes: np.ndarray,
    workspace: Arrays,
) -> None:
    blocks, queries, peaks, listed, scratch, near, tallies = workspace
    starts, terms, values = rows
    posting_starts, documents, weights = index[0], index[1], index[2]
    for first in range(0, len(predicted), WIDTH):
        block = first // WIDTH % 2
        if block == 0:
            _compare(rows, first, min(2 * WIDTH, len(predicted) - first), index, queries, blocks)
        similarity = blocks[block]
        shortlist = listed[: _shortlist(similarity, n_neighbours, peaks, listed)]
        for lane in range(min(WIDTH, len(predicted) - first)):
            n_near, last = _nearest(similarity, lane, n_neighbours, shortlist, scratch, near)
            if n_near == 0:
                continue
            row = first + lane
            predicted[row] = _winner(similarity, lane, near, n_near, last, labels, tallies)
            for label in range(votes.shape[1]):
                votes[row, label] = tallies[0, label]
            if len(shares):
                for entry in range(starts[row], starts[row + 1]):
                    for posting in range(posting_starts[terms[entry]], posting_starts[terms[entry] + 1]):
                        voter = documents[posting]
                        if labels[voter] == predicted[row] and similarity[voter, lane] >= last:
                            shares[entry] += values[entry] * weights[posting]


@kernel
def _compare(
    rows: Arrays, first: int, n_rows: int, index: Arrays, queries: np.ndarray, blocks: np.ndarray
) -> None:
    """Fill a lane of similarities for each of the rows from `first` on. Both blocks share one reading."""
    starts, terms, values = rows
    posting_starts, documents, weights, slot_of, order, common_starts, slots, common_weights = index
    for slot in range(len(queries)):
        store(queries, slot, spread(0))
    for i in range(n_rows):
        for entry in range(starts[first + i], starts[first + i + 1]):
            if slot_of[terms[entry]] >= 0:
                queries[2 * slot_of[terms[entry]] + i // WIDTH, i % WIDTH] = values[entry]
    lower, upper = blocks[0], blocks[1]
    for place in range(len(order)):
        lower_total = upper_total = spread(0)
        for entry in range(common_starts[place], common_starts[place + 1]):
            row, weight = 2 * np.int64(slots[entry]), spread(common_weights[entry])
            lower_total = add(lower_total, multiply(load(queries, row), weight))
            upper_total = add(upper_total, multiply(load(queries, row + 1), weight))
        store(lower, order[place], lower_total)
        store(upper, order[place], upper_total)
    for i in range(n_rows):
        similarity, lane = blocks[i // WIDTH], i % WIDTH
        for entry in range(starts[first + i], starts[first + i + 1]):
            term, value = terms[entry], values[entry]
            if slot_of[term] < 0:
                for posting in range(posting_starts[term], posting_starts[term + 1]):
                    similarity[documents[posting], lane] += value * weights[posting]


@kernel
def _shortlist(similarity: np.ndarray, n: int, peaks: np.ndarray, listed: np.ndarray) -> int:
    """List a few documents that include each lane's n nearest, with a bit for each lane that wants them.

    A value that the peaks of n groups reach is a floor for the n-th highest of all. Halving finds a high one.
    """
    for group in range(len(peaks)):
        store(peaks, group, spread(0))
    for first in range(0, len(similarity), len(peaks)):
        for group in range(len(peaks)):
            store(peaks, group, larger(load(peaks, group), load(similarity, first + group)))
    floor = step = spread(0)
    for group in range(len(peaks)):
        step = larger(step, load(peaks, group))
    for _ in range(_HALVINGS):
        step = multiply(step, spread(0.5))
        tried, n_reaching = add(floor, step), spread(0)
        for group in range(len(peaks)):
            n_reaching = add(n_reaching, reaches(load(peaks, group), tried))
        floor = larger(floor, multiply(tried, reaches(n_reaching, spread(n))))
    floor = larger(multiply(floor, spread(_TIED * _TIED)), spread(_LEAST))
    n_listed = 0
    for document in range(len(similarity)):
        wanted_by = nonzero_bits(reaches(load(similarity, document), floor))
        listed[n_listed, 0], listed[n_listed, 1] = document, wanted_by
        n_listed += wanted_by != 0
    return n_listed


@kernel
def _nearest(
    similarity: np.ndarray, lane: int, n: int, listed: np.ndarray, scratch: np.ndarray, near: np.ndarray
) -> tuple[int, float]:
    """Copy a lane's part of the shortlist to `near`. Returns its length, and the least that votes."""
    n_near = 0
    for i in range(len(listed)):
        near[n_near] = listed[i, 0]
        n_near += listed[i, 1] >> lane & 1
    for i in range(n_near):
        scratch[i] = similarity[near[i], lane]
    return n_near, _nth_largest(scratch, n_near, n) * _TIED if n_near > n else _LEAST


@kernel
def _winner(
    similarity: np.ndarray,
    lane: int,
    near: np.ndarray,
    n_near: int,
    last: float,
    labels: np.ndarray,
    tallies: np.ndarray,
) -> int:
    votes, sums = tallies[0], tallies[1]
    for label in range(len(votes)):
        votes[label] = sums[label] = 0
    for i in range(n_near):
        if similarity[near[i], lane] >= last:
            votes[labels[near[i]]] += 1
            sums[labels[near[i]]] += similarity[near[i], lane]
    best = 0
    for label in range(1, len(votes)):
        if votes[label] > votes[best] or (votes[label] == votes[best] and sums[label] * _TIED > sums[best]):
            best = label
    return best


@kernel
def _nth_largest(values: np.ndarray, size: int, n: int) -> float:
    """Quickselect on the first `size` values, which it reorders."""
    low, high = 0, size - 1
    while low < high:
        pivot, i, j = values[n - 1], low, high
        while i <= j:
            while values[i] > pivot:
                i += 1
            while values[j] < pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        if j < n - 1:
            low = i
        if n - 1 < i:
            high = j
    return values[n - 1]
