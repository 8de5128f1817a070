"""What there is to say about a corpus once it is read."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import TypedDict

import numpy as np
import pyarrow as pa

from fsalgos.corpus.canonical import CanonicalCorpus
from fsalgos.errors import InputError


class CorpusFacts(TypedDict):
    digest: str
    documents: int
    classes: dict[str, int]  # their sizes, in code point order
    characters: int
    duplicates: int
    conflicting: int  # texts under more than one label
    test_documents: int
    test_in_training: int


def corpus_facts(corpus: CanonicalCorpus) -> CorpusFacts:
    labels = corpus.documents["label"].to_pylist()
    groups = corpus.identical
    is_test = corpus.test_mask()
    relabelled = [i for i in np.flatnonzero(np.diff(groups) == 0) if labels[i] != labels[i + 1]]
    return {
        "digest": corpus.digest(),
        "documents": len(labels),
        "classes": dict(sorted(Counter(labels).items())),
        "characters": corpus.characters,
        "duplicates": len(groups) - len(np.unique(groups)),
        "conflicting": len(np.unique(groups[relabelled])),
        "test_documents": int(is_test.sum()),
        "test_in_training": int(np.isin(groups[is_test], groups[~is_test]).sum()),
    }


def describe_facts(facts: CorpusFacts) -> list[str]:
    lines = []
    if facts["duplicates"]:
        lines.append(
            f"Documents that repeat another's text: {facts['duplicates']:,}. Repeats never straddle a fold."
        )
    if facts["conflicting"]:
        lines.append(f"Texts that occur under more than one label: {facts['conflicting']:,}.")
    return lines


def require_classes(labels: Collection[str], where: str = "The corpus") -> None:
    if not labels:
        raise InputError(f"{where} has no document with both a label and a text.")
    if len(labels) == 1:
        raise InputError(f"{where} has only one class, '{next(iter(labels))}'. At least two are needed.")


def check_opening(batches: Iterable[pa.Table]) -> None:
    """Read just far enough to see two classes, and with them any mistake in the header."""
    labels: set[str] = set()
    for batch in batches:
        labels.update(batch["label"].to_pylist())
        if len(labels) > 1:
            return
    require_classes(labels)
