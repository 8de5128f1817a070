"""Corpora that Python callers already hold: a pandas frame, or a sequence of texts."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from fsalgos.corpus.formats.blocks import Block, cell_text, distinct_names, grouped, text_block
from fsalgos.corpus.notes import Notes
from fsalgos.errors import InputError

_FRAME_ROWS = 1024


def frame_blocks(frame: Any, notes: Notes) -> Iterator[Block]:
    notes.name_format("pandas frame")
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(level=levels)
    names = distinct_names(map(cell_text, frame.columns))
    for start in range(0, len(frame), _FRAME_ROWS):
        rows = frame.iloc[start : start + _FRAME_ROWS]
        yield Block(names, range(start + 1, start + len(rows) + 1), partial(_cells, rows, names))


def _cells(rows: Any, names: list[str], name: str) -> list[Any]:
    column = rows.iloc[:, names.index(name)]
    return [None if missing else cell for cell, missing in zip(column.tolist(), column.isna(), strict=True)]


def text_blocks(texts: Iterable[Any], notes: Notes) -> Iterator[Block]:
    notes.name_format("texts")
    numbered = ((number, _text(item, number)) for number, item in enumerate(texts, 1))
    for numbers, block in grouped(numbered, len):
        yield text_block(numbers, "text", text=block)


def _text(item: Any, number: int) -> str:
    if isinstance(item, str | bytes):
        return cell_text(item)
    if item is None or type(item).__name__ == "NAType" or (isinstance(item, float) and item != item):
        return ""
    raise InputError(f"Text {number} is of type {type(item).__name__}, not a string.")
