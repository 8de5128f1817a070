"""Segmented documents, in which every term keeps its place."""

from dataclasses import dataclass

import numpy as np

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
    after_gap: np.ndarray  # for each of `terms`: a stop word, number or mark was dropped before it
