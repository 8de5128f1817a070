"""Corpora that Python callers already hold: frames, Arrow tables, columns, records or plain texts."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, chain, islice
from typing import Any

import pyarrow as pa

from fsalgos.corpus.column_names import role_name
from fsalgos.corpus.decoding import decode
from fsalgos.corpus.formats.arrow import arrow_blocks
from fsalgos.corpus.formats.blocks import (
    BLOCK_SIZE,
    Block,
    cell_text,
    distinct_names,
    is_missing,
    text_block,
)
from fsalgos.corpus.formats.json_records import record_blocks
from fsalgos.corpus.labels import LIST_SEPARATOR
from fsalgos.corpus.notes import Notes, quoted
from fsalgos.errors import InputError

_BLOCK_ROWS, _MOST_TEXTS = 1024, 8192


def _is_frame(source: Any) -> bool:
    """Whether it is a table of pandas, polars or Arrow."""
    has_columns = hasattr(type(source), "columns") or hasattr(type(source), "schema")
    return has_columns and hasattr(source, "__arrow_c_stream__")


def memory_blocks(source: Any, notes: Notes, *, labelled: bool) -> Iterator[Block]:
    if _is_frame(source):
        notes.name_format("data frame")
        return _frame_blocks(source)
    if isinstance(source, Mapping):
        if not _is_record(source):
            notes.name_format("columns")
            return _column_blocks(source)
        source = [source]
    if isinstance(source, bytes) or not isinstance(source, Iterable) or getattr(source, "ndim", 1) == 0:
        raise InputError(
            f"A corpus is a path, a data frame or a sequence of texts, not {type(source).__name__}."
        )
    items = iter(_plain(source))
    first = list(islice(items, 1))
    if first and isinstance(first[0], Mapping):
        numbered = enumerate(chain(first, items), 1)
        notes.name_format("records")
        return record_blocks(((number, _record(item, number)) for number, item in numbered), "record")
    if labelled:
        raise InputError("Texts alone have no labels. Give a path, or a frame with a label column.")
    notes.name_format("texts")
    return _text_blocks(chain(first, items))


def _text_blocks(items: Iterator[Any]) -> Iterator[Block]:
    number, size = 1, 16
    while texts := list(islice(items, size)):
        numbers = range(number, number := number + len(texts))
        if set(map(type, texts)) != {str}:
            texts = list(map(_text, texts, numbers))
        yield text_block(numbers, "text", text=texts)
        size = min(4 * size, _MOST_TEXTS, 1 + len(texts) * BLOCK_SIZE // (1 + sum(map(len, texts))))


def storable_table(frame: Any) -> pa.Table:
    """The frame as strings and lists of strings, which Parquet can hold and which read as the frame does."""
    columns: dict[str, list[Any]] = {}
    for block in _frame_blocks(frame):
        for name in block.names:
            columns.setdefault(name, []).extend(block.cells(name))
    return pa.table({name: _storable(cells) for name, cells in columns.items()})


def _storable(cells: list[Any]) -> pa.Array:
    if not any(type(cell) is not str and _is_column(cell) for cell in cells):
        return _strings(map(cell_text, cells))
    rows = [cell_text(cell, LIST_SEPARATOR).split(LIST_SEPARATOR) for cell in cells]
    return pa.LargeListArray.from_arrays([0, *accumulate(map(len, rows))], _strings(chain(*rows)))


def _strings(cells: Iterable[str]) -> pa.Array:
    return pa.array([cell.encode("utf-8", "replace") for cell in cells], pa.large_string())


def _frame_blocks(frame: Any) -> Iterator[Block]:
    pandas = sys.modules.get("pandas")  # whoever holds such a frame has imported it
    if not (pandas and isinstance(frame, pandas.DataFrame)):
        batches = pa.RecordBatchReader.from_stream(frame)
        return arrow_blocks(b.slice(at, _BLOCK_ROWS) for b in batches for at in range(0, len(b), _BLOCK_ROWS))
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(level=levels)
    return _sliced(frame.columns, [column.array for _, column in frame.items()], len(frame))


def _column_blocks(source: Mapping[Any, Any]) -> Iterator[Block]:
    columns = [list(_plain(column)) for column in source.values() if _is_column(column)]
    if len(columns) < len(source) or len(set(map(len, columns))) > 1:
        names = quoted(list(map(str, source)))
        raise InputError(f"The values of {names} must be lists of one length, or the fields of one document.")
    return _sliced(source, columns, len(columns[0]) if columns else 0)


def _sliced(header: Iterable[Any], columns: list[Any], length: int) -> Iterator[Block]:
    named = dict(zip(distinct_names(map(cell_text, header)), columns, strict=True))
    for start in range(0, length, _BLOCK_ROWS):
        numbers = range(start + 1, min(start + _BLOCK_ROWS, length) + 1)
        yield Block(list(named), numbers, partial(_cells, named, start))


def _cells(columns: dict[str, Sequence[Any]], start: int, name: str) -> Sequence[Any]:
    return _plain(columns[name][start : start + _BLOCK_ROWS])


def _is_record(source: Mapping[Any, Any]) -> bool:
    """One document's fields, of which only the keywords may be a list."""
    fields = [value for key, value in source.items() if role_name(str(key)) != "keywords"]
    return bool(fields) and not any(_is_column(value) or isinstance(value, Mapping) for value in fields)


def _is_column(value: Any) -> bool:
    is_scalar = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_scalar


def _plain(values: Any) -> Any:
    """An array's items as Python's own objects."""
    return values.to_pylist() if hasattr(values, "to_pylist") else getattr(values, "tolist", lambda: values)()


def _record(item: Any, number: int) -> dict[str, Any]:
    if isinstance(item, Mapping):
        return {cell_text(key): value for key, value in item.items()}
    if is_missing(item):
        return {}
    raise InputError(f"Record {number} is of type {type(item).__name__}, while the first is a dict.")


def _text(item: Any, number: int) -> str:
    item = _plain(item)
    if isinstance(item, list | tuple) and len(item) == 1:  # a row of a one-column array
        item = item[0]
    if isinstance(item, bytes):
        return decode(item)
    if isinstance(item, str) or is_missing(item):
        return cell_text(item)
    advice = " Pass several columns as a data frame." if isinstance(item, list | tuple) else ""
    raise InputError(f"Text {number} is of type {type(item).__name__}, not a string.{advice}")
