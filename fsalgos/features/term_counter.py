"""Counting a fixed list of terms, as a fitted model does."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from scipy import sparse

from fsalgos.columnar import string_parts
from fsalgos.compiled import worth_compiling
from fsalgos.corpus.canonical import normalised_texts
from fsalgos.features.counting import as_one_text, parallel_map, stripped
from fsalgos.features.kinds import (
    LISTED,
    SEGMENTED_KINDS,
    WORD,
    WORD_PAIR,
    split_name,
)
from fsalgos.features.plain_terms import plain_terms
from fsalgos.features.views import View, count_terms, count_word_pairs
from fsalgos.text.code_points import code_points
from fsalgos.text.normalise import fold
from fsalgos.text.settings import TextSettings
from fsalgos.text.tokenizer import tokenize_table

if TYPE_CHECKING:
    from fsalgos.features.plain_kernel import KnownTerms


class TermCounter:
    """Counts these terms only, a column for each. It segments only if some of them need that."""

    def __init__(self, names: Sequence[str], text: TextSettings, view: View | None = None) -> None:
        """`view` reads words in place of their counts."""
        self._text, self._view = text, view or count_terms
        terms = list(map(split_name, names))
        self._kinds = frozenset(kind for _, kind in terms)
        self._column_of = {name: column for column, name in enumerate(names)}
        self._plain = {term: column for column, term in enumerate(terms) if term[1] not in SEGMENTED_KINDS}
        self._listed = [spelling for spelling, kind in terms if kind == LISTED]
        self.needs_segmenter = not self._kinds.isdisjoint(SEGMENTED_KINDS)

    def count(self, texts: pa.Table) -> sparse.csr_array:
        """`texts` has a column of normalised texts for each field."""
        texts, parts = stripped(texts, self._text.strip), []
        if self.needs_segmenter:
            tokens = tokenize_table(texts, replace(self._text, strip=()))
            if WORD in self._kinds:
                parts.append(self._placed(self._view(tokens).matrix, tokens.vocabulary))
            if WORD_PAIR in self._kinds:
                names, matrix = count_word_pairs(tokens)
                parts.append(self._placed(matrix, names))
        if self._plain or not parts:
            parts.append(self._count_plain(as_one_text(texts, self._text.simplify)))
        counts = sum(parts[1:], parts[0])
        counts.sort_indices()
        return counts

    def count_batches(
        self, batches: Iterable[pa.Table], workers: int | None
    ) -> Iterator[tuple[pa.Table, sparse.csr_array]]:
        """Each batch of raw documents with its counts."""
        waiting: deque[pa.Table] = deque()  # `tee` would hold on to dozens of batches

        def remembered() -> Iterator[pa.Table]:
            for batch in batches:
                waiting.append(batch)
                yield batch

        for counts in parallel_map(self._text, self.needs_segmenter)(self._count_raw, remembered(), workers):
            yield waiting.popleft(), counts

    def _count_raw(self, batch: pa.Table) -> sparse.csr_array:
        return self.count(normalised_texts(batch))

    def _placed(self, matrix: sparse.csr_array, names: list[str]) -> sparse.csr_array:
        columns = np.fromiter((self._column_of.get(name, -1) for name in names), np.int32, len(names))
        known = np.flatnonzero(columns >= 0)
        kept = matrix[:, known]
        return self._matrix(kept.data, columns[known][kept.indices], kept.indptr)

    def _count_plain(self, texts: pa.Array) -> sparse.csr_array:
        data, starts = string_parts(texts)
        if self._plain and worth_compiling(int(starts[-1] - starts[0])):
            return self._matrix(*self.compiled.count(code_points(data, starts)[0]))
        found = (plain_terms(fold(text), self._listed) for text in texts.to_pylist())
        rows = [Counter(map(self._plain.get, terms)) for terms in found]
        for row in rows:
            del row[None]
        return self._matrix(
            np.array([count for row in rows for count in row.values()], np.float32),
            np.array([column for row in rows for column in row], np.int32),
            np.cumsum([0, *map(len, rows)], dtype=np.int32),
        )

    def _matrix(self, values: np.ndarray, columns: np.ndarray, starts: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((values, columns, starts), shape=(len(starts) - 1, len(self._column_of)))

    @cached_property
    def compiled(self) -> "KnownTerms":
        """Of the terms that need no segmenter."""
        from fsalgos.features.plain_kernel import KnownTerms

        return KnownTerms(self._plain)
