"""A corpus in its one canonical form: normalised, ordered by content, and cut into shards.

Results then cannot depend on the order of rows or the format of files. Texts wait in a file on disk
while they are sorted, so memory follows the shard.
"""

from collections.abc import Iterable, Iterator
from itertools import batched, pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from fsalgos.columnar import as_numpy, joined, number_column, string_column, string_parts
from fsalgos.corpus.documents import FIELDS
from fsalgos.text.normalised_columns import normalise_column
from fsalgos.workers import map_in_threads

_HEADER = ("label", "split", "group", "time", "id")  # in the order in which they break ties
_CHARACTERS_PER_SHARD = 4_000_000
_DOCUMENTS_PER_SHARD = 200_000
_SHARDS_PER_MAPPING = 16  # mapped pages count as memory until the file is closed


def normalised_texts(documents: pa.Table) -> pa.Table:
    """A column for each field."""
    return pa.Table.from_arrays([normalise_column(documents[name]) for name in FIELDS], list(FIELDS))


def content_hashes(texts: pa.Table) -> np.ndarray:
    """Two 64-bit words for each document's normalised texts."""
    data, starts = string_parts(joined(texts.columns, "\0"))
    view = data.data
    digests = [xxhash.xxh3_128_digest(view[start:end]) for start, end in pairwise(starts.tolist())]
    return np.frombuffer(b"".join(digests), ">u8").astype(np.uint64).reshape(-1, 2)


def content_order(hashes: np.ndarray, *tie_breaks: np.ndarray) -> np.ndarray:
    ranks = [np.unique(values, return_inverse=True)[1] for values in reversed(tie_breaks)]
    return np.lexsort((*ranks, hashes[:, 1], hashes[:, 0]))


def content_groups(hashes: np.ndarray) -> np.ndarray:
    """For hashes in content order, numbers that rise from 0 and are equal for identical documents."""
    opens_group = np.ones(len(hashes), bool)
    opens_group[1:] = (hashes[1:] != hashes[:-1]).any(axis=1)
    return np.cumsum(opens_group, dtype=np.int32) - 1


def corpus_digest(hashes: np.ndarray, labels: list[str], splits: list[str]) -> str:
    """Of the texts, labels and split in content order, but not of the ids."""
    digest = xxhash.xxh3_128(hashes.tobytes())
    for column in (labels, splits):
        digest.update("\0".join(column).encode())
    return digest.hexdigest()


class CanonicalCorpus:
    """`documents` has all but the texts. `identical` is equal for documents whose texts all are."""

    def __init__(self, batches: Iterable[pa.Table], scratch: Path, workers: int | None) -> None:
        self._scratch = scratch
        self.characters = 0
        headers, hashes = [], []
        with pa.ipc.new_file(str(scratch), pa.schema([(name, pa.string()) for name in FIELDS])) as spill:
            for header, texts, digests, characters in map_in_threads(_prepare, filter(len, batches), workers):
                spill.write_batch(texts)
                headers.append(header)
                hashes.append(digests)
                self.characters += characters
        self._batch_starts = np.cumsum([0, *map(len, hashes)])
        every_hash = np.concatenate([np.zeros((0, 2), np.uint64), *hashes])
        header = pa.concat_tables(headers) if headers else _no_documents()
        tie_breaks = [as_numpy(pc.rank(header[name], tiebreaker="dense")) for name in _HEADER]
        self._order = content_order(every_hash, *tie_breaks)
        self._hashes = every_hash[self._order]
        self.identical = content_groups(self._hashes)
        self.documents = header.take(self._order)

    def test_mask(self) -> np.ndarray:
        return np.array([split == "test" for split in self.documents["split"].to_pylist()], bool)

    def digest(self) -> str:
        return corpus_digest(self._hashes, *(self.documents[name].to_pylist() for name in ("label", "split")))

    def shards(self) -> Iterator[tuple[str, pa.Table]]:
        """Each shard's digest and texts. Cut by hash, so that an edit leaves other shards alone."""
        needed = max(self.characters / _CHARACTERS_PER_SHARD, len(self._order) / _DOCUMENTS_PER_SHARD, 1)
        bits = int(np.ceil(np.log2(needed)))
        shard_of = self._hashes[:, 0] >> np.uint64(1) >> np.uint64(63 - bits)
        edges = [0, *(np.flatnonzero(np.diff(shard_of)) + 1).tolist(), len(shard_of)]
        for spans in batched(pairwise(edges), _SHARDS_PER_MAPPING, strict=False):
            with pa.memory_map(str(self._scratch)) as source:
                spill = pa.ipc.open_file(source)
                batches = [spill.get_batch(i) for i in range(spill.num_record_batches)]
                for start, end in spans:
                    digest = xxhash.xxh3_128_hexdigest(self._hashes[start:end].tobytes())
                    yield digest, self._gather(batches, self._order[start:end])

    def _gather(self, batches: list[pa.RecordBatch], rows: np.ndarray) -> pa.Table:
        """Batches are sorted by hash too, so a shard is one slice of each."""
        rising = np.sort(rows)
        cuts = np.searchsorted(rising, self._batch_starts)
        slices = [
            batches[i].slice(rising[cuts[i]] - self._batch_starts[i], cuts[i + 1] - cuts[i])
            for i in np.flatnonzero(np.diff(cuts))
        ]
        return pa.Table.from_batches(slices).take(np.searchsorted(rising, rows))


def _prepare(documents: pa.Table) -> tuple[pa.Table, pa.RecordBatch, np.ndarray, int]:
    texts = normalised_texts(documents)
    hashes = content_hashes(texts)
    order = np.argsort(hashes[:, 0], kind="stable")
    rows = number_column(order)
    [batch] = texts.take(rows).combine_chunks().to_batches()
    characters = sum(pc.sum(pc.utf8_length(column)).as_py() for column in texts.columns)
    return documents.select(_HEADER).take(rows), batch, hashes[order], characters


def _no_documents() -> pa.Table:
    return pa.table({name: string_column([]) for name in _HEADER})
