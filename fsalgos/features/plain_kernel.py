"""Counts the terms of `plain_terms` in compiled code, by 64-bit keys in a hash table.

A table's row holds a key (0 if it is free) and a value. Texts are code points, and a 0 ends each document.
They are folded here, and each then carries its role above its 24 lowest bits.
Importing this module imports Numba.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from scipy import sparse

from fsalgos.columnar import string_column, string_parts, strings_from_parts
from fsalgos.compiled import inner_kernel, kernel
from fsalgos.features.kinds import LISTED, PLAIN_KINDS, term_name
from fsalgos.features.plain_terms import LONGEST_BEGINNING, LONGEST_NUMBER, ROLES, SHORTEST_BEGINNING
from fsalgos.lanes import lowest_bit, prefetch
from fsalgos.matrices import Rows
from fsalgos.text.code_points import CodeTable, points_of
from fsalgos.text.normalise import fold
from fsalgos.text.normalised_columns import normalised_alone

_KINDS = (*PLAIN_KINDS, LISTED)
_CHARACTER, _CHARACTER_PAIR, _WORD, _WORD_PAIR, _BEGINNING, _SYMBOL, _NUMBER, _LISTED = range(8)
_IS_CHARACTER, _IS_LETTER, _IS_DIGIT, _IS_SYMBOL, _IS_SPACE, _IS_APOSTROPHE = map(ord, "CLDS '")
_MIXER = np.uint64(0x2545F4914F6CDD1D)  # unsigned, since a signed product must not overflow
_LOW, _POINT, _ROLE_AT = 0xFFFFFFFF, 0xFFFFFF, 24
_OPENS, _COMPLETES = 1, 2  # what a string is to the listed ones
_INVISIBLE, _NEEDS_CONTEXT = -1, -2
_AHEAD = 12  # a large table's rows must be asked for early


def _entry(character: str) -> int:
    folded = fold(character)
    if len(folded) > 1 or fold(f"a{character}") != f"a{folded}":  # İ, and a word's last Σ
        return _NEEDS_CONTEXT
    return ord(folded) | ord(ROLES[ord(folded)]) << _ROLE_AT if folded else _INVISIBLE


def _raw_entry(character: str) -> int:
    piece = normalised_alone(character) if character != "\0" else character
    return _entry(piece) if piece and len(piece) == 1 else _NEEDS_CONTEXT


_FOLDING, NORMALISING_AND_FOLDING = CodeTable(_entry), CodeTable(_raw_entry)


def count_all(
    points: np.ndarray, kinds: frozenset[str], listed: Sequence[str]
) -> tuple[pa.Array, sparse.csr_array]:
    """The names and counts of every term of these kinds. Terms and a row's entries come as first seen."""
    wanted = sum(1 << number for number, kind in enumerate(_KINDS) if kind in kinds or kind == LISTED)
    folded = _FOLDING.run(_fold, points)
    folded = folded if len(folded) else _FOLDING.run(_fold, _folded_by_python(points))
    table = _table(min(len(folded) // 8, 1 << 18))
    starts, columns, values, first_seen = _count_all(folded, wanted, _listed_table(listed), table)
    endings = string_parts(string_column([term_name("", kind) for kind in _KINDS]))
    names = strings_from_parts(*_spell(folded, first_seen, *endings))
    return names, sparse.csr_array((values, columns, starts), shape=(len(starts) - 1, len(names)))


class KnownTerms:
    """Counts a fixed list of (spelling, kind), each in its column, and nothing else."""

    def __init__(self, columns: dict[tuple[str, str], int]) -> None:
        kinds = np.array([_KINDS.index(kind) for _, kind in columns], np.int64)
        table, numbers = _table(min(16 * len(columns), len(columns) + 8192)), np.array([*columns.values()])
        _enter_terms(points_of([spelling for spelling, _ in columns]), kinds, numbers, table)
        listed = _listed_table([spelling for spelling, kind in columns if kind == LISTED])
        wanted = sum(1 << kind for kind in set(kinds.tolist()))
        self.arguments = wanted, listed, table, int(numbers.max()) + 1  # the last of `fold_and_count`

    def count(self, points: np.ndarray) -> Rows:
        rows = Rows(*_FOLDING.run(fold_and_count, points, *self.arguments))
        if len(rows.indptr) > 1:
            return rows
        return Rows(*_FOLDING.run(fold_and_count, _folded_by_python(points), *self.arguments))


def _folded_by_python(points: np.ndarray) -> np.ndarray:
    return points_of(fold(str(points.data, "utf-32-le")).split("\0")[:-1])


def _table(n_keys: int) -> np.ndarray:
    return np.zeros((2 << n_keys.bit_length(), 2), np.int64)


def _listed_table(strings: Sequence[str]) -> np.ndarray:
    table = _table(sum(map(len, strings)))
    _enter_listed(points_of(strings), table)
    return table if strings else table[:0]


@kernel
def _fold(points: np.ndarray, entries: np.ndarray) -> np.ndarray | None:
    """Empty if some character cannot be folded by itself."""
    folded, end = np.empty(len(points), np.int32), np.uint64(0)
    for point in points:
        folded[end] = entry = entries[point]
        if entry > 0:
            end += np.uint64(1)
        elif entry == 0:
            return None
        elif entry == _NEEDS_CONTEXT:
            return folded[:0]
    return folded[:end]


@inner_kernel
def _extend(key: int, point: int) -> int:
    key = int(np.int64(np.uint64(key ^ point & _POINT) * _MIXER))
    return (key ^ (key >> 29)) | 1 << 62  # never 0


@inner_kernel
def _key(points: np.ndarray, start: int, end: int, kind: int) -> int:
    key = (kind + 1) << 32
    for at in range(start, end):
        key = _extend(key, 0 if kind == _NUMBER else points[np.uint64(at)])
    return key


@inner_kernel
def _slot(table: np.ndarray, key: int) -> np.uint64:
    """The row that holds the key, or else the free one where it belongs."""
    slot = np.uint64(key & (len(table) - 1))
    while (table[slot, 0] != key) & (table[slot, 0] != 0):  # one branch, which nearly always goes one way
        slot = np.uint64((np.int64(slot) + 1) & (len(table) - 1))
    return slot


@kernel
def _enter_terms(points: np.ndarray, kinds: np.ndarray, columns: np.ndarray, table: np.ndarray) -> None:
    """A term's value is its column + 1."""
    start = term = 0
    for end in range(len(points)):
        if points[end] == 0:
            key = _key(points, start, end, kinds[term])
            slot = _slot(table, key)
            table[slot, 0], table[slot, 1] = key, columns[term] + 1
            start, term = end + 1, term + 1


@kernel
def _enter_listed(points: np.ndarray, table: np.ndarray) -> None:
    """Every opening of each string, so that a search can stop as soon as none goes on."""
    key = _key(points, 0, 0, _LISTED)
    for at in range(len(points)):
        if points[at] == 0:
            key = _key(points, 0, 0, _LISTED)
        else:
            key = _extend(key, points[at])
            slot = _slot(table, key)
            table[slot, 0] = key
            table[slot, 1] |= _COMPLETES if points[at + 1] == 0 else _OPENS


@inner_kernel
def _note(
    found: np.ndarray, n_found: int, points: np.ndarray, start: int, end: int, kind: int, wanted: int
) -> int:
    row = np.uint64(min(n_found, len(found) - 1))
    found[row, 0], found[row, 1] = _key(points, start, end, kind), start << 32 | (end - start) << 3 | kind
    return n_found + (wanted >> kind & 1)


@inner_kernel
def _role(points: np.ndarray, at: int) -> int:
    return points[np.uint64(at)] >> _ROLE_AT


@kernel
def _find(points: np.ndarray, at: int, wanted: int, listed: np.ndarray, found: np.ndarray) -> tuple[int, int]:
    """How many terms the document at `at` has, and where the next document starts.

    If it has more rows than that, `found` gets each term's key, and its start, length and kind in one number.
    """
    n, start = 0, at
    while len(listed) and points[start] & _POINT:
        key, end, state = _key(points, 0, 0, _LISTED), start, _OPENS
        while state & _OPENS:
            key, end = _extend(key, points[end]), end + 1
            state = listed[_slot(listed, key), 1]
            if state & _COMPLETES:
                n = _note(found, n, points, start, end, _LISTED, wanted)
        start += 1
    previous_start, previous_end = 0, -2
    while points[np.uint64(at)] & _POINT:
        start, role = at, _role(points, at)
        if role == _IS_CHARACTER:
            at += 1
            n = _note(found, n, points, start, start + 1, _CHARACTER, wanted)
            is_pair = _role(points, at) == _IS_CHARACTER
            n = _note(found, n, points, start, start + 2, _CHARACTER_PAIR, wanted * is_pair)
            continue
        if role != _IS_LETTER and role != _IS_DIGIT:
            at += 1
            is_symbol = (role == _IS_SYMBOL) | (role == _IS_APOSTROPHE)
            n = _note(found, n, points, start, start + 1, _SYMBOL, wanted * is_symbol)
            continue
        has_letter = False
        while role in (_IS_LETTER, _IS_DIGIT):
            run = at
            while _role(points, at) == role:
                at += 1
            if role == _IS_DIGIT:
                n = _note(found, n, points, run, min(at, run + LONGEST_NUMBER), _NUMBER, wanted)
            else:
                has_letter = True
                if _role(points, at) == _IS_APOSTROPHE and _role(points, at + 1) == _IS_LETTER:
                    at += 1
            role = _role(points, at)
        if has_letter:
            n = _note(found, n, points, start, at, _WORD, wanted)
            for length in range(SHORTEST_BEGINNING, min(LONGEST_BEGINNING, at - start) + 1):
                n = _note(found, n, points, start, start + length, _BEGINNING, wanted)
            if start == previous_end + 1 and _role(points, previous_end) == _IS_SPACE:
                n = _note(found, n, points, previous_start, at, _WORD_PAIR, wanted)
            previous_start, previous_end = start, at
    return n, at + 1


@kernel
def _count_documents(points: np.ndarray) -> int:
    n = 0
    for point in points:
        n += point & _POINT == 0
    return n


@kernel
def fold_and_count(
    points: np.ndarray,
    entries: np.ndarray,
    wanted: int,
    listed: np.ndarray,
    table: np.ndarray,
    n_columns: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """No rows if `_fold` gives no points."""
    folded = _fold(points, entries)
    if folded is None:
        return None
    return _count_known(folded, wanted, listed, table, n_columns)


@kernel
def _count_known(
    points: np.ndarray, wanted: int, listed: np.ndarray, table: np.ndarray, n_columns: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Values, columns and starts. Rows come out sorted, since they are read off a bit for each column."""
    starts = np.zeros(_count_documents(points) + 1, np.int32)
    found = np.empty((min(3 * len(points), 4096), 2), np.int64)
    values, columns = np.empty(len(points), np.float32), np.empty(len(points), np.int32)
    counts, held = np.zeros(n_columns + 1, np.int32), np.zeros(n_columns // 64 + 1, np.int64)
    first = n_entries = 0
    for document in range(len(starts) - 1):
        n_found, following = _find(points, first, wanted, listed, found)
        if n_found >= len(found):
            found = np.empty((2 * n_found, 2), np.int64)
            _find(points, first, wanted, listed, found)
        if n_entries + n_found > len(values):
            values, columns = _with_room(values, n_entries, n_found), _with_room(columns, n_entries, n_found)
        n_known = 0
        for i in range(n_found):
            found[np.uint64(n_known), 1] = number = table[_slot(table, found[i, 0]), 1]
            n_known += number != 0
        for i in range(n_known):
            column = found[i, 1] - 1
            counts[np.uint64(column)] += 1
            held[np.uint64(column >> 6)] |= 1 << (column & 63)
        for word in range(len(held)):
            while held[word]:
                bits = held[word]
                column, held[word] = 64 * word + lowest_bit(bits), bits & bits - 1
                values[n_entries], columns[n_entries], counts[column] = counts[column], column, 0
                n_entries += 1
        starts[document + 1], first = n_entries, following
    return values[:n_entries], columns[:n_entries], starts


@kernel
def _count_all(
    points: np.ndarray, wanted: int, listed: np.ndarray, table: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The rows of counts, and where each term was first seen.

    A term's value in the table is its column above 32 bits, and below them 1 + its latest entry.
    """
    starts, found = np.zeros(_count_documents(points) + 1, np.int32), np.empty((4096, 2), np.int64)
    values, columns = np.empty(2 * len(points), np.float32), np.empty(2 * len(points), np.int32)
    first_seen = np.empty(len(points), np.int64)
    first = n_entries = n_terms = 0
    for document in range(len(starts) - 1):
        n_found, following = _find(points, first, wanted, listed, found)
        if n_found >= len(found):
            found = np.empty((2 * n_found, 2), np.int64)
            _find(points, first, wanted, listed, found)
        if n_entries + n_found >= len(values):
            values, columns = _with_room(values, n_entries, n_found), _with_room(columns, n_entries, n_found)
        if n_terms + n_found >= len(first_seen):
            first_seen = _with_room(first_seen, n_terms, n_found)
        while 2 * (n_terms + n_found) > len(table):
            table = _doubled(table)
        for i in range(min(n_found, _AHEAD)):
            prefetch(table, 2 * (found[i, 0] & (len(table) - 1)))
        opening = n_entries
        for i in range(n_found):  # without branches, which the processor could not foresee
            prefetch(table, 2 * (found[min(i + _AHEAD, n_found), 0] & (len(table) - 1)))
            slot = _slot(table, found[i, 0])
            value, first_seen[np.uint64(n_terms)] = table[slot, 1], found[i, 1]
            column = value >> 32 | n_terms * (value == 0)
            n_terms += value == 0
            is_repeat = value & _LOW > opening
            entry = n_entries + ((value & _LOW) - 1 - n_entries) * is_repeat
            values[np.uint64(n_entries)], columns[np.uint64(n_entries)] = 0, column
            values[np.uint64(entry)] += 1
            n_entries += not is_repeat
            table[slot, 0], table[slot, 1] = found[i, 0], column << 32 | entry + 1
        starts[document + 1], first = n_entries, following
    return starts, columns[:n_entries].copy(), values[:n_entries].copy(), first_seen[:n_terms]


@kernel
def _with_room(items: np.ndarray, n_kept: int, n_more: int) -> np.ndarray:
    larger = np.empty(2 * (n_kept + n_more), items.dtype)
    for i in range(n_kept):
        larger[i] = items[i]
    return larger


@kernel
def _doubled(table: np.ndarray) -> np.ndarray:
    larger = np.zeros((2 * len(table), 2), np.int64)
    for i in range(len(table)):
        if table[i, 0]:
            slot = _slot(larger, table[i, 0])
            larger[slot, 0], larger[slot, 1] = table[i, 0], table[i, 1]
    return larger


@kernel
def _spell(
    points: np.ndarray, terms: np.ndarray, endings: np.ndarray, ending_starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The terms' names as UTF-8, and where each starts."""
    size = 0
    for term in terms:
        size += 4 * ((term & _LOW) >> 3) + ending_starts[(term & 7) + 1] - ending_starts[term & 7]
    data, starts, at = np.empty(size, np.uint8), np.zeros(len(terms) + 1, np.int32), 0
    for i, term in enumerate(terms):
        start, kind = term >> 32, term & 7
        for source in range(start, start + ((term & _LOW) >> 3)):
            point = 35 if kind == _NUMBER else points[source] & _POINT  # 35 is the sign #
            n_more = (point > 0x7F) + (point > 0x7FF) + (point > 0xFFFF)
            data[at] = 0xFF80 >> n_more | point >> 6 * n_more if n_more else point
            for place in range(n_more):
                data[at + n_more - place] = 0x80 | point >> 6 * place & 63
            at += 1 + n_more
        name, ending = data[at:], endings[ending_starts[kind] : ending_starts[kind + 1]]
        for place in range(len(ending)):
            name[place] = ending[place]
        starts[i + 1] = at = at + len(ending)
    return data[:at], starts
