"""CSV, TSV and their relatives."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from fsalgos.corpus import limits
from fsalgos.corpus.decoding import TextStream, split_lines
from fsalgos.corpus.formats.blocks import Block
from fsalgos.corpus.formats.cell_rows import HEAD_ROWS, Row, grid_blocks
from fsalgos.corpus.formats.headers import has_label_column, named_header
from fsalgos.corpus.notes import Notes, place_in
from fsalgos.corpus.request import Request
from fsalgos.errors import InputError

_FORMAT_NAMES = {"\t": "TSV", ",": "CSV", ";": "CSV with semicolons", "|": "CSV with bars"}
_KNOWN = (*_FORMAT_NAMES, "_!_")  # the last is Toutiao's
_EXCEL_HINT = re.compile(r'"?sep=([,;|\t])"?[\r\n]', re.I)
_LONGEST_LABEL = 100


def find_delimiter(head: str, options: Request, declared: str | None) -> str | None:
    """The delimiter of a text, or None if it is no table. Only a declared table may lack a known header."""
    if options.delimiter:
        return {"tab": "\t", "space": " "}.get(options.delimiter, options.delimiter)
    if hint := _EXCEL_HINT.match(head):
        return hint[1]
    usual = "\t" if declared == "tsv" else ","
    scores = {}
    trained = options.trained.get("delimiter")
    for delimiter in [*_KNOWN, trained] if trained and trained != " " else _KNOWN:
        if len(delimiter) > 1 and delimiter not in head:
            continue
        rare_in_prose = delimiter == "\t" or len(delimiter) > 1
        rows = _head_rows(head, delimiter)
        roles, at = (0, 0) if options.no_header or not rows else named_header(rows, options)
        if roles and len(rows[at]) == 1:  # one column, whatever its texts hold
            scores[delimiter] = (roles if declared else 0, 0.0, 0, delimiter == usual)
        elif roles > (0 if declared or rare_in_prose else 1):
            scores[delimiter] = (roles, 1.0, len(rows[at]), delimiter == usual)
        elif (declared or rare_in_prose) and has_label_column(rows):
            regular = Counter(len(row) for row in rows if len(row) > 1).most_common(1)[0][1] / len(rows)
            # Prose is full of commas, but seldom has a tab on every line.
            scores[delimiter] = (0, regular + rare_in_prose / 2, 0, delimiter == usual)
    best = max(scores, key=scores.__getitem__, default=None)
    if best and any(scores[best][:2]):
        return best
    return usual if declared else None


def delimited_blocks(
    text: TextStream, delimiter: str, part: str, options: Request, notes: Notes, *, labelled: bool
) -> Iterator[Block]:
    notes.name_format(_FORMAT_NAMES.get(delimiter, f"lines parted by {delimiter!r}"))
    notes.delimiter = None if delimiter in _KNOWN else delimiter
    if delimiter == " " or len(delimiter) > 1:
        rows: Iterator[Row] = enumerate(_unquoted(text.lines(), delimiter, options.label_column == "2"), 1)
    else:
        rows = _rows(text, delimiter, notes, part)
    if _EXCEL_HINT.match(text.head):
        rows = ((number - 1, cells) for number, cells in islice(rows, 1, None))
    return grid_blocks(rows, options, notes, labelled=labelled, delimiter=delimiter, part=part)


def _unquoted(lines: Iterator[str], delimiter: str, label_last: bool = False) -> Iterator[list[str]]:
    """Texts are full of spaces, so only the one beside the label parts cells."""
    if delimiter == " ":
        return (line.strip().rsplit(None, 1) if label_last else line.strip().split(None, 1) for line in lines)
    return (line.rstrip("\r\n").split(delimiter) for line in lines)


def _head_rows(head: str, delimiter: str) -> list[list[str]]:
    _allow_long_cells()
    if len(delimiter) > 1:
        rows = _unquoted(split_lines(head), delimiter)
    else:
        # A stray quote in a TSV file would hide the rows below it.
        quote = None if delimiter == "\t" and not _quotes_are_regular(head) else '"'
        rows = csv.reader(split_lines(head), delimiter=delimiter, skipinitialspace=True, quotechar=quote)
    return list(islice((row for row in rows if "".join(row).strip()), HEAD_ROWS))


def _quotes_are_regular(head: str) -> bool:
    try:
        deque(islice(csv.reader(split_lines(head), delimiter="\t", strict=True), HEAD_ROWS), maxlen=0)
    except csv.Error as error:
        return "end of data" in str(error) and head.count('"') > 1  # the head may end inside a cell
    return True


def _allow_long_cells() -> None:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_DOCUMENT_SIZE))


class _Lines:
    """Lines that remember what the current row has taken, so that it can be read another way."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._returned: deque[str] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> Iterator[str]:
        while line := self._returned.popleft() if self._returned else next(self._lines, ""):
            self.taken.append(line)
            yield line

    def keep_first(self) -> str:
        self._returned.extendleft(reversed(self.taken[1:]))
        return self.taken[0].rstrip("\r\n")


def _rows(text: TextStream, delimiter: str, notes: Notes, part: str) -> Iterator[Row]:
    """Parse strictly, because a lenient parser lets one stray quote swallow the rows below it."""
    _allow_long_cells()
    lines = _Lines(text.lines())
    spaced = _has_spaced_quotes(text.head, delimiter)
    labels = _recurring_cells(text.head) if delimiter == "\t" else set()
    number = 0
    while True:
        try:
            for cells in csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=spaced):
                if delimiter == "\t" and len(lines.taken) > 1 and _are_rows(lines.taken, len(cells), labels):
                    break
                number += 1
                lines.taken.clear()
                yield number, cells
            else:
                return
        except csv.Error as error:
            if "field limit" in str(error) and delimiter != "\t":
                raise limits.document_too_large(
                    f"Row {number + 1}, which may lack a closing quote,"
                ) from None
            if delimiter != "\t" and (len(lines.taken) > 1 or "end of data" in str(error)):
                raise InputError(
                    f"A quote in row {number + 1} is not closed where its cell ends. "
                    'Close it, and write each quote inside a quoted text twice ("").'
                ) from None
        number += 1
        line = lines.keep_first()
        lines.taken.clear()
        if delimiter == "\t":  # most TSV files give quotes no meaning
            yield number, line.split("\t")
        else:
            notes.remark("Rows with stray quotes", place_in(part, "row", number))
            escape = "\\" if '\\"' in line else None
            yield (
                number,
                next(csv.reader([line], delimiter=delimiter, escapechar=escape, skipinitialspace=spaced)),
            )


def _has_spaced_quotes(head: str, delimiter: str) -> bool:
    """Whether cells are typed as in `label, "text"`, where the space would undo the quoting."""
    first = next((line for line in split_lines(head[:10_000]) if delimiter in line), "")
    return (
        delimiter != "\t"
        and f'{delimiter} "' in head
        and first.count(f"{delimiter} ") == first.count(delimiter)
    )


def _recurring_cells(head: str) -> set[str]:
    rows = (line.split("\t") for line in split_lines(head) if "\t" in line)
    counts = Counter(cell.strip() for row in rows for cell in row if len(cell) <= _LONGEST_LABEL)
    return {cell for cell, count in counts.items() if cell and count > 1}


def _are_rows(lines: list[str], width: int, labels: set[str]) -> bool:
    """Whether a seemingly quoted text is really several rows, the first and last of which hold a quote."""
    rows = [[cell.strip() for cell in line.split("\t")] for line in lines if line.strip()]
    if len(rows) < 2 or width < 2 or not all(len(row) == width and row[0] for row in rows):
        return False
    return len(rows) > 2 or bool(set(rows[1]) & (labels | set(rows[0])))
