"""Rows of cells, as in a CSV file or a sheet: finding the header, and mending the rows under it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import median

from fsalgos.corpus.column_names import CERTAIN, LIKELY, is_text_header, role_of, same_name
from fsalgos.corpus.formats.blocks import BLOCK_SIZE, Block, distinct_names, grouped
from fsalgos.corpus.notes import Notes, place_in, quoted
from fsalgos.corpus.request import Request
from fsalgos.errors import InputError

Row = tuple[int, list[str]]  # its number and its cells

HEAD_ROWS = 200
_HEADER_WITHIN = 30  # rows that are not blank
_LONGEST_UNKNOWN_NAME = 30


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
    at = None if options.no_header else _find_header(cells, options, notes)
    if at is None:
        header, body = [], cells
        if delimiter != "\t" and not options.no_header and _all_names(cells[0]) and not _any_recurs(cells, 0):
            notes.warn(
                f"The row {quoted(cells[0])} was read as a document. "
                "If it is the header, name its text with --text-column."
            )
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


def named_header(rows: list[list[str]], options: Request) -> tuple[int, int]:
    """How many roles the likeliest header names, and its index. No role means no known header."""
    width = min(2, _commonest(map(_filled_cells, rows)))
    best, best_at, in_table = 0, 0, False
    for at, row in enumerate(rows[:_HEADER_WITHIN]):
        roles = _roles(rows, at, options)
        certain = CERTAIN in roles.values()
        full = _filled_cells(row) >= width
        if len(roles) > 1:
            plausible = certain or not in_table
        else:  # one known word is weak evidence, so the row must also open the table and be unlike the rest
            opens = not in_table and (full or (at == 0 and len(row) == 1))
            telling = certain or (_all_names(row) and LIKELY in roles.values())
            if len(row) == 1:  # to take a text for the header would lose it
                telling = row[0] in roles or is_text_header(row[0])
            plausible = bool(roles) and opens and telling and not _any_recurs(rows, at)
        if plausible and len(roles) > best:
            best, best_at = len(roles), at
        in_table |= full
    return best, best_at


def has_label_column(rows: list[list[str]]) -> bool:
    """Whether a column could hold labels or ids, so that the rows are not just prose cut at its commas."""
    parted = [row for row in rows if _filled_cells(row) > 1]
    columns = [*zip(*parted, strict=False), [row[-1] for row in parted]]
    return 2 * len(parted) >= len(rows) and any(
        2 * len(set(column)) <= len(column) or 10 * sum(map(_is_brief, column)) >= 8 * len(column)
        for column in columns
        if any(column)
    )


def _roles(rows: list[list[str]], at: int, options: Request) -> dict[str, int]:
    given = options.expected_names()
    roles: dict[str, int] = {}
    for column, cell in enumerate(rows[at]):
        asked = len(cell) < 200 and any(same_name(cell.strip(), name) for name in given)
        role = (cell, CERTAIN) if asked else role_of(cell)
        # A class may be called `review` or `news`, but then the word recurs in other rows.
        if role and (role[1] == CERTAIN or not _recurs(rows, at, column)):
            roles[role[0]] = min(role[1], roles.get(role[0], role[1]))
    return roles


def _find_header(rows: list[list[str]], options: Request, notes: Notes) -> int | None:
    roles, at = named_header(rows, options)
    if roles:
        return at
    width = _commonest(map(len, rows))
    at = next((at for at, row in enumerate(rows) if sum(map(bool, row)) >= min(width, 2)), 0)
    first, body = rows[at], [row for row in rows[at + 1 :] if len(row) == len(rows[at])]
    if len(first) > 1 and first == [str(number) for number in range(len(first))]:  # as pandas numbers them
        return at
    if len(first) < 2 or not body or not _all_names(first) or _any_recurs(rows, at):
        return None
    columns = list(zip(*body, strict=True))
    above_classes = any(2 * len(set(column)) <= len(column) and any(column) for column in columns)
    above_prose = max(median(map(len, column)) for column in columns) > 3 * max(map(len, first))
    if not (above_prose or (above_classes and all(len(cell.split()) <= 2 for cell in first))):
        return None
    notes.warn(f"The row {quoted(first)} was taken for the header. If it is a document, give --no-header.")
    return at


def _all_names(row: list[str]) -> bool:
    names = [cell.strip() for cell in row if cell.strip()]
    return all(
        len(name.encode("utf-8", "replace")) <= _LONGEST_UNKNOWN_NAME
        and len(name.split()) <= 3
        and any(map(str.isalpha, name))
        and name[-1] not in ".!?。！？"
        for name in names
    )


def _recurs(rows: list[list[str]], at: int, column: int) -> bool:
    cell = rows[at][column : column + 1]
    return bool(cell[0].strip()) and any(row[column : column + 1] == cell and row != rows[at] for row in rows)


def _any_recurs(rows: list[list[str]], at: int) -> bool:
    return any(_recurs(rows, at, column) for column in range(len(rows[at])))


def _is_brief(cell: str) -> bool:
    return len(cell) <= 2 * _LONGEST_UNKNOWN_NAME and len(cell.split()) <= 2


def _filled_cells(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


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


def _commonest(values: Iterable[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=0)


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
