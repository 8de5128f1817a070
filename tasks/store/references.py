"""References to stage outputs, and loading them. What many tasks share is loaded once per process."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from fsalgos.columnar import as_numpy, whole
from fsalgos.evaluation.folds import Fold, Labelled
from fsalgos.features.views import Evidence
from fsalgos.features.vocabulary import stack_details
from fsalgos.matrices import documents_by_term
from fsalgos.selectors.fitting import Examples
from fsalgos.shards import Matrix, Shard, Shards, shards_holding
from fsalgos.text.normalise import simplify
from fsalgos.text.settings import TextSettings
from fsalgos.text.stripping import strip_fields
from tasks.store.artifacts import Artifact
from tasks.store.facts import FoldSummary, IngestFacts, MatrixFacts, RankingFacts, SplitFacts, VocabularyFacts
from tasks.store.fingerprint import digest
from tasks.store.matrix_files import read_matrix

_CACHES: list[Any] = []
_MOST_ENTRIES_HELD = 32_000_000  # of 8 bytes


@dataclass(frozen=True)
class MatrixRef:
    """A documents x terms matrix, in shards."""

    vocabulary: Artifact[VocabularyFacts]
    shards: tuple[Artifact[MatrixFacts], ...]

    @property
    def key(self) -> str:
        return digest(self.vocabulary.key, [shard.key for shard in self.shards])

    @property
    def entries(self) -> int:
        return sum(shard.facts["entries"] for shard in self.shards)

    @property
    def remarks(self) -> dict[str, int]:
        names = dict.fromkeys(name for shard in self.shards for name in shard.facts["remarks"])
        return {name: sum(shard.facts["remarks"].get(name, 0) for shard in self.shards) for name in names}


@dataclass(frozen=True)
class FoldRef:
    corpus: Artifact[IngestFacts]
    split: Artifact[SplitFacts]
    number: int

    @property
    def facts(self) -> FoldSummary:
        return self.split.facts["folds"][self.number]

    @property
    def key(self) -> str:
        return digest(self.corpus.facts["digest"], self.corpus.facts["grouping"], self.facts["digest"])


@dataclass(frozen=True)
class TermsRef:
    """The first k rows of a stored ranking; all of them if k is None."""

    ranking: Artifact[RankingFacts]
    k: int | None

    def table(self, columns: list[str]) -> pa.Table:
        return _ranking(self.ranking, tuple(columns)).slice(0, self.k)

    def entries(self) -> int:
        """How many counts these terms have in the training part."""
        return int(as_numpy(self.table(["documents"])["documents"]).sum())

    def columns(self) -> np.ndarray:
        """Sorted, so that equal sets of terms give equal results."""
        return np.sort(as_numpy(self.table(["column"])["column"]))


def shared[F: Callable[..., Any]](size: int) -> Callable[[F], F]:
    """Like `lru_cache`, but threads wait for one load instead of each making its own."""

    def decorate(load: F) -> F:
        cached, guard = lru_cache(size)(load), threading.Lock()
        _CACHES.append(cached)

        @wraps(load)
        def locked(*arguments: Any) -> Any:
            with guard:
                return cached(*arguments)

        return cast(F, locked)

    return decorate


def release_loaded() -> None:
    for cached in _CACHES:
        cached.cache_clear()
    pa.default_memory_pool().release_unused()


@shared(2)
def load_documents(corpus: Artifact[IngestFacts]) -> Labelled:
    table = corpus.read("documents")
    classes = list(corpus.facts["classes"])
    return Labelled(
        classes,
        as_numpy(pc.index_in(table["label"], pa.array(classes))),
        as_numpy(table["group"]),
        pc.equal(table["split"], "test").to_numpy(),
        as_numpy(table["copies"]),
        as_numpy(table["time"]) if "time" in table.column_names else None,
    )


@shared(1)
def _load_folds(split: Artifact) -> pa.Table:
    return split.read("folds")


def load_fold(fold: FoldRef) -> Fold:
    table = _load_folds(fold.split)
    train, test = (as_numpy(table[part][fold.number].values) for part in ("train", "test"))
    return Fold(train, test, fold.facts["repeat"])


@shared(2)
def load_terms(vocabulary: Artifact) -> pa.Array:
    return whole(vocabulary.read("vocabulary")["term"])


def shards_of(matrix: MatrixRef) -> Shards:
    def load(number: int, with_values: bool) -> Shard:
        columns = as_numpy(matrix.vocabulary.read(f"shard-{number:05}")["column"])
        return Shard(read_matrix(matrix.shards[number], len(columns), with_values), columns)

    sizes = [shard.facts["documents"] for shard in matrix.shards]
    entries = [shard.facts["entries"] for shard in matrix.shards]
    return Shards(sizes, entries, matrix.vocabulary.facts["terms"], load)


def load_matrix(matrix: MatrixRef) -> Matrix:
    """A small one is kept whole for all the tasks of a process. A large one stays on disk."""
    return shards_of(matrix) if matrix.entries > _MOST_ENTRIES_HELD else _load_whole(matrix)


@shared(4)
def _load_whole(matrix: MatrixRef) -> sparse.csr_array:
    return shards_of(matrix).stacked(workers=None)


def load_examples(counts: MatrixRef, fold: FoldRef) -> Examples:
    """The counts, with the fold's training part as the rows to learn from."""
    documents, rows = load_documents(fold.corpus), load_fold(fold).train
    return Examples(
        load_matrix(counts), documents.labels, rows, load_terms(counts.vocabulary), documents.classes
    )


def load_texts(corpus: Artifact[IngestFacts], shard: int) -> pa.Table:
    return corpus.read(f"texts-{shard:05}")


def texts_of(corpus: Artifact[IngestFacts], text: TextSettings, documents: np.ndarray) -> Iterator[str]:
    """These rising documents as they were counted, each as one text."""
    for shard in range(len(corpus.facts["shards"])):
        if not len(documents):
            return
        texts = load_texts(corpus, shard).drop_columns("emphasis")
        taken, documents = np.split(documents, [documents.searchsorted(len(texts))])
        documents = documents - len(texts)
        fields = strip_fields([column.to_pylist() for column in texts.take(taken).columns], text.strip)
        joined = ("\n".join(filter(None, parts)) for parts in zip(*fields, strict=True))
        yield from map(simplify, joined) if text.simplify else joined


def count_documents(matrix: MatrixRef, names: pa.Array) -> np.ndarray:
    """How many documents hold each of these distinct terms."""
    vocabulary = load_terms(matrix.vocabulary)
    totals = np.zeros(len(vocabulary), np.int64)
    counts = load_matrix(matrix)
    for _, (shard, own) in shards_holding(counts, np.arange(counts.shape[0]), with_values=False):
        totals[slice(None) if own is None else own] += documents_by_term(shard)
    # Looking the vocabulary up among the names spares hashing all of it.
    places = as_numpy(pc.index_in(vocabulary, names).fill_null(len(names)))
    return np.bincount(places, totals, len(names) + 1)[:-1].astype(np.int64)


def load_evidence(matrix: MatrixRef, with_details: bool) -> Evidence:
    details = None
    if with_details and matrix.shards[0].facts["details"]:
        sizes = [shard.facts["documents"] for shard in matrix.shards]
        details = stack_details([shard.read("details") for shard in matrix.shards], sizes)
    return Evidence(load_matrix(matrix), details, matrix.remarks)


@shared(4)
def _ranking(ranking: Artifact, columns: tuple[str, ...]) -> pa.Table:
    return ranking.read("terms", list(columns))
