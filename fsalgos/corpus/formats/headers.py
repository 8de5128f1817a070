"""Which row of a table is its header, if any: by the names in it, or else by how it differs from the rest."""

from collections import Counter
from collections.abc import Iterable
from statistics import median

from fsalgos.corpus.column_names import CERTAIN, LIKELY, is_text_header, role_of, same_name
from fsalgos.corpus.notes import Notes, quoted
from fsalgos.corpus.request import Request

_HEADER_WITHIN = 30  # rows that are not blank
_LONGEST_UNKNOWN_NAME = 30


def find_header(rows: list[list[str]], delimiter: str, options: Request, notes: Notes) -> int | None:
    """The header's index among the opening rows, none of which is blank."""
    if options.no_header:
        return None
    roles, named_at = named_header(rows, options)
    at = named_at if roles else _guessed_header(rows, notes)
    if at is None and delimiter != "\t" and _all_names(rows[0]) and not _any_recurs(rows, 0):
        notes.warn(
            f"The row {quoted(rows[0])} was read as a document. "
            "If it is the header, name its text with --text-column."
        )
    return at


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


def _guessed_header(rows: list[list[str]], notes: Notes) -> int | None:
    """A row of unknown names that stands above long texts or above classes."""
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


def _commonest(values: Iterable[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=0)
