"""Segmented documents, in which every term keeps its place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

# A sentence's `field` is its position here.
TITLE, KEYWORDS, SUMMARY, PAGE_TITLE, EMPHASIS, TEXT = range(6)


@dataclass(frozen=True)
class Tokens:
    """A shard of documents as sentences of term numbers.

    `document`, `field`, `paragraph` and `sentence` have an entry per sentence, in reading order.
    Paragraphs count from 0 within a field, and sentences within a paragraph. Sentences without
    terms are left out before numbering. Sentence i is `terms[starts[i]:starts[i + 1]]`.
    `EMPHASIS` repeats words of `TEXT`, so it marks a place but is not counted as text.
    """

    n_documents: int
    vocabulary: list[str]  # sorted by code point
    document: np.ndarray
    field: np.ndarray
    paragraph: np.ndarray
    sentence: np.ndarray
    starts: np.ndarray
    terms: np.ndarray


@dataclass(frozen=True)
class Evidence:
    """What a view reads from a shard: a documents x vocabulary matrix, such as counts.

    A row depends on its document alone, so one computation serves every fold without a leak.
    """

    matrix: sparse.csr_array
    details: pa.Table | None = None  # rows for people to read, with a `document` column
    remarks: Mapping[str, int] = field(default_factory=dict)  # "documents that ..." -> how many


# `view(tokens, *, option=default, ...) -> Evidence`
View = Callable[..., Any]


def count_terms(tokens: Tokens) -> Evidence:
    """How often each term occurs in each document, in any field."""
    lengths = np.diff(tokens.starts)
    is_text = tokens.field != EMPHASIS
    terms = tokens.terms if is_text.all() else tokens.terms[np.repeat(is_text, lengths)]
    per_document = np.bincount(tokens.document, lengths * is_text, tokens.n_documents)
    starts = np.concatenate([[0], np.cumsum(per_document)]).astype(np.int32)
    shape = (tokens.n_documents, len(tokens.vocabulary))
    # Transposing is a counting sort, which beats sorting each row to find the repeats.
    by_term = sparse.csr_array((np.ones(len(terms), np.float32), terms, starts), shape=shape).tocsc()
    by_term.sum_duplicates()
    return Evidence(by_term.tocsr())
