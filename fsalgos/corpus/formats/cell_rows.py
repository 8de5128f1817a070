"""Rows of cells, as in a CSV file or a sheet: mended to one width, and gathered into blocks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from fsalgos.corpus.column_names import CERTAIN, role_of
from fsalgos.corpus.formats.blocks import BLOCK_SIZE, Block, distinct_names, grouped
from fsalgos.corpus.formats.headers import find_header, has_label_column
from fsalgos.corpus.notes import Notes, place_in
from fsalgos.corpus.request import Request
from fsalgos.errors import InputError

Row = tuple[int, list[str]]  # its number and its cells

HEAD_ROWS = 200


def grid_blocks(
    rows: Iterable[Row],
    options: Request,
    notes: Notes,
    *,
    labelled: bool,
    delimiter: str = "",
    part: str = "",
) -> Iterator[Block]:
    """`delimiter` is what parted the cells, if they came from text."""
    rows = iter(rows)
    head = _head(rows)
    filled = [row for row in head if _filled(row[1])]
    if not filled:
        return
    cells = [row[1] for row in filled]
    at = find_header(cells, delimiter, options, notes)
    if at is None:
        header, body = [], cells
        is_prose = delimiter and not options.text_column and not has_label_column(cells)
        names = [str(number + 1) for number in range(1 if is_prose else _usual_width(cells, delimiter))]
    else:
        header, body = cells[at], cells[at + 1 :]
        # A delimiter that ends every line makes no column, unless there is something under it.
        while delimiter and not header[-1].strip() and 2 * _under(body, len(header) - 1) <= len(body):
            header = header[:-1]
        names = distinct_names(header)
        head = [row for row in head if row[0] > filled[at][0]]
        for number, _ in filled[:at]:
            notes.remark("Rows above the header, not read", place_in(part, "row", number))
    mender = _RowMender(names, header, body, delimiter, notes, part, labelled)
    for numbers, block in grouped(mender.mend(chain(head, rows)), lambda row: len("".join(row))):
        columns = dict(zip(names, zip(*block, strict=True), strict=True))
        yield Block(names, numbers, columns.__getitem__, has_header=at is not None)


def _head(rows: Iterator[Row]) -> list[Row]:
    head: list[Row] = []
    size = 0
    for row in rows:
        size += sum(len(cell.strip()) for cell in row[1])
        if size or len(head) < HEAD_ROWS:  # endless blank rows must not fill the memory
            head.append(row)
        if size and (len(head) >= 5 * HEAD_ROWS or size > 5 * BLOCK_SIZE):
            break
    return head


def _filled(cells: list[str]) -> bool:
    return bool("".join(cells).strip())


def _under(rows: list[list[str]], column: int) -> int:
    return sum(_filled(row[column : column + 1]) for row in rows)


def _usual_width(rows: list[list[str]], delimiter: str) -> int:
    """Texts may hold the delimiter, so this is the narrowest width that a fair share of rows have."""
    if not delimiter:
        return max(map(len, rows))
    counts = Counter(map(len, rows))
    usual = [width for width, count in counts.items() if width > 1 and 10 * count >= len(rows)]
    return min(usual) if usual and 2 * counts[1] <= len(rows) else min(counts)


class _RowMender:
    """Gives every row the table's width, and drops those that are no documents."""

    def __init__(
        self,
        names: list[str],
        header: list[str],
        body: list[list[str]],
        delimiter: str,
        notes: Notes,
        part: str,
        labelled: bool,
    ) -> None:
        self._width, self._header, self._delimiter = len(names), header, delimiter
        self._notes, self._part, self._labelled = notes, part, labelled
        regular = [row for row in body if len(row) == self._width]
        bulk = [sum(map(len, set(column))) for column in zip(*regular, strict=True)]
        named = [at for at, name in enumerate(names) if role_of(name) == ("text", CERTAIN)]
        self._text_at = named[0] if named else bulk.index(max(bulk)) if bulk else self._width - 1

    def mend(self, rows: Iterable[Row]) -> Iterator[Row]:
        # Joined files repeat their header, each time perhaps behind a byte-order mark.
        repeated = self._header[1:] if self._labelled and self._width > 1 else None
        for number, cells in rows:
            if not (cells and cells[0].strip()) and not _filled(cells):
                if self._labelled or (len(cells) < 2 and self._width > 1):
                    continue
                cells = [""] * self._width
            if len(cells) != self._width:
                cells = self._mended(number, cells)
            if cells[1:] == repeated and self._header[0] in cells[0]:
                self._notes.set_aside("repeated header", self._place(number))
            else:
                yield number, cells

    def _mended(self, number: int, cells: list[str]) -> list[str]:
        if len(cells) == 1 and not self._header:  # a text without its label
            return [cells[0] if at == self._text_at else "" for at in range(self._width)]
        while len(cells) > self._width and not cells[-1].strip():
            cells = cells[:-1]
        surplus = len(cells) - self._width
        if surplus <= 0:
            return cells + [""] * -surplus
        last = self._text_at == self._width - 1
        if not self._delimiter or not (last or (self._delimiter == "\t" and self._width == 2)):
            raise InputError(
                f"Row {number} has {len(cells)} cells, but the table has {self._width} columns. "
                "Put double quotes around a text that holds the delimiter."
            )
        self._notes.remark("Rows with extra cells, which were joined to the text", self._place(number))
        start, end = self._text_at, self._text_at + surplus + 1
        return [*cells[:start], self._delimiter.join(cells[start:end]), *cells[end:]]

    def _place(self, number: int) -> str:
        return place_in(self._part, "row", number)
