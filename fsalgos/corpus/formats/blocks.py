"""A block of rows, which is what every table format yields."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time
from numbers import Real
from typing import Any, Self

from fsalgos.corpus import limits
from fsalgos.corpus.decoding import decode_and_judge
from fsalgos.corpus.garbled import MISREAD

BLOCK_SIZE = 400_000  # characters, roughly
_ROW_OVERHEAD = 40  # keeps a block of empty rows bounded too


@dataclass
class Block:
    """Consecutive rows of one table. Columns are fetched by name, so unused ones cost little."""

    names: list[str]
    numbers: Sequence[int]  # of the rows, as the user's editor or spreadsheet shows them
    cells: Callable[[str], Sequence[Any]]
    unit: str = "row"
    has_header: bool = True
    fixed: bool = False  # the format itself names the columns for their roles
    part: str = ""  # the file or sheet, where the corpus has several
    label: str = ""  # what the table's place says of all its rows
    split: str = ""

    def texts(self, name: str, list_joiner: str = " ", limit: int | None = None) -> list[str]:
        cells = self.cells(name)[:limit]
        return [cell if type(cell) is str else cell_text(cell, list_joiner) for cell in cells]

    def with_constants(self, constants: dict[str, str]) -> Self:
        """The block with further columns that have one value throughout."""
        added = {
            name: [value] * len(self.numbers) for name, value in constants.items() if name not in self.names
        }
        return replace(
            self, names=[*self.names, *added], cells=lambda name: added.get(name) or self.cells(name)
        )


def cell_text(value: Any, list_joiner: str = " ") -> str:
    """A cell of any type as the text that its author sees."""
    if isinstance(value, str):
        return str(value)
    if is_missing(value):
        return ""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, bytes):
        text, _, misread = decode_and_judge(value)
        return MISREAD if misread else text
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, dict | list | tuple):
        limits.check_nesting(value)
    if isinstance(value, list | tuple | set | frozenset):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return list_joiner.join(filter(None, map(cell_text, items)))
    return cell_text(value.tolist(), list_joiner) if hasattr(value, "tolist") else str(value)


def is_missing(value: Any) -> bool:
    """None, NaN, or one of pandas' own marks, which are known by name so that it need not be imported."""
    is_nan = isinstance(value, Real) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def text_block(numbers: Sequence[int], unit: str, **columns: Sequence[Any]) -> Block:
    return Block(list(columns), numbers, columns.__getitem__, unit, fixed=True)


def grouped[Item](
    numbered: Iterable[tuple[int, Item]], size_of: Callable[[Item], int]
) -> Iterator[tuple[list[int], list[Item]]]:
    """Row numbers and rows, a block's worth at a time."""
    numbers: list[int] = []
    items: list[Item] = []
    size = 0
    for number, item in numbered:
        numbers.append(number)
        items.append(item)
        size += size_of(item) + _ROW_OVERHEAD
        if size >= BLOCK_SIZE:
            yield numbers, items
            numbers, items, size = [], [], 0
    if items:
        yield numbers, items


def distinct_names(header: Iterable[str]) -> list[str]:
    """Column names with none blank and none repeated."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip().strip("\ufeff") or f"unnamed {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)
