"""Parquet files, read a few pages at a time."""

from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from fsalgos.corpus.formats.blocks import BLOCK_SIZE, Block, distinct_names
from fsalgos.errors import InputError

_MOST_ROWS = 4096  # repeated texts are stored once, so the stored size can understate a row's


def parquet_blocks(stream: IO[bytes]) -> Iterator[Block]:
    try:
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        row_size = max((group.total_byte_size // max(group.num_rows, 1) for group in groups), default=0)
        rows = min(_MOST_ROWS, 1 + 4 * BLOCK_SIZE // (row_size + 1))
        start = 1
        for batch in file.iter_batches(rows, use_threads=False):
            table = pa.Table.from_batches([batch])
            while any(map(pa.types.is_struct, table.schema.types)):
                table = table.flatten()
            names = distinct_names(table.column_names)
            columns = dict(zip(names, table.columns, strict=True))
            yield Block(names, range(start, start + len(table)), partial(_cells, columns))
            start += len(table)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"It is damaged, cut short or not Parquet ({str(error).strip()}).") from None


def _cells(columns: dict[str, pa.ChunkedArray], name: str) -> list[Any]:
    column = columns[name]
    if pa.types.is_floating(column.type) or pa.types.is_temporal(column.type):
        # Arrow prints a 32-bit 0.1 as 0.1, and prints any time without pandas.
        return [None if cell == "nan" else cell for cell in column.cast(pa.string()).to_pylist()]
    return column.to_pylist()
