"""CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa

# Spreadsheets skip leading blanks, and East Asian editions accept the full-width signs.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"[+-]+|[+-](?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?%?")


def csv_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run; signed numbers and bare signs stay.

    >>> csv_cell("=1+1"), csv_cell("-1")
    ("'=1+1", '-1')
    """
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def write_csv(table: pa.Table, path: Path | str) -> None:
    """Write UTF-8 with the byte order mark that Excel needs for Chinese and that pandas skips."""
    with Path(path).open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(csv_cell, table.column_names))
        for batch in table.to_batches(max_chunksize=10_000):
            for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                writer.writerow(csv_cell(value) if isinstance(value, str) else value for value in row)
