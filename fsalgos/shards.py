"""A matrix as runs of rows, each with columns of its own, and joining them into one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from fsalgos.compiled import kernel
from fsalgos.workers import map_in_threads

_SHORT_ROW, _DIGIT_BITS = 160, 8


class Shard(NamedTuple):
    matrix: sparse.csr_array
    columns: np.ndarray | None  # where each of its own is in the whole matrix; None if it is the whole


@dataclass(frozen=True)
class Shards:
    """Whatever reads it loads a shard at a time, so it may be larger than memory."""

    sizes: Sequence[int]  # each shard's rows
    entries: Sequence[int]
    n_columns: int
    load: Callable[[int, bool], Shard]  # given its number, and whether its values are needed

    @classmethod
    def held(cls, shards: Sequence[Shard], n_columns: int) -> "Shards":
        sizes, entries = ([own.shape[0] for own, _ in shards], [own.nnz for own, _ in shards])
        return cls(sizes, entries, n_columns, lambda number, _: shards[number])

    @property
    def shape(self) -> tuple[int, int]:
        return sum(self.sizes), self.n_columns

    def stacked(self, workers: int | None = 1) -> sparse.csr_array:
        """The whole matrix, with sorted rows."""
        firsts, offsets = np.cumsum([0, *self.sizes]), np.cumsum([0, *self.entries])
        index = np.int32 if offsets[-1] < 2**31 else np.int64
        first = self.load(0, True)
        values, indices = np.empty(offsets[-1], first.matrix.dtype), np.empty(offsets[-1], index)
        starts = np.zeros(firsts[-1] + 1, index)

        def fill(number: int) -> None:
            matrix, columns = self.load(number, True) if number else first
            own = slice(offsets[number], offsets[number + 1])
            values[own] = matrix.data
            indices[own] = matrix.indices if columns is None else columns.take(matrix.indices)
            starts[firsts[number] + 1 : firsts[number + 1] + 1] = matrix.indptr[1:] + offsets[number]
            sort_rows(values[own], indices[own], matrix.indptr.astype(np.int64), self.n_columns)

        list(map_in_threads(fill, range(len(self.sizes)), workers))
        stacked = sparse.csr_array((values, indices, starts), shape=self.shape)
        stacked.has_canonical_format = True
        return stacked


type Matrix = sparse.csr_array | Shards


def shards_holding(matrix: Matrix, rows: np.ndarray, with_values: bool = True) -> Iterator[tuple[int, Shard]]:
    """Those with any of the rows, each with its first row's number."""
    if not isinstance(matrix, Shards):
        yield 0, Shard(matrix, None)
        return
    ends = np.cumsum(matrix.sizes)
    for number in np.flatnonzero(np.bincount(ends.searchsorted(rows, "right"))).tolist():
        yield int(ends[number]) - matrix.sizes[number], matrix.load(number, with_values)


@kernel
def sort_rows(values: np.ndarray, columns: np.ndarray, starts: np.ndarray, n_columns: int) -> None:
    """In place, and several times faster than SciPy. A row's columns must be distinct."""
    longest = 0
    for row in range(len(starts) - 1):
        longest = max(longest, starts[row + 1] - starts[row])
    spare_values, spare_columns = np.empty(longest, values.dtype), np.empty(longest, columns.dtype)
    places = np.empty(1 << _DIGIT_BITS, np.uint32)
    for row in range(len(starts) - 1):
        own_values, own_columns = (
            values[starts[row] : starts[row + 1]],
            columns[starts[row] : starts[row + 1]],
        )
        length, shift = len(own_columns), 0
        while n_columns >> shift:
            for i in range(length):
                spare_values[i], spare_columns[i] = own_values[i], own_columns[i]
            if length <= _SHORT_ROW:  # an entry's place is the number of lower ones
                for i in range(length):
                    place, column = np.int32(0), spare_columns[i]
                    for j in range(length):
                        place = np.int32(place + np.int32(spare_columns[j] < column))
                    own_values[place], own_columns[place] = spare_values[i], column
                break
            places[:] = 0  # otherwise a digit at a time, from the lowest
            for i in range(length):
                places[np.uint8(spare_columns[i] >> shift)] += 1
            total = 0
            for digit in range(len(places)):
                places[digit], total = total, total + places[digit]
            for i in range(length):
                byte = np.uint8(spare_columns[i] >> shift)
                own_values[places[byte]], own_columns[places[byte]] = spare_values[i], spare_columns[i]
                places[byte] += 1
            shift += _DIGIT_BITS
