"""Vectorize: texts and tokens to the corpus's vocabulary, and to matrices such as term counts."""

import time
from typing import Any

import pyarrow as pa

from fsalgos.columnar import whole
from fsalgos.features.counting import Counts, CountSettings, count_kinds, stripped
from fsalgos.features.reading import read_features
from fsalgos.features.recounting import added, word_changes
from fsalgos.features.views import Evidence, View
from fsalgos.features.vocabulary import keyed, merge_vocabularies
from fsalgos.text.settings import TextSettings
from fsalgos.workers import in_process, map_in_threads
from tasks.segment import load_tokens
from tasks.store.artifacts import Artifact, Draft, Store
from tasks.store.facts import IngestFacts, MatrixFacts, TokenFacts, VocabularyFacts
from tasks.store.fingerprint import code_digest
from tasks.store.matrix_files import flat_table, read_matrix, write_matrix
from tasks.store.references import load_texts
from tasks.store.stage import stage_task


def merge_vocabulary(store: Store, shards: list[Artifact], workers: int) -> Artifact[VocabularyFacts]:
    """Number the terms of all shards in code point order."""

    def compute(draft: Draft) -> VocabularyFacts:
        own = map_in_threads(lambda shard: keyed(whole(shard.read("vocabulary")["term"])), shards, workers)
        terms, columns = merge_vocabularies(own)
        draft.write("vocabulary", pa.table({"term": terms}))
        for number, part in enumerate(columns):
            draft.write(f"shard-{number:05}", flat_table(column=part), compression="none")
        return {"terms": len(terms)}

    return store.get([shard.key for shard in shards], {"view": "vocabulary"}, code_digest(__name__), compute)


def view_shard(
    store: Store, shard: Artifact[TokenFacts], view: View, options: dict[str, Any]
) -> Artifact[MatrixFacts]:
    """Read one shard's tokens as a documents x words matrix: counts, position weights or patterns."""

    def compute(draft: Draft) -> MatrixFacts:
        tokens = load_tokens(shard)
        started = time.perf_counter()
        return _write(draft, view(tokens, **options), started)

    settings = {"view": view.__name__} | options
    return store.get(shard.key, settings, code_digest(__name__, view.__module__), compute)


def count_shard(
    store: Store,
    corpus: Artifact[IngestFacts],
    shard: int,
    tokens: Artifact[TokenFacts] | None,
    settings: CountSettings,
    strip: tuple[str, ...] = (),
    processes: int = 1,
) -> Artifact[MatrixFacts]:
    """Count one shard's terms of the given kinds, such as characters and their pairs."""

    def compute(draft: Draft) -> MatrixFacts:
        texts = in_process(stripped, load_texts(corpus, shard), strip, workers=processes if strip else 1)
        started = time.perf_counter()
        terms, counts = count_kinds(texts, load_tokens(tokens) if tokens else None, settings)
        draft.write("vocabulary", pa.table({"term": terms}))
        return _write(draft, Evidence(counts), started)

    inputs = [corpus.facts["shards"][shard], tokens and tokens.key, strip]
    return store.get(inputs, settings, code_digest(__name__), compute)


def recount_shard(
    store: Store,
    corpus: Artifact[IngestFacts],
    shard: int,
    tokens: Artifact[TokenFacts],
    counts: Artifact[MatrixFacts],
    text: TextSettings,
    rules: tuple[str, ...],
    processes: int,
) -> Artifact[MatrixFacts]:
    """Correct one shard's counts of words for text that further rules strip."""

    def compute(draft: Draft) -> MatrixFacts:
        started = time.perf_counter()
        changes = in_process(word_changes, load_texts(corpus, shard), text, rules, workers=processes)
        words = whole(tokens.read("vocabulary")["term"])
        terms, matrix = added(Counts(words, read_matrix(counts, len(words))), changes)
        draft.write("vocabulary", pa.table({"term": terms}))
        return _write(draft, Evidence(matrix), started)

    return store.get(counts.key, {"view": "recount", "strip": rules}, code_digest(__name__), compute)


def estimate_entries(corpus: Artifact[IngestFacts], text: TextSettings, settings: CountSettings) -> int:
    """Of the count matrix, from one shard: each is a random sample."""
    texts = load_texts(corpus, 0)
    [counts] = read_features([texts], text, settings, [], 1).evidence
    return counts.matrix.nnz * corpus.facts["documents"] // len(texts)


def _write(draft: Draft, evidence: Evidence, started: float) -> MatrixFacts:
    seconds = time.perf_counter() - started
    write_matrix(draft, evidence.matrix)
    if evidence.details is not None:
        draft.write("details", evidence.details)
    return {
        "documents": evidence.matrix.shape[0],
        "entries": int(evidence.matrix.nnz),
        "details": evidence.details is not None,
        "remarks": {name: int(count) for name, count in evidence.remarks.items()},
        "seconds": seconds,
    }


vocabulary = stage_task("vectorize", merge_vocabulary)
vectorize = stage_task("vectorize", view_shard)
count = stage_task("vectorize", count_shard)
recount = stage_task("vectorize", recount_shard)
